"""The part of a type that says how to look a node up on its site."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from graph_explorer.model.requests import Step

if TYPE_CHECKING:
    from graph_explorer.model.recipe import Field

_BRACES = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")


@dataclass(frozen=True)
class Template:
    """Text in which `{field}` stands for a field of a node. `{{` and `}}` stand for the braces themselves."""

    text: str

    @property
    def fields(self) -> list[str]:
        return [name.strip() for name in _BRACES.findall(self.text) if name]

    @property
    def has_stray_brace(self) -> bool:
        return any(brace in _BRACES.sub("", self.text) for brace in "{}")

    def filled(self, value_of: Callable[[str], str]) -> str:
        return _BRACES.sub(lambda found: value_of(found[1].strip()) if found[1] else found[0][0], self.text)


@dataclass(frozen=True, kw_only=True)
class Lookup:
    """One way to ask a site about a node: an address, and perhaps a form on that page."""

    node_types: tuple[str, ...]
    url: Template
    steps: tuple[Step, ...] = ()  # done before the form is filled in
    form: tuple[tuple[str, Template], ...] = ()  # the selector of each control, with its value
    submit: str | None = None  # the button; None presses Enter
    wait_for: str | None = None
    results: "Field | None" = None  # None: the answer is the entry's own page
    next_page: "Field | None" = None  # the control that leads to more results
    opens_result: bool = True  # False: the type's selectors read the list itself
    open_by_click: str | None = None  # for a result that has no address
    none: "Field | None" = None  # what the site shows when it has no entry
    none_statuses: tuple[int, ...] = ()

    @property
    def fields(self) -> list[str]:
        """The fields of a node that are sent to the site."""
        templates = (self.url, *(value for _, value in self.form))
        return list(dict.fromkeys(name for template in templates for name in template.fields))
