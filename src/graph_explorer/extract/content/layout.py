"""A page as lines of text, each with the elements that contain it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from lxml.html import HtmlElement

from graph_explorer.extract.documents import FRAME, LINE_END, text_pieces

# What an element is for, by its tag, its ARIA role, or a word in its class, id or item property.
_BY_TAG = {
    "nav": "nav navigation",
    "header": "header banner",
    "footer": "footer contentinfo",
    "aside": "aside complementary",
    "main": "main",
    "article": "article",
    "section": "section",
    "form": "form search",
    "control": "button label select textarea tab",
    "dialog": "dialog alertdialog",
    "list": "ul ol dl",
    "embedded": f"template {FRAME}",
    "table": "table",
    "column_heading": "th columnheader",
    "figure": "figure figcaption",
    "quote": "blockquote",
    "code": "pre",
    "details": "details",
    "h1": "h1",
    "heading": "h2 h3 h4 h5 h6 heading",
    "paragraph": "p",
    "time": "time",
}
_BY_NAME = {
    "menu": r"nav|navbar|navigation|\w*menu|breadcrumbs?|pagination|pager|toc|skip|toolbar",
    "top": r"header|masthead|topbar|announcement",
    "bottom": r"\w*footer|copyright|legal|disclaimer|disclosure",
    "side": r"sidebar|aside|rail|widget",
    "comments": r"comments?|respond|disqus",
    "related": r"related\w*|recommend\w*|popular|trending|recent|latest|similar|more|next|prev|previous|upsell",
    "share": r"share|sharing|social|follow|tags?|actions?",
    "promotion": r"ads?|advert\w*|sponsor\w*|promo|cta|banner|newsletter|subscri\w+|signup|login",
    "overlay": r"cookies?|consent|gdpr|modal|popup|drawer|overlay|dropdown|tooltip|cart|hidden|hide",
    "byline": r"author|byline|meta|date|bio|signature|user\w*|avatar",
    "caption": r"caption|credit|gallery|video|image",
    "body": r"(article|entry|post|story|message|page|main|blog|rich) ?(body|content|text)|prose|markdown|rte|wysiwyg",
    "content": r"content|main|article|entry|post|story|body|text",
    "description": r"description|details?|specs?|specifications?|features?|overview|faqs?|accordion",
    "product": r"products?|price",
    "review": r"reviews?|ratings?|testimonials?",
    "card": r"cards?|teaser|tile|excerpt|item|carousel|slider|swiper|slide",
    "filter": r"filters?|facets?|sort",
    "thread": r"message|reply|answer|question|thread|topic|forum",
}
ROLES = (*_BY_TAG, *(f"named_{role}" for role in _BY_NAME))
_ROLE_OF_TAG = {tag: role for role, tags in _BY_TAG.items() for tag in tags.split()}
_NAME_PATTERNS = {f"named_{role}": re.compile(rf"\b(?:{words})\b") for role, words in _BY_NAME.items()}
_GENERATED_NAME = re.compile(r"(?<![^\W_])[a-f\d]{5,}(?![^\W_])")  # the "ad" in "_888ad2d" means nothing
_WORD_OF_NAME = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")


@dataclass(eq=False, slots=True)
class LayoutBox:
    """An element that shows text. It holds the lines from `start` up to `end`, wholly or in part."""

    element: HtmlElement
    parent: "LayoutBox | None"
    depth: int
    roles: dict[str, "LayoutBox"]  # for each role, the nearest box that has it: this one or an ancestor
    path: int  # the same for boxes whose own and whose nearest ancestors' tags and classes are the same
    is_link: bool
    start: int
    end: int = 0


@dataclass(eq=False, slots=True)
class Line:
    text: str
    size: int  # in UTF-8, so that scripts that say more with fewer characters are not taken for short
    link_share: float
    box: LayoutBox  # the one that shows most of the line


def page_lines(root: HtmlElement) -> list[Line]:
    """Returns the same lines as `documents.text_lines`, with their places."""
    boxes: dict[HtmlElement, LayoutBox] = {}
    lines: list[Line] = []
    for runs in _runs_by_line(root):
        if not (text := " ".join("".join(run for run, _ in runs).split())):
            continue
        sized = [(size, _box(owner, boxes, len(lines))) for run, owner in runs if (size := len(run.strip()))]
        for _, box in sized:
            box.end = len(lines) + 1
        linked = sum(size for size, box in sized if box.is_link) / sum(size for size, _ in sized)
        lines.append(Line(text, len(text.encode()), linked, max(sized, key=lambda each: each[0])[1]))
    for box in reversed(boxes.values()):  # children come after their parents
        if box.parent:
            box.parent.end = max(box.parent.end, box.end)
    return lines


def total_size(lines: Iterable[Line]) -> int:
    return sum(line.size for line in lines)


def _runs_by_line(root: HtmlElement) -> Iterator[list[tuple[str, HtmlElement]]]:
    runs: list[tuple[str, HtmlElement]] = []
    for text, owner in text_pieces(root, visible=True):
        *ended, rest = text.split(LINE_END)
        for each in ended:
            if runs or each:
                yield [*runs, (each, owner)]
                runs = []
        if rest:
            runs.append((rest, owner))
    yield runs


def _box(element: HtmlElement, boxes: dict[HtmlElement, LayoutBox], line: int) -> LayoutBox:
    missing = []
    while element is not None and element not in boxes:
        missing.append(element)
        element = element.getparent()
    for each in reversed(missing):
        boxes[each] = _new_box(each, boxes.get(element), line)
        element = each
    return boxes[element]


def _new_box(element: HtmlElement, parent: LayoutBox | None, line: int) -> LayoutBox:
    is_link = element.tag == "a" and "href" in element.attrib
    if parent is None:
        return LayoutBox(element, None, 0, {}, 0, is_link, line)
    family = [element, parent.element, (parent.parent or parent).element]
    path = hash(tuple((each.tag, each.get("class", "").partition(" ")[0]) for each in family))
    box = LayoutBox(element, parent, parent.depth + 1, parent.roles, path, is_link or parent.is_link, line)
    if element.tag != "body":  # its classes describe the whole site
        names = " ".join(element.get(name, "") for name in ("class", "id", "itemprop"))
        names += f" {element.tag}" if "-" in element.tag else ""
        if roles := _roles(element.tag, element.get("role", ""), names[:300]):
            box.roles = parent.roles | dict.fromkeys(roles, box)
    return box


@lru_cache(maxsize=4096)
def _roles(tag: str, aria_role: str, names: str) -> tuple[str, ...]:
    words = " ".join(_WORD_OF_NAME.findall(_GENERATED_NAME.sub(" ", names))).lower()
    named = (role for role, pattern in _NAME_PATTERNS.items() if pattern.search(words)) if words else ()
    return (*(_ROLE_OF_TAG[each] for each in (tag, aria_role) if each in _ROLE_OF_TAG), *named)
