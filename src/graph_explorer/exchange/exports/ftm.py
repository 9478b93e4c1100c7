"""FollowTheMoney entities for Aleph, one on each line."""

import hashlib
import re
from pathlib import Path
from typing import Any

from graph_explorer.exchange import flat
from graph_explorer.exchange.exports.job import ExportJob, Values
from graph_explorer.exchange.ftm_schemata import EDGES, FIELD_NAMES, KEY_PREFIX
from graph_explorer.model.recipe import ABOUT
from graph_explorer.resolution.jurisdictions import jurisdiction_code
from graph_explorer.resolution.periods import Period, date_role, dates_in, period_of
from graph_explorer.resolution.shares import SHARE
from graph_explorer.store.facts import encode
from graph_explorer.store.queries.exporting import link_ends
from graph_explorer.store.queries.graph import NodeRow
from graph_explorer.store.queries.portable import portable_key
from graph_explorer.store.sql import batched

_THING = "name alias country summary description address keywords topics"
_LEGAL = f"{_THING} email phone website registrationNumber jurisdiction legalForm taxNumber vatCode incorporationDate"
_INTERVAL = "startDate endDate date summary"
# The properties that a field can fill. Other fields become text under `notes`, or a link's `description`.
_PROPERTIES = {
    schema: frozenset(names.split())
    for schema, names in {
        "Person": f"{_LEGAL} firstName lastName birthDate birthPlace nationality position",
        **dict.fromkeys(("Organization", "Company", "PublicBody", "LegalEntity"), _LEGAL),
        "Address": f"{_THING} full street city postalCode region latitude longitude",
        "UserAccount": f"{_THING} service username",
        **dict.fromkeys(("Document", "HyperText"), f"{_THING} title author fileName mimeType date"),
        "Note": _THING,
        **dict.fromkeys(("UnknownLink", "Employment", "Directorship", "Membership"), f"{_INTERVAL} role"),
        "Documentation": f"{_INTERVAL} role",
        "Ownership": f"{_INTERVAL} role percentage",
        **dict.fromkeys(("Family", "Associate"), f"{_INTERVAL} relationship"),
        "Payment": f"{_INTERVAL} amount amountEur amountUsd currency purpose namesMentioned",
    }.items()
}
_SCHEMATA = {"Person": "Person", "Organization": "Organization", "Location": "Address", "Account": "UserAccount"}
_BODIES = frozenset({"Organization", "Company", "PublicBody"})
_PARTIES = _BODIES | {"Person", "LegalEntity"}
_ENDS = {
    "Documentation": ({"Document", "HyperText"}, _PARTIES | {"Address", "UserAccount", "Note"}),
    "Employment": ({"Person"}, _BODIES),
    "Directorship": (_PARTIES, _BODIES),
    "Membership": (_PARTIES, _BODIES),
    "Ownership": (_PARTIES, {"Company"}),
    "Family": ({"Person"}, {"Person"}),
    "Associate": ({"Person"}, {"Person"}),
    "Payment": (_PARTIES, _PARTIES),
}
_BY_RELATION = {EDGES[schema][0]: schema for schema in _ENDS} | dict.fromkeys(("works_at", "works_for"), "Employment")
_BY_RELATION |= {ABOUT: "Documentation", "officer_of": "Directorship"}
_RENAMED = {field: name for name, field in FIELD_NAMES.items()}
_RENAMED |= {
    "url": "website",
    "aliases": "alias",
    "merged_names": "alias",
    "platform": "service",
    "handle": "username",
    "filename": "fileName",
    "media_type": "mimeType",
}
_CONTACTS = {"Email": "email", "Phone": "phone"}


def write_ftm(job: ExportJob, path: Path) -> None:
    store = job.part.store
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for nodes in batched(job.nodes()):
            ends, _ = link_ends(store, [node.id for node, _ in nodes if _schema(node) in _PARTIES], 0)
            others = store.graph.nodes({end.node for each in ends.values() for end in each})
            for node, values in nodes:
                linked = [(end.relation, others[end.node]) for end in ends.get(node.id, ())]
                file.write(encode(_entity(job, node, values, linked)) + "\n")
        for links in batched(job.links()):
            rows = store.graph.nodes({end for link, _ in links for end in (link.source, link.target)})
            for link, values in links:
                file.write(encode(_edge(job, link.id, rows[link.source], rows[link.target], values)) + "\n")


def _schema(node: NodeRow) -> str:
    stated = node.metadata.get("schema")
    if node.family == "Organization" and isinstance(stated, str) and stated in _PARTIES - {"Person"}:
        return stated
    if node.family == "Url":
        return "Document" if node.type == "Document" else "HyperText"
    return _SCHEMATA.get(node.family, "Note")


