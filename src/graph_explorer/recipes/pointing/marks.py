"""The ways to name one element in CSS, from those that outlast a redesign to those that do not."""

import re
from enum import IntEnum
from itertools import takewhile
from typing import NamedTuple

from lxml.html import HtmlElement

from graph_explorer.extract.css import WRAPPER
from graph_explorer.extract.selectors import Match, SelectorError, is_xpath, select_css, select_xpath

_SEMANTIC_TAGS = frozenset({"h1", "h2", "h3", "h4", "time", "address", "main", "article", "header", "footer", "img"})
_IDENTIFIER = re.compile(r"-?[A-Za-z_][\w-]*")
_MEANINGFUL = ("itemprop", "data-testid", "data-test", "data-test-id", "data-qa", "data-cy", "property", "rel", "slot")
_GENERATED = re.compile(
    r"\d{3}|\d[A-Za-z]+\d|[A-Za-z]\d+[A-Za-z]{2}|^(css|sc|jsx|svelte|emotion|ng|ember|react|radix|mui|r)-|^_|^ember\d"
    r"|[A-Z][a-z]?[A-Z][a-z]?[A-Z]"
)
_MODULE_CLASS = re.compile(r"([A-Za-z]{2,}[_-][A-Za-z]{2,}_{2,3})[\w-]{4,8}")  # Card_title__x7Kq2
_STATE = re.compile(
    r"(?i)^(is|has)[-_]|--|^(row|bg|col)\d$|(^|[-_])"
    r"(odd|even|alt|first|last|active|selected|current|open|closed|hover|focus|focused|show|visible|loaded|unread)$"
)
_UTILITY_CLASS = re.compile(
    r"^(-?[mp][trblxyse]?|[wh]|min|max|gap|space|text|font|bg|border|rounded|shadow|flex|grid|col|d|items|justify|align"
    r"|leading|tracking|float|pull|z|overflow)-|^(flex|grid|block|inline|relative|absolute|clearfix|border|rounded)$"
)


class Basis(IntEnum):
    """What a selector relies on. A lower one is likelier to hold on a page that nobody has seen."""

    NAME = 0  # a meaningful attribute, class or tag, or a label
    GUESS = 1  # a generated class, a style, or a text that may be a label
    POSITION = 2


class Candidate(NamedTuple):
    selector: str
    basis: Basis


def select(scope: HtmlElement, selector: str) -> list[Match]:
    try:
        return select_xpath(scope, selector) if is_xpath(selector) else select_css(scope, selector, or_self=False)
    except SelectorError:
        return []


def ancestors_within(element: HtmlElement, scope: HtmlElement) -> list[HtmlElement]:
    return [] if element is scope else list(takewhile(lambda each: each is not scope, element.iterancestors()))


def tag_of(element: HtmlElement) -> str:
    return element.tag if _IDENTIFIER.fullmatch(element.tag) else "*"


def stable_classes(element: HtmlElement) -> list[str]:
    """The element's classes, without generated ones and those that only describe a state or a style."""
    names = element.get("class", "").split()
    return [name for name in names if _is_stable(name) and not _STATE.search(name) and not _UTILITY_CLASS.search(name)][
        :4
    ]


def names_generated_class(selector: str) -> bool:
    names = [] if is_xpath(selector) else re.findall(r"\.([\w-]+)", re.sub(r"\[.*?\]", "", selector))
    return any(_GENERATED.search(name) or re.fullmatch(r"(?=.*\d)[0-9a-f]{6,}", name) for name in names)


def simple_selectors(element: HtmlElement) -> list[str]:
    """Simple selectors that say what the element is, best first. The bare tag is not among them."""
    tag, attributes = tag_of(element), element.attrib
    found = [f"[{name}={value}]" for name in _MEANINGFUL if (value := _quoted(attributes.get(name)))]
    if _is_stable(name := attributes.get("id", "")) and not name[-1].isdigit():
        found.append(f"#{name}")
    classes = stable_classes(element)
    found += [f"{tag}.{name}" for name in classes]
    if len(classes) > 1:
        found.append(".".join([tag, *classes]))
    modules = map(_MODULE_CLASS.fullmatch, attributes.get("class", "").split())
    found += [f"{tag}[class*={module[1]}]" for module in modules if module]
    for name in attributes:
        is_label = name in ("name", "role", "aria-label") or (name.startswith("data-") and "gx-" not in name)
        if is_label and name not in _MEANINGFUL and _is_stable(name) and not name.endswith("id"):
            found += [f"{tag}[{name}={value}]" for value in [_quoted(attributes[name])] if value]
    if scheme := re.match(r"mailto:|tel:", attributes.get("href", "")):
        found.append(f"a[href^='{scheme[0]}']")
    return found[:8]


def anchor_selectors(element: HtmlElement) -> list[str]:
    """The element's simple selectors, and its tag if that has a meaning."""
    has_meaning = element.tag in _SEMANTIC_TAGS or "-" in tag_of(element)
    return simple_selectors(element) + ([element.tag] if has_meaning else [])


def passing_selectors(element: HtmlElement) -> list[str]:
    """Selectors by generated and styling classes, which hold from page to page until the site is built again."""
    tag, stable = tag_of(element), stable_classes(element)
    names = [name for name in element.get("class", "").split() if _IDENTIFIER.fullmatch(name)]
    names = [name for name in names if not _STATE.search(name) and not re.search(r"[-_]\d{3,}$", name)][:12]
    if not set(names) - set(stable):
        return []
    return [f"{tag}.{name}" for name in names if name not in stable] + ([".".join([tag, *names])] if names[1:] else [])


def position(element: HtmlElement) -> str:
    tag, parent = tag_of(element), element.getparent()
    alike = [each for each in ([element] if parent is None else parent) if tag in ("*", each.tag)]
    alike = [each for each in alike if tag != "*" or each is element or not each.xpath(f"boolean({WRAPPER})")]
    if len(alike) == 1:
        return tag
    return f"{tag}:{'nth-child' if tag == '*' else 'nth-of-type'}({alike.index(element) + 1})"


def _is_stable(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name)) and not _GENERATED.search(name)


def _quoted(value: str | None) -> str | None:
    if not value or not re.fullmatch(r"[^\W\d]([^\W\d]|[ :.-]){0,39}", value) or _GENERATED.search(value):
        return None
    return value if _IDENTIFIER.fullmatch(value) else f"'{value}'"
