"""Folding text, so that the spellings which people type for one name compare as equal."""

import re
import unicodedata
from typing import Literal

APOSTROPHES = "'`\u00b4\u02b9\u02bb\u02bc\u02bd\u02be\u02bf\u2018\u2019\u201b\u2032\ua78b\ua78c\uff07"
# Thai, Lao, Burmese, Khmer, kana and Han put no space between words.
UNSPACED_SCRIPTS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# Accents, the optional vowel points of Hebrew and Arabic, Arabic's stretching stroke, and invisible hints for layout.
# The marks of other scripts, such as Devanagari's vowels, are part of the spelling and stay.
_IGNORED = re.compile(
    "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\ufe20-\ufe2f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"
    "\u0640\u064b-\u065f\u0670\u00ad\u200e\u200f\u2060\ufeff]"
)
# Unicode does not decompose a letter such as ł, but names it after its base: LATIN SMALL LETTER L WITH STROKE.
_LATIN_NAME = re.compile(r"LATIN SMALL (?:LETTER|LIGATURE) (?:DOTLESS |OPEN |BARRED )?([A-Z]|AE|OE)(?: WITH .*| BAR)?")
_OTHER_LETTERS = {"ð": "d", "þ": "th", "ŋ": "n", "ə": "e", "ǝ": "e", "ĸ": "k"}


def fold(text: str, *, apostrophe: str = "") -> str:
    """Returns the text in lower case, with plain letters and no accents: "Łukasz O'Neill" gives "lukasz oneill".

    Every kind of apostrophe is replaced by `apostrophe`. No script is transliterated. Each character is folded
    on its own, so a caller can fold one at a time to map a match back to its place in the original.
    """
    plain = text.lower().replace("`", "'") if text.isascii() else text.translate(_FOLDED)
    return plain.replace("'", apostrophe)


class _FoldedCharacters(dict[int, str]):
    """A table for `str.translate`, which is filled as characters are met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in APOSTROPHES:
            return self.setdefault(code, "'")
        # Only letters and digits lose their typographic form: the sign in "Acme™" must not join the word as "tm".
        form: Literal["NFKD", "NFD"] = "NFKD" if character.isalpha() or character.isdecimal() else "NFD"
        parts = unicodedata.normalize(form, unicodedata.normalize(form, character).casefold())
        return self.setdefault(code, "".join(map(_base_letter, _IGNORED.sub("", parts))))


def _base_letter(character: str) -> str:
    if named := _LATIN_NAME.fullmatch(unicodedata.name(character, "")):
        return named[1].lower()
    return "'" if character in APOSTROPHES else _OTHER_LETTERS.get(character, character)


_FOLDED = _FoldedCharacters()
