"""The values that selectors gave, each with its citation."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from dataclasses import field as attribute
from typing import Any

from graph_explorer.model.claims import Citation
from graph_explorer.model.recipe import Field, Rule


@dataclass
class FieldItem:
    """One value, or one record with its `fields`."""

    rule: Rule
    citation: Citation
    value: Any = None
    fields: "FieldResults" = attribute(default_factory=dict)
    links: dict[str, str] = attribute(default_factory=dict)  # with `key: auto`, the row's links by their text
    element: Any = attribute(default=None, compare=False, repr=False)  # only from a page that `keeps_elements`
    followed: "FieldResults" = attribute(default_factory=dict)  # the fields of the page that `follow` led to

    @property
    def data(self) -> Any:
        return (
            {name: result.data for name, result in with_followed_fields(self.fields).items()}
            if self.rule.fields
            else self.value
        )

    @property
    def key(self) -> str | None:
        parts = [self.fields[name].data for name in self.rule.key]
        if all(part in (None, []) for part in parts):
            return None
        return str(parts[0]) if len(parts) == 1 else json.dumps(parts, ensure_ascii=False)

    @property
    def volatile(self) -> tuple[str, ...]:
        """The volatile fields, in the form that a Value claim takes."""
        if self.rule.volatile:
            return ("*",)
        return tuple(name for name, result in with_followed_fields(self.fields).items() if result.volatile)

    @property
    def lasting(self) -> str:
        """The item's content without its volatile fields, as text that can be compared."""
        volatile, data = self.volatile, self.data
        kept = {name: value for name, value in data.items() if name not in volatile} if self.rule.fields else data
        return json.dumps(kept, sort_keys=True, ensure_ascii=False)


@dataclass
class FieldResult:
    field: Field
    items: list[FieldItem] = attribute(default_factory=list)
    matched: bool = False  # also when the values did not convert, or the JSON list was empty

    @property
    def data(self) -> Any:
        if self.field.many:
            return [item.data for item in self.items]
        return self.items[0].data if self.items else None

    @property
    def volatile(self) -> bool:
        return any(rule.volatile for rule in self.field.rules)


FieldResults = dict[str, FieldResult]


def with_followed_fields(results: FieldResults) -> FieldResults:
    """Adds the fields of followed pages. The page's own value wins, and the lists of several pages are joined."""
    everything = dict(results)
    for item in (item for result in results.values() for item in result.items):
        for name, result in with_followed_fields(item.followed).items():
            stored = everything.get(name)
            if stored is None or not stored.items:
                everything[name] = result
            elif stored.field.many and result.field.many and name not in results:
                everything[name] = FieldResult(stored.field, [*stored.items, *result.items], matched=True)
    return everything


def all_field_items(results: FieldResults) -> Iterator[FieldItem]:
    """Every item, including those inside records."""
    for result in results.values():
        for item in result.items:
            yield item
            yield from all_field_items(item.fields)
