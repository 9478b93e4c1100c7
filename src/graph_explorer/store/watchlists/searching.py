"""Finding the entries of one watchlist that may be a given person or organisation."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import apsw

from graph_explorer.messages import message
from graph_explorer.messages.coded import from_json
from graph_explorer.model.errors import GxError
from graph_explorer.resolution.matching import search_keys as keys
from graph_explorer.resolution.matching.details import detail_features
from graph_explorer.resolution.matching.entity import Entity
from graph_explorer.resolution.matching.matcher import (
    THRESHOLD,
    Match,
    compare_with_listed,
    may_be_mistyped,
    parse_name,
)
from graph_explorer.resolution.matching.names import Name, Word
from graph_explorer.resolution.matching.spelling import Script
from graph_explorer.store.sql import IN_LIST
from graph_explorer.store.watchlists.records import Edition, ListEntry, SourceFile
from graph_explorer.store.watchlists.writing import (
    COUNT_MASK,
    ENTRY_SHIFT,
    FAMILIES,
    FORMAT,
    MOST_NAMES,
    NAME_SHIFT,
    spelling_hash,
)


@lru_cache(maxsize=1000)
def _hashes(family: int, word: Word, is_joined: bool) -> str:
    """Each list asks for the same ones. Words that were joined are looked up by their sound alone, for speed."""
    by_sound = is_joined and word.script is Script.ALPHABET
    asked = keys.sound_keys(word) if by_sound else keys.spelling_keys(word, asking=True)
    return str([spelling_hash(family, key) for key in asked])


def _has_alphabet(name: str) -> bool:
    """Consonants alone match by chance, so a list's own romanisation is used in place of its Arabic or Chinese name."""
    return name.isascii() or any(
        word.script is Script.ALPHABET and not word.is_optional for word in parse_name(name, "Person").words
    )


