"""The second half of a purge: removing the files and the free space that still hold what was erased.

A marker file stands in the project from before the rows are deleted until this is done, so that a purge which was
interrupted is finished when the project is next opened.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from graph_explorer.messages import joined, message
from graph_explorer.model.errors import GxError
from graph_explorer.model.network_log import read_network_log
from graph_explorer.store.store import Store

MARKER = ".unfinished-purge"


@contextmanager
def purging(store: Store, node: int) -> Iterator[None]:
    """The block deletes the rows in one transaction. Every other trace is then removed."""
    marker = store.db.path.with_name(MARKER)
    with FileLock(f"{marker}.lock"):
        with store.db.transaction():
            yield
            marker.write_text(str(node), encoding="utf-8")
        _remove_traces(store)
        marker.unlink()


def finish_interrupted_purge(store: Store, notify: Callable[[str], None]) -> None:
    marker = store.db.path.with_name(MARKER)
    with suppress(Timeout, FileNotFoundError), FileLock(f"{marker}.lock", blocking=False):
        number = marker.read_text(encoding="utf-8")
        node = f"n{number}"
        try:
            if number and was_purged(store, int(number)):
                _remove_traces(store)
                notify(message("store.purge_finished", node=node))
            elif number:
                notify(message("store.purge_not_begun", node=node))
            marker.unlink()
        except GxError as error:
            notify(joined(message("store.purge_unfinished", node=node), str(error)))


def was_purged(store: Store, node: int) -> bool:
    """Ids are never used again, and only a purge deletes a node's row."""
    last = store.db.value("SELECT seq FROM sqlite_sequence WHERE name = 'nodes'") or 0
    return 0 < node <= last and not store.db.value("SELECT 1 FROM nodes WHERE id = ?", node)


def unreferenced_files(store: Store) -> list[Path]:
    """Evidence that no row names, whether a purge freed it or a task died before its commit."""
    wanted = set()
    for capture in list(store.captures):
        wanted.add(capture.sha256)
        if capture.kind == "network" and store.evidence.problem_with(capture.sha256) is None:
            wanted.update(each.sha256 for each in read_network_log(store.evidence.read(capture.sha256)) if each.sha256)
    return [file for file in store.evidence.folder.glob("*/*") if file.stem not in wanted]


def backups(store: Store) -> list[Path]:
    return sorted(store.db.path.parent.glob(f"{store.db.path.name}.v*.bak*"))


def _remove_traces(store: Store) -> None:
    """Removes deleted text from the search index, the free pages and the write-ahead log, where it would linger."""
    db = store.db
    with db.transaction():
        if running := store.runs.running():  # its evidence is on disk before any row names it
            raise GxError(message("store.purge_awaits_run", run=f"r{running[0]}"))
        for file in (*unreferenced_files(store), *backups(store)):
            try:
                file.unlink(missing_ok=True)
            except OSError as error:
                raise GxError(message("store.purge_file_stays", file=file, reason=error.strerror)) from error
        for (table,) in db.rows("SELECT name FROM sqlite_schema WHERE sql LIKE 'CREATE VIRTUAL TABLE % USING fts5 %'"):
            db.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
    if not db.rewrite():
        raise GxError(message("store.purge_traces_stay"))
