"""The rows that describe evidence files, and the visits that group them."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any

from graph_explorer.home.database import Database, Row
from graph_explorer.messages.coded import from_json, to_json
from graph_explorer.model.captures import Capture, Visit, VisitSummary
from graph_explorer.store.evidence import Evidence
from graph_explorer.store.facts import encode
from graph_explorer.store.search.indexing import index_evidence

_COLUMNS = "kind, url, sha256, size, media_type, captured_at, profile, logged_in"
# A visit's messages are stored as plain text, and again under these keys with their codes.
CODED_KEYS = {name: f"{name}_coded" for name in ("unread", "cut_short", "warnings")}


class Captures:
    def __init__(self, db: Database, evidence: Evidence) -> None:
        self._db = db
        self._evidence = evidence

    def record(self, capture: Capture) -> int:
        """The id of the capture's row, which is added if it is new."""
        known: int | None = self._db.value(
            "SELECT id FROM captures WHERE sha256 = ? AND captured_at = ? AND kind = ? AND url = ?",
            *(capture.sha256, capture.captured_at, capture.kind, capture.url),
        )
        if known is not None:
            return known
        values = (getattr(capture, column) for column in _COLUMNS.split(", "))
        added = self._db.insert(f"INSERT INTO captures ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *values)
        index_evidence(self._db, self._evidence, added, capture.kind, capture.sha256)
        return added

    def by_id(self, ids: Iterable[int]) -> dict[int, Capture]:
        sql = f"SELECT id, {_COLUMNS} FROM captures WHERE id IN (SELECT value FROM json_each(?))"
        return {row[0]: _capture(row[1:]) for row in self._db.rows(sql, encode(list(ids)))}

    def with_hash(self, sha256: str) -> Capture | None:
        rows = self._db.rows(f"SELECT {_COLUMNS} FROM captures WHERE sha256 = ? ORDER BY id DESC LIMIT 1", sha256)
        return _capture(rows[0]) if rows else None

    def __iter__(self) -> Iterator[Capture]:
        return map(_capture, self._db.execute(f"SELECT {_COLUMNS} FROM captures ORDER BY id"))

    def pack_visit(self, visit: Visit) -> dict[str, Any]:
        """The value of a visit's fact, which names its captures by id."""
        summary = {each.name: getattr(visit, each.name) for each in fields(VisitSummary)}
        summary |= {key: to_json(summary[name]) for name, key in CODED_KEYS.items() if summary[name]}
        return summary | {"captures": [self.record(capture) for capture in visit.captures]}

    def unpack_visit(self, packed: str) -> Visit:
        stored = json.loads(packed)
        captures = self.by_id(stored["captures"])
        stored["captures"] = [captures[each] for each in stored["captures"] if each in captures]
        for name, key in CODED_KEYS.items():
            if coded := stored.pop(key, None):
                stored[name] = from_json(coded)
        stored["ocr"] = {page: tuple(facts) for page, facts in stored.get("ocr", {}).items()}
        restored: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()
        }
        return Visit(**restored)


def _capture(row: Row) -> Capture:
    values: dict[str, Any] = dict(zip(_COLUMNS.split(", "), row, strict=True))
    values["logged_in"] = bool(values["logged_in"])
    return Capture(**values)
