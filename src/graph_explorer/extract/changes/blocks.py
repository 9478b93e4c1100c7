"""A page's own content as blocks to compare: one for each row, card or post, and one for each other line."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from lxml.html import HtmlElement

from graph_explorer.extract.changes.furniture import content_lines, remove_gadgets
from graph_explorer.extract.changes.noise import stable_address
from graph_explorer.extract.content.layout import LayoutBox, Line
from graph_explorer.extract.content.page import readable_lines
from graph_explorer.extract.documents import base_url, element_text, is_shown, parse_html
from graph_explorer.extract.selectors import is_xpath, select_css, select_xpath
from graph_explorer.extract.urls import resolve_url

_MOST_ITEM_LINES = 25
_MOST_LABEL_CHARS = 40
_FILE = re.compile(r"(?i)\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|txt|zip|rar|7z)(?:$|[?#])")


@dataclass(frozen=True)
class Block:
    parts: tuple[tuple[str, str], ...]  # each line or cell, after its label
    place: str = ""  # the tags and names of the elements around it
    is_item: bool = False

    @property
    def text(self) -> str:
        return " | ".join(text for _, text in self.parts if text)


class PageContent:
    """What is left of a page without its menus, margins and muted parts."""

    def __init__(self, dom: bytes, url: str, muted: Sequence[str] = ()) -> None:
        root = parse_html(dom, url)
        found = (each for one in muted for each in (select_xpath if is_xpath(one) else select_css)(root, one))
        elements = [each for each in found if isinstance(each, HtmlElement)]
        self.muted_text = "\n".join(
            " ".join([element_text(each), *(resolve_url(url, href) for href in each.xpath(".//@href"))])
            for each in elements
        )
        for element in elements:
            element.clear(keep_tail=True)
        remove_gadgets(root)
        for link in root.xpath("//a[@href]"):  # another file behind the same words is a change
            if _FILE.search(link.get("href")) and is_shown(link):
                link.tail = f" <{stable_address(resolve_url(base_url(link), link.get('href')))}>{link.tail or ''}"
        self.lines = content_lines(readable_lines(root))
        self._places: dict[LayoutBox, str] = {}
        for line in self.lines:
            for box in reversed([each for each in _outward(line.box) if each not in self._places]):
                self._places[box] = f"{self._places[box.parent] if box.parent else ''}/{_name(box.element)}"

    @cached_property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    def blocks(self, item_places: set[str]) -> list[Block]:
        def item_of(line: Line) -> LayoutBox | Line:
            return next((box for box in _outward(line.box) if self._places[box] in item_places), line)

        labels = dict(zip(self.lines[1:], (_as_label(line.text) for line in self.lines), strict=False))
        blocks = []
        for item, lines in groupby(self.lines, item_of):
            box = item.box if isinstance(item, Line) else item
            parts = ((f"{labels.get(line, '')} {_names(line.box.element)}", line.text) for line in lines)
            is_row = box is item and box.element.tag == "tr"
            blocks.append(Block(tuple(_cells(box.element) if is_row else parts), self._places[box], box is item))
        return blocks

    def sizes(self) -> Iterator[tuple[str, int, bool]]:
        """Each element's place, its number of lines, and whether it is one of a kind that lists are made of."""
        siblings = Counter((box.parent, place) for box, place in self._places.items())
        for box, place in self._places.items():
            tag, size = box.element.tag, box.end - box.start
            is_card = size > 1 and siblings[box.parent, place] > 1 and tag in ("div", "article", "a", "dl", "section")
            holds_a_list = tag != "li" and box.element.find(".//table") is not None
            yield place, _MOST_ITEM_LINES + 1 if holds_a_list else size, is_card or tag in ("tr", "li")


def item_places(pages: Iterable[PageContent]) -> set[str]:
    """Where the items of lists stand. All the pages decide together, so that a list of one is divided as one of two."""
    sizes = [each for page in pages for each in page.sizes()]
    too_large = {place for place, size, _ in sizes if size > _MOST_ITEM_LINES}
    return {place for place, _, repeats in sizes if repeats} - too_large


def _outward(box: LayoutBox | None) -> Iterator[LayoutBox]:
    while box is not None:
        yield box
        box = box.parent


def _name(element: HtmlElement) -> str:
    """Rows differ in their ids, and often in their classes, such as `odd` and `even`."""
    names = [] if element.tag in ("html", "body", "tr", "li") else element.get("class", "").split()[:1]
    names = names or ([] if re.search(r"\d", id := element.get("id", "0")) else [id])
    return ".".join([element.tag, *(re.sub(r"\d+", "", name) for name in names)])


def _names(element: HtmlElement) -> str:
    return f"{element.get('class', '')} {element.get('id', '')}"


def _as_label(text: str) -> str:
    return text if len(text) <= _MOST_LABEL_CHARS and not re.search(r"\d", text) else ""


def _cells(row: HtmlElement) -> Iterator[tuple[str, str]]:
    """A cell's label is its column's heading, or else the cell before it."""
    first = next(next(row.iterancestors("table"), row).iter("tr"))
    has_headings = first is not row and (first.find("td") is None or first.getparent().tag == "thead")
    headings, before = [element_text(each) for each in first] if has_headings else [], ""
    for index, cell in enumerate(row):
        text = element_text(cell, visible=True)
        yield f"{headings[index] if len(headings) == len(row) else before} {_names(cell)}", text
        before = _as_label(text)
