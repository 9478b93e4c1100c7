"""An index of identifiers by their letters and digits alone, so that they are found however they are spaced."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from graph_explorer.model.folding import fold
from graph_explorer.resolution.mentions.tokens import Doubt, Occurrence, Tokens, words_of

IdentifierKind = Literal["email", "host", "phone", "code"]
_SHORTEST, _LONGEST = 5, 120
_SURE_LENGTH = 7  # a shorter number is as likely to be an amount or a postcode
_SPACING = re.compile(r"[\s\-\u2010-\u2015./()\[\]@_+:·]{0,4}")
_AMOUNT = re.compile(r"\d{1,3}(?:\.\d{3})+|\d+\.\d\d|\d\d?[./-]\d\d?[./-]\d{4}|\d{4}-\d\d-\d\d")  # or a date


class IdentifierIndex:
    def __init__(self) -> None:
        # By compact spelling, then by kind and by an address's exact spelling, then by the family of the entity.
        self._entities: dict[str, dict[tuple[IdentifierKind, str], dict[str, dict[int, None]]]] = {}
        self._beginnings: set[str] = set()

    def add(self, entity: int, family: str, kind: IdentifierKind, value: str) -> None:
        exact = "".join(fold(value).split()).removeprefix("mailto:") if kind in ("email", "host") else ""
        for spelling in _phone_spellings(value) if kind == "phone" else [exact or value]:
            compact = "".join(words_of(spelling))
            if (3 if exact else _SHORTEST) <= len(compact) <= _LONGEST:
                owners = self._entities.setdefault(compact, {}).setdefault((kind, exact), {})
                owners.setdefault(family, {})[entity] = None
                self._beginnings.update(compact[:length] for length in range(1, len(compact) + 1))

    def find(self, tokens: Tokens) -> Iterator[Occurrence]:
        words, read = tokens.words, 0
        for first in [at for at, word in enumerate(words) if word in self._beginnings]:
            compact, end = words[first], first + 1
            found: list[Occurrence] = []
            while first >= read and compact in self._beginnings:
                if here := list(self._occurrences(tokens, first, end, compact)):
                    found, last = here, end
                if end == len(words) or not _SPACING.fullmatch(" ".join(tokens.gap(end).split())):
                    break
                compact, end = compact + words[end], end + 1
            if found:
                read = last
                yield from found

    def _occurrences(self, tokens: Tokens, first: int, end: int, compact: str) -> Iterator[Occurrence]:
        for (kind, exact), families in self._entities.get(compact, {}).items():
            written, (before, after) = tokens.folded(first, end), tokens.around(first, end)
            if not (_is_address(kind, exact, written, before, after) if exact else _is_whole(kind, before, after)):
                continue
            is_weak = not exact and (_AMOUNT.fullmatch(written) or (len(compact) < _SURE_LENGTH and compact.isdigit()))
            start, stop = tokens.span(first, end)
            span = start - (kind == "phone" and before.endswith(("+", "("))), stop
            for entities in families.values():  # an Email node, and the Person who has that address, are both meant
                doubt = Doubt.SHORT_NUMBER if is_weak else Doubt.SHARED if len(entities) > 1 else None
                yield Occurrence(span, tuple(entities), doubt)


def _is_address(kind: IdentifierKind, exact: str, written: str, before: str, after: str) -> bool:
    """In an address the punctuation matters, and a longer address is another one."""
    is_longer = re.search(r"\w[._+-]$" if kind == "email" else r"\w-$", before) or re.match(r"[.-]\w", after)
    return not is_longer and re.sub(r"[\s'\[\]()]", "", written) == exact


def _is_whole(kind: IdentifierKind, before: str, after: str) -> bool:
    """A number that goes on, or that follows another country's code, is another number."""
    has_code = kind == "phone" and re.search(r"\+\d{1,3}[\s(]{0,2}$", before)
    return not (has_code or re.search(r"\d[.-]$", before) or re.match(r"[.-]\d", after))


def _phone_spellings(value: str) -> set[str]:
    """The number as it is dialled from abroad and at home."""
    import phonenumbers

    spellings = {re.sub(r"\D", "", value)}
    with suppress(phonenumbers.NumberParseException):  # with no country code, only these digits are known
        number = phonenumbers.parse(re.sub(r"^\s*00", "+", value))
        own = phonenumbers.national_significant_number(number)
        at_home = re.sub(r"\D", "", phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL))
        spellings |= {f"{out}{number.country_code}{rest}" for out in ("", "00", "011") for rest in (own, at_home)}
        spellings |= {own, at_home}
    return spellings
