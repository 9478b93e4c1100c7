"""Each syntax as plain objects in the manner of JSON-LD: "@type", "@id" and short property names."""

import html
import json
import re
import warnings
from collections.abc import Callable
from typing import Any

from lxml.html import HtmlElement, tostring

from graph_explorer.extract.documents import base_url
from graph_explorer.extract.json_text import parse_json
from graph_explorer.messages import message

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # about network features, which are never used
    import jstyleson
    from extruct.rdfa import RDFaExtractor
    from extruct.w3cmicrodata import MicrodataExtractor

Thing = dict[str, Any]
Warn = Callable[[str], None]

_OPENGRAPH = re.compile(r"(og|article|profile|book|music|video|product|business|place|fb|twitter|al):")
_WRAPPING = re.compile(
    r"^(\s*(<!--(.*?-->)?|//.*|/\*.*?\*/|<!\[CDATA\[))*|(-->|//\s*\]\]>|/\*\s*\]\]>\s*\*/|\]\]>|;)\s*$"
)
_ENTITY = re.compile(r"&(#\d+|#x[0-9a-fA-F]+|[a-zA-Z]+\d*);")


def json_ld(root: HtmlElement, warn: Warn) -> list[Thing]:
    things: list[Thing] = []
    scripts = root.xpath("//script[contains(translate(@type, 'LDJSON', 'ldjson'), 'ld+json')]")
    for number, script in enumerate(scripts, 1):
        try:
            things += _top_level(_plain(_lenient_json(script.text or "")))
        except (ValueError, RecursionError) as error:
            warn(message("content.broken_json_ld", number=number, total=len(scripts), error=error))
    return things


def _lenient_json(text: str) -> Any:
    try:
        return parse_json(text.strip() or "null")
    except ValueError:
        return parse_json(jstyleson.dispose(_WRAPPING.sub("", text)))  # comments and trailing commas


def _top_level(data: Any) -> list[Thing]:
    if isinstance(data, list):
        return [thing for each in data for thing in _top_level(each)]
    if not isinstance(data, dict):
        return []
    own = {key: value for key, value in data.items() if key != "@graph"}
    return [own] * bool(own.keys() - {"@id"}) + _top_level(data.get("@graph"))


def microdata(root: HtmlElement, warn: Warn) -> list[Thing]:
    if not root.xpath("//*[@itemscope]"):
        return []
    try:
        return [_plain(_microdata_thing(each)) for each in MicrodataExtractor().extract_items(root, base_url(root))]
    except (ValueError, RecursionError) as error:
        warn(message("content.broken_markup", syntax="microdata", error=error))
        return []


def _microdata_thing(item: Any) -> Any:
    if isinstance(item, list):
        return [_microdata_thing(each) for each in item]
    if not isinstance(item, dict) or not item.keys() & {"properties", "value"}:
        return item
    properties = item.get("properties") or {"name": item["value"]}
    identity = {f"@{key}": item[key] for key in ("type", "id") if key in item}
    return identity | {name: _microdata_thing(value) for name, value in properties.items()}


def rdfa(root: HtmlElement, warn: Warn) -> list[Thing]:
    if not root.xpath("//@typeof | //@vocab | //@about") and all(map(_OPENGRAPH.match, root.xpath("//@property"))):
        return []
    markup = tostring(root, encoding="unicode")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            graph = RDFaExtractor().extract(markup.encode(), base_url=base_url(root) or "http://page.invalid/")
    except Exception as error:  # the library lets any of its parts' errors through
        warn(message("content.broken_markup", syntax="RDFa", error=error))
        return []
    stated = ({key: value for key, value in each.items() if not _is_rdfa_internal(key)} for each in graph)
    things = [_plain(each) for each in stated if each.keys() - {"@id"}]
    return _in_page_order(things, html.unescape(markup))


def _is_rdfa_internal(name: str) -> bool:
    return bool(re.match(r"https?://(www\.w3\.org/(ns/rdfa|1999/xhtml)|ogp\.me/)", name) or _OPENGRAPH.match(name))


def _in_page_order(things: list[Thing], markup: str) -> list[Thing]:
    """An RDF graph has no order, and its blank nodes get random names; a re-run must give the same values."""
    by_id = {thing["@id"]: thing for thing in things}

    def place(value: Any, depth: int = 0) -> int:
        if isinstance(value, dict):
            described = by_id.get(value.get("@id"), value) if depth < 3 else value
            value = [each for key, each in described.items() if key != "@type"]
        if isinstance(value, list):
            return min((place(each, depth + 1) for each in value), default=len(markup))
        return markup.find(str(value)) % (len(markup) + 1)

    ordered = [
        {key: sorted(value, key=place) if isinstance(value, list) else value for key, value in sorted(thing.items())}
        for thing in sorted(things, key=place)
    ]
    names = {thing["@id"]: f"_:b{number}" for number, thing in enumerate(ordered)}
    renamed = re.sub(r'(?<="@id": ")_:\w+', lambda blank: names.get(blank[0], "_:"), json.dumps(ordered))
    return list(json.loads(renamed))


def opengraph(root: HtmlElement) -> dict[str, list[str]]:
    properties: dict[str, list[str]] = {}
    declared = tuple(re.findall(r"([\w-]+:)\s", " ".join(root.xpath("/html/@prefix | //head/@prefix"))))
    for meta in root.xpath("//meta[@content][not(ancestor::gx-frame)]"):
        name, content = (meta.get("property") or meta.get("name") or "").strip(), meta.get("content").strip()
        if content and (_OPENGRAPH.match(name) or name.startswith(declared)):
            properties.setdefault(name, []).append(content)
    return properties


def _plain(data: Any) -> Any:
    """Removes contexts and wrappers. Nothing is expanded, so no context is ever fetched."""
    if isinstance(data, list):
        values = [plain for each in data if (plain := _plain(each)) is not None]
        return values[0] if len(values) == 1 else values or None
    if isinstance(data, str):
        return _ENTITY.sub(lambda entity: html.unescape(entity[0]), data).strip()
    if not isinstance(data, dict):
        return data
    if wrapper := next((key for key in ("@value", "@list", "@set") if key in data), None):
        return _plain(data[wrapper])
    thing = {_short(key): _plain(value) for key, value in data.items() if key != "@context"}
    if "@type" in thing:
        thing["@type"] = _plain([_short(str(each)) for each in as_list(thing["@type"])])
    return thing


def _short(name: str) -> str:
    return re.split(r"[/#:]", name.rstrip("/"))[-1] or name


def as_list(value: Any) -> list[Any]:
    if isinstance(value, list):
        return [each for item in value for each in as_list(item)]
    return [] if value is None or value == "" else [value]
