"""Node types, and what each inherits."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from graph_explorer.messages import joined, message
from graph_explorer.model.errors import InputError, suggestion
from graph_explorer.model.recipe import Recipe

NaturalKey = Literal["text", "url", "domain", "ip", "email", "phone", "account", "code"]


@dataclass(frozen=True, kw_only=True)
class NodeType:
    """A type with everything that it inherits already filled in."""

    name: str
    lineage: tuple[str, ...]  # itself, its parent, and so on up to its family
    description: str = ""
    natural_key: NaturalKey | None = None  # the normaliser that makes one node of one value
    value_field: str = "name"  # the field that holds the value a node is added by
    registry_field: str | None = None  # a field that identifies a node that has it, such as a company number
    fields: dict[str, str] = field(default_factory=dict)  # declared fields and their descriptions
    icon: str = "circle"
    color: str = "#64748b"
    built_in: bool = False
    recipe: Recipe = field(default_factory=Recipe)
    newer_starter: str | None = None  # the starter that it was copied from, if that has changed since

    @cached_property
    def family(self) -> str:
        """The topmost ancestor. Types of one family share their keys."""
        return self.lineage[-1]


class Types:
    """The built-in types and a project's own, in the order in which they were declared."""

    def __init__(self, node_types: Iterable[NodeType]) -> None:
        self._by_name = {each.name: each for each in node_types}

    def __iter__(self) -> Iterator[NodeType]:
        return iter(self._by_name.values())

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> NodeType:
        if name not in self._by_name:
            hint = suggestion(name, self._by_name) or message("value.where_types_are")
            raise InputError(joined(message("value.unknown_type", name=name), hint))
        return self._by_name[name]

    def is_a(self, name: str, *ancestors: str) -> bool:
        return name in self and any(each in self[name].lineage for each in ancestors)

    def descendants(self, name: str) -> list[str]:
        """`name` and every type that extends it."""
        ancestor = self[name].name
        return [each.name for each in self if ancestor in each.lineage]
