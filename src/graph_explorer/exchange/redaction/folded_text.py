"""A text with its escapes read and its letters folded, which remembers where each part came from."""

import re
from bisect import bisect_right
from functools import lru_cache
from html import unescape
from urllib.parse import unquote

from graph_explorer.model.folding import fold

_BYTE = "%(?:25)*"
# One character that is escaped for an address, a script or a page, or that is not ASCII.
_UNIT = re.compile(
    rf"(?ai:{_BYTE}[c-f][0-9a-f](?:{_BYTE}[89ab][0-9a-f]){{1,3}}|{_BYTE}[0-9a-f]{{2}}"
    r"|(?:&|\\{1,8}u0026)(?:amp;)*(?:#x[0-9a-f]{1,8};?|#[0-9]{1,8};?|[a-z][a-z0-9]{1,30};))"
    r"|\\{1,8}(?:u[dD][89abAB][0-9a-fA-F]{2}\\{1,8})?u[0-9a-fA-F]{4}|\\{1,8}x[0-9a-fA-F]{2}|\\{1,8}[nrt/'\"]|[^\0-\x7f]"
)
_SCRIPT_ESCAPE = re.compile(r"\\+(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2}))")


class FoldedText:
    def __init__(self, original: str) -> None:
        parts: list[str] = []
        # For each unit that changed its length: its span in the folded text, then its span in the original.
        self._units: list[tuple[int, int, int, int]] = []
        read = shift = 0
        for unit in _UNIT.finditer(original):
            (start, end), plain = unit.span(), _read_unit(unit[0])
            parts += (_folded(original[read:start]), plain)
            read = end
            if len(plain) != end - start:
                self._units.append((start + shift, start + shift + len(plain), start, end))
                shift += len(plain) - (end - start)
        self.text = "".join([*parts, _folded(original[read:])])

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """The span covers whole units, and the accents that follow its last letter."""
        return self._original(start, is_end=False), self._original(end, is_end=True)

    def _original(self, place: int, *, is_end: bool) -> int:
        before = bisect_right(self._units, place, key=lambda unit: unit[0])
        if not before:
            return place
        folded_start, folded_end, start, end = self._units[before - 1]
        if place >= folded_end:
            return end + place - folded_end
        return end if is_end and place > folded_start else start


def unescaped(text: str) -> str:
    """Reads the escapes of addresses, scripts and pages, also where they are nested."""
    for _ in range(2):
        text = _SCRIPT_ESCAPE.sub(lambda found: chr(int(found[1] or found[2], 16)), text) if "\\" in text else text
        text = unescape(unquote(text))
    return unquote(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@lru_cache(maxsize=10_000)
def _read_unit(unit: str) -> str:
    if re.fullmatch(r"\\+.", unit):
        return " " if unit[-1] in "nrt" else unit[-1]
    if re.fullmatch(f"(?i){_BYTE}[c-f].", unit):  # one byte alone, from a page that is not UTF-8
        return _folded(chr(int(unit[-2:], 16)))
    return _folded(unescaped(unit))


def _folded(text: str) -> str:
    return fold(text, apostrophe="'")
