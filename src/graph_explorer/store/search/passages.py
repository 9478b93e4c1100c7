"""The index of captured text. Its unit is the passage: one page, or a stretch of a long text."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graph_explorer.home.database import Database
from graph_explorer.model.pages import split_pages
from graph_explorer.model.spelling import near_spellings
from graph_explorer.store.facts import encode
from graph_explorer.store.search.words import WORD, indexed_text
from graph_explorer.store.sql import IN_LIST

# A passage's id is its capture's id followed by these many bits, so the index alone says which capture has a word.
BITS = 25
PASSAGE_CHARS = 10_000
OVERLAP_CHARS = 500  # a phrase of this length is whole in at least one passage of its page
_SPACE = re.compile(r"\s")
_LONGEST_WORD = 30
_ADD_WORDS = f"""INSERT OR IGNORE INTO vocabulary SELECT length(word), word FROM ({{}})
                 WHERE length(word) BETWEEN 2 AND {_LONGEST_WORD} AND word GLOB '*[^0-9]*'"""


class TextPassage(NamedTuple):
    id: int
    page: int | None
    start: int  # in the capture's text
    text: str


def index_text(db: Database, capture: int, text: str) -> None:
    """A capture with no words still gets one empty passage, which shows that it was indexed."""
    pieces = [
        (page, start + offset, piece)
        for page, start, page_text in split_pages(text)
        for offset, piece in _stretches(page_text)
    ]
    rows = [((capture << BITS) + number, *piece) for number, piece in enumerate(pieces or [(None, 0, "")])]
    db.connection.executemany("INSERT OR REPLACE INTO passages VALUES (?, ?, ?, ?)", rows)
    indexed = [(row[0], indexed_text(row[3])) for row in rows]
    db.connection.executemany("INSERT OR REPLACE INTO passage_words (rowid, text) VALUES (?, ?)", indexed)
    chunks = {chunk for _, words in indexed for chunk in words.split()}
    words = sorted(set(WORD.findall(" ".join(chunks))))
    db.execute(_ADD_WORDS.format("SELECT value AS word FROM json_each(?)"), encode(words))


def remove_texts(db: Database, captures: Iterable[int]) -> None:
    for capture in captures:
        removed = db.rows("DELETE FROM passages WHERE id >= ? AND id < ? RETURNING id", *id_range(capture))
        db.connection.executemany("DELETE FROM passage_words WHERE rowid = ?", removed)


def rebuild_vocabulary(db: Database) -> None:
    """Drops the words that only removed texts had. It reads the whole index."""
    db.execute("DELETE FROM vocabulary")
    db.execute(_ADD_WORDS.format("SELECT term AS word FROM passage_terms"))


def id_range(capture: int) -> tuple[int, int]:
    return capture << BITS, (capture + 1) << BITS


def matching_passages(db: Database, expression: str) -> list[int]:
    """Returns the ids in order. They come as one value, because a common word has too many to fetch row by row."""
    sql = "SELECT json_group_array(rowid) FROM passage_words WHERE passage_words MATCH ?"
    ids: list[int] = json.loads(db.value(sql, expression))
    return ids


def read_passages(db: Database, ids: Iterable[int]) -> Iterator[TextPassage]:
    return map(TextPassage._make, db.execute(f"SELECT * FROM passages WHERE id {IN_LIST}", encode(list(ids))))


def passages_of(db: Database, capture: int) -> list[TextPassage]:
    return list(map(TextPassage._make, db.rows("SELECT * FROM passages WHERE id >= ? AND id < ?", *id_range(capture))))


def near_words(db: Database, word: str) -> list[str]:
    """Returns the near spellings that the texts and the nodes have."""
    sources = (
        "SELECT group_concat(word, ' ') FROM vocabulary WHERE size BETWEEN ? AND ?",
        "SELECT group_concat(term, ' ') FROM node_terms WHERE length(term) BETWEEN ? AND ?",
    )
    known = " ".join(db.value(sql, len(word) - 2, len(word) + 2) or "" for sql in sources)
    return near_spellings(word, known.split())


def _stretches(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    while start < len(text):
        following = _word_boundary(text, start + PASSAGE_CHARS)
        end = _word_boundary(text, following + OVERLAP_CHARS)
        if not text[start:end].isspace():
            yield start, text[start:end]
        start = following if end < len(text) else end


def _word_boundary(text: str, place: int) -> int:
    space = _SPACE.search(text, place, place + OVERLAP_CHARS)
    return space.end() if space else min(place, len(text))
