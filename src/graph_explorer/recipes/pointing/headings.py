"""The words of a heading that stay the same from page to page, as "Officers of" does in "Officers of Acme (3)"."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby

from lxml.html import HtmlElement

from graph_explorer.extract.documents import element_text

_TELLING = re.compile(r"[^\W\d_]{4}|[^\W\d_\x00-\u2e7f]{2}")  # more than "of"; two letters are a word in Chinese
_MAX_COMPARED = 60


def varies(heading: HtmlElement) -> bool:
    """Whether it holds a number or a name from the page's title, and so is unlikely to be on another page."""
    return _own_runs(heading) != [element_text(heading).split()]


def names_the_page(label: HtmlElement) -> bool:
    text = element_text(label)
    return any(title and title in text for title in map(element_text, label.xpath("(//h1)[1]")))


def lasting_words(heading: HtmlElement, peers: Sequence[HtmlElement]) -> str:
    """The words that it shares with most of `peers`. With no other page to compare, those that name nothing."""
    runs = _shared_runs(heading, peers) if peers else _own_runs(heading) if varies(heading) else []
    phrases = {" ".join(run).strip(":： ") for run in runs}
    own = [element_text(each) for each in heading.getroottree().iter(heading.tag)]
    pages = [[element_text(each) for each in peer.iter(heading.tag)] for peer in peers]
    usable = (each for each in phrases if _TELLING.search(each) and _is_in_one(each, own))
    subject = _subject(heading)

    def merit(phrase: str) -> tuple[int, bool, int, str]:
        names_nothing = not subject & set(re.findall(r"\w+", phrase))
        return sum(_is_in_one(phrase, page) for page in pages), names_nothing, len(phrase), phrase

    return max(usable, key=merit, default="")


def _is_in_one(phrase: str, texts: list[str]) -> bool:
    return sum(phrase in text for text in texts) == 1


def _shared_runs(heading: HtmlElement, peers: Sequence[HtmlElement]) -> Iterator[list[str]]:
    words, subject = element_text(heading).split(), _subject(heading)
    for peer in peers:
        own = subject - _subject(peer)  # a word that both titles have may still be a part of the heading
        for other in list(peer.iter(heading.tag))[:_MAX_COMPARED]:
            start, _, size = SequenceMatcher(None, words, element_text(other).split()).find_longest_match()
            for names in (subject, own):
                yield from _runs(words[start : start + size], names)


def _own_runs(heading: HtmlElement) -> list[list[str]]:
    return _runs(element_text(heading).split(), _subject(heading))


def _runs(words: list[str], names: set[str]) -> list[list[str]]:
    def lasts(word: str) -> bool:
        return not re.search(r"\d", word) and not names & set(re.findall(r"\w+", word))

    return [list(run) for is_lasting, run in groupby(words, lasts) if is_lasting]


def _subject(element: HtmlElement) -> set[str]:
    titles = map(element_text, element.xpath("//h1"))
    return {word for title in titles for word in re.findall(r"\w{2,}", title) if not word.islower()}
