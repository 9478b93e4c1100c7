"""Telling a site's pages from the endless addresses that it generates.

The form of an address only makes it a suspect. It is dropped when pages of its kind have stopped bringing anything new.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from urllib.parse import unquote

from graph_explorer.extract.crawling.shapes import is_opaque, shape_of
from graph_explorer.model.crawling import SkipReason

# How many pages of one kind in a row may bring nothing new.
_PATIENCE: dict[SkipReason, int] = {"calendar": 12, "combination": 8, "endless_path": 5, "repeated": 3}
_MOST_SEGMENTS = 20
_MOST_REPEATS = 3
_SESSION_PROOFS = 2


@dataclass(frozen=True)
class Suspicion:
    trap: SkipReason
    family: str  # the addresses that stand or fall together


def suspicion_of(key: str, source: str | None) -> Suspicion | None:
    """A trap is a page that generates more of its own kind, so what other pages or a sitemap list is never suspect."""
    if source is None:
        return None
    own, parent = shape_of(key), shape_of(source)
    section = re.sub(r"\d+", "", "".join(own.segments[:1]))
    if own.is_dated and parent.is_dated:
        return Suspicion("calendar", section)
    if own.segments == parent.segments and len(own.filters) > 1 and own.filters != parent.filters:
        return Suspicion("combination", "/".join(own.segments))
    if len(own.segments) > len(parent.segments) >= 3 and own.segments[:2] == parent.segments[:2]:
        return Suspicion("endless_path", section)
    return Suspicion("repeated", own.template) if own.template == parent.template else None


class TrapDetector:
    """Learns from each page of one crawl, in the order in which they were queued."""

    def __init__(self) -> None:
        self._words: set[str] = set()
        self._texts: set[int] = set()
        self._stale: set[str] = set()  # the pages that brought nothing new
        self._streaks: Counter[Suspicion] = Counter()
        self._unsorted: set[str] = set()
        self._sessionless: set[str] = set()
        self._first_text: dict[str, int] = {}  # by sessionless address
        self._same_text: Counter[tuple[str, ...]] = Counter()  # by the places of opaque values
        self._meaningful: set[tuple[str, ...]] = set()

    def queued(self, key: str) -> None:
        self._unsorted.add(shape_of(key).unsorted)
        self._sessionless.add(shape_of(key).sessionless)

    def learn(self, key: str, source: str | None, text: str, found: list[str]) -> None:
        """`found` are the addresses that this page was the first to give."""
        shape, suspicion = shape_of(key), suspicion_of(key, source)
        words, in_address = re.findall(r"\w+", text.casefold()), set(re.findall(r"\w+", unquote(key).casefold()))
        fingerprint = hash(tuple(each for each in words if not (each in in_address and is_opaque(each))))
        if self._first_text.get(shape.sessionless, fingerprint) != fingerprint:
            self._meaningful.add(shape.opaque_places)
        elif shape.sessionless in self._first_text:
            self._same_text[shape.opaque_places] += 1
        self._first_text.setdefault(shape.sessionless, fingerprint)
        if suspicion and suspicion.trap == "repeated":  # the pages of a list can differ in nothing but numbers
            is_new = fingerprint not in self._texts
        else:
            new_words = set(words) - self._words - in_address - _date_words()
            is_new = any(not each[0].isdigit() and not is_opaque(each) for each in new_words)
        if suspicion and suspicion.trap == "combination":  # each has its own sort orders and later pages
            found = [each for each in found if shape_of(each).segments != shape.segments]
        is_new = is_new or any(suspicion_of(each, key) is None and not self.trap(each, key) for each in found)
        self._words.update(words)
        self._texts.add(fingerprint)
        if not is_new:
            self._stale.add(key)
        if suspicion:
            self._streaks[suspicion] = 0 if is_new else self._streaks[suspicion] + 1

    def trap(self, key: str, source: str | None) -> SkipReason | None:
        shape = shape_of(key)
        if not shape.is_plain and shape.unsorted in self._unsorted:
            return "variant"
        if self.may_be_session(key) and self._same_text[shape.opaque_places] >= _SESSION_PROOFS:
            return "session"
        repeats = Counter(each for each in shape.segments if not each.isdecimal())
        if source and (len(shape.segments) > _MOST_SEGMENTS or max(repeats.values(), default=0) > _MOST_REPEATS):
            return "endless_path"
        suspicion = self.doubt(key, source)
        return suspicion.trap if suspicion and self._streaks[suspicion] >= _PATIENCE[suspicion.trap] else None

    def doubt(self, key: str, source: str | None) -> Suspicion | None:
        """The suspicion against an address whose source brought nothing new."""
        return suspicion_of(key, source) if source in self._stale else None

    def may_be_session(self, key: str) -> bool:
        """Whether it differs from a queued address only in opaque values, which have never changed a page."""
        shape = shape_of(key)
        places = shape.opaque_places
        return bool(places) and places not in self._meaningful and shape.sessionless in self._sessionless


@cache
def _date_words() -> frozenset[str]:
    from babel.dates import get_day_names, get_month_names

    languages = ("en", "es", "fr", "de", "it", "pt", "nl", "pl", "ru", "tr", "sv")
    return frozenset(
        name.casefold().strip(".")
        for language in languages
        for names in (get_month_names, get_day_names)
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
        for name in names(width, context, language).values()
    )
