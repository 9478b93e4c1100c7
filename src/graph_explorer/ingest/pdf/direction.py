"""Arabic, Hebrew and other right-to-left text, in the order in which it is typed.

A PDF stores where each glyph is drawn. PDFium turns some words round and not others, so lines are rebuilt from places.
"""

import ctypes
import math
import re
import unicodedata
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Any

from pypdfium2 import raw

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# Each glyph has a kind: Right-to-left, Left-to-right, Digit, separator of digits, plus sign or neutral.
_KINDS = {"R": "R", "AL": "R", "L": "L", "EN": "D", "AN": "D", "ET": "D", "CS": "s", "ES": "s"}
_LEFT_TO_RIGHT_RUN = re.compile(r"D*L(?:[^R]*[LD])?|pD(?:[Dsn]*D)?|D+(?:sD+)*")
_RIGHT_TO_LEFT_RUN = re.compile(r"R(?:[^L]*R)?")
_MIRRORED = str.maketrans("()[]", ")(][")


@dataclass
class _Glyph:
    """One shape, which can stand for several letters."""

    text: str
    left: float = 0
    right: float = 0
    word: int = 0  # as PDFium counts them
    letters: list[tuple[float, str]] = field(default_factory=list)

    @property
    def kind(self) -> str:
        return "p" if self.text == "+" else _KINDS.get(unicodedata.bidirectional(self.text[0]), "n")


def in_logical_order(textpage: Any) -> str:
    codes = (raw.FPDFText_GetUnicode(textpage, index) for index in range(textpage.count_chars()))
    text = "".join(chr(code) if 0 < code <= 0x10FFFF else " " for code in codes)
    is_mostly_rtl = 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))

    def reorder(line: re.Match[str]) -> str:
        if not RIGHT_TO_LEFT.search(line[0]):
            return line[0]
        return _logical_text(_spaced(_glyphs(textpage, line), _em(textpage, line.start())), is_mostly_rtl)

    ordered = re.sub(r"[^\r\n]+", reorder, text)
    return ordered.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _em(textpage: Any, index: int) -> float:
    left, bottom, right, top = textpage.get_charbox(index, loose=True)
    return float(max(top - bottom, right - left))


def _glyphs(textpage: Any, line: re.Match[str]) -> list[_Glyph]:
    """From left to right, on a page that is turned so that the line is level."""
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(textpage, line.end() - len(line[0].lstrip()), matrix)
    angle = math.atan2(matrix.b, matrix.a)
    across, up = math.cos(angle), math.sin(angle)
    glyphs: dict[tuple[int, float], _Glyph] = {}
    for word, found in enumerate(re.finditer(r"\S+", line[0])):
        for index, letter in enumerate(found[0], line.start() + found.start()):
            raw.FPDFText_GetCharOrigin(textpage, index, x, y)
            box = textpage.get_charbox(index)
            left, right = sorted((box[0] * across + box[1] * up, box[2] * across + box[3] * up))
            glyph = glyphs.setdefault((word, round(x.value * across + y.value * up, 2)), _Glyph("", left, right, word))
            glyph.left, glyph.right = min(glyph.left, left), max(glyph.right, right)
            glyph.letters.append((left, letter))
    for glyph in glyphs.values():
        glyph.text = _letters(glyph.letters)
    return _with_their_marks([glyph for _, glyph in sorted(glyphs.items(), key=lambda each: each[0][1])])


def _letters(placed: list[tuple[float, str]]) -> str:
    text = "".join(letter for _, letter in placed)
    if not RIGHT_TO_LEFT.search(text):
        return text
    placed = sorted(placed, key=lambda each: (bool(unicodedata.combining(each[1])), -each[0]))
    text = unicodedata.normalize("NFKC", "".join(letter for _, letter in placed)).strip()  # plain letters for shapes
    return text[::-1] if re.fullmatch("[اأإآ]ل|هللا?", text) else text  # these ligatures exist one way round only


def _with_their_marks(glyphs: list[_Glyph]) -> list[_Glyph]:
    """A vowel mark that is drawn by itself joins the letter that it is nearest to."""
    kept = []
    for _, group in groupby(glyphs, lambda each: each.word):
        word = [each for each in group if each.text]
        letters = [each for each in word if not unicodedata.combining(each.text[0])]
        for mark in (each for each in word if letters and unicodedata.combining(each.text[0])):
            middle = (mark.left + mark.right) / 2
            min(letters[:100], key=lambda each: abs((each.left + each.right) / 2 - middle)).text += mark.text
        kept += letters or word
    return kept


def _spaced(glyphs: list[_Glyph], em: float) -> list[_Glyph]:
    """PDFium knows where words end, but can attach punctuation to the wrong one."""
    spaced = glyphs[:1]
    for before, after in pairwise(glyphs):
        if before.word != after.word:
            is_apart = (before.text[0] + after.text[0]).isalnum() or after.left - before.right > em / 5
        else:
            is_apart = after.left - before.right > em / 3 and not (before.text[0] + after.text[0]).isalnum()
        spaced += [_Glyph(" "), after] if is_apart else [after]
    return spaced


def _logical_text(glyphs: list[_Glyph], is_mostly_rtl: bool) -> str:
    """Undoes the bidirectional algorithm. A line with one direction at each end takes that of its page."""
    kinds, texts = "".join(each.kind for each in glyphs), [each.text for each in glyphs]
    strong = re.sub("[^RL]", "", kinds)
    is_rtl = strong[:1] == "R" if strong[:1] == strong[-1:] else is_mostly_rtl
    for start, end in [(0, len(kinds))] if is_rtl else [run.span() for run in _RIGHT_TO_LEFT_RUN.finditer(kinds)]:
        for inner in _LEFT_TO_RIGHT_RUN.finditer(kinds, start, end):
            texts[inner.start() : inner.end()] = reversed(texts[inner.start() : inner.end()])
        texts[start:end] = reversed(texts[start:end])
    line = "".join(texts)
    brackets = re.sub(r"[^()\[\]]", "", line)
    return line.translate(_MIRRORED) if brackets.startswith((")", "]")) and brackets.endswith(("(", "[")) else line
