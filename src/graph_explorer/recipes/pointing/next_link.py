"""A selector for the link to the next page, whose position changes from page to page."""

import re
from collections.abc import Iterator

from lxml.html import HtmlElement

from graph_explorer.extract.documents import element_text
from graph_explorer.recipes.pointing.marks import simple_selectors, tag_of
from graph_explorer.recipes.pointing.single import select, selector_for

_NAME = re.compile(r"[A-Za-z][\w-]*")


def next_link_selector(element: HtmlElement, root: HtmlElement) -> str:
    """A pager is often both above and below the list, so several matches are accepted if they lead to one address."""
    link = next((each for each in (element, *element.iterancestors()) if each.tag == "a"), element)
    for candidate in next_link_candidates(link):
        found = [each for each in select(root, candidate) if isinstance(each, HtmlElement)]
        if link in found and all(each.get("href") == link.get("href") for each in found):
            return candidate
    return selector_for(link, root)


def next_link_candidates(link: HtmlElement) -> Iterator[str]:
    parent, text, tag = link.getparent(), link.xpath("normalize-space()"), tag_of(link)
    if parent is None:
        return
    yield f"{tag}[rel~=next]"
    yield from (simple for simple in simple_selectors(link) if "next" in simple.lower())
    yield from (f"{simple} {tag}" for simple in simple_selectors(parent) if "next" in simple.lower())
    if text.isdecimal():
        # Only a number: after the last page comes some other link, such as "Show all".
        following = f"following-sibling::*[1]/descendant-or-self::{tag}[number(.) > 0]"
        yield from (f"//{current}/{following}" for item in (link, parent) for current in _current_page(item))
    elif text and '"' not in text:
        yield f'//{tag}[normalize-space()="{text}"]'


def _current_page(item: HtmlElement) -> Iterator[str]:
    """XPath steps for what sets the number before `item` apart from the other numbers."""
    current = item.getprevious()
    if current is None or not element_text(current):
        return
    if current.get("aria-current"):
        yield "*[@aria-current]"
    own = item.get("class", "").split()
    names = (name for name in current.get("class", "").split() if name not in own and _NAME.fullmatch(name))
    yield from (f'*[contains(concat(" ", @class, " "), " {name} ")]' for name in names)
    if current.tag != item.tag:
        yield f"{tag_of(current)}[number(.) > 0]"
