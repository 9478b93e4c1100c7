"""Writing a watchlist's SQLite file, with the index that `search_keys` describes."""

import json
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path

import apsw

from graph_explorer.messages import message
from graph_explorer.messages.coded import to_json
from graph_explorer.model.errors import GxError
from graph_explorer.resolution.matching import search_keys as keys
from graph_explorer.resolution.matching.entity import Entity, Family
from graph_explorer.resolution.matching.matcher import parse_name
from graph_explorer.store.facts import encode
from graph_explorer.store.watchlists.records import Edition, ListEntry

FORMAT = 2
FAMILIES: tuple[Family, ...] = ("Person", "Organization")
# A posting is one name of one entry. Its bits hold the entry's row, the name's number and its count of telling words.
ENTRY_SHIFT, NAME_SHIFT, COUNT_MASK = 16, 5, 31
MOST_NAMES = 1 << (ENTRY_SHIFT - NAME_SHIFT)
_BATCH = 5_000
_SCHEMA = f"""
PRAGMA journal_mode = OFF; PRAGMA cache_size = -32000; PRAGMA temp_store = FILE; PRAGMA user_version = {FORMAT};
CREATE TABLE edition (json TEXT NOT NULL);
CREATE TABLE entries (row INTEGER PRIMARY KEY, id TEXT, family TEXT, fields TEXT, file INTEGER, locator TEXT);
CREATE TABLE files (row INTEGER PRIMARY KEY, sha256 TEXT);
CREATE TABLE terms (row INTEGER PRIMARY KEY, family INTEGER, term TEXT, postings TEXT);
CREATE TABLE spellings (hash INTEGER, term INTEGER, PRIMARY KEY (hash, term)) WITHOUT ROWID;
CREATE TEMP TABLE filed (family INTEGER, term TEXT, posting INTEGER);
CREATE TEMP TABLE spelt (hash INTEGER, term INTEGER);
BEGIN
"""


def spelling_hash(family: int, key: str) -> int:
    """A collision only adds a word that is then found to be unlike."""
    return zlib.crc32(key.encode(), family)


class ListWriter:
    """SQLite sorts the index on disk, so memory does not grow with the list."""

    def __init__(self, db: apsw.Connection) -> None:
        self._db, self.count = db, 0
        self._file_row = lru_cache(self._add_file)
        self._rows: list[tuple[int, str, str | None, str, int, str]] = []
        self._filed: list[tuple[int, str, int]] = []
        list(db.execute(_SCHEMA))

    def add(self, entry: ListEntry) -> None:
        self.count += 1
        row = self.count, entry.id, entry.family, encode(entry.fields), self._file_row(entry.file), entry.locator
        self._rows.append(row)
        self._filed += _postings(entry.entity, self.count)
        if len(self._filed) >= _BATCH:
            self._flush()

    def finish(self, edition: Edition) -> None:
        db = self._db
        self._flush()
        db.execute(
            """INSERT INTO terms SELECT NULL, family, term, group_concat(posting) FROM filed GROUP BY family, term;
               DROP TABLE filed; CREATE UNIQUE INDEX terms_by_text ON terms (family, term)"""
        )
        for row, family, term in db.execute("SELECT row, family, term FROM terms WHERE term GLOB '[0-9]*'"):
            hashes = [spelling_hash(family, key) for key in keys.spelling_keys(keys.word_of(term), asking=False)]
            db.execute("INSERT INTO spelt SELECT value, ? FROM json_each(?)", (row, json.dumps(hashes)))
        db.execute("INSERT OR IGNORE INTO spellings SELECT * FROM spelt ORDER BY hash, term")
        stored = {**vars(edition), "files": list(map(asdict, edition.files)), "gaps": to_json(edition.gaps)}
        db.execute("INSERT INTO edition VALUES (?); COMMIT", (encode(stored),))

    def _flush(self) -> None:
        self._db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", self._rows)
        self._db.executemany("INSERT INTO filed VALUES (?, ?, ?)", self._filed)
        self._rows, self._filed = [], []

    def _add_file(self, sha256: str) -> int:
        self._db.execute("INSERT INTO files VALUES (NULL, ?)", (sha256,))
        return self._db.last_insert_rowid()


@contextmanager
def list_writer(path: Path) -> Iterator[ListWriter]:
    try:
        with closing(apsw.Connection(str(path))) as db:
            yield ListWriter(db)
    except (apsw.FullError, apsw.IOError, apsw.CantOpenError) as error:
        raise GxError(message("database.not_written", path=path.parent, cause=error)) from error


def _postings(entity: Entity, row: int) -> Iterator[tuple[int, str, int]]:
    of_entry = keys.birth_terms(entity, 4) | keys.birth_terms(entity, 10) | keys.number_terms(entity)
    for number, family in enumerate(FAMILIES):
        if entity.family not in (None, family):
            continue
        yield from [(number, term, row) for term in of_entry]
        for at, text in enumerate(entity.names):
            name = parse_name(text, family)
            words = [name.words[place] for place in keys.telling_places(name, family)]
            whole = [word for word in words if len(word.text) > 1] or words
            terms = {*map(keys.word_term, whole), *(keys.joined_term(word.key) for _, word in keys.joined_words(name))}
            terms |= set(map(keys.initial_term, words)) if family == "Person" else set()
            posting = row << ENTRY_SHIFT | at % MOST_NAMES << NAME_SHIFT | len({word.text for word in whole})
            yield from [(number, term, posting) for term in terms]
