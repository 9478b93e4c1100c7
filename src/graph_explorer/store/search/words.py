"""What the index takes for a word. Indexing, querying and marking must all agree on it."""

import re
import unicodedata

from graph_explorer.model.folding import UNSPACED_SCRIPTS, fold

WORD = re.compile(r"[^\W_]+")
_UNSPACED = re.compile(f"[{UNSPACED_SCRIPTS}]")
_INNER_APOSTROPHE = re.compile(r"'(?<=\w')(?=\w)")
_NOT_POSSESSIVE = re.compile(rf"{_INNER_APOSTROPHE.pattern}(?!s\b)")


def indexed_text(text: str) -> str:
    """An apostrophe divides words. A line that has one is repeated without it, so O'Neill is both Neill and ONeill."""
    folded = folded_words(text)
    if "'" not in folded:
        return folded
    lines = [folded]
    for line in folded.splitlines():
        if "'" in line:
            lines += sorted({_INNER_APOSTROPHE.sub("", line), _NOT_POSSESSIVE.sub("", line)} - {line})
    return "\n".join(lines)


def folded_words(text: str) -> str:
    """In a script that puts no space between words, each character becomes a word."""
    folded = fold(text, apostrophe="'")
    return folded if folded.isascii() else _UNSPACED.sub(r" \g<0> ", unicodedata.normalize("NFC", folded))
