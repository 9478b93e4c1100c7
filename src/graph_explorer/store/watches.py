"""The watches of a project, and the runs that each has compared."""

import json
import secrets
import sqlite3
from contextlib import closing
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock

from graph_explorer.home.database import Database
from graph_explorer.messages import message
from graph_explorer.model.clock import now
from graph_explorer.model.errors import InputError
from graph_explorer.store.facts import BY_HASH, encode
from graph_explorer.store.writing.current import next_revision


@dataclass(frozen=True)
class WatchRow:
    id: int
    name: str
    uid: str  # names the watch in the app folder, wherever the project is moved
    run: int  # the run that it repeats
    every_s: int
    checked_at: str  # when its latest run started, or else when it was added
    checks: int
    options: dict[str, Any]
    problems: dict[str, str]  # why it cannot see, by node id; the key "" stands for the watch as a whole
    rotating: list[str]  # the places in pages that show something else at each visit


_COLUMNS = ", ".join(each.name for each in fields(WatchRow))
_READINGS = """FROM watch_runs CROSS JOIN observations ON observations.run = watch_runs.run
               AND observations.id <= last_observation AND origin = 'enricher' AND NOT withdrawn
               AND node NOT IN (SELECT value FROM json_each(notices))"""


def has_watches(folder: Path) -> bool:
    """Looks without opening the project, which would migrate one of an earlier release."""
    try:
        with closing(sqlite3.connect(f"{(folder / 'graph.db').resolve().as_uri()}?mode=ro", uri=True)) as db:
            return db.execute("SELECT 1 FROM watches").fetchone() is not None
    except sqlite3.Error:
        return False


