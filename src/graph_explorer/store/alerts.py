"""What watches found, and how far the notification of each alert has got."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from graph_explorer.home.database import Database
from graph_explorer.messages.coded import from_json, to_json
from graph_explorer.model.clock import now
from graph_explorer.store.facts import encode
from graph_explorer.store.writing.current import next_revision

AlertKind = Literal["changed", "cannot_see", "recovered"]
_COLUMNS = "id, watch, kind, run, raised_at, waiting, delivered, totals, causes, message"


@dataclass(frozen=True)
class AlertRow:
    id: int
    watch: str
    kind: AlertKind
    run: int | None
    raised_at: str
    waiting: bool  # some destination has not yet been notified
    delivered: list[str]  # the labels of the destinations that have
    totals: dict[Any, int]
    causes: list[str]
    message: str


class Alerts:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(
        self,
        watch: tuple[str, str],
        kind: AlertKind,
        run: int | None,
        text: str,
        *,
        waiting: bool,
        totals: dict[Any, int] | None = None,
        causes: Iterable[str] = (),
        changes: Iterable[tuple[int, dict[str, Any]]] = (),
    ) -> int:
        """`watch` is its name and its uid. Each change comes with its node."""
        with self._db.transaction():
            alert = self._db.insert(
                """INSERT INTO alerts (watch, uid, kind, run, raised_at, waiting, totals, causes, message)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                *(*watch, kind, run, now(), waiting, encode(totals or {}), encode(list(causes)), encode(to_json(text))),
            )
            rows = ((alert, node, encode(change)) for node, change in changes)
            self._db.connection.executemany("INSERT INTO alert_changes VALUES (?, ?, ?)", rows)
            next_revision(self._db)
        return alert

    def select(self, watch: str | None, after: int, limit: int, offset: int = 0) -> list[AlertRow]:
        """Returns the newest first."""
        where = "watch = coalesce(?, watch) COLLATE NOCASE AND id > ? ORDER BY id DESC LIMIT ? OFFSET ?"
        return self._read(where, watch, after, limit, offset)

    def count(self, watch: str | None, after: int = 0) -> int:
        sql = "SELECT count(*) FROM alerts WHERE watch = coalesce(?, watch) COLLATE NOCASE AND id > ?"
        return int(self._db.value(sql, watch, after))

    def by_id(self, ids: Iterable[int]) -> list[AlertRow]:
        return self._read("id IN (SELECT value FROM json_each(?)) ORDER BY id", encode(list(ids)))

    def waiting(self, uid: str) -> list[AlertRow]:
        return self._read("waiting AND uid = ? ORDER BY id", uid)

    def changes(self, alert: int, limit: int = -1) -> list[dict[str, Any]]:
        rows = self._db.rows("SELECT change FROM alert_changes WHERE alert = ? ORDER BY rowid LIMIT ?", alert, limit)
        return [json.loads(change) for (change,) in rows]

    def note_delivery(self, alert: int, delivered: list[str], *, waiting: bool) -> None:
        with self._db.transaction():
            sql = "UPDATE alerts SET delivered = ?, waiting = ? WHERE id = ?"
            self._db.execute(sql, encode(delivered), waiting, alert)
            next_revision(self._db)

    def _read(self, where: str, *values: Any) -> list[AlertRow]:
        rows: list[Any] = self._db.rows(f"SELECT {_COLUMNS} FROM alerts WHERE {where}", *values)
        decoded: list[Any] = [(*row[:5], bool(row[5]), *(from_json(json.loads(it)) for it in row[6:])) for row in rows]
        return [AlertRow(*row) for row in decoded]
