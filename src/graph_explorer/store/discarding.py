"""Deleting a run of a watch that found nothing new, once a later run has read the same again."""

import json
from contextlib import suppress
from pathlib import Path

from graph_explorer.model.errors import InputError
from graph_explorer.model.network_log import read_network_log
from graph_explorer.store.facts import encode
from graph_explorer.store.search.passages import remove_texts
from graph_explorer.store.sql import IN_FIRST
from graph_explorer.store.store import Store
from graph_explorer.store.writing.current import refresh
from graph_explorer.store.writing.supersession import Touched, withdraw

_OWN = "SELECT id FROM observations WHERE run = ?1"
_MADE = """SELECT DISTINCT captures.id FROM tasks, json_each(tasks.captures) AS each
           CROSS JOIN captures ON captures.id = each.value WHERE run = ? AND captured_at >= ?"""
# Only what was written after a capture can cite it, which spares reading all the facts of the project.
_CITED_ELSEWHERE = f"""
    WITH later AS (SELECT * FROM facts WHERE observation IN (
        SELECT id FROM observations WHERE run != ?2 AND id > (SELECT min(id) FROM observations WHERE run = ?2)))
    SELECT 1 FROM later WHERE capture {IN_FIRST}
    UNION ALL SELECT 1 FROM later, json_each(later.value, '$.captures') AS each
        WHERE field = '@visit' AND each.value {IN_FIRST}
    UNION ALL SELECT 1 FROM tasks, json_each(tasks.captures) AS each WHERE run > ?2 AND each.value {IN_FIRST}
    UNION ALL SELECT 1 FROM candidates WHERE capture {IN_FIRST}
    UNION ALL SELECT 1 FROM watch_hits WHERE capture {IN_FIRST} LIMIT 1"""
_TABLES_OF_RUNS = """SELECT tables.name FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
                     WHERE tables.type = 'table' AND columns.name = 'run' ORDER BY tables.rowid DESC"""
_UNUSED_NODES = f"""DELETE FROM nodes WHERE id {IN_FIRST} AND NOT visible
    AND NOT EXISTS (SELECT 1 FROM facts WHERE node = nodes.id)
    AND NOT EXISTS (SELECT 1 FROM tasks WHERE node = nodes.id)
    AND NOT EXISTS (SELECT 1 FROM candidates WHERE node = nodes.id OR other = nodes.id)
    AND NOT EXISTS (SELECT 1 FROM links WHERE source = nodes.id OR to_node = nodes.id) AND merged_into IS NULL"""


def discard_run(store: Store, run: int) -> None:
    """Deletes the run with its facts and captures. It stays whole, and for good, if anything else cites a capture."""
    db = store.db
    try:
        lock = store.runs.lock(run)
    except InputError:  # it is being resumed
        return
    try:
        with db.transaction():
            made = encode([row[0] for row in db.rows(_MADE, run, store.runs.run(run).started_at)])
            if db.value(_CITED_ELSEWHERE, made, run):
                db.execute("UPDATE watch_runs SET spare = NULL WHERE run = ?", run)
                return
            nodes = _delete_facts(store, run)
            for (table,) in db.rows(_TABLES_OF_RUNS):
                db.execute(f"DELETE FROM {table} WHERE run = ?", run)
            db.execute("DELETE FROM runs WHERE id = ?", run)
            db.execute(_UNUSED_NODES, nodes)  # such as an address with a token that was good for one night
            _delete_captures(store, made)
    finally:
        lock.release()
    with suppress(OSError):
        Path(lock.lock_file).unlink()


def delete_discarded_files(store: Store) -> None:
    """Deletes those that no capture needs. A run writes files before their rows, so none may be running."""
    db = store.db
    with db.transaction():
        if store.runs.running():
            return
        unused = {sha256 for (sha256,) in db.rows("DELETE FROM discarded_files RETURNING sha256")}
        sql = f"SELECT sha256 FROM captures WHERE sha256 {IN_FIRST}"
        unused -= {sha256 for (sha256,) in db.rows(sql, encode(list(unused)))}
        for (log,) in db.rows("SELECT sha256 FROM captures WHERE kind = 'network' ORDER BY id DESC") if unused else ():
            with suppress(OSError):
                listed = store.evidence.path(log).read_text(encoding="utf-8", errors="replace")
                unused = {sha256 for sha256 in unused if sha256 not in listed}
        for path in map(store.evidence.path, unused):
            with suppress(OSError):  # a file that is open elsewhere only takes up room
                path.unlink()
                path.parent.rmdir()


def _delete_facts(store: Store, run: int) -> str:
    """Returns the nodes that they were about, as JSON."""
    db, touched = store.db, Touched()
    withdraw(db, run, touched)
    deleted = db.rows(f"DELETE FROM facts WHERE observation IN ({_OWN}) RETURNING node, link", run)
    refresh(db, touched)
    nodes, links = (encode(list({row[side] for row in deleted} - {None})) for side in (0, 1))
    bare = f"DELETE FROM links WHERE id {IN_FIRST} AND NOT EXISTS (SELECT 1 FROM facts WHERE link = links.id)"
    db.execute(bare, links)
    return nodes


def _delete_captures(store: Store, ids: str) -> None:
    db, files = store.db, set[str]()
    for capture in store.captures.by_id(json.loads(ids)).values():
        files.add(capture.sha256)
        if capture.kind == "network" and store.evidence.problem_with(capture.sha256) is None:
            files.update(each.sha256 for each in read_network_log(store.evidence.read(capture.sha256)) if each.sha256)
    db.execute("INSERT OR IGNORE INTO discarded_files SELECT value FROM json_each(?)", encode(list(files)))
    remove_texts(db, json.loads(ids))
    db.execute(f"DELETE FROM captures WHERE id {IN_FIRST}", ids)