class Watches:
    def __init__(self, db: Database, locks: Path) -> None:
        self._db, self._locks = db, locks

    def add(self, name: str, run: int, every_s: int, options: dict[str, Any]) -> WatchRow:
        with self._db.transaction():
            if any(each.name.casefold() == name.casefold() for each in self.all()):
                raise InputError(message("watch.name_taken", name=name))
            sql = "INSERT INTO watches (name, uid, run, every_s, checked_at, options) VALUES (?, ?, ?, ?, ?, ?)"
            watch = self._db.insert(sql, name, secrets.token_hex(16), run, every_s, now(), encode(options))
            self._db.execute("UPDATE watch_runs SET spare = NULL WHERE run = ?", run)
            self.add_run(watch, run, None, [])
            next_revision(self._db)
        return self.named(name)

    def all(self) -> list[WatchRow]:
        rows: list[Any] = self._db.rows(f"SELECT {_COLUMNS} FROM watches ORDER BY id")
        return [WatchRow(*[*row[:-3], *map(json.loads, row[-3:])]) for row in rows]

    def named(self, name: str) -> WatchRow:
        found = next((each for each in self.all() if each.name.casefold() == name.strip().casefold()), None)
        if found is None:
            raise InputError(message("watch.unknown", name=name))
        return found

    def update(self, watch: int, **values: Any) -> None:
        with self._db.transaction():
            for column, value in values.items():
                stored = encode(value) if isinstance(value, dict | list) else value
                self._db.execute(f"UPDATE watches SET {column} = ? WHERE id = ?", stored, watch)
            next_revision(self._db)

    def remove(self, watch: int) -> None:
        """Its runs and alerts stay."""
        with self._db.transaction():
            for table, column in (("watch_runs", "watch"), ("watch_hits", "watch"), ("watches", "id")):
                self._db.execute(f"DELETE FROM {table} WHERE {column} = ?", watch)
            next_revision(self._db)

    def lock(self, watch: int | str) -> BaseFileLock:
        """An OS lock, which the death of its holder releases and a laptop's sleep does not."""
        self._locks.mkdir(exist_ok=True)
        return FileLock(self._locks / f"watch-{watch}.lock", thread_local=False)

    def add_run(self, watch: int, run: int, spare: str | None, notices: list[int]) -> None:
        """Makes the run a part of what the next one is compared with. What resuming it adds later is no part."""
        sql = "INSERT INTO watch_runs SELECT ?1, ?2, coalesce(max(id), 0), ?3, ?4 FROM observations WHERE run = ?2"
        self._db.execute(sql, watch, run, encode(notices), spare)

    def runs(self, watch: int) -> list[int]:
        sql = """SELECT run FROM watch_runs JOIN runs ON runs.id = run
                 WHERE watch = ? AND status != 'undone' ORDER BY run"""
        return [run for (run,) in self._db.rows(sql, watch)]

    def observations(self, watch: int, latest_run: int) -> list[tuple[int, int, int]]:
        """The id, run and task of each reading that the watch has compared, and of those of its latest run.

        Joining the copies of a file is recorded as a partial observation of its page, but it is no reading.
        """
        sql = f"""SELECT * FROM (
                      SELECT observations.id AS reading, observations.run, task {_READINGS} WHERE watch = ? UNION
                      SELECT id, run, task FROM observations WHERE run = ? AND origin = 'enricher')
                  WHERE NOT EXISTS (SELECT 1 FROM facts WHERE observation = reading AND link AND locator = ?)
                  ORDER BY 1"""
        return self._db.rows(sql, watch, latest_run, BY_HASH)

    def spare_runs(self, watch: int, spare: str) -> list[int]:
        """The runs that found nothing new and had these same problems, unless they were resumed since."""
        sql = """SELECT run FROM watch_runs WHERE watch = ? AND spare = ? AND NOT EXISTS (
                     SELECT 1 FROM observations WHERE run = watch_runs.run AND id > last_observation)"""
        return [run for (run,) in self._db.rows(sql, watch, spare)]

    def keep_spare_runs(self, watch: int | None = None) -> None:
        """Keeps them for good, because an alert, an export or a report may cite them."""
        if self._db.value("SELECT 1 FROM watch_runs WHERE spare IS NOT NULL LIMIT 1"):
            with self._db.transaction():
                self._db.execute("UPDATE watch_runs SET spare = NULL WHERE watch = coalesce(?, watch)", watch)

    def field_names(self, run: int) -> list[str]:
        """The names of the fields, of the fields of records, and of the relations that a run wrote."""
        sql = """WITH said AS (SELECT * FROM facts WHERE observation IN (SELECT id FROM observations WHERE run = ?))
                 SELECT field FROM said UNION SELECT relation FROM links WHERE id IN (SELECT link FROM said)
                 UNION SELECT each.key FROM said, json_each(said.value) AS each WHERE typeof(each.key) = 'text'"""
        return [name for (name,) in self._db.rows(sql, run)]

    def hits(self, watch: int) -> dict[int, tuple[dict[str, Any], int | None]]:
        """The fields and the capture of each candidate, as the watch last saw them."""
        rows = self._db.rows("SELECT candidate, fields, capture FROM watch_hits WHERE watch = ?", watch)
        return {candidate: (json.loads(stored), capture) for candidate, stored, capture in rows}

    def note_hits(self, watch: int, run: int, lapsed: list[int]) -> None:
        self._db.execute(
            "DELETE FROM watch_hits WHERE watch = ? AND candidate IN (SELECT value FROM json_each(?))",
            *(watch, encode(lapsed)),
        )
        self._db.execute(
            """INSERT OR REPLACE INTO watch_hits SELECT ?, id, fields, capture FROM candidates
               WHERE id IN (SELECT candidate FROM proposals WHERE run = ?)""",
            *(watch, run),
        )

    def pairs(self, candidates: list[int], run: int) -> list[tuple[int, int, str, dict[str, Any], int | None, bool]]:
        """These candidates and the run's: id, node, entry, fields, capture, and whether the run proposed it."""
        sql = """WITH proposed AS MATERIALIZED (SELECT candidate FROM proposals WHERE run = ?)
                 SELECT id, node, source || ' ' || entry, fields, capture, id IN proposed FROM candidates
                 WHERE id IN (SELECT candidate FROM proposed UNION SELECT value FROM json_each(?)) ORDER BY id"""
        rows = self._db.rows(sql, run, encode(candidates))
        return [(id, node, entry, json.loads(data), file, bool(now)) for id, node, entry, data, file, now in rows]
