"""The known entities of a project, indexed by all that a text can call them."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from graph_explorer.model.types import NodeType
from graph_explorer.resolution.field_values import as_list
from graph_explorer.resolution.matching.entity import Entity, as_family
from graph_explorer.resolution.mentions.identifiers import IdentifierIndex, IdentifierKind
from graph_explorer.resolution.mentions.names import NameIndex
from graph_explorer.resolution.mentions.tokens import Occurrence, Tokens

_KIND_OF_KEY: dict[str | None, IdentifierKind] = {
    "email": "email",
    "phone": "phone",
    "code": "code",
    "domain": "host",
    "ip": "host",
}
_KIND_OF_FIELD: dict[IdentifierKind, re.Pattern[str]] = {
    "email": re.compile(r"(?:.*_)?e_?mails?(?:_address)?"),
    "phone": re.compile(r"(?:.*_)?(?:phone|telephone|mobile|fax)s?(?:_number)?"),
    "code": re.compile(
        r".*_(?:number|no)|(?:tax|vat|national)_id|lei|iban|vat|passport|isin|imo|nif|cif|dni|siren|siret"
    ),
}


def is_sought(node_type: NodeType) -> bool:
    return bool(as_family(node_type.family)) or node_type.natural_key in _KIND_OF_KEY


class MentionFinder:
    def __init__(self) -> None:
        self._names, self._identifiers = NameIndex(), IdentifierIndex()
        self.entity_count = 0

    def add(self, entity: int, node_type: NodeType, label: str, metadata: Mapping[str, Any]) -> None:
        self.entity_count += 1
        family = node_type.family
        for name in Entity.from_node(family, label, metadata).names if as_family(family) else ():
            self._names.add(entity, name, is_person=family == "Person")
        for kind, values in _identifiers(node_type, label, metadata):
            for value in as_list(values):
                if isinstance(value, str | int):
                    self._identifiers.add(entity, family, kind, str(value))

    def find(self, text: str) -> list[Occurrence]:
        """Returns the occurrences in order. A part of an address, such as a surname in an e-mail's, is none."""
        tokens = Tokens(text)
        found = list(self._identifiers.find(tokens))
        for name in self._names.find(tokens):
            start, end = name.span
            if not (name.doubt and re.match(r"[\w.-]{0,64}@|\.[a-z]{2,}\b", text[end : end + 70])):
                found += [] if name.doubt and text[start - 1 : start] == "@" else [name]
        return sorted(found, key=lambda each: each.span)


def _identifiers(node_type: NodeType, label: str, fields: Mapping[str, Any]) -> Iterator[tuple[IdentifierKind, Any]]:
    if own_kind := _KIND_OF_KEY.get(node_type.natural_key):
        yield own_kind, fields.get(node_type.value_field, label)
        return
    for field, values in fields.items():
        name = re.sub(r"\W", "_", field.lower())
        kinds = (kind for kind, pattern in _KIND_OF_FIELD.items() if pattern.fullmatch(name))
        if kind := "code" if field == node_type.registry_field else next(kinds, None):
            yield kind, values
