"""The rule for one value that was pointed at: an element, or the text after a label."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from lxml.html import HtmlElement

from graph_explorer.extract.documents import element_text
from graph_explorer.recipes.pointing.fields import field_name, guess_name, rule_for, selector_rule
from graph_explorer.recipes.pointing.labels import HEADINGS, LabelledLine, labelled_lines
from graph_explorer.recipes.pointing.marks import select
from graph_explorer.recipes.pointing.single import selector_for


class PointedValue(NamedTuple):
    rule: dict[str, Any]
    name: str
    element: HtmlElement
    label: str | None = None  # the label of a value that has no element of its own


def value_at(
    element: HtmlElement, scope: HtmlElement, peers: Sequence[HtmlElement] = (), text_after: HtmlElement | None = None
) -> PointedValue:
    """`text_after` is the child that the clicked text follows, or `element` itself for the text that opens it.

    Without it, the whole element is meant. `peers` are other pages, or the rows of the list.
    """
    others = [each for each in peers if each is not scope]
    places = [] if text_after is None else [(element, text_after)]
    if places and element is not scope and (parent := element.getparent()) is not None:
        places.append((parent, element))  # a click on a label means its value
    for holder, after in places:
        lines = labelled_lines(holder, bold_too=True)
        for line in lines:
            is_meant = line.after is after or (line.is_whole and holder is element)
            is_meant &= holder is element or element_text(element).startswith(line.label)
            if is_meant and _is_label(line, holder, lines, scope, others):
                rule = selector_rule(_selector(line, holder, scope, peers))
                rule |= {"regex": line.regex} if line.regex else {}
                return PointedValue(rule, field_name(line.label), holder, line.label)
    return PointedValue(rule_for(selector_for(element, scope, peers), element), guess_name(element), element)


def _is_label(
    line: LabelledLine, holder: HtmlElement, lines: list[LabelledLine], scope: HtmlElement, others: list[HtmlElement]
) -> bool:
    """Words before a colon may also be a part of a title, or the name of whoever speaks in that row."""
    label = line.label
    if any(select(each, line.selector) or (holder is scope and label in element_text(each)) for each in others):
        return True
    if holder.tag in (*HEADINGS, "h1") or (others and scope.getparent() is not None):
        return False
    neighbours = holder.xpath("preceding-sibling::*[1] | following-sibling::*[1]")
    is_one_of_several = len(lines) > 1 or any(labelled_lines(each, bold_too=True) for each in neighbours)
    has_colon = line in labelled_lines(holder)
    is_set_apart = line.after is not holder and line.after.tag != "br"
    return (is_one_of_several and (has_colon or not others)) or (has_colon and is_set_apart)


def _selector(line: LabelledLine, holder: HtmlElement, scope: HtmlElement, peers: Sequence[HtmlElement]) -> str:
    """A label can be on a page more than once, as "Phone:" is for a company and for its agent."""
    for number, match in enumerate(select(scope, line.selector), 1):
        if match is holder or (isinstance(match, str) and getattr(match, "getparent", bool)() is line.after):
            return line.selector if number == 1 else f"({line.selector})[{number}]"
    return selector_for(holder, scope, peers) if line.is_whole else line.selector
