"""Finding the place of a match in the original text, and quoting what surrounds it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from graph_explorer.model.folding import fold

Span = tuple[int, int]
BEFORE, AFTER = 70, 130  # characters of a snippet


class FoldedPage:
    """A folded text that can map a span back to the original. Apostrophes are kept."""

    def __init__(self, original: str) -> None:
        self.original, self.text = original, fold(original, apostrophe="'")
        # For each character whose folded form is not one character: its folded span, and its original place.
        self._resized: list[tuple[int, int, int]] = []
        sizes = {} if original.isascii() else {c: len(fold(c, apostrophe="'")) for c in set(original) if c > "\x7f"}
        if resized := "".join(each for each, size in sizes.items() if size != 1):
            shift = 0
            for found in re.finditer(f"[{resized}]", original):
                start, size = found.start(), sizes[found[0]]
                self._resized.append((start + shift, start + shift + size, start))
                shift += size - 1

    def span(self, start: int, end: int) -> Span:
        """Returns the span in the original, with the accents that follow its last letter."""
        first = self.place(start)
        return first, max(self.place(end), self.place(end - 1) + 1)

    def place(self, folded: int) -> int:
        before = bisect_right(self._resized, folded, key=lambda each: each[0]) if self._resized else 0
        if not before:
            return folded
        _, end, original = self._resized[before - 1]
        return original if folded < end else original + 1 + folded - end


class Snippet(NamedTuple):
    text: str
    marks: list[Span]


def snippet(text: str, spans: Sequence[Span]) -> Snippet:
    """Quotes the text around the first span on one line, and says where the spans are in the quotation."""
    first, last = spans[0] if spans else (0, 0)
    start, end = max(0, first - BEFORE), min(len(text), last + AFTER)
    if start and (gap := re.search(r"\s", text[start:first])):
        start += gap.end()
    if end < len(text) and (gap := re.search(r"\s\S*\Z", text[last:end])):
        end = last + gap.start()
    quoted, marks, read = "…" * bool(text[:start].strip()), [], start
    for mark_start, mark_end in spans:
        if mark_start >= read and mark_end <= end:
            quoted = (quoted + _one_line(text[read:mark_start])).lstrip()
            marked = _one_line(text[mark_start:mark_end])
            marks.append((len(quoted), len(quoted) + len(marked)))
            quoted, read = quoted + marked, mark_end
    return Snippet((quoted + _one_line(text[read:end])).strip() + "…" * bool(text[end:].strip()), marks)


def _one_line(text: str) -> str:
    return re.sub(r"[\s\0]+", " ", text)