class Watchlist:
    """An open list. It reads from disk only the parts of the index that a name needs."""

    def __init__(self, path: Path) -> None:
        self._name = path.stem
        self._entry = lru_cache(20_000)(self._read_entry)
        self._alike = lru_cache(50_000)(self._find_alike)
        self._born_in = lru_cache(200)(self._postings)
        with self._reading():
            self._db = apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READONLY)
            if self._db.pragma("user_version") != FORMAT:
                raise GxError(message("lists.other_format", name=self._name))
            self._db.execute("PRAGMA cache_size = -32000; BEGIN")  # one transaction spares a lock for each query
            stored = json.loads(self._db.execute("SELECT json FROM edition").get)
        files, gaps = [SourceFile(**each) for each in stored["files"]], from_json(stored["gaps"])
        self.edition = Edition(**stored | {"name": self._name, "files": files, "gaps": gaps})

    def close(self) -> None:
        self._db.close()

    def matches(self, entity: Entity, threshold: float = THRESHOLD) -> Iterator[tuple[ListEntry, Match]]:
        with self._reading():
            for row, numbers in self._likely_names(entity).items():
                entry, listed = self._entry(row)
                # The names give at most 1, so details that speak against the pair can spare comparing them.
                if 1 + sum(each.weight for each in detail_features(entity, listed)) < threshold:
                    continue
                names = [each for at in numbers for each in listed.names[at::MOST_NAMES]] or listed.names
                if all(map(_has_alphabet, entity.names)) and any(map(_has_alphabet, listed.names)):
                    names = list(filter(_has_alphabet, names))
                if (match := compare_with_listed(entity, replace(listed, names=tuple(names)))).score >= threshold:
                    yield entry, match

    def _likely_names(self, entity: Entity) -> dict[int, set[int]]:
        """The numbers of the likely names, by their entry's row. An empty set stands for all its names.

        Two names are likely if one has all the words of the other, or all but one and the birth date agrees.
        """
        rows: defaultdict[int, set[int]] = defaultdict(set)
        by_number: set[int] = set()
        for number, family in enumerate(FAMILIES):
            if entity.family not in (None, family) and not may_be_mistyped(entity):
                continue
            by_number |= self._postings(number, keys.number_terms(entity))
            same_year = self._born_in(number, frozenset(keys.birth_terms(entity, 4)))
            same_day = self._postings(number, keys.birth_terms(entity, 10))
            for text in entity.names:
                shared, words = self._shared_words(number, parse_name(text, family))
                for posting, count in shared.items():
                    row, listed_words = posting >> ENTRY_SHIFT, posting & COUNT_MASK
                    if count == 1 and words > 1 and listed_words > 1 and row not in same_day:
                        continue  # the usual case, and the quick way out
                    missing = min(words, listed_words) - count
                    if missing <= 0:
                        is_enough = count > 1 or words == listed_words or family != "Person"
                        is_likely = is_enough or row in (same_year if words == 1 else same_day)
                    else:
                        is_likely = missing == 1 and (row in same_day or (count > 1 and row in same_year))
                    if is_likely:
                        rows[row].add((posting >> NAME_SHIFT) % MOST_NAMES)
        return rows | {row: set() for row in by_number}

    def _shared_words(self, family: int, name: Name) -> tuple[Counter[int], int]:
        """How many of the name's words each listed name has, and how many words that is out of."""
        words = {at: name.words[at] for at in keys.telling_places(name, FAMILIES[family])}
        whole = {at: word for at, word in words.items() if len(word.text) > 1} or words
        found = {at: self._word_postings(family, word) for at, word in whole.items()}
        shared: Counter[int] = Counter()
        for places, joined in keys.joined_words(name):
            postings = self._word_postings(family, joined, is_joined=True) | self._postings(
                family, [keys.joined_term(joined.key)]
            )
            for at in found.keys() & places:
                found[at] |= postings
        for at, word in whole.items():  # the list may write this word as two, which then both count
            terms = [keys.joined_term(word.key)]
            if not found[at]:
                terms += keys.misspelt_joined_terms(word)
            divided = self._postings(family, terms)
            shared.update(found[at] | divided)
            shared.update(divided)
        initials = [words[at] for at in words.keys() - whole.keys() if FAMILIES[family] == "Person"]
        if initials and len(whole) == 1:  # a surname alone is too little, so an initial is the second word
            shared.update(self._postings(family, map(keys.initial_term, initials)) & shared.keys())
            return shared, 2
        return shared, len(whole)

    def _word_postings(self, family: int, word: Word, is_joined: bool = False) -> set[int]:
        alike = self._alike(family, word, is_joined)
        return self._union(f"row {IN_LIST}", alike) if alike != "[]" else set()

    def _postings(self, family: int, terms: Iterable[str]) -> set[int]:
        wanted = list(terms)
        return self._union(f"family = ? AND term {IN_LIST}", family, json.dumps(wanted)) if wanted else set()

    def _union(self, where: str, *values: int | str) -> set[int]:
        postings = self._db.execute(f"SELECT group_concat(postings) FROM terms WHERE {where}", values).get
        return set(json.loads(f"[{postings}]")) if postings else set()

    def _find_alike(self, family: int, word: Word, is_joined: bool) -> str:
        """The rows of the terms that may be this word, as JSON."""
        sql = f"""SELECT row, term FROM terms
                  WHERE +family = ? AND row IN (SELECT term FROM spellings WHERE hash {IN_LIST})"""
        rows = self._db.execute(sql, (family, _hashes(family, word, is_joined)))
        return str([row for row, term in rows if keys.may_be_same(word, keys.word_of(term))])

    def _read_entry(self, row: int) -> tuple[ListEntry, Entity]:
        sql = """SELECT id, family, fields, sha256, locator
                 FROM entries JOIN files ON files.row = file WHERE entries.row = ?"""
        id, family, fields, file, locator = self._db.execute(sql, (row,)).get
        entry = ListEntry(id=id, family=family, fields=json.loads(fields), file=file, locator=locator)
        return entry, entry.entity

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (apsw.Error, json.JSONDecodeError) as error:
            raise GxError(message("lists.damaged", name=self._name, cause=error)) from error
