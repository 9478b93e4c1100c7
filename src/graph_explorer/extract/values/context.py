"""The facts about a page that a conversion needs, such as its language and the time of its capture."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

WrittenIn = Literal["attribute", "text", "data"]


class ConversionError(ValueError):
    """Its text completes a sentence that starts with the value."""


@dataclass(frozen=True, kw_only=True)
class ValueContext:
    captured_at: datetime
    base_url: str = ""
    written_in: WrittenIn = "attribute"
    locale: str | None = None  # as types.yaml gives it
    language: str | None = None  # as the page declares it

    @property
    def tag(self) -> str:
        return (self.locale or self.language or "").replace("_", "-")

    @property
    def language_code(self) -> str:
        return self.tag.partition("-")[0].lower()

    @property
    def region(self) -> str | None:
        return next((part.upper() for part in self.tag.split("-")[1:] if len(part) == 2), None)
