"""Mechanical redesigns of a real page, for the benchmark of repair.

Every element carries its number in MARK, so that the right answer is known after any change. `html` removes the marks.
"""

import hashlib
import random
import re
from copy import deepcopy

from lxml import etree
from lxml.html import HtmlElement, tostring

MARK = "data-benchmark-number"
TAGS = {"div": "section", "section": "div", "article": "div", "span": "b", "ul": "div", "ol": "div", "li": "div"}
TAGS |= {"p": "div", "h1": "h2", "h2": "h3", "h3": "h4", "h4": "h5", "strong": "span", "b": "span", "dd": "div"}
CONTENT = {"href", "src", "datetime", "content", "lang", "hidden", "style", "colspan", "rowspan", "type", MARK}


def numbered(root: HtmlElement) -> HtmlElement:
    for number, element in enumerate(root.iter()):
        element.set(MARK, str(number))
    return root


def html(root: HtmlElement) -> bytes:
    return re.sub(rf' {MARK}="\d+"', "", tostring(root, encoding="unicode")).encode()


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _kind(element: HtmlElement) -> tuple[str, str]:
    """A template changes all elements of a kind alike, on every page."""
    return element.tag, next(iter(element.get("class", "").split()), "")


def _rename(root: HtmlElement, new_name) -> None:
    for element in root.iter():
        for name in {"class", "id"} & set(element.attrib):
            element.set(name, " ".join(map(new_name, element.get(name).split())))


def renamed(root: HtmlElement, seed: int) -> None:
    """Classes and ids get other readable names."""
    words = ["panel", "unit", "piece", "area", "slot", "tile", "strip", "zone", "cell", "pane", "band", "deck", "box"]
    _rename(root, lambda name: "-".join(words[int(_digest(name, part, seed), 16) % len(words)] for part in range(4)))


def hashed(root: HtmlElement, seed: int) -> None:
    """Classes and ids become hashes, and other describing attributes go."""
    _rename(root, lambda name: f"css-{_digest(name, seed)[:7]}")
    for element in root.iter():
        for name in set(element.attrib) - CONTENT - {"class", "id"}:
            del element.attrib[name]


def retagged(root: HtmlElement, seed: int) -> None:
    """As `hashed`, with other tags and with new wrappers around a third of the kinds of block."""
    for element in list(root.body.iterdescendants()):
        if element.tag == "div" and int(_digest(_kind(element), seed), 16) % 3 == 0:
            wrapper = element.makeelement("div")
            wrapper.text, element.text = element.text, None
            wrapper.extend(list(element))
            element.append(wrapper)
        element.tag = TAGS.get(element.tag, element.tag)
    hashed(root, seed)


def reordered(root: HtmlElement, seed: int) -> None:
    """As `renamed`, with the columns of tables and the unlike parts of each block in reverse order."""
    for element in list(root.body.iter("div", "li", "article", "section", "header", "tr")):
        has_words = (element.text or "").strip() or any((each.tail or "").strip() for each in element)
        is_labelled = element.tag == "tr" and len(element) == 2
        if not has_words and not is_labelled and (element.tag == "tr" or len({*map(_kind, element)}) == len(element)):
            element[:] = list(element)[::-1]
    renamed(root, seed)


def echoed(root: HtmlElement, seed: int, texts: list[str]) -> None:
    """As `hashed`, with a new box at the top that repeats `texts`, as "recently viewed" does."""
    box = etree.SubElement(root.body, "div", {"class": "recent"})
    for text in texts:
        etree.SubElement(box, "span", {"class": "recent-item"}).text = text
    root.body.insert(0, box)
    hashed(root, seed)


def another_page(root: HtmlElement, values: set[str], rows: set[str], seed: int, share: float = 1) -> HtmlElement:
    """The page with other words in a `share` of the elements numbered `values`, and without one of its `rows`."""
    page, chance = deepcopy(root), random.Random(seed)
    elements = {each.get(MARK): each for each in page.iter()}
    for number in sorted(values & set(elements)):
        if chance.random() < share:
            for element in elements[number].iter():
                element.text = element.text and _other_words(element.text, seed)
                element.tail = element.tail if element is elements[number] else _other_words(element.tail or "", seed)
    if len(rows) > 3:
        elements[chance.choice(sorted(rows))].drop_tree()
    return page


def _other_words(text: str, seed: int) -> str:
    def other(word: re.Match[str]) -> str:
        letters = "".join(chr(97 + int(each, 16)) for each in _digest(word[0].lower(), seed)[: len(word[0])])
        return letters.capitalize() if word[0][0].isupper() else letters

    return re.sub(r"[^\W\d_]{4,}", other, text)
