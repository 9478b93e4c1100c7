"""Importing FollowTheMoney entities, one JSON object after another."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from graph_explorer.exchange import flat
from graph_explorer.exchange.ftm_schemata import EDGES, FIELD_NAMES, KEY_PREFIX, REFERENCES
from graph_explorer.exchange.imports.input_file import InputFile
from graph_explorer.exchange.imports.items import ImportedLink, ImportedNode, Item
from graph_explorer.exchange.imports.json_stream import JsonStream
from graph_explorer.exchange.imports.reading import ImportContext
from graph_explorer.exchange.imports.tabular.cells import clean
from graph_explorer.exchange.imports.tabular.headings import field_name
from graph_explorer.messages import message
from graph_explorer.model.claims import Ref
from graph_explorer.model.errors import InputError
from graph_explorer.model.identity import identify
from graph_explorer.resolution.field_values import ALIASES, ENTITY_FAMILIES
from graph_explorer.resolution.shares import OWNS, SHARE

_TYPES = {"Person": "Person", "Address": "Location"}
_TYPES |= dict.fromkeys(("Organization", "Company", "PublicBody", "LegalEntity"), "Organization")
_CAPTIONS = ("name", "full", "title", "fileName", "username", "iban", "publicKey", "number", "alias", "summary")
_GLOBAL_ID_CHARS = 8  # a shorter id is a row number, which another file uses for something else
Properties = dict[str, list[str]]


def ftm_items(reading: ImportContext) -> Iterator[Item]:
    for line, record in entity_records(reading.file):
        reading.remarks.rows += 1
        try:
            yield from _items(record, line, reading)
        except InputError as error:
            reading.remarks.leave_out(line, error)


def entity_records(file: InputFile) -> Iterator[tuple[int, Any]]:
    stream = JsonStream(file)
    for event in stream.events:
        yield from stream.items() if event[0] == "start_array" else [(stream.line, stream.value(event))]


def _items(record: Any, line: int, reading: ImportContext) -> list[Item]:
    if not isinstance(record, dict) or not (
        isinstance(record.get("schema"), str) and record["schema"] and record.get("id") not in (None, "")
    ):
        raise InputError(message("import.not_an_entity"))
    handle, schema, properties = _text(record["id"]), _schema(record["schema"]), entity_properties(record)
    locator, own = f"line {line}, entity {handle}", record.get("gx")
    if schema in EDGES and all(properties.get(end) for end in EDGES[schema][1:]):
        relation, *ends = EDGES[schema]
        sources, targets = (properties.pop(end) for end in ends)
        if isinstance(own, dict) and isinstance(own.get("fields"), dict):
            return [
                ImportedLink(sources[0], _text(own.get("relation", relation)), targets[0], own["fields"], locator, line)
            ]
        fields = _fields(properties) | {"schema": schema}
        if relation == OWNS and "percentage" in fields:  # `percentage` stays, for programs that read it
            fields[SHARE] = fields["percentage"]
        return [
            ImportedLink(one, relation, other, fields, locator, line, f"ftm:{handle}")
            for one in sources
            for other in targets
        ]
    if isinstance(own, dict) and flat.KEY in own:
        return [reading.own_nodes.entity(handle, own, locator)]
    references = [(REFERENCES[name], each) for name in REFERENCES for each in properties.pop(name, ())]
    entity = _entity(handle, schema, properties, _text(record.get("caption") or ""), locator, reading)
    return [entity, *(ImportedLink(entity, relation, other, {}, locator, line, "") for relation, other in references)]


def _entity(
    handle: str, schema: str, properties: Properties, caption: str, locator: str, reading: ImportContext
) -> ImportedNode:
    node_type = replace(reading.types[_TYPES.get(schema, "Concept")], natural_key=None)
    names = properties.pop("name", [])
    parts = " ".join(properties[each][0] for each in ("firstName", "lastName") if each in properties)
    other = next((properties[each][0] for each in _CAPTIONS if each in properties), "")
    name = caption if caption in names else next(iter(names), "") or parts or other or caption or f"{schema} {handle}"
    if aliases := [each for each in names if each != name]:
        properties["alias"] = list(dict.fromkeys([*aliases, *properties.get("alias", ())]))
    if node_type.family in ENTITY_FAMILIES and "alias" in properties:  # `alias` stays, for programs that read it
        properties[ALIASES] = properties["alias"]
    identity = identify(Ref(node_type.name, name), node_type, "")
    scope = "" if len(handle) >= _GLOBAL_ID_CHARS else f"|{reading.lineage.scope or _settle(reading)}"
    fields = [(field, value, locator) for field, value in (_fields(properties) | {"schema": schema}).items()]
    return ImportedNode(replace(identity, key=f"{KEY_PREFIX}{handle}{scope}"), locator, fields, handle)


def _settle(reading: ImportContext) -> str:
    entities = (each for _, each in entity_records(reading.file) if isinstance(each, dict))
    return reading.lineage.settle((f"{each.get('id')} {each.get('properties')}", "") for each in entities)


@lru_cache(maxsize=1024)
def _schema(written: str) -> str:
    folded = field_name(unicodedata.normalize("NFKC", written))
    return next((each for each in (*_TYPES, *EDGES) if each.lower() == folded), _text(written))


def entity_properties(record: dict[str, Any]) -> Properties:
    given = record.get("properties") or {}
    if not isinstance(given, dict):
        raise InputError(message("import.bad_properties"))
    listed = ((name, values if isinstance(values, list) else [values]) for name, values in given.items())
    texts = ((name, [text for each in values if each is not None and (text := _text(each))]) for name, values in listed)
    return {name: values for name, values in texts if values}


def _text(value: Any) -> str:
    """Aleph nests a whole entity where its id would be."""
    text = clean(str(value.get("id", "") if isinstance(value, dict) else value))
    return text if text.isascii() else text.encode(errors="replace").decode()


def _fields(properties: Properties) -> dict[str, Any]:
    return {
        _field(name): values[0] if len(values) == 1 and name != ALIASES else values
        for name, values in properties.items()
    }


@lru_cache(maxsize=1024)
def _field(name: str) -> str:
    return FIELD_NAMES.get(name) or field_name(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)) or "field"
