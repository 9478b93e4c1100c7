"""The rule and the name of a field that was pointed at."""

import re
from collections.abc import Sequence
from typing import Any

from lxml.html import HtmlElement

from graph_explorer.extract.documents import element_text
from graph_explorer.extract.selectors import Match, is_xpath
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.recipes.pointing.labels import label_of
from graph_explorer.recipes.pointing.marks import simple_selectors, stable_classes

_DECORATION = frozenset({"span", "b", "i", "em", "strong", "u", "font", "small", "mark"})
_NAMES = {"h1": "heading", "time": "date", "img": "image", "a": "link", "address": "address"}


def intended_element(element: HtmlElement) -> HtmlElement:
    """A click lands on the innermost element. A bare wrapper of all its parent's text stands for the parent."""
    while element.tag in _DECORATION and not simple_selectors(element) and (parent := element.getparent()) is not None:
        if element_text(parent) != element_text(element) or parent.tag in ("body", "template"):
            break
        element = parent
    return element


def intended_in_row(element: HtmlElement) -> HtmlElement:
    """A bare link that fills its cell stands for the cell, which in another row may be plain text."""
    cell = element.getparent()
    fills = element.tag == "a" and cell.tag in ("td", "th") and element_text(cell) == element_text(element) != ""
    return cell if fills and not simple_selectors(element) else element


def selector_rule(selector: str) -> dict[str, Any]:
    return {"xpath" if is_xpath(selector) else "css": selector}


def rule_for(selector: str, element: HtmlElement) -> dict[str, Any]:
    """A rule that reads what the person saw in the element."""
    rule, shown = selector_rule(selector), element_text(element, visible=True)
    if element.tag == "img" or (not shown and element.get("href")):
        return rule | {"as": "url"}
    if element.tag == "time" and element.get("datetime"):
        return rule | {"as": "date"}
    return rule if shown == element_text(element) else rule | {"visible": True}


def enclosing_row(element: HtmlElement, rows: Sequence[Match]) -> HtmlElement:
    listed = set(rows)
    for each in (element, *element.iterancestors()):
        if each in listed:
            return each
    raise InputError(message("pointing.outside_list"))


def guess_name(element: HtmlElement) -> str:
    label, heading = element.getprevious(), []
    for cell in element.xpath("ancestor-or-self::*[self::td or self::th][1]"):
        heading = cell.xpath("ancestor::table[1]//tr[not(td)][1]/th[$n]", n=cell.getparent().index(cell) + 1)
    if not heading and label is not None and label.tag in ("dt", "th", "label"):
        heading = [label]
    names = [label_of(element), element.get("itemprop"), *stable_classes(element), _NAMES.get(element.tag)]
    return field_name(next(filter(None, [*map(element_text, heading), *names]), ""))


def field_name(words: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", words.lower()))[:40]
