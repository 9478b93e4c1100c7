"""Replacing secrets and chosen terms in a text."""

import re
from collections.abc import Iterable

from graph_explorer.exchange.redaction.folded_text import FoldedText, unescaped
from graph_explorer.exchange.redaction.secrets import Secret, packed_pattern
from graph_explorer.exchange.redaction.terms import TAG, term_pattern

MASK = "REDACTED"


class Masker:
    """A secret is masked wherever it stands. A term, such as a name, is masked as whole words in any spelling."""

    def __init__(self, secrets: Iterable[str], terms: Iterable[str]) -> None:
        self._secrets = [Secret(each) for each in _longest_first(secrets)]
        self._terms = {each: (term_pattern(each), re.compile(packed_pattern([each]))) for each in _longest_first(terms)}
        self.matched_terms: set[str] = set()

    def __call__(self, text: str) -> str:
        read = f"{text.casefold()}\n{unescaped(text).casefold()}" if self._secrets else ""
        for secret in self._secrets:
            if len(text) >= secret.shortest and secret.may_be_in(read):
                text = secret.pattern.sub(MASK, text)
        parts: list[str] = []
        done = 0
        for start, end in self._spans_of_terms(text):
            if end > done:
                parts += (text[done:start], MASK * (start >= done), *self._tags_in(text[max(start, done) : end]))
                done = end
        return "".join([*parts, text[done:]])

    def _spans_of_terms(self, text: str) -> list[tuple[int, int]]:
        folded, spans = FoldedText(text if self._terms else ""), []
        for term, (spelled, packed) in self._terms.items():
            found = [folded.original_span(*each.span()) for each in spelled.finditer(folded.text)]
            found += (each.span() for each in packed.finditer(text))
            if found:
                self.matched_terms.add(term)
            spans += found
        return sorted(spans)

    def _tags_in(self, masked: str) -> list[str]:
        """Tags between the words of a name stay, so that the page keeps its structure."""
        tags = (tag for tag in re.findall(TAG, masked) if not any(tag in term for term in self._terms))
        return [f"<{self(tag[1:-1])}>" for tag in tags]


def _longest_first(texts: Iterable[str]) -> list[str]:
    return sorted({each.strip() for each in texts} - {""}, key=lambda each: (-len(each), each))
