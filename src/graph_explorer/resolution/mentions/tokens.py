"""A text as its words, and what is found among them."""

import re
from dataclasses import dataclass
from enum import Enum

from graph_explorer.model.folding import UNSPACED_SCRIPTS, fold
from graph_explorer.model.snippets import FoldedPage, Span

_WORD = re.compile(rf"[^\W_{UNSPACED_SCRIPTS}]+|[^\W_]")


class Doubt(Enum):
    """Why a mention needs a person's decision. The value is its score in the review queue."""

    SHARED = 0.8
    NEAR_SPELLING = 0.75
    PART_OF_NAME = 0.7
    INITIAL = 0.65
    LONGER_NAME = 0.6
    OTHER_LEGAL_FORM = 0.55
    SHORT_NUMBER = 0.5
    ONE_WORD = 0.45
    SURNAME = 0.4
    COMMON_WORD = 0.35


@dataclass(frozen=True)
class Occurrence:
    """A place in a text, and the entities that it may name. It has several only when it cannot tell them apart."""

    span: Span
    entities: tuple[int, ...]
    doubt: Doubt | None = None


def words_of(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(fold(text, apostrophe="'")))


class Tokens:
    """The folded words of a text. A range of them is given by the first one and the one after the last."""

    def __init__(self, text: str) -> None:
        self.page = FoldedPage(text)
        self._found = list(_WORD.finditer(self.page.text))
        self.words: list[str] = [each[0] for each in self._found]

    def span(self, first: int, end: int) -> Span:
        return self.page.span(self._found[first].start(), self._found[end - 1].end())

    def folded(self, first: int, end: int) -> str:
        return self.page.text[self._found[first].start() : self._found[end - 1].end()]

    def gap(self, index: int) -> str:
        """Returns what stands between this word and the one before it."""
        start = self._found[index - 1].end() if index else 0
        return self.page.text[start : self._found[index].start() if index < len(self.words) else None]

    def initial(self, index: int) -> str:
        """Returns the word's first letter as it is written."""
        return self.page.original[self.page.place(self._found[index].start())]

    def around(self, first: int, end: int) -> tuple[str, str]:
        """Returns a little of the folded text before and after the range."""
        start, stop = self._found[first].start(), self._found[end - 1].end()
        return self.page.text[max(0, start - 10) : start], self.page.text[stop : stop + 10]
