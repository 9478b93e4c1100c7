"""A page's structured data as fields of the page, and as linked people, organisations and places."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

from graph_explorer.extract.structured.data import StructuredData, types_of
from graph_explorer.extract.structured.syntaxes import Thing, as_list
from graph_explorer.extract.structured.vocabulary import is_kind_of
from graph_explorer.model.captures import Capture
from graph_explorer.model.claims import Citation, Claim, Link, Ref, Value
from graph_explorer.resolution.namesakes import Namesakes

STRUCTURED_TOPIC = "structured"

_MAX_DEPTH = 40
_NODE_TYPES = {"Person": "Person", "Organization": "Organization", "Place": "Location"}
# What a bare name, or an object with no type, is when it stands under these properties.
_IMPLIED = {
    **dict.fromkeys(("author", "creator", "editor", "founder", "employee", "spouse", "director", "actor"), "Person"),
    **dict.fromkeys(("publisher", "worksFor", "alumniOf", "parentOrganization", "hiringOrganization"), "Organization"),
    **dict.fromkeys(("address", "location", "birthPlace", "homeLocation", "workLocation"), "Location"),
}
_CONTACT = {"url": ("url", "homepage"), "email": ("email", "mbox"), "phone": ("telephone", "phone")}
_FIELDS: dict[str, dict[str, tuple[str, ...]]] = {
    "Person": {**_CONTACT, "job_title": ("jobTitle",), "birth_date": ("birthDate",), "description": ("description",)},
    "Organization": {**_CONTACT, "description": ("description",), "vat_id": ("vatID",), "tax_id": ("taxID",)},
    "Location": {
        "country": ("addressCountry", "address.addressCountry"),
        "latitude": ("latitude", "geo.latitude"),
        "longitude": ("longitude", "geo.longitude"),
    },
}
_ADDRESS = ("streetAddress", "addressLocality", "addressRegion", "postalCode", "addressCountry")
_OPENGRAPH_ADDRESS = ("street_address", "locality", "region", "postal_code", "country_name")


def structured_claims(data: StructuredData, dom: Capture) -> list[Claim]:
    claims: list[Claim] = [
        Value("structured_data", thing, Citation(dom, syntax), many=True, topic=STRUCTURED_TOPIC)
        for syntax, thing in data.top_level
    ]
    if data.opengraph:
        properties = {name: values if values[1:] else values[0] for name, values in data.opengraph.items()}
        claims.append(Value("opengraph", properties, Citation(dom, "OpenGraph"), topic=STRUCTURED_TOPIC))
    walk = _ThingWalker(data, dom)
    things = [*data.top_level, ("OpenGraph", _opengraph_thing(data.opengraph))]
    # Articles and the like go first, so that a person gets the link `author` and not merely `mentions`.
    for syntax, thing in sorted(things, key=lambda each: _node_type(each[1], "") is not None):
        if not walk.has_visited(thing):
            claims += walk.claims(thing, None, "mentions", " ".join([syntax, *types_of(thing)[:1]]))
    return claims


class _ThingWalker:
    def __init__(self, data: StructuredData, dom: Capture) -> None:
        self._data, self._dom = data, dom
        self._namesakes = Namesakes()
        self._visited: dict[int, Thing] = {}

    def has_visited(self, thing: Thing) -> bool:
        return id(self._data.whole(thing)) in self._visited

    def claims(self, value: Any, parent: Ref | None, name: str, path: str, depth: int = 0) -> Iterator[Claim]:
        """`value` stands under the property `name`, inside the node `parent` or else the page."""
        is_name = isinstance(value, str) and name in _IMPLIED and not re.match(r"https?:|[/#]", value)
        thing = {"name": value} if is_name else self._data.whole(value)
        if not isinstance(thing, dict) or depth > _MAX_DEPTH:
            return
        citation = Citation(self._dom, path)
        node_type = _node_type(thing, name)
        if node_type and (label := self._label(thing, node_type)):
            fields = self._fields(thing, node_type)
            node = self._namesakes.ref(node_type, label, fields, self._key(thing, label))
            if node != parent:
                yield Link(parent, _relation(name), node, citation, topic=STRUCTURED_TOPIC)
            yield from (Value(*field, citation, node=node, topic=STRUCTURED_TOPIC) for field in fields.items())
            for address in self._data.walk([thing], ["sameAs"]):
                if isinstance(url := self._data.leaf(address), str) and url.startswith(("http://", "https://")):
                    yield Link(node, "also_at", Ref("Url", url), citation, topic=STRUCTURED_TOPIC)
            parent = node
        if id(thing) not in self._visited:
            self._visited[id(thing)] = thing
            for key, values in thing.items():
                if not (key == "address" and node_type == "Location"):
                    for each in as_list(values):
                        yield from self.claims(each, parent, key, f"{path}.{key}", depth + 1)

    def _first(self, thing: Thing, *paths: str) -> Any:
        leaves = (self._data.leaf(each) for path in paths for each in self._data.walk([thing], path.split(".")))
        found = next((each for each in leaves if isinstance(each, str | int | float)), None)
        return " ".join(found.split()) if isinstance(found, str) else found

    def _joined(self, thing: Thing, separator: str, *paths: str) -> str:
        return separator.join(str(part) for path in paths if (part := self._first(thing, path)))

    def _address(self, thing: Thing) -> str:
        inner = self._joined(thing, ", ", *(f"address.{part}" for part in _ADDRESS))
        return self._joined(thing, ", ", *_ADDRESS) or inner or self._joined(thing, "", "address")

    def _label(self, thing: Thing, node_type: str) -> str:
        name = self._first(thing, "name", "legalName") or self._joined(thing, " ", "givenName", "familyName")
        if not name and node_type == "Location":
            return self._address(thing) or self._joined(thing, ", ", "geo.latitude", "geo.longitude")
        return str(name or self._first(thing, "alternateName", "nick") or "")

    def _fields(self, thing: Thing, node_type: str) -> dict[str, Any]:
        fields = {field: self._first(thing, *paths) for field, paths in _FIELDS[node_type].items()}
        for field, value in fields.items():
            if field in ("email", "phone") and value:
                fields[field] = re.sub(r"^(mailto|tel):", "", str(value))
            elif field == "url" and value:
                fields[field] = self._absolute(str(value))
            elif field in ("latitude", "longitude") and re.fullmatch(r"-?\d{1,3}(\.\d+)?", str(value)):
                fields[field] = float(value)
        if node_type != "Person":
            fields["address"] = self._address(thing)
        return {field: value for field, value in fields.items() if value not in (None, "")}

    def _key(self, thing: Thing, label: str) -> str | None:
        """An "@id" holds on every page. The name is part of the key, since some sites give all authors one "@id"."""
        identity = thing.get("@id")
        if isinstance(identity, str) and identity and not identity.startswith("_:"):
            return f"{self._absolute(identity)} {label}"
        return None

    def _absolute(self, url: str) -> str:
        try:
            return urljoin(self._dom.url, url)
        except ValueError:
            return url


def _node_type(thing: Thing, under: str) -> str | None:
    names = types_of(thing)
    kinds = (node for name in names for kind, node in _NODE_TYPES.items() if is_kind_of(name, kind))
    return next(kinds, None) if names else _IMPLIED.get(under)


def _relation(name: str) -> str:
    relation = re.sub(r"(?<=[a-z])(?=[A-Z])|\W", "_", name).lower().strip("_")
    return {"same_as": "also_at", "item": "mentions", "item_list_element": "mentions"}.get(
        relation, relation or "mentions"
    )


def _opengraph_thing(properties: dict[str, list[str]]) -> Thing:
    """The same things in schema.org's words."""
    last = {name.rpartition(":")[2].replace("-", "_"): values[0] for name, values in properties.items()}
    person: Thing = {"@type": "Person", "givenName": last.get("first_name"), "familyName": last.get("last_name")}
    if properties.get("og:type") == ["profile"] and not person["givenName"]:
        person["name"] = properties.get("og:title")
    address = {ours: last.get(theirs) for ours, theirs in zip(_ADDRESS, _OPENGRAPH_ADDRESS, strict=True)}
    return {
        "author": properties.get("article:author"),
        "publisher": properties.get("og:site_name"),
        "about": person,
        "location": address | {"geo": {name: last.get(name) for name in ("latitude", "longitude")}},
    }
