"""Full-text search over labels, metadata and captured text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

from graph_explorer.home.database import Database
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.folding import fold

# Thai, Lao, Burmese, Khmer, kana and Han put no space between words, so each character is indexed as one.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_INNER_APOSTROPHE = re.compile(r"'(?<=\w')(?=\w)")
_NOT_POSSESSIVE = re.compile(rf"{_INNER_APOSTROPHE.pattern}(?!s\b)")

MOST_SCORED = 20_000  # scoring takes a microsecond a hit, and says little about a word this common

# node_words holds the visible nodes and no others.
_OWN_HITS = """node_words MATCH ?1 AND
    (?2 IS NULL OR (SELECT type FROM nodes WHERE nodes.id = node_words.rowid) IN (SELECT value FROM json_each(?2)))"""
_BY_SCORE = f"SELECT rowid FROM node_words WHERE {_OWN_HITS} ORDER BY bm25(node_words, 10, 1), rowid LIMIT ?3"
_BY_AGE = f"SELECT rowid FROM node_words WHERE {_OWN_HITS} ORDER BY rowid LIMIT ?3"
# FTS5 keeps the number of words of each column in `sz`, the label's first.
_BY_LENGTH = f"""SELECT sizes.id FROM node_words CROSS JOIN node_words_docsize AS sizes ON sizes.id = node_words.rowid
    WHERE {_OWN_HITS} ORDER BY sz, sizes.id LIMIT ?3"""
# A page has two entries: its main text, and all that its `dom` capture shows. A visit's fact cites only one of its
# captures, so the others are reached through their moment and address. A hit in a main text comes first.
_ONLY_IN_CAPTURES = """
SELECT head.id, count(*) OVER () FROM (SELECT rowid, rank FROM capture_words WHERE capture_words MATCH ?1) AS hits
    CROSS JOIN captures AS hit ON hit.id = hits.rowid
    CROSS JOIN captures AS cited ON cited.captured_at = hit.captured_at AND cited.url = hit.url
    CROSS JOIN facts ON facts.capture = cited.id AND facts.field = '@visit'
    CROSS JOIN observations ON observations.id = facts.observation AND NOT observations.withdrawn
    CROSS JOIN nodes ON nodes.id = facts.node
    CROSS JOIN nodes AS head ON head.id = coalesce(nodes.merged_into, nodes.id)
    WHERE head.visible AND (?2 IS NULL OR head.type IN (SELECT value FROM json_each(?2)))
        AND +head.id NOT IN (SELECT rowid FROM node_words WHERE node_words MATCH ?1)
    GROUP BY head.id
    ORDER BY min(hits.rank) FILTER (WHERE hit.kind = 'text') NULLS LAST, min(hits.rank), head.id LIMIT ?3
"""


def index_capture(db: Database, capture: int, text: str) -> None:
    db.execute("INSERT OR REPLACE INTO capture_words (rowid, text) VALUES (?, ?)", capture, _indexed(text))


def index_nodes(db: Database, nodes: Iterable[tuple[int, str, list[Any]]]) -> None:
    """Each node is given as its id, its label and its other values."""
    sql = "INSERT OR REPLACE INTO node_words (rowid, label, metadata) VALUES (?, ?, ?)"
    db.connection.executemany(sql, ((node, *node_entry(label, values)) for node, label, values in nodes))


def node_entry(label: str, values: dict[str, Any] | list[Any]) -> tuple[str, str]:
    return _indexed(label), _indexed("\n".join(_scalars(values)))


def search(db: Database, text: str, types: str | None, limit: int, offset: int) -> tuple[list[int], int]:
    """The ids of the best matches, and how many there are. `types` is a JSON list of names."""
    match, wanted = _match_expression(text), offset + limit
    own = db.value(f"SELECT count(*) FROM node_words WHERE {_OWN_HITS}", match, types)
    in_label = f"label : ({match})"
    tiers = [(_BY_LENGTH, in_label), (_BY_AGE, f"({match}) NOT {in_label}")]
    found: list[int] = []
    for sql, expression in tiers if own > MOST_SCORED else [(_BY_SCORE, match)]:
        if len(found) < min(own, wanted):
            found += (row[0] for row in db.rows(sql, expression, types, wanted - len(found)))
    captured = db.rows(_ONLY_IN_CAPTURES, match, types, max(wanted - len(found), 1))
    found += (row[0] for row in captured)
    return found[offset:wanted], own + (captured[0][1] if captured else 0)


def _match_expression(text: str) -> str:
    """Every word must occur and the last may be unfinished. Quotes make a phrase; nothing else is syntax."""
    terms = [
        (phrase or word.replace('"', " "), bool(phrase))
        for phrase, word in re.findall(r'"([^"]+)"|(\S+)', text.replace("\0", " "))
        if any(map(str.isalnum, fold(phrase or word)))
    ]
    if not terms:
        raise InputError(message("value.nothing_to_find"))
    endings = [""] * (len(terms) - 1) + ["" if terms[-1][1] else "*"]
    return " AND ".join(_either_spelling(term, ending) for (term, _), ending in zip(terms, endings, strict=True))


def _either_spelling(term: str, ending: str) -> str:
    folded = _folded(term)
    spellings = dict.fromkeys([folded, folded.replace("'", "")])
    return "(" + " OR ".join(f'"{each}"{ending}' for each in spellings) + ")"


def _indexed(text: str) -> str:
    """An apostrophe divides words. A line that has one is repeated without it, so O'Neill is both Neill and ONeill."""
    folded = _folded(text)
    if "'" not in folded:
        return folded
    lines = [folded]
    for line in folded.splitlines():
        lines += sorted({_INNER_APOSTROPHE.sub("", line), _NOT_POSSESSIVE.sub("", line)} - {line})
    return "\n".join(lines)


def _folded(text: str) -> str:
    folded = fold(text, apostrophe="'")
    return folded if folded.isascii() else _UNSPACED.sub(r" \g<0> ", unicodedata.normalize("NFC", folded))


def _scalars(values: dict[str, Any] | list[Any]) -> Iterator[str]:
    for each in values.values() if isinstance(values, dict) else values:
        if isinstance(each, str):
            yield each
        elif isinstance(each, dict | list):
            yield from _scalars(each)
        elif each is not None:
            yield str(each)
