"""A page in which a text or an attribute's value can be looked up, and an old reading paired with a new page."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lxml import etree
from lxml.html import HtmlElement

from graph_explorer.model.recipe import Field, Rule
from graph_explorer.recipes.reading.page import CapturedPage
from graph_explorer.recipes.reading.reader import read_inside
from graph_explorer.recipes.reading.results import FieldItem

Span = tuple[int, int]
_NO_TEXT = frozenset({"script", "style", "noscript", "iframe"})
_NO_VALUE = frozenset({"class", "style", "srcset", "d"})


def squeezed(value: Any) -> str:
    """Text without what a redesign changes freely: white space and capitals."""
    return "".join(unicodedata.normalize("NFKC", str(value)).casefold().split())


class TextIndex:
    """All the text of a page, or all its attributes' values, as one string, with the part that each element covers."""

    def __init__(self, root: HtmlElement, *, attributes: bool = False) -> None:
        self.spans: dict[HtmlElement, Span] = {}
        self._starts: list[int] = []
        self._owners: list[HtmlElement] = []
        pieces, length = [], 0
        for event, element in etree.iterwalk(root, events=("start", "end")):
            if event == "end":
                self.spans[element] = self.spans[element][0], length
                text, owner = "" if attributes else element.tail, element.getparent()
            else:
                self.spans[element], owner = (length, length), element
                text = _values(element) if attributes else "" if element.tag in _NO_TEXT else element.text
            if text and (piece := squeezed(text)):
                self._starts.append(length)
                self._owners.append(owner)
                pieces.append(piece)
                length += len(piece)
        self.text = "".join(pieces)

    def text_of(self, element: HtmlElement) -> str:
        return self.text[slice(*self.spans[element])]

    def occurrences(self, text: str, scope: HtmlElement) -> Iterator[Span]:
        start, end = self.spans[scope]
        while text and (start := self.text.find(text, start, end)) >= 0:
            yield start, start + len(text)
            start += len(text)

    def around(self, span: Span) -> HtmlElement:
        """The innermost element that covers the span."""
        element = self._owners[bisect_right(self._starts, span[0]) - 1]
        while self.spans[element][1] < span[1] and element.getparent() is not None:
            element = element.getparent()
        return element

    def is_whole(self, span: Span) -> bool:
        """Whether it starts and ends where runs of text do."""
        ends = (each == len(self.text) or self._starts[bisect_right(self._starts, each) - 1] == each for each in span)
        return all(ends)

    def shows(self, value: Any, scope: HtmlElement) -> bool:
        return any(map(self.is_whole, self.occurrences(squeezed(value), scope)))


def _values(element: HtmlElement) -> str:
    return "".join(f"\0{value[:2000]}" for name, value in element.items() if name not in _NO_VALUE)


class IndexedPage(CapturedPage):
    keeps_elements = True

    @cached_property
    def texts(self) -> TextIndex:
        return TextIndex(self.root)

    @cached_property
    def attributes(self) -> TextIndex:
        return TextIndex(self.root, attributes=True)


@dataclass(frozen=True)
class Area:
    """Where a field is read: a whole page, or one row of a list."""

    page: IndexedPage
    element: HtmlElement

    @classmethod
    def of(cls, page: IndexedPage) -> "Area":
        return cls(page, page.root)

    def read(self, *rules: Rule) -> list[FieldItem]:
        return read_inside(self.page, Field("", rules), self.element).items if rules else []


@dataclass(frozen=True, eq=False)
class Example:
    """What a field gave in `old`, and the later capture of the same page or row in which to look for it."""

    old: Area
    items: list[FieldItem]
    new: Area
