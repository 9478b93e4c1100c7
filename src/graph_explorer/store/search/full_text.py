"""Searching: which nodes match a query, and in what order. Labels come first, then fields, then captured text."""

import json
from collections.abc import Iterable
from functools import cache, partial

from graph_explorer.home.database import Database
from graph_explorer.store.facts import encode
from graph_explorer.store.search.documents import OF_TYPES
from graph_explorer.store.search.node_index import matching_nodes
from graph_explorer.store.search.passages import BITS, matching_passages, near_words
from graph_explorer.store.search.query import Query, Term, parse_query

MOST_SCORED = 20_000  # scoring takes a microsecond a hit, and says little about a word this common

# node_words holds the visible nodes and no others.
_OWN_HITS = """node_words MATCH ?1 AND (?3 IS NULL OR +node_words.rowid NOT IN (SELECT value FROM json_each(?3))) AND
    (?2 IS NULL OR (SELECT type FROM nodes WHERE nodes.id = node_words.rowid) IN (SELECT value FROM json_each(?2)))"""
_BY_SCORE = f"SELECT rowid FROM node_words WHERE {_OWN_HITS} ORDER BY bm25(node_words, 10, 1), rowid LIMIT ?4"
_BY_AGE = f"SELECT rowid FROM node_words WHERE {_OWN_HITS} ORDER BY rowid LIMIT ?4"
# FTS5 keeps the number of words of each column in `sz`, the label's first.
_BY_LENGTH = f"""SELECT sizes.id FROM node_words CROSS JOIN node_words_docsize AS sizes ON sizes.id = node_words.rowid
    WHERE {_OWN_HITS} ORDER BY sz, sizes.id LIMIT ?4"""
# A web page has two texts: its main text, and all that its `dom` capture shows. A hit in a main text comes first.
_TEXTS_BY_SCORE = f"""SELECT json_group_array(node) FROM (SELECT node
    FROM (SELECT rowid, rank FROM passage_words WHERE passage_words MATCH ?) AS hits
    CROSS JOIN node_texts ON capture = hits.rowid >> {BITS} ORDER BY is_main DESC, hits.rank, node)"""
_OWNERS = f"""SELECT json_group_array(node) FROM json_each(?1) AS wanted
    CROSS JOIN (SELECT capture, node FROM node_texts WHERE {OF_TYPES}) ON capture = wanted.value"""


def read_query(db: Database, text: str, *, near: bool = False) -> Query:
    return parse_query(text, cache(partial(near_words, db)), near=near)


class Search:
    """A node matches when its own values, or one of its texts, have every wanted term, and neither has an excluded one.

    The terms may be on different pages. `types` is a JSON list of names.
    """

    def __init__(self, db: Database, query: Query, types: str | None) -> None:
        self._db, self.query, self._types = db, query, types
        self.passages: dict[Term, list[int]] = {}  # the ids of those that have each wanted term, in order
        self.captures: set[int] = set()  # those that have all the wanted terms
        for term in query.wanted:
            found = self.passages[term] = matching_passages(db, _in_text(term))
            captures = {passage >> BITS for passage in found}
            self.captures = self.captures & captures if len(self.passages) > 1 else captures
            if not self.captures:
                break

    def nodes(self, limit: int, offset: int) -> tuple[list[int], int]:
        """Returns the ids of the best matches, and how many there are."""
        db, match, wanted = self._db, _in_names(self.query), offset + limit
        excluded = self._excluded_nodes()
        filters = self._types, encode(list(excluded)) if excluded else None
        own = db.value(f"SELECT count(*) FROM node_words WHERE {_OWN_HITS}", match, *filters)
        in_label = f"label : ({match})"
        tiers = [(_BY_LENGTH, in_label), (_BY_AGE, f"({match}) NOT {in_label}")]
        found: list[int] = []
        for sql, expression in tiers if own > MOST_SCORED else [(_BY_SCORE, match)]:
            if len(found) < min(own, wanted):
                found += (row[0] for row in db.rows(sql, expression, *filters, wanted - len(found)))
        only_in_text = self._owners(self.captures) - excluded
        if own and only_in_text:
            only_in_text -= matching_nodes(db, match)
        if only_in_text and len(found) < wanted:
            found += self._best_first(only_in_text)
        return found[offset:wanted], own + len(only_in_text)

    def _best_first(self, nodes: set[int]) -> list[int]:
        """Those with the rarer terms together on one page are scored. The others follow, oldest first."""
        rare = [_in_text(term) for term, found in self.passages.items() if len(found) <= MOST_SCORED // 2]
        ranked = json.loads(self._db.value(_TEXTS_BY_SCORE, " AND ".join(rare))) if rare else []
        scored = dict.fromkeys(node for node in ranked if node in nodes)
        return [*scored, *sorted(nodes.difference(scored))]

    def _excluded_nodes(self) -> set[int]:
        if not (expression := " OR ".join(map(_in_text, self.query.excluded))):
            return set()
        captures = {passage >> BITS for passage in matching_passages(self._db, expression)}
        return self._owners(captures) | matching_nodes(self._db, expression)

    def _owners(self, captures: Iterable[int]) -> set[int]:
        return set(json.loads(self._db.value(_OWNERS, encode(sorted(captures)), self._types)))


def _in_text(term: Term) -> str:
    return term.expression(as_prefix=term.is_prefix)


def _in_names(query: Query) -> str:
    """Each word may be the start of one, so "Aleks K" finds Aleksandra Kowalczyk. A whole word scores twice."""
    *earlier, last = query.wanted
    expressions = [
        f"({term.expression(as_prefix=False)} OR {term.expression(as_prefix=True)})"
        if term.is_bare and term.spellings[0][-1].isalpha()
        else _in_text(term)
        for term in earlier
    ]
    return " AND ".join([*expressions, last.expression(as_prefix=last.is_bare or last.is_prefix)])
