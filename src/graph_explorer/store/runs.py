"""Runs and their tasks."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from filelock import BaseFileLock, FileLock, Timeout

from graph_explorer.home.database import Database, Row
from graph_explorer.messages import message
from graph_explorer.messages.coded import from_json, to_json
from graph_explorer.model.clock import now
from graph_explorer.model.errors import InputError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.store.facts import encode
from graph_explorer.store.writing.current import next_revision

RunKind = Literal["enricher", "playbook", "import", "edit", "ingest"]
RunStatus = Literal["running", "interrupted", "finished", "undone"]
_RUN = "id, kind, status, title, actor, started_at, finished_at, spec, coded"
_TASK = """id, run, step, enricher, node, message, finished_at, outcome, complete, params, warnings, found, captures,
           coded"""
_UNFINISHED = "outcome NOT IN ('ok', 'empty')"


@dataclass(frozen=True)
class RunRow:
    id: int
    kind: RunKind
    status: RunStatus
    title: str
    actor: str
    started_at: str
    finished_at: str | None
    spec: dict[str, Any]


@dataclass(frozen=True)
class TaskRow:
    id: int
    run: int
    step: int
    enricher: str
    node: int
    message: str
    finished_at: str | None
    outcome: Outcome
    complete: bool
    params: dict[str, Any]
    warnings: list[str]
    found: list[int]
    captures: list[int]


class RunStore:
    """The owner of a running run holds an OS lock, which its death releases and a laptop's sleep does not."""

    def __init__(self, db: Database, locks: Path) -> None:
        self._db, self._locks = db, locks

    def add_run(self, kind: RunKind, title: str, actor: str, spec: dict[str, Any] | None = None) -> int:
        """Adds a finished run. A run that goes on after this transaction is then passed to `take`."""
        sql = "INSERT INTO runs VALUES (NULL, ?1, 'finished', ?2, ?3, ?4, ?5, ?5, 0, ?6)"
        return self._db.insert(sql, kind, title, actor, encode(spec or {}), now(), _coded(title=title))

    def take(self, run: int) -> BaseFileLock:
        """Makes this process the run's owner, until the lock is released."""
        lock = self.lock(run)
        try:
            with self._db.transaction():
                if self._stored_run(run).status == "undone":
                    raise InputError(message("run.undone", run=f"r{run}"))
                self.set_status(run, "running")
        except BaseException:
            lock.release()
            raise
        return lock

    def lock(self, run: int) -> BaseFileLock:
        lock = self._lock_of(run)
        try:
            lock.acquire(timeout=0.5)  # a reader holds it for a moment to see whether the owner lives
        except Timeout:
            raise InputError(message("run.still_running", run=f"r{run}")) from None
        return lock

    def set_status(self, run: int, status: RunStatus) -> None:
        with self._db.transaction():
            finished_at = None if status == "running" else now()
            sql = "UPDATE runs SET status = ?, finished_at = ?, cancel_requested = 0 WHERE id = ?"
            self._db.execute(sql, status, finished_at, run)
            next_revision(self._db)

    def mark_undone(self, run: int) -> None:
        """Call it with the run's lock held. Its spec notes what a redo needs."""
        status = "finished" if self._stored_run(run).status == "finished" else "interrupted"
        noted = encode({"status": status, "revision": next_revision(self._db)})
        self._db.execute("UPDATE runs SET spec = json_set(spec, '$.undone', json(?)) WHERE id = ?", noted, run)
        self.set_status(run, "undone")

    def mark_redone(self, run: int) -> None:
        if (noted := self._stored_run(run).spec.get("undone")) is None:
            # Release 0.1.0 noted nothing, and marked every topic of an undone run as replaced.
            self._db.execute("UPDATE observations SET fallen = '[]' WHERE run = ?", run)
            noted = {"status": "interrupted" if self.waiting_tasks(run, limit=1) else "finished"}
        self._db.execute("UPDATE runs SET spec = json_remove(spec, '$.undone') WHERE id = ?", run)
        self.set_status(run, noted["status"])

    def last_undone(self) -> int | None:
        run: int | None = self._db.value(
            "SELECT id FROM runs WHERE status = 'undone' ORDER BY spec ->> '$.undone.revision' DESC, finished_at DESC"
            " LIMIT 1"
        )
        return run

    def set_spec(self, run: int, spec: dict[str, Any]) -> None:
        sql = """UPDATE runs SET spec = ?, coded = json_patch(json_remove(coalesce(coded, '{}'), '$.notices'), ?)
                 WHERE id = ?"""
        self._db.execute(sql, encode(spec), _coded(notices=spec.get("notices", [])), run)

    def request_cancel(self, run: int) -> None:
        with self._db.transaction():
            self._db.execute("UPDATE runs SET cancel_requested = 1 WHERE id = ? AND status = 'running'", run)

    def cancel_requested(self, run: int) -> bool:
        return bool(self._db.value("SELECT cancel_requested FROM runs WHERE id = ?", run))

    def run(self, run: int) -> RunRow:
        stored = self._stored_run(run)
        if stored.status != "running":
            return stored
        try:
            with self._lock_of(run).acquire(blocking=False):
                stored = self._stored_run(run)  # it may have ended just before the lock came free
        except Timeout:
            return stored
        return stored if stored.status != "running" else replace(stored, status="interrupted")

    def runs(self, limit: int, offset: int = 0) -> list[RunRow]:
        """Returns the newest first."""
        ids = self._db.rows("SELECT id FROM runs ORDER BY id DESC LIMIT ? OFFSET ?", limit, offset)
        return [self.run(row[0]) for row in ids]

    def running(self) -> list[int]:
        marked = self._db.rows("SELECT id FROM runs WHERE status = 'running'")
        return [run for (run,) in marked if self.run(run).status == "running"]

    def count_runs(self) -> int:
        return int(self._db.value("SELECT count(*) FROM runs"))

    def latest_unfinished_run(self) -> int | None:
        run: int | None = self._db.value(
            f"""SELECT id FROM runs WHERE status != 'undone' AND (status != 'finished'
                OR EXISTS (SELECT 1 FROM tasks WHERE run = runs.id
                    AND ({_UNFINISHED} OR (kind = 'ingest' AND NOT complete)))) ORDER BY id DESC LIMIT 1"""
        )
        return run

    def add_tasks(self, run: int, enricher: str, params: dict[str, Any], nodes: Iterable[int], step: int = 0) -> None:
        sql, encoded = "INSERT INTO tasks (run, step, enricher, params, node) VALUES (?, ?, ?, ?, ?)", encode(params)
        self._db.connection.executemany(sql, ((run, step, enricher, encoded, node) for node in nodes))

    def reopen_tasks(self, run: int, *, or_incomplete: bool = False) -> None:
        """Marks every task that is not `ok` or `empty` as pending, so that it is tried again."""
        with self._db.transaction():
            blank = "outcome = 'pending', complete = 0, message = '', warnings = '[]', coded = NULL, finished_at = NULL"
            wanted = f"{_UNFINISHED}{' OR NOT complete' if or_incomplete else ''}"
            self._db.execute(f"UPDATE tasks SET {blank} WHERE run = ? AND ({wanted})", run)

    def end_task(
        self,
        task: int,
        outcome: Outcome,
        message: str,
        *,
        complete: bool = False,
        warnings: Sequence[str] = (),
        found: Sequence[int] = (),
        captures: Sequence[int] = (),
    ) -> None:
        with self._db.transaction():
            self._db.execute(
                """UPDATE tasks SET outcome = ?, message = ? ->> '$', complete = ?, warnings = ?, found = ?,
                   captures = ?, finished_at = ?, coded = ? WHERE id = ?""",
                *(outcome.value, encode(message), complete, encode(warnings), encode(found), encode(captures)),
                *(now(), _coded(message=message, warnings=warnings), task),
            )
            next_revision(self._db)

    def tasks(
        self, run: int, limit: int = -1, offset: int = 0, *, unfinished: bool = False, or_incomplete: bool = False
    ) -> list[TaskRow]:
        wanted = f"{_UNFINISHED if unfinished else 1}{' OR NOT complete' if or_incomplete else ''}"
        sql = f"SELECT {_TASK} FROM tasks WHERE run = ? AND ({wanted}) ORDER BY id"
        return [_task(row) for row in self._db.rows(f"{sql} LIMIT ? OFFSET ?", run, limit, offset)]

    def task(self, task: int) -> TaskRow:
        return _task(self._db.rows(f"SELECT {_TASK} FROM tasks WHERE id = ?", task)[0])

    def waiting_tasks(self, run: int, *, after: int = 0, limit: int = -1) -> list[TaskRow]:
        """Returns the tasks that have not had their turn since the run was started or resumed."""
        sql = f"SELECT {_TASK} FROM tasks WHERE run = ? AND outcome = 'pending' AND finished_at IS NULL"
        return [_task(row) for row in self._db.rows(f"{sql} AND id > ? ORDER BY id LIMIT ?", run, after, limit)]

    def outcomes(self, run: int) -> dict[Outcome, int]:
        rows = self._db.rows("SELECT outcome, count(*) FROM tasks WHERE run = ? GROUP BY outcome", run)
        return {Outcome(outcome): count for outcome, count in rows}

    def count_incomplete(self, run: int) -> int:
        sql = "SELECT count(*) FROM tasks WHERE run = ? AND outcome IN ('ok', 'empty') AND complete = 0"
        return int(self._db.value(sql, run))

    def found_by(self, run: int) -> list[int]:
        """What the run's tasks found or, for an edit or an import, the nodes that it named."""
        run = self._stored_run(run).spec.get("repeats", run)  # a repeated import writes nothing of its own
        if self._stored_run(run).kind in ("enricher", "playbook"):
            return list(dict.fromkeys(node for task in self.tasks(run) for node in task.found))
        sql = """SELECT facts.node FROM observations JOIN facts ON observation = observations.id
                 WHERE run = ? AND facts.node IS NOT NULL GROUP BY facts.node ORDER BY min(facts.id)"""
        return [row[0] for row in self._db.rows(sql, run)]

    def _stored_run(self, run: int) -> RunRow:
        rows = self._db.rows(f"SELECT {_RUN} FROM runs WHERE id = ?", run)
        if not rows:
            raise InputError(message("run.unknown", run=f"r{run}"))
        values: list[Any] = [*rows[0][:-2], json.loads(rows[0][-2])]
        stored, coded = RunRow(*values), from_json(json.loads(rows[0][-1] or "{}"))
        return replace(stored, title=coded.pop("title", stored.title), spec=stored.spec | coded)

    def _lock_of(self, run: int) -> BaseFileLock:
        self._locks.mkdir(exist_ok=True)
        return FileLock(self._locks / f"r{run}.lock", thread_local=False)


def _task(row: Row) -> TaskRow:
    values: list[Any] = [*row[:7], Outcome(row[7]), bool(row[8]), *map(json.loads, row[9:-1])]
    return replace(TaskRow(*values), **from_json(json.loads(row[-1] or "{}")))


def _coded(**texts: str | Sequence[str]) -> str:
    """The value of a `coded` column: those of the texts that hold a message with a code."""
    return encode({name: data for name, text in texts.items() if "@message" in encode(data := to_json(text))})
