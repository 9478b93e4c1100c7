"""The settings that an enricher declares. The person gives their values in the app folder or in variables."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Literal

from graph_explorer.messages import message
from graph_explorer.model.context import Configuration, Context
from graph_explorer.model.errors import InputError


@dataclass(frozen=True)
class Setting:
    """A value that the person sets once, such as a contact address. Its variable is `GX_` and its name in capitals.

    A `Service` declares its own address and secret, so an enricher's other settings are all of the kind `text`.
    """

    name: str
    description: str
    default: str = ""
    required: bool = False  # an enricher that declares it does not start until it has a value
    kind: Literal["text", "address", "secret"] = "text"
    service: str = ""  # a `Service` gives its address these two: its name, and its `check` method
    check: Callable[[Context], Awaitable[tuple[bool, str]]] | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9_]*", self.name):
            raise ValueError(f"The setting {self.name!r} must be named with lower-case letters, digits and _.")

    @property
    def variable(self) -> str:
        return f"GX_{self.name.upper()}"

    def value(self, configuration: Configuration) -> str:
        """The person's value, or else the default. A secret's value is never given to an enricher."""
        return configuration.settings.get(self.name, self.default)

    def is_set(self, configuration: Configuration) -> bool:
        return self.name in configuration.api_keys or bool(self.value(configuration))

    def require(self, configuration: Configuration, needed_by: str) -> None:
        if not self.is_set(configuration):
            raise InputError(message("setting.missing", needed_by=needed_by, name=self.name, variable=self.variable))
