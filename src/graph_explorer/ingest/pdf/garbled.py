"""Noticing a page whose fonts draw the right letters but name the wrong ones.

A wrong suspicion costs only time, because the page keeps its text when OCR reads the same words.
"""

import re
from typing import Any

from pypdfium2 import raw

_NO_LETTER = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\U000f0000-\U0010ffff]")
_SAMPLE = 40


def is_garbled(text: str, textpage: Any) -> bool:
    count: int = textpage.count_chars()
    if count < 2:
        return False
    places = range(0, count, max(1, count // _SAMPLE))
    unmapped = sum(1 for at in places if raw.FPDFText_HasUnicodeMapError(textpage.raw, at) == 1)
    if count < 8:  # too few for a share: one may be a bullet
        return unmapped == count
    shown = "".join(text.split())
    return unmapped > len(places) / 4 or len(_NO_LETTER.findall(shown)) > len(shown) / 5 or _is_no_language(text[:3000])


def _is_no_language(text: str) -> bool:
    """Words in Latin letters are over a quarter vowels, mostly without accents, and have no signs in their middle."""
    words = re.findall(r"\S*[A-Za-zÀ-ÿ]\S*", text)
    letters = "".join(re.findall(r"[A-Za-zÀ-ÿ]{4,}", text)).lower()
    broken = sum(bool(re.search(r"\w[!#$%*<>^`{|}~\\\[\]¡-¬®-³µ-¿]+\w", word)) for word in words)
    if len(words) >= 10 and broken > len(words) / 3:
        return True
    vowels, accented = len(re.findall("[aeiouyà-æè-ïò-öø-ý]", letters)), len(re.findall("[à-ÿ]", letters))
    return len(letters) >= 60 and (vowels < len(letters) / 4 or accented > len(letters) / 2)
