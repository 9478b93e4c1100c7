"""Finding what a rule points at: elements, JSON, or structured data."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

from jmespath.exceptions import JMESPathError
from lxml.html import HtmlElement

from graph_explorer.extract.controls import value_of
from graph_explorer.extract.documents import element_text, is_shown
from graph_explorer.extract.json_paths import search_json
from graph_explorer.extract.json_text import embedded_json
from graph_explorer.extract.selectors import Match, SelectorError, SlowRegexError, select_css, select_xpath
from graph_explorer.extract.values.context import WrittenIn
from graph_explorer.extract.values.typography import value_text
from graph_explorer.messages import message
from graph_explorer.model.captures import Capture
from graph_explorer.model.recipe import Rule
from graph_explorer.recipes.reading.page import CapturedPage

# With `as:` and no `attr`, the attribute that holds the machine's spelling of what the element shows.
_MACHINE_READABLE = {
    "url": "(@href | @src | .//a/@href)[1]",
    "date": "self::time/@datetime",
    "email": "@href[starts-with(., 'mailto:')]",
    "phone": "@href[starts-with(., 'tel:')]",
}
_BY_POSITION = re.compile(r":(nth|first|last)-|\+|\[\s*(\d|last|position)")


@dataclass(frozen=True)
class Place:
    """An element or a piece of data, and the capture that it is in."""

    content: Any
    capture: Capture | None
    element: HtmlElement | None = None  # the nearest one, for relative addresses
    locator: str = ""
    written_in: WrittenIn = "data"


def describe(rule: Rule) -> str:
    """The rule's selector, as a citation gives it."""
    attribute = rule.attr and f"@{rule.attr}"
    parts = (rule.css, rule.xpath, attribute, rule.response, rule.structured, rule.json)
    return " ".join(filter(None, parts))


def find(rule: Rule, page: CapturedPage, record: Place | None) -> list[Place]:
    """Applies the rule inside `record`, or to the whole page. A JSON list is one place. Raises SelectorError."""
    locator = " >> ".join(filter(None, (record.locator if record else "", describe(rule))))
    places = [replace(place, locator=locator) for place in _starting_places(rule, page, record)]
    if rule.json is None:
        return places
    try:
        return [replace(place, content=search_json(rule.json, place.content)) for place in places]
    except (JMESPathError, TypeError) as error:
        raise SelectorError(str(error)[:200]) from error


def span_warnings(rule: Rule, page: CapturedPage, record: Place | None, places: list[Place]) -> list[str]:
    """Warns when a selector counts cells by position and a rowspan or colspan shifts the columns."""
    if rule.fields or not _BY_POSITION.search(rule.selector or ""):
        return []
    if record is not None and isinstance(record.content, HtmlElement) and record.content.tag == "tr":
        span = page.spans.wide_cell(record.content)
    elif re.search(r"\b(t[dh]\b|tr\b[^ ]*\s*>)", rule.selector or ""):
        span = page.spans.beside(each.element for each in places if each.element is not None)
    else:
        return []
    return [message("selector.wrong_column", selector=describe(rule), reason=span)] if span else []


def _starting_places(rule: Rule, page: CapturedPage, record: Place | None) -> Iterator[Place]:
    if rule.structured:
        data = page.structured
        inside = record is not None and not isinstance(record.content, HtmlElement)
        values = (
            data.walk([record.content], rule.structured.split(".")) if record and inside else data.find(rule.structured)
        )
        yield from (Place(each if rule.fields or rule.json else data.leaf(each), page.dom) for each in values)
    elif record is None and rule.selector is None:
        yield from (Place(body, capture) for capture, body in page.json_bodies(rule.response))
    elif record is None or isinstance(record.content, HtmlElement):
        yield from _in_elements(rule, page.root if record is None else record.content, page)
    else:
        yield record


def _in_elements(rule: Rule, scope: HtmlElement, page: CapturedPage) -> list[Place]:
    with page.spans.filled(scope) as originals:
        places = list(_places_of([originals.get(each, each) for each in _select(rule, scope, page)], rule, page.dom))
    if not originals:
        return places
    return [replace(each, element=originals.get(each.element, each.element)) for each in places]


def _select(rule: Rule, scope: HtmlElement, page: CapturedPage) -> list[Match]:
    if rule.css:
        # A bare tag name asks for something inside the record; `a` with an attribute may mean the record itself.
        return select_css(scope, rule.css, or_self=bool(rule.attr or rule.convert) or not rule.css.isalnum())
    if not rule.xpath:
        return [scope]
    if rule.xpath not in page.slow_patterns:
        with suppress(SlowRegexError):
            return select_xpath(scope, rule.xpath)
        page.slow_patterns.add(rule.xpath)
    raise SlowRegexError


def _places_of(matches: list[Match], rule: Rule, dom: Capture | None) -> Iterator[Place]:
    for match in matches:
        element = _element_of(match)
        if rule.visible and element is not None and not is_shown(element):
            continue
        content = _content(rule, match)
        if rule.json is not None:
            try:
                content = embedded_json(str(content or ""))
            except ValueError:
                continue
        yield Place(content, dom, element, written_in=_written_in(rule, match))


def _written_in(rule: Rule, match: Any) -> WrittenIn:
    """`acme.es` is a relative address in an attribute, and a site's name in text."""
    if rule.json is not None or _element_of(match) is None:
        return "data"
    if isinstance(match, HtmlElement):
        return "attribute" if rule.attr or _machine_readable(rule, match) else "text"
    return "attribute" if match.is_attribute else "text"


def _machine_readable(rule: Rule, element: HtmlElement) -> list[Any]:
    path = _MACHINE_READABLE.get("url" if rule.follow else rule.convert or "")
    return list(element.xpath(path)) if path and not rule.regex else []


def _element_of(match: Any) -> HtmlElement | None:
    """The element itself, or the one that a text or an attribute is in."""
    if isinstance(match, HtmlElement):
        return match
    neighbour = match.getparent() if hasattr(match, "getparent") else None
    return neighbour.getparent() if neighbour is not None and match.is_tail else neighbour


def _without(element: HtmlElement, css: str) -> HtmlElement:
    copy = deepcopy(element)
    for inner in select_css(copy, css):
        if isinstance(inner, HtmlElement) and inner is not copy:
            inner.drop_tree()
    return copy


def _content(rule: Rule, match: Any) -> Any:
    if isinstance(match, float):
        return None if not math.isfinite(match) else int(match) if match.is_integer() else match
    if not isinstance(match, HtmlElement):
        return match if isinstance(match, bool) or rule.json else " ".join(match.split())
    if rule.attr:
        value = value_of(match) if rule.attr == "value" else match.get(rule.attr, match.get(rule.attr.lower()))
        return value and value.strip()
    if rule.json is not None:
        return match.text_content()
    if rule.fields:
        return match
    if stated := _machine_readable(rule, match):
        return str(stated[0]).strip()
    if match.tag in ("meta", "input"):
        return " ".join(match.get("content", match.get("value", "")).split())
    match = _without(match, rule.without) if rule.without else match
    if rule.convert:
        return value_text(match, rule.convert, visible=rule.visible)
    return element_text(match, visible=rule.visible)
