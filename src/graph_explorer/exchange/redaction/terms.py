"""The patterns that find a chosen name, number or address in folded text, however it is spelled there."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations
from urllib.parse import urlsplit

from graph_explorer.exchange.redaction.folded_text import FoldedText
from graph_explorer.extract.entities.scan import find_mentions
from graph_explorer.model.errors import InputError
from graph_explorer.model.normalise import normalise_phone, normalise_url, trim_pasted

TAG = r"<[^<>]{1,300}>"
_SEPARATOR = r"[\s_.,+'\u200b\u2010-\u2015-]"
_BETWEEN_WORDS = f"(?:{_SEPARATOR}|{TAG}){{0,40}}"
_BETWEEN_LETTERS = f"(?:'|{TAG}){{0,4}}"
_BETWEEN_DIGITS = rf"(?:[\s./()+\u2010-\u2015-]|{TAG}){{0,4}}"
_PHONE = re.compile(r"(?:tel:)?\(?\+?[\d\s./()\u2010-\u2015-]+")
_HAS_WORD_GAPS = re.compile(r"[0-9a-z\u00c0-\u052f]")  # Chinese, Japanese and Thai are written without
_WRITTEN_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_FEWEST_DIGITS = 7
_MOST_REORDERED = 3
_SHORTEST_BESIDE_DIGITS = 7  # a shorter name, such as Ada, turns up inside hashes


def term_pattern(term: str) -> re.Pattern[str]:
    term = unicodedata.normalize("NFC", trim_pasted(term))
    spellings = dict.fromkeys([term, term.lower().translate(_WRITTEN_OUT), *_normalised(term)])
    patterns = dict.fromkeys(pattern for spelling in spellings for pattern in _patterns(spelling))
    return re.compile("|".join(patterns) or "(?!)")


def _normalised(term: str) -> Iterator[str]:
    """The term as a project would store it, and the numbers and addresses inside a longer term."""
    with suppress(InputError):
        if "://" in term:
            yield normalise_url(term).partition("://")[2].removeprefix("www.").removesuffix("/")
        elif "." in term and " " not in term:
            user, at, host = term.rpartition("@")
            ascii_host = urlsplit(normalise_url(host)).netloc if "/" not in host else host
            yield user + at + ascii_host
            with suppress(UnicodeError):
                yield user + at + ascii_host.encode().decode("idna")
    yield from (each.value for each in find_mentions(term) if each.type in ("Phone", "Email"))


def _patterns(spelling: str) -> Iterator[str]:
    text = FoldedText(spelling).text
    digits = sum(map(str.isdecimal, text))
    if digits >= _FEWEST_DIGITS and _PHONE.fullmatch(text):
        yield _number(text)
        return
    words = [word for word in re.split(f"(?:(?!'){_SEPARATOR})+", text) if word.strip("'")]
    is_name = len(words) <= _MOST_REORDERED and not digits and "." not in text
    for order in permutations(words) if is_name else [words]:
        parts = [part for word in order for part in word.split("'") if part]
        if letters := "".join(parts):
            parts = list(letters) if digits >= _FEWEST_DIGITS else parts  # a code, such as an IBAN, has any grouping
            body = _BETWEEN_WORDS.join(_BETWEEN_LETTERS.join(map(re.escape, part)) for part in parts)
            # The first letter leads, so that the search skips quickly to it.
            first = re.escape(letters[0])
            start = f"(?<!{edge}.)" if (edge := _same_word(letters[0], len(letters))) else ""
            end = f"(?!{edge})" if (edge := _same_word(letters[-1], len(letters))) else ""
            yield first + start + body.removeprefix(first) + end


def _same_word(sign: str, length: int) -> str:
    """What may not stand next to the term's first or last sign, since it would make a longer word."""
    if not _HAS_WORD_GAPS.match(sign):
        return ""
    if length < _SHORTEST_BESIDE_DIGITS:
        return r"[^\W_]"
    return r"\d" if sign.isdecimal() else r"[^\W\d_]"


def _number(text: str) -> str:
    """A number with any grouping. A telephone's country code and trunk prefix may be there or not."""
    import phonenumbers

    digits, prefixes = re.sub(r"\D", "", text), rf"(?:\+|00)\d{{1,3}}{_BETWEEN_DIGITS}|\d{{1,3}}"
    with suppress(InputError):
        if (number := normalise_phone(text)).startswith("+"):
            parsed = phonenumbers.parse(number)
            digits = phonenumbers.national_significant_number(parsed)
            prefixes = rf"(?:\+|00)?{parsed.country_code}{_BETWEEN_DIGITS}|\d"
    if len(digits.lstrip("0")) >= _FEWEST_DIGITS:
        digits = digits.lstrip("0")
    return rf"(?<!\d)(?:{prefixes})?(?:0{_BETWEEN_DIGITS})?{_BETWEEN_DIGITS.join(digits)}(?!\d)"
