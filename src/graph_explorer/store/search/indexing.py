"""Feeding the search index from evidence files, and indexing again what an older release stored."""

from graph_explorer.home.database import Database
from graph_explorer.model.pages import PAGE_END
from graph_explorer.store.evidence import Evidence
from graph_explorer.store.facts import encode
from graph_explorer.store.search.documents import refresh_documents
from graph_explorer.store.search.node_index import index_nodes
from graph_explorer.store.search.passages import index_text
from graph_explorer.store.sql import IN_LIST
from graph_explorer.store.writing.current import resolve_nodes


def index_evidence(db: Database, evidence: Evidence, capture: int, kind: str, sha256: str) -> None:
    """Indexes a text, or all that a page shows. A missing or altered file is left for `gx verify` to report."""
    if kind not in ("text", "dom") or evidence.problem_with(sha256):
        return
    index_text(db, capture, captured_text(kind, evidence.read(sha256)))


def captured_text(kind: str, data: bytes) -> str:
    return _shown_text(data) if kind == "dom" else data.decode(errors="replace")


def index_backlog(db: Database, evidence: Evidence) -> None:
    """Indexes the nodes and captures that a migration queued. If it is interrupted, the next call goes on."""
    while db.value("SELECT 1 FROM unindexed_captures LIMIT 1"):
        with db.transaction():
            sql = f"SELECT id, kind, sha256 FROM captures WHERE id {IN_LIST}"
            for capture, kind, sha256 in db.rows(sql, encode(_take(db, "unindexed_captures", 50))):
                index_evidence(db, evidence, capture, kind, sha256)
    while db.value("SELECT 1 FROM unindexed_nodes LIMIT 1"):
        with db.transaction():
            resolved = resolve_nodes(db, _take(db, "unindexed_nodes", 5000))
            sql = f"SELECT id, label, type FROM nodes WHERE visible AND id {IN_LIST}"
            shown = db.rows(sql, encode(list(resolved)))
            index_nodes(db, ((node, label, list(resolved[node][3:])) for node, label, _ in shown))
            refresh_documents(db, resolved, {node: type for node, _, type in shown})


def _take(db: Database, queue: str, count: int) -> list[int]:
    """Removes the first ids from a queue, and returns them."""
    taken = db.rows(f"DELETE FROM {queue} WHERE id IN (SELECT id FROM {queue} ORDER BY id LIMIT ?) RETURNING id", count)
    return [row[0] for row in taken]


def _shown_text(dom: bytes) -> str:
    from graph_explorer.extract.documents import parse_html, text_lines  # lxml is slow to import

    return "\n".join(text_lines(parse_html(dom))).replace(PAGE_END, " ")
