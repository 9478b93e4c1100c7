"""Finding a cited value again, in a page's elements or in a text."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from lxml.html import HtmlElement

from graph_explorer.extract.documents import element_text, is_shown
from graph_explorer.recipes.pointing.single import select

_MAX_MATCHES = 50
_MAX_VALUE_CHARS = 2000


def cited_elements(root: HtmlElement, locator: str, value: Any) -> list[HtmlElement]:
    """The elements that the locator selects and that hold the value. If it selects none, any that show the value."""
    found, wanted = [root], spellings(value)
    for step in locator.split(" >> ") if locator else ():
        selector = re.sub(r" @[\w:-]+$|^@[\w:-]+$|::(text|attr\(.*\))$|/(@[\w:-]+|text\(\))$", "", step)
        if selector:
            found = [each for scope in found for each in select(scope, selector) if isinstance(each, HtmlElement)]
    if found and found != [root]:
        scores = [_score(each, wanted) for each in found]
        best = max(scores)
        return [each for each, score in zip(found, scores, strict=True) if score == best][:_MAX_MATCHES]
    holding = (each for each in root.iter() if any(text in _own_text(each) for text in wanted) and is_shown(each))
    return list(islice((each for each in holding if each.tag not in ("script", "style", "title")), _MAX_MATCHES))


def cited_spans(text: str, value: Any, region: str = "") -> list[tuple[int, int]]:
    """Where the text spells the value, or a record's values, whatever the white space; within `region` if it can."""
    wanted = sorted(spellings(value), key=len, reverse=True)
    if not wanted:
        return []
    pattern = re.compile("|".join(map(_pattern, wanted)), re.IGNORECASE)
    place = re.search(_pattern(region[: 5 * _MAX_VALUE_CHARS]), text) if region.strip() else None
    inside = list(pattern.finditer(text, *place.span())) if place else []
    return [found.span() for found in islice(inside or pattern.finditer(text), _MAX_MATCHES)]


def spellings(value: Any) -> list[str]:
    texts = (" ".join(str(each).split())[:_MAX_VALUE_CHARS] for each in islice(_scalars(value), _MAX_MATCHES))
    return [text for text in dict.fromkeys(texts) if text]


def _pattern(text: str) -> str:
    body = r"\s+".join(map(re.escape, text.split()))
    return rf"(?<![0-9A-Za-z]){body}(?![0-9A-Za-z])" if len(text) < 20 else body


def _scalars(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _scalars(each)
    elif value is not None and not isinstance(value, bool):
        yield value


def _score(element: HtmlElement, wanted: list[str]) -> int:
    """A whole text that equals a value counts for more than one that only contains it."""
    text = element_text(element)
    parts = {text, *(_own_text(each) for each in element.iter())}
    addresses = [each for each in element.xpath(".//@href | .//@src | .//@datetime | .//@id") if len(each) > 1]
    return sum(2 if each in parts else each in text or each.endswith(tuple(addresses)) for each in wanted)


def _own_text(element: HtmlElement) -> str:
    return " ".join(" ".join([element.text or "", *(child.tail or "" for child in element)]).split())
