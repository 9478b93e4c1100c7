"""Importing a GraphML or GEXF file."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from graph_explorer.exchange import flat
from graph_explorer.exchange.imports.items import Entity, ImportedLink, Item
from graph_explorer.exchange.imports.reading import ImportContext
from graph_explorer.exchange.imports.tabular.cells import clean
from graph_explorer.exchange.imports.tabular.headings import field_name
from graph_explorer.exchange.imports.tabular.values import natural_identity, type_named
from graph_explorer.exchange.imports.xml_graphs import DESCRIPTION, GraphElement, add_value, graph_parts
from graph_explorer.model.claims import Ref
from graph_explorer.model.errors import InputError
from graph_explorer.model.identity import Identity, identify
from graph_explorer.model.recognise import recognise
from graph_explorer.model.types import NodeType

_LABELS = ("label", "name", "title")
_TYPES = ("type", "node_type", "entity_type", "kind", "schema", "category", "labels")
_RELATIONS = ("relation", "relationship", "predicate", "label", "edge_label", "edgelabel", "kind", "type")


def graph_items(reading: ImportContext) -> Iterator[Item]:
    for part in graph_parts(reading.file, reading.remarks.warn):
        reading.remarks.rows += 1
        try:
            if part.ends is not None:
                yield _tie(part, part.ends, reading.is_ours)
            elif part.id is None:
                raise InputError("It is a hyperedge, or a node with no id. A link joins exactly two nodes.")
            elif flat.KEY in part.values:
                reading.is_ours = True
                yield reading.own_nodes.entity(part.id, part.values, f"line {part.line}, node {part.id}")
            else:
                yield _entity(part, part.id, reading)
        except InputError as error:
            reading.remarks.leave_out(part.line, error)


def _named(values: dict[str, Any]) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for name, each in values.items():
        if (value := clean(each) if isinstance(each, str) else each) not in ("", []):
            add_value(named, field_name(name) or "attribute", value)
    return named


def _brief_description(values: dict[str, Any], most_words: int) -> str | None:
    """A short description serves as a name where the file gives no other."""
    text = str(values.get(DESCRIPTION, ""))
    return text if text and "\n" not in text and len(text.split()) <= most_words else None


def _take(values: dict[str, Any], names: tuple[str, ...]) -> str | None:
    return next((str(values.pop(name)) for name in names if name in values), None)


def _telling_texts(reading: ImportContext) -> Iterator[tuple[str, str]]:
    """Edges, and nodes with a label: every other file has nodes called 0, 1 and 2 too."""
    for part in graph_parts(reading.file):
        values = _named(part.values)
        label = _take(values, _LABELS)
        if label not in (None, part.id) or part.ends:
            texts = sorted(each for each in values.values() if isinstance(each, str))
            yield f"{part.ends or part.id}\t{label}", "\t".join(texts)


def _entity(part: GraphElement, handle: str, reading: ImportContext) -> Entity:
    if not reading.lineage.scope:
        reading.lineage.settle(_telling_texts(reading))
    values, types, locator = _named(part.values), reading.types, f"line {part.line}, node {handle}"
    label = _take(values, _LABELS) or _brief_description(values, 10) or handle
    stated = (type_named(str(values[name]).lstrip(":"), types) for name in _TYPES if name in values)
    chosen = types[reading.choices.type] if reading.choices.type else None
    node_type = next(filter(None, stated), None) or chosen or types[recognise(label[:2000])]
    identity = _identity(label, handle, node_type, reading)
    fields = [
        (f"{name}_as_typed" if name in identity.fields else name, each, locator)
        for name, each in values.items()
        if identity.fields.get(name) != each
    ]
    return Entity(identity, locator, fields, handle, chosen=node_type is chosen)


def _identity(label: str, handle: str, node_type: NodeType, reading: ImportContext) -> Identity:
    """Two nodes of the file stay two, whatever their labels, unless those are one address or number."""
    if node_type.natural_key not in (None, "text"):
        with suppress(InputError):
            return natural_identity(label, node_type)
    if node_type.natural_key is not None:
        node_type = replace(reading.types["Concept"], natural_key=None)
    ref = Ref(node_type.name, label, local_key=f"{label.casefold()}|{handle}")
    return identify(ref, node_type, reading.lineage.scope)


def _tie(part: GraphElement, ends: tuple[str, str], is_ours: bool) -> ImportedLink:
    locator = f"line {part.line}, edge {part.id or ' to '.join(ends)}"
    if is_ours:
        values = flat.with_json_read(part.values)
        fields = {flat.field_of(name): each for name, each in values.items() if name not in flat.LINK_COLUMNS}
        return ImportedLink(ends[0], str(values.get("relation") or "related_to"), ends[1], fields, locator, part.line)
    fields = _named(part.values)
    stated = _take(fields, _RELATIONS)
    relation = field_name(stated or _brief_description(fields, 4) or "") or "related_to"
    if stated and re.sub(r"[\s-]+", "_", stated.lower()) != relation:  # as `owns 12.5%` would lose its marks
        add_value(fields, "label", stated)
    return ImportedLink(ends[0], relation, ends[1], fields, locator, part.line)
