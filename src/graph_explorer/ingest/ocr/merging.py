"""Joining what OCR read on a page with the text that the page already had."""

import re

from graph_explorer.ingest.ocr.hocr import Recognition


def merged(own_text: str, found: Recognition, is_garbled: bool) -> str:
    """A page's own text is exact where OCR is not, so it gives way only when a sure reading contradicts it."""
    text = re.sub(r"(?<=[^\W\d_])-\n(\w)", lambda match: match[1] if match[1].islower() else f"-{match[1]}", found.text)
    own_words = set(_words(own_text))
    if is_garbled:
        words = _words(text)
        if sum(word in own_words for word in words) > len(words) / 2:
            return own_text
        if found.confidence >= 0.8:
            return text
    own = " ".join(["", *_words(own_text), ""])
    new_lines = [line for line in text.splitlines() if (words := _words(line)) and f" {' '.join(words)} " not in own]
    return "\n".join([*new_lines, own_text.strip()]).strip() if new_lines else own_text


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
