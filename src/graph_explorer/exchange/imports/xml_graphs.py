"""The nodes and edges of GraphML and GEXF files, read as a stream."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import count
from typing import Any, NamedTuple

from lxml import etree

from graph_explorer.exchange.imports.input_file import InputFile
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError

_LIST_ITEM = re.compile(r"""\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([^,]+))\s*,?""")
_WHOLE, _REAL = ("int", "integer", "long", "short", "byte", "biginteger"), ("float", "double", "bigdecimal")
_GEXF_OWN = ("weight", "kind", "start", "end")  # attributes that networkx uses without declaring them
_STRUCTURE = re.compile(r"id|source|target|directed|type|parse\..*|\{.*")
_TWO_WAY = ("undirected", "mutual")
_TIMES = ("start", "end", "startopen", "endopen", "timestamp")
DESCRIPTION = "description"


class GraphElement(NamedTuple):
    """A node, or an edge when it has `ends`. A hyperedge has neither an id nor ends."""

    line: int
    id: str | None
    ends: tuple[str, str] | None
    values: dict[str, Any]


@dataclass
class _Declared:
    """The attributes of nodes, or of edges."""

    by_id: dict[str, tuple[str, str]] = field(default_factory=dict)  # name and type
    defaults: dict[str, Any] = field(default_factory=dict)


def graph_parts(file: InputFile, warn: Callable[[str], None] = lambda warning: None) -> Iterator[GraphElement]:
    declared = {"node": _Declared(), "edge": _Declared()}
    for tag, element in _elements(file):
        if tag in ("key", "attribute"):
            _declare(element, declared)
            continue
        if tag in ("graph", "graphml", "meta"):
            for warning in _graph_warnings(element):
                warn(warning)
            continue
        line: int = element.sourceline or 0
        values = declared[tag].defaults | _values(element, declared[tag], file.name) if tag in declared else {}
        if tag == "edge" and (element.get("directed") in ("false", "0") or element.get("type") in _TWO_WAY):
            add_value(values, "directed", False)
        ends = (element.get("source", ""), element.get("target", "")) if tag == "edge" else None
        yield GraphElement(line, None if tag == "hyperedge" else element.get("id"), ends, values)
        element.clear()
        while (before := element.getprevious()) is not None and _name(before) in declared:
            element.getparent().remove(before)


def _elements(file: InputFile) -> Iterator[tuple[str, Any]]:
    tags = [f"{{*}}{name}" for name in ("key", "attribute", "node", "edge", "hyperedge", "graph", "graphml", "meta")]
    with file.path.open("rb") as opened:
        opened.seek(len(file.head) - len(file.head.lstrip()))
        events: Any = etree.iterparse(opened, tag=tags, resolve_entities=False, no_network=True, remove_comments=True)
        try:
            for number, (_, element) in enumerate(events):
                if number == 0:
                    _check_document(element.getroottree(), file.name)
                yield _name(element), element
        except etree.XMLSyntaxError as error:
            raise InputError(message("import.invalid_xml", file=file.name, reason=error.msg)) from error
        _check_document(events.root.getroottree(), file.name)


def _check_document(tree: Any, name: str) -> None:
    if (root := _name(tree.getroot())) not in ("graphml", "gexf"):
        raise InputError(message("import.not_a_graph", file=name, tag=root))
    if tree.docinfo.internalDTD is not None and any(True for _ in tree.docinfo.internalDTD.iterentities()):
        raise InputError(message("import.xml_entities", file=name))


def _name(element: Any) -> str:
    return tag.rpartition("}")[2] if isinstance(tag := element.tag, str) else ""


def _declare(element: Any, declared: dict[str, _Declared]) -> None:
    owner = element.get("for") or element.getparent().get("class") or "all"
    name = element.get("attr.name") or element.get("title") or element.get("id", "")
    kind = (element.get("attr.type") or element.get("type") or "string").lower()
    default = element.findtext("{*}default")
    for each in (declared[tag] for tag in declared if owner in (tag, "all")):
        each.by_id[element.get("id", "")] = name, kind
        if default and default.strip():
            each.defaults[name] = _typed(default.strip(), kind)


def _graph_warnings(element: Any) -> Iterator[str]:
    """A project has no place for what a file says of its graph as a whole."""
    if _name(element) == "graph" and _name(element.getparent()) == "node":
        return
    texts = (_words(each) for each in element if _name(each) in ("desc", "data", "description", "keywords"))
    if text := "; ".join(filter(None, texts)):
        yield message("import.graph_description", text=text[:200])
    if "undirected" in (element.get("edgedefault"), element.get("defaultedgetype")):
        yield message("import.undirected")


def add_value(values: dict[str, Any], name: str, value: Any) -> None:
    """A second value under one name goes to `name_2`, and so on."""
    names = (name if number == 1 else f"{name}_{number}" for number in count(1))
    values[next(each for each in names if values.get(each, value) == value)] = value


def _words(element: Any) -> str:
    return " ".join(" ".join(element.itertext()).split())


def _times(element: Any) -> dict[str, str]:
    return {name: element.get(name) for name in _TIMES if element.get(name)}


def _values(element: Any, declared: _Declared, file_name: str) -> dict[str, Any]:
    values: dict[str, Any] = {name: text for name, text in element.items() if text and not _STRUCTURE.fullmatch(name)}
    if element.get("type") not in (None, "directed", *_TWO_WAY):
        values["type"] = element.get("type")
    if "weight" in values:
        values["weight"] = _typed(values["weight"], "double")
    over_time: dict[str, list[Any]] = {}
    drawn: list[str] = []
    for each in _value_elements(element):
        given = dict(each.items())
        key = given.get("key") or given.get("for") or given.get("id") or ""
        if key not in declared.by_id and key not in _GEXF_OWN:
            raise InputError(message("import.undeclared_key", file=file_name, line=each.sourceline, key=key))
        name, kind = declared.by_id.get(key, (key, "double"))
        if any("yworks" in str(inner.tag) for inner in each):  # a drawing by yEd, of which only the labels are data
            labels = (label.text.strip() for label in each.iter("{*}NodeLabel", "{*}EdgeLabel") if label.text)
            drawn += filter(None, labels)
        elif text := _words(each) if len(each) else given.get("value", each.text):
            if times := _times(each):
                over_time.setdefault(name, []).append({"value": _typed(text, kind), **times})
            else:
                add_value(values, name, _typed(text, kind))
    for name, value in (*over_time.items(), *(("label", each) for each in drawn), *_described(element)):
        add_value(values, name, value)
    return values


def _described(element: Any) -> Iterator[tuple[str, Any]]:
    """What a node or an edge says in elements of its own, and by its place inside another node."""
    for child in element:
        match _name(child):
            case "desc" if text := "".join(child.itertext()).strip():
                yield DESCRIPTION, text
            case "spells" | "slices":
                yield "spells", [times for each in child if (times := _times(each))]
            case "parents":
                yield "parents", [each.get("for") for each in child if each.get("for")]
            case "port":
                yield "port", f"{child.get('name', '')} {_words(child)}".strip()
            case "locator":
                yield "locator", child.get("{http://www.w3.org/1999/xlink}href", "")
            case "graph":
                yield from ((DESCRIPTION, _words(each)) for each in child if _name(each) in ("desc", "data"))
    if _name(element) == "node" and (outer := next(element.iterancestors("{*}node"), None)) is not None:
        yield "parent", outer.get("id", "")


def _value_elements(element: Any) -> Iterator[Any]:
    for child in element:
        if (name := _name(child)) == "data":
            yield child
        elif name == "attvalues":
            yield from child.iterchildren("{*}attvalue")


def _typed(text: str, kind: str) -> Any:
    """A value that is not of its declared type stays text."""
    if kind == "string":
        return text
    if kind.startswith("list"):
        return [_typed(each, kind.removeprefix("list")) for each in _list_items(text.strip())]
    with suppress(ValueError, KeyError):
        if kind == "boolean":
            return {"true": True, "1": True, "false": False, "0": False}[text.strip().lower()]
        if kind in _WHOLE:
            return int(text)
        if kind in _REAL and math.isfinite(number := float(text)):
            return number if kind != "bigdecimal" or Decimal(repr(number)) == Decimal(text) else text
    return text


def _list_items(text: str) -> list[str]:
    if not (text.startswith("[") and text.endswith("]")):
        return [each.strip() for each in re.split(r"\|" if "|" in text else "[,;]", text) if each.strip()]
    found = _LIST_ITEM.findall(text[1:-1])
    return [bare.strip() or re.sub(r"\\(.)", r"\1", double or single) for double, single, bare in found]
