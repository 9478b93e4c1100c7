"""Finding a secret however a page, a script or an address spells it."""

import re
import unicodedata
from base64 import b64encode
from collections.abc import Iterable
from functools import cache, cached_property
from html.entities import html5
from urllib.parse import unquote

from graph_explorer.exchange.redaction.folded_text import unescaped

_LONGEST_SPELLED = 4096  # what no cookie can hold is stored data, and its pattern would take seconds to build
_SHORTEST_ENCODED = 8  # a shorter run of Base64 or hex turns up by chance
_SPACE = r"\s|\+|\\+[nrt]|\\+u00[2a]0|%(?:25)*(?:20|0a|c2%(?:25)*a0)|&(?:amp;)*(?:nbsp|#160|#xa0|#32|#x20);"
_BASE64 = {"+": r"(?:[+ -]|%(?:25)*2[bB]|\\+u002[bB])", "/": r"(?:\\*/|_|%(?:25)*2[fF]|\\+u002[fF])"}


class Secret:
    def __init__(self, text: str) -> None:
        self._text = text
        self._forms = {unquote(text), *(unicodedata.normalize(form, text) for form in ("NFC", "NFD"))}
        self.shortest = min(len("".join(form.split())) for form in self._forms)
        self._clues = {_longest_runs(each) for each in (*map(unescaped, self._forms), *_encodings(self._forms))}

    def may_be_in(self, read: str) -> bool:
        """A quick look at a text whose escapes have been read. Of thousands of secrets, few need their pattern."""
        return any(all(run in read for run in runs) for runs in self._clues)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        if len(self._text) > _LONGEST_SPELLED:
            return re.compile(re.escape(self._text))
        plain = "|".join(map(_spelled, sorted(self._forms, key=len, reverse=True)))
        return re.compile(f"(?i:{plain})|{packed_pattern(self._forms)}")


def packed_pattern(texts: Iterable[str]) -> str:
    """Matches the texts as Base64 or hex."""
    return "|".join("".join(_BASE64.get(sign, sign) for sign in each) for each in sorted(_encodings(texts))) or "(?!)"


def _spelled(form: str) -> str:
    return f"(?:{_SPACE}){{1,40}}".join("".join(map(_any_spelling, word)) for word in form.split())


def _longest_runs(text: str) -> tuple[str, ...]:
    return tuple(sorted(re.findall(r"[^\W_]+", text.casefold()), key=len, reverse=True)[:4])


def _encodings(texts: Iterable[str]) -> set[str]:
    """Hex, and the part of Base64 that depends on a text alone, at each of the three places where it can start."""
    encoded = set()
    for data in (text.encode(errors="replace") for text in texts):
        encoded |= {data.hex(), data.hex().upper()}
        for shift in range(3):
            encoded.add(b64encode(bytes(shift) + data).decode()[(0, 2, 3)[shift] : (shift + len(data)) * 4 // 3])
    return {each for each in encoded if len(each) >= _SHORTEST_ENCODED}


@cache
def _any_spelling(sign: str) -> str:
    spellings = [re.escape(sign) if sign.isalnum() else rf"\\{{0,7}}{re.escape(sign)}"]
    for each in sorted({case for case in (sign, sign.lower(), sign.upper()) if len(case) == 1}):
        code, units = ord(each), each.encode("utf-16-be", "replace").hex(" ", 2).split()
        names = [] if each.isascii() and each.isalnum() else [name for name, text in html5.items() if text == each]
        references = [f"#0*{code};?", f"#x0*{code:x};?", *sorted(names, key=len, reverse=True)]
        spellings += [
            "".join(f"%(?:25)*{byte:02x}" for byte in each.encode(errors="replace")),
            "".join(rf"\\{{1,8}}u{unit}" for unit in units),
            rf"\\{{1,8}}x{code:02x}",
            f"&(?:amp;)*(?:{'|'.join(references)})",
        ]
    return f"(?:{'|'.join(reversed(spellings))})"
