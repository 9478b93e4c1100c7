"""The places on a page from which a known value can be read, and the options that read it there."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from lxml.html import HtmlElement

from graph_explorer.extract.documents import element_text
from graph_explorer.model.recipe import Rule
from graph_explorer.recipes.pointing.labels import LabelledLine, labelled_lines
from graph_explorer.recipes.pointing.marks import passing_selectors, select, simple_selectors, tag_of
from graph_explorer.recipes.pointing.parts import part_regex
from graph_explorer.recipes.reading.results import FieldItem
from graph_explorer.recipes.repair.agreement import is_same
from graph_explorer.recipes.repair.pages import Area, Span, squeezed

_MAX_WHOLE = 60  # places tried for one value
_MAX_PARTS = 15
_MAX_EXTRA_CHARS = 80  # around a value that is cut out of a longer text
_WRAPPERS = 3


@dataclass(frozen=True)
class Spot:
    element: HtmlElement
    rule: Rule  # with no selector, unless the value is on a labelled `line`
    value: Any
    span: Span  # in the page's text
    line: LabelledLine | None = None
    is_cut: bool = False  # by a regex that was made from this one text
    has_changed: bool = False  # it holds another value, and was recognised by what is around it


def options_of(rule: Rule) -> Rule:
    return replace(rule, css=None, xpath=None, json=None, response=None, structured=None, many=False)


def find_spots(area: Area, item: FieldItem, old: Area) -> list[Spot]:
    """Every spot in `area` that gives the value that `item` had in `old`."""
    texts, rule = area.page.texts, item.rule
    whole = old.page.texts.text_of(item.element) if item.element is not None else ""
    is_attribute = bool(rule.attr or re.search(r"::attr|/@[\w-]+$", rule.selector or ""))
    spots = _in_texts(area, item, old, {squeezed(item.value), "" if is_attribute else whole})
    if not spots or is_attribute or rule.convert or rule.follow or not whole:
        seen = {spot.element for spot in spots}
        for element, name in _with_attribute(area, item):
            ways = [replace(way, attr=attr) for attr in (rule.attr, None, name) for way in _usual_ways(rule)[::2]]
            if element not in seen and (spot := _first_spot(area, element, item, ways, texts.spans[element])):
                seen.add(element)
                spots.append(spot)
    return spots or _in_texts(area, item, old, _digits_of(item))


def line_spot(area: Area, element: HtmlElement, line: LabelledLine, rule: Rule) -> Spot | None:
    plain = replace(options_of(rule), attr=None, without=None, xpath=line.selector)
    ways = [plain] if rule.regex else []
    for way in (*ways, replace(plain, regex=line.regex, template=None)):
        for read in area.read(way):
            texts = area.page.texts
            span = next(texts.occurrences(squeezed(line.value), element), texts.spans[element])
            return Spot(element, way, read.value, span, line)
    return None


def _in_texts(area: Area, item: FieldItem, old: Area, wanted: set[str]) -> list[Spot]:
    texts = area.page.texts
    spans = sorted(span for text in wanted for span in islice(texts.occurrences(text, area.element), 2000))
    whole = [span for span in spans if texts.is_whole(span)]
    places = [*whole[:_MAX_WHOLE], *islice((span for span in spans if not texts.is_whole(span)), _MAX_PARTS)]
    spots: dict[HtmlElement, Spot] = {}
    for span in places:
        inner = texts.around(span)
        for element in [inner, *inner.iterancestors()][:_WRAPPERS]:
            if element is not inner and (texts.spans[element] != texts.spans[inner] or element.tag == "body"):
                break
            if element not in spots and (spot := _spot_in(area, element, item, old, span)):
                spots[element] = spot
            if element is area.element:
                break
    return list(spots.values())


def _spot_in(area: Area, element: HtmlElement, item: FieldItem, old: Area, span: Span) -> Spot | None:
    own = area.page.texts.spans[element]
    for line in labelled_lines(element) if own != span or item.rule.regex or item.rule.convert else ():
        spot = line_spot(area, element, line, item.rule)
        if spot and is_same(spot.value, item.value, item.rule.convert):
            return spot
    ways = _usual_ways(item.rule)
    if unwanted := _unwanted(area, element, item, old):
        ways.insert(0, replace(ways[0], without=unwanted))
    if spot := _first_spot(area, element, item, [*ways, replace(ways[2], without="*")], own):
        return spot
    if own[1] - own[0] > span[1] - span[0] + _MAX_EXTRA_CHARS:
        return None
    known = [str(item.value), *([] if item.element is None else [element_text(item.element)])]
    cuts = [replace(ways[2], regex=regex) for each in known if (regex := part_regex(element_text(element), each))]
    spot = _first_spot(area, element, item, cuts, span)
    return spot and replace(spot, is_cut=True)


def _usual_ways(rule: Rule) -> list[Rule]:
    """The old rule's options, and the same without those that only suited the old markup."""
    own = options_of(rule)
    plain = replace(own, attr=None, regex=None, template=None, without=None)
    return [own, replace(own, attr=None), plain, replace(plain, visible=True)]


def _first_spot(area: Area, element: HtmlElement, item: FieldItem, ways: list[Rule], span: Span) -> Spot | None:
    for way in dict.fromkeys(ways):
        for read in Area(area.page, element).read(replace(way, xpath=".")):
            if is_same(read.value, item.value, way.convert):
                return Spot(element, way, read.value, span)
    return None


def _unwanted(area: Area, element: HtmlElement, item: FieldItem, old: Area) -> str:
    """A new `without`, for the inner elements that show what the old one left out."""
    if not item.rule.without or item.element is None:
        return ""
    texts = {old.page.texts.text_of(each) for each in select(item.element, item.rule.without)} - {""}
    inner = [each for each in element.iterdescendants() if area.page.texts.text_of(each) in texts]
    outermost = (each for each in inner if each.getparent() not in inner)
    names = ([*simple_selectors(each), *passing_selectors(each), tag_of(each)][0] for each in outermost)
    return ", ".join(dict.fromkeys(names))


def _with_attribute(area: Area, item: FieldItem) -> Iterator[tuple[HtmlElement, str]]:
    value, index = str(item.value), area.page.attributes
    wanted = {value}
    if item.rule.convert == "url" or item.rule.follow or item.rule.template:
        wanted.add(value.rstrip("/").rpartition("/")[2].rpartition("?")[2])  # the page may give it as a relative one
    if item.rule.convert == "date":
        wanted.add(value[:10])
    if item.element is not None and (item.rule.attr or item.rule.convert):
        wanted |= {item.element.get(name, "") for name in (item.rule.attr or "href", "datetime")}
    for text in sorted(map(squeezed, wanted), key=lambda each: (-len(each), each)):
        for span in islice(index.occurrences(text, area.element), _MAX_WHOLE):
            element = index.around(span)
            yield from ((element, name) for name, each in element.items() if text in squeezed(each) and name != "class")


def _digits_of(item: FieldItem) -> set[str]:
    """Digits that a date or a number still shows when the site writes it in another form."""
    value = str(item.value)
    forms = {"date": {value[:4], value[8:10]}, "number": {value.partition(".")[0][-3:]}, "phone": {value[-2:]}}
    return forms.get(item.rule.convert or "", set())
