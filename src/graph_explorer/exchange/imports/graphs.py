"""Importing a GraphML or GEXF file."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from graph_explorer.exchange import flat
from graph_explorer.exchange.imports.items import ImportedLink, ImportedNode, Item
from graph_explorer.exchange.imports.reading import ImportContext
from graph_explorer.exchange.imports.tabular.cells import clean
from graph_explorer.exchange.imports.tabular.headings import field_name
from graph_explorer.exchange.imports.tabular.values import natural_identity, type_named
from graph_explorer.exchange.imports.xml_graphs import DESCRIPTION, GraphElement, add_value, graph_parts
from graph_explorer.messages import message
from graph_explorer.model.claims import Ref
from graph_explorer.model.errors import InputError
from graph_explorer.model.identity import Identity, identify
from graph_explorer.model.recognise import recognise
from graph_explorer.model.types import NodeType

_LABELS = ("label", "name", "title")
_TYPES = ("type", "node_type", "entity_type", "kind", "schema", "category", "labels")
_RELATIONS = ("relation", "relationship", "predicate", "label", "edge_label", "edgelabel", "kind", "type")


def graph_items(context: ImportContext) -> Iterator[Item]:
    for part in graph_parts(context.file, context.remarks.warn):
        context.remarks.rows += 1
        try:
            if part.ends is not None:
                yield _link(part, part.ends, context.is_ours)
            elif part.id is None:
                raise InputError(message("import.hyperedge"))
            elif flat.KEY in part.values:
                context.is_ours = True
                yield context.own_nodes.entity(part.id, part.values, f"line {part.line}, node {part.id}")
            else:
                yield _entity(part, part.id, context)
        except InputError as error:
            context.remarks.leave_out(part.line, error)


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


def _distinctive_texts(context: ImportContext) -> Iterator[tuple[str, str]]:
    """Yields the edges and the labelled nodes. Bare ids such as 0, 1 and 2 occur in many unrelated files."""
    for part in graph_parts(context.file):
        values = _named(part.values)
        label = _take(values, _LABELS)
        if label not in (None, part.id) or part.ends:
            texts = sorted(each for each in values.values() if isinstance(each, str))
            yield f"{part.ends or part.id}\t{label}", "\t".join(texts)


def _entity(part: GraphElement, handle: str, context: ImportContext) -> ImportedNode:
    if not context.lineage.scope:
        context.lineage.settle(_distinctive_texts(context))
    values, types, locator = _named(part.values), context.types, f"line {part.line}, node {handle}"
    label = _take(values, _LABELS) or _brief_description(values, 10) or handle
    stated = (type_named(str(values[name]).lstrip(":"), types) for name in _TYPES if name in values)
    chosen = types[context.choices.type] if context.choices.type else None
    node_type = next(filter(None, stated), None) or chosen or types[recognise(label[:2000])]
    identity = _identity(label, handle, node_type, context)
    fields = [
        (f"{name}_as_typed" if name in identity.fields else name, each, locator)
        for name, each in values.items()
        if identity.fields.get(name) != each
    ]
    return ImportedNode(identity, locator, fields, handle, chosen=node_type is chosen)


def _identity(label: str, handle: str, node_type: NodeType, context: ImportContext) -> Identity:
    """Two nodes of the file stay two, whatever their labels, unless those are one address or number."""
    if node_type.natural_key not in (None, "text"):
        with suppress(InputError):
            return natural_identity(label, node_type)
    if node_type.natural_key is not None:
        node_type = replace(context.types["Concept"], natural_key=None)
    ref = Ref(node_type.name, label, local_key=f"{label.casefold()}|{handle}")
    return identify(ref, node_type, context.lineage.scope)


def _link(part: GraphElement, ends: tuple[str, str], is_ours: bool) -> ImportedLink:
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