def _id(job: ExportJob, node: NodeRow) -> str:
    """The same in every export, so that Aleph updates an entity and does not double it."""
    if node.key.startswith(KEY_PREFIX) and "|" not in node.key:
        return node.key.removeprefix(KEY_PREFIX)
    return _hashed(f"{node.family}:{portable_key(job.part.store.db, node.id, node.key)}")


def _hashed(text: str) -> str:
    return hashlib.sha1(text.encode(), usedforsecurity=False).hexdigest()


def _entity(job: ExportJob, node: NodeRow, values: Values, linked: list[tuple[str, NodeRow]]) -> dict[str, Any]:
    schema, label = _schema(node), values["label"]
    fields = {flat.field_of(name): each for name, each in values.items() if name not in flat.NODE_COLUMNS}
    properties = _properties(schema, fields, values, "notes")
    added: dict[str, list[Any]] = {"name": [label]}
    added |= {"notes": values.get("notes", []), "keywords": values.get("tags", [])}
    if node.family == "Url":
        added |= {"sourceUrl": [fields.get("url")], "fileName": [] if "fileName" in properties else [label]}
    elif schema == "Note":
        added |= {"summary": [node.type]}
    elif schema == "Address" and "full" not in properties:
        added |= {"full": [label]}
    for relation, other in linked:
        if other in job.part and other.family in _CONTACTS:
            added.setdefault(_CONTACTS[other.family], []).append(job.masked(other.label))
        elif other in job.part and (relation, other.family) == ("has_address", "Location"):
            added.setdefault("addressEntity", []).append(_id(job, other))
    if codes := [(jurisdiction_code(each) or each).lower() for each in properties.get("jurisdiction", ())]:
        properties["jurisdiction"] = codes
    added["alias"] = []  # the fields `alias` and `aliases` can hold the same names
    for name, more in added.items():
        if joined := list(dict.fromkeys(filter(None, [*more, *properties.get(name, ())]))):
            properties[name] = joined
    own = {name: each for name, each in values.items() if name not in ("id", *flat.SOURCE_COLUMNS)}
    return {"id": _id(job, node), "schema": schema, "properties": properties, "gx": own}


def _edge(job: ExportJob, link: int, source: NodeRow, target: NodeRow, values: Values) -> dict[str, Any]:
    relation = values["relation"]
    fields = {flat.field_of(name): each for name, each in values.items() if name not in flat.LINK_COLUMNS}
    schema = _BY_RELATION.get(relation, "UnknownLink")
    if schema in _ENDS and not (_schema(source) in _ENDS[schema][0] and _schema(target) in _ENDS[schema][1]):
        schema = "UnknownLink"
    ends = _id(job, source), _id(job, target)
    properties = {name: [end] for name, end in zip(EDGES[schema][1:], ends, strict=True)}
    shown = fields
    if schema == "Ownership" and SHARE in fields:
        shown = {name: each for name, each in fields.items() if name != SHARE} | {"percentage": fields[SHARE]}
    dates = {name: date for name, date in (period_of(fields) or Period(None, None))._asdict().items() if date}
    others = {name: each for name, each in shown.items() if not (date_role(name) and dates_in(str(each)))}
    unread = {f"{name}_as_typed": others.pop(name) for name in ("start", "end") if name in others}
    properties |= _properties(schema, others | unread | dates, values, "description")
    if schema == "UnknownLink":
        properties["role"] = [relation, *properties.get("role", ())]
    entity_id = _hashed(encode([*ends, relation, link]))
    return {"id": entity_id, "schema": schema, "properties": properties, "gx": {"relation": relation, "fields": fields}}


def _properties(schema: str, fields: dict[str, Any], values: Values, rest: str) -> dict[str, list[str]]:
    properties: dict[str, list[str]] = {}
    for field, value in fields.items():
        listed = value if isinstance(value, list) else [value]
        texts = [each if isinstance(each, str) else encode(each) for each in listed if each not in (None, "")]
        name = _RENAMED.get(field) or re.sub("_([a-z])", lambda found: found[1].upper(), field)
        if texts and field != "schema":
            is_known = name in _PROPERTIES[schema]
            properties.setdefault(name if is_known else rest, []).extend(
                texts if is_known else (f"{field}: {each}" for each in texts)
            )
    if values.get("source_url", "").startswith("http"):
        properties["sourceUrl"] = [values["source_url"]]
    return properties | {"retrievedAt": [values["source_time"][:19]]}
