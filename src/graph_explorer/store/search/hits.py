"""The places in the texts where a search matched, each with a snippet."""

import json
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import Any

from graph_explorer.home.database import Database
from graph_explorer.model.snippets import AFTER, Snippet, Span, snippet
from graph_explorer.store.facts import encode
from graph_explorer.store.search.full_text import Search
from graph_explorer.store.search.passages import BITS, id_range, read_passages
from graph_explorer.store.sql import IN_LIST

_MOST_COMPARED = 20  # places of one term on one page
_TEXTS = f"""SELECT node, capture, is_main, visit FROM node_texts WHERE node {IN_LIST} ORDER BY node, visit DESC"""


@dataclass(frozen=True)
class HitRow:
    node: int
    capture: int
    page: int | None
    start: int  # of the match, in the capture's text
    snippet: Snippet
    ocr: tuple[str, float | None] | None


def find_hits(db: Database, search: Search, nodes: Sequence[int], most: int) -> tuple[list[HitRow], int]:
    """Returns the hits of these nodes in their order, and how many they have. The nodes share `most` evenly."""
    texts: dict[int, list[tuple[int, bool]]] = {node: [] for node in nodes}
    visits = {}
    for node, capture, is_main, visit in db.execute(_TEXTS, encode(list(nodes))):
        if capture in search.captures:
            texts[node].append((capture, is_main))
            visits[capture] = visit
    places = [_places(search, node, own) for node, own in texts.items() if own]
    in_turns = filter(None, chain.from_iterable(zip_longest(*places)))
    chosen = set(islice(in_turns, most))
    quoted = {}
    for passage in read_passages(db, {passage for _, passage in chosen}):
        spans = _best_spans(search.query.spans(passage.text, _MOST_COMPARED))
        quoted[passage.id] = passage.page, passage.start + (spans[0][0] if spans else 0), snippet(passage.text, spans)
    ocr = {capture: _ocr_of(db, visits[capture]) for capture in {passage >> BITS for passage in quoted}}
    hits: dict[object, HitRow] = {}  # two visits of an unchanged page, or two passages that overlap, give one hit
    for node, id in filter(chosen.__contains__, chain.from_iterable(places)):
        page, start, quotation = quoted[id]
        hit = HitRow(node, id >> BITS, page, start, quotation, ocr[id >> BITS].get(str(page or 0)))
        hits.setdefault((node, page, quotation.text), hit)
    return list(hits.values()), sum(map(len, places)) - len(chosen) + len(hits)


def matching_pages(db: Database, search: Search, capture: int) -> list[tuple[int | None, int]]:
    """Returns the page and the offset of each passage of this capture that has a wanted term."""
    first, end = id_range(capture)
    ids = {id for ids in search.passages.values() for id in ids[bisect_left(ids, first) : bisect_left(ids, end)]}
    return db.rows(f"SELECT page, start FROM passages WHERE id {IN_LIST} ORDER BY id", encode(list(ids)))


def _ocr_of(db: Database, visit: int) -> dict[str, Any]:
    """Returns `Visit.ocr` from the visit's fact."""
    facts: dict[str, Any] = json.loads(db.value("SELECT value -> 'ocr' FROM facts WHERE id = ?", visit) or "{}")
    return facts


def _places(search: Search, node: int, texts: list[tuple[int, bool]]) -> list[tuple[int, int]]:
    """The passages that have every term. If the terms are on different pages, those that have any, rarest first."""
    places = []
    for capture in [capture for capture, is_main in texts if is_main] or [capture for capture, _ in texts]:
        first, end = id_range(capture)
        found = [ids[bisect_left(ids, first) : bisect_left(ids, end)] for ids in search.passages.values()]
        together = sorted(set(found[0]).intersection(*found[1:]))
        places += [(node, id) for id in together or dict.fromkeys(chain(*sorted(found, key=len)))]
    return places


def _best_spans(by_term: list[list[Span]]) -> list[Span]:
    """Returns the spans from the one where a snippet shows the most terms."""
    spans = sorted(chain(*by_term))

    def terms_shown(index: int) -> int:
        start, end = spans[index]
        return sum(any(start <= one and other <= end + AFTER for one, other in own) for own in by_term)

    return spans[max(range(len(spans)), key=terms_shown) :] if sum(map(bool, by_term)) > 1 else spans
