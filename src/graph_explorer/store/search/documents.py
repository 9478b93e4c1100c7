"""Which texts belong to which node, and which documents could not be read. Both follow from the visits' facts."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from graph_explorer.home.database import Database
from graph_explorer.messages import message
from graph_explorer.messages.coded import from_json, to_json
from graph_explorer.store.facts import encode
from graph_explorer.store.search.passages import BITS
from graph_explorer.store.sql import IN_FIRST, IN_LIST, MEMBERS

OF_TYPES = "(?2 IS NULL OR type IN (SELECT value FROM json_each(?2)))"
# Every visit counts, also one that a later visit replaced. The newest comes first.
_VISITS = f"""WITH {MEMBERS} SELECT head, facts.id, facts.value FROM members
    CROSS JOIN facts INDEXED BY visits_by_node ON facts.node = members.id AND field = '@visit'
    CROSS JOIN observations ON observations.id = observation AND NOT withdrawn
    WHERE facts.value IS NOT NULL ORDER BY facts.value ->> 'captured_at' DESC, facts.id DESC"""
# A text with no pages counts as one page, an empty text as none, and one that is not indexed gives NULL.
_CAPTURES = f"""SELECT id, kind, (SELECT coalesce(max(page), max(text != '')) FROM passages
    WHERE passages.id >= captures.id << {BITS} AND passages.id < (captures.id + 1) << {BITS})
    FROM captures WHERE id {IN_LIST}"""


@dataclass(frozen=True)
class UnreadRow:
    node: int
    reason: str
    partly: bool


@dataclass(frozen=True)
class SearchedTotals:
    documents: int  # read in whole or in part
    pages: int
    unread: int
    partly_read: int


def refresh_documents(db: Database, nodes: Collection[int], shown: dict[int, str]) -> None:
    """Works out the rows of `nodes` again. `shown` gives the type of each one that is visible."""
    for table in ("node_texts", "documents"):
        db.execute(f"DELETE FROM {table} WHERE node {IN_FIRST}", encode(list(nodes)))
    newest: dict[int, tuple[int, str | None]] = {}
    for node, fact, packed in db.rows(_VISITS, encode(list(shown))):
        visit = json.loads(packed)
        captures = db.rows(_CAPTURES, encode(visit["captures"]))
        texts = [(capture, kind, pages) for capture, kind, pages in captures if kind in ("text", "dom")]
        db.connection.executemany(
            "INSERT OR IGNORE INTO node_texts VALUES (?, ?, ?, ?, ?)",
            [(capture, node, shown[node], kind == "text", fact) for capture, kind, _ in texts],
        )
        newest.setdefault(node, _pages_and_problem(visit, [pages for *_, pages in texts]))
    for node in (node for node, type in shown.items() if type == "Document"):
        newest.setdefault(node, (0, message("find.not_captured")))
    db.connection.executemany(
        "INSERT INTO documents VALUES (?, ?, ?, ?)",
        [(node, shown[node], pages, why and encode(to_json(why))) for node, (pages, why) in newest.items()],
    )


def refresh_owners(db: Database, capture: int) -> None:
    """Call it when a capture is indexed after its visit was written."""
    owners: dict[int, str] = dict(db.rows("SELECT node, type FROM node_texts WHERE capture = ?", capture))
    refresh_documents(db, owners, owners)


def searched_totals(db: Database, types: str | None) -> SearchedTotals:
    total, pages = db.rows(f"SELECT count(*), total(pages) FROM documents WHERE {OF_TYPES}", None, types)[0]
    sql = f"SELECT count(*), total(pages > 0) FROM documents WHERE unread IS NOT NULL AND {OF_TYPES}"
    problems, partly = map(int, db.rows(sql, None, types)[0])
    return SearchedTotals(total - problems + partly, int(pages), problems - partly, partly)


def unread_documents(db: Database, types: str | None, limit: int) -> list[UnreadRow]:
    sql = f"SELECT node, unread, pages FROM documents WHERE unread IS NOT NULL AND {OF_TYPES} ORDER BY node LIMIT ?1"
    return [UnreadRow(node, from_json(json.loads(why)), pages > 0) for node, why, pages in db.rows(sql, limit, types)]


def searched_nodes(db: Database) -> list[int]:
    return [row[0] for row in db.rows("SELECT node FROM documents WHERE pages > 0")]


def document_state(db: Database, node: int) -> tuple[int, str | None]:
    """Returns how many pages of the node are indexed, and why any of it is not."""
    for pages, why in db.rows("SELECT pages, unread FROM documents WHERE node = ?", node):
        return pages, why and from_json(json.loads(why))
    return 0, message("find.not_captured")


def _pages_and_problem(visit: dict[str, Any], indexed_pages: list[int | None]) -> tuple[int, str | None]:
    pages = max(filter(None, indexed_pages), default=0)
    if problem := from_json(visit.get("unread_coded")) or visit.get("unread"):
        return pages, problem
    if indexed_pages and set(indexed_pages) == {None}:
        return 0, message("find.text_missing")
    if not indexed_pages and "unread" not in visit:  # the first release gave the cause only as a warning
        return 0, (visit.get("warnings") or [message("find.no_text")])[-1]
    return pages, None
