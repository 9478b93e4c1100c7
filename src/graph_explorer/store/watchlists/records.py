"""What a watchlist's file says about the list and about each entry."""

import hashlib
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import Any, Literal

from graph_explorer.messages import Message, message
from graph_explorer.resolution.matching.entity import Entity, Family

OLD_AFTER_DAYS = 30
# A screening records these topics, each with a digest: of a list that it searched, and of what it knew of the node.
EDITION_TOPIC, SCREENED_TOPIC = "edition:", "screened:"
DateOrigin = Literal["list", "server", "file", "given"]


def days_since(day: str) -> int:
    return max(0, (datetime.now(UTC).date() - date.fromisoformat(day)).days)


@dataclass(frozen=True, kw_only=True)
class ListEntry:
    id: str
    family: Family | None
    fields: dict[str, Any]  # under the matcher's field names
    file: str  # the SHA-256 of the file that holds it
    locator: str

    @property
    def entity(self) -> Entity:
        return Entity.from_fields(self.family, self.fields)


@dataclass(frozen=True, kw_only=True)
class SourceFile:
    url: str  # where it was downloaded, or `file:` and its name
    sha256: str
    size: int
    media_type: str
    captured_at: str


@dataclass(frozen=True, kw_only=True)
class Edition:
    """One loaded state of a list."""

    name: str
    formats: list[str]
    date: str
    date_origin: DateOrigin
    loaded_at: str
    entries: int
    files: list[SourceFile]
    gaps: list[str] = field(default_factory=list)  # what could not be read, which every screening repeats

    @property
    def digest(self) -> str:
        """The same whenever the same files are loaded."""
        return hashlib.sha256("".join(sorted(each.sha256 for each in self.files)).encode()).hexdigest()[:16]

    @property
    def age_days(self) -> int:
        return days_since(self.date)

    @property
    def is_old(self) -> bool:
        return self.age_days > OLD_AFTER_DAYS

    @property
    def described(self) -> Message:
        code = "lists.dated_by_file" if self.date_origin == "file" else "lists.dated"
        return message(code, name=self.name, date=self.date)

    @property
    def warnings(self) -> list[str]:
        old = [message("lists.old", name=self.name, date=self.date, days=self.age_days)] if self.is_old else []
        return [*old, *self.gaps]
