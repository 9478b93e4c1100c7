"""The draft of the project's report. It names findings by id and holds no facts, so it is outside runs and undo."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from graph_explorer.home.database import Database
from graph_explorer.store.facts import encode
from graph_explorer.store.sql import IN_FIRST
from graph_explorer.store.writing.current import next_revision

ItemKind = Literal["heading", "text", "node", "link", "fact", "path", "owners"]
PROSE = ("heading", "text")
MAX_ITEMS, MAX_TEXT = 1_000, 50_000


@dataclass(frozen=True)
class DraftRow:
    kind: ItemKind
    nodes: tuple[int, ...] = ()
    links: tuple[int, ...] = ()
    text: str = ""  # the author's words, the name of a field, or the date of the ownership
    actor: str = field(default="person", compare=False)
    id: int = field(default=0, compare=False)


class DraftStore:
    def __init__(self, db: Database) -> None:
        self._db = db

    def items(self) -> list[DraftRow]:
        rows = self._db.rows("SELECT kind, nodes, links, text, actor, id FROM draft_items ORDER BY position, id")
        return [
            DraftRow(kind, tuple(json.loads(nodes)), tuple(json.loads(links)), *rest)
            for kind, nodes, links, *rest in rows
        ]

    def settings(self) -> dict[str, str]:
        """Returns the `title` and the `author`, which can be empty."""
        return {"title": "", "author": ""} | dict(self._db.rows("SELECT name, text FROM draft_settings"))

    def set(self, name: str, text: str) -> None:
        self._write("INSERT OR REPLACE INTO draft_settings VALUES (?, ?)", name, text)

    def add(self, items: Iterable[DraftRow], index: int | None = None) -> list[int]:
        sql = "INSERT INTO draft_items (position, kind, nodes, links, text, actor) VALUES (0, ?, ?, ?, ?, ?)"
        with self._db.transaction():
            ids = [self._db.insert(sql, it.kind, encode(it.nodes), encode(it.links), it.text, it.actor) for it in items]
            self.move(ids, index)
        return ids

    def move(self, ids: Sequence[int], index: int | None) -> None:
        """Puts these items at `index`, counted from 0, or at the end."""
        with self._db.transaction():
            order = [each.id for each in self.items() if each.id not in ids]
            index = len(order) if index is None else index
            order[index:index] = ids
            sql = (
                "UPDATE draft_items SET position = each.key FROM json_each(?) AS each WHERE each.value = draft_items.id"
            )
            self._write(sql, encode(order))

    def rewrite(self, item: int, text: str) -> None:
        self._write("UPDATE draft_items SET text = ? WHERE id = ?", text, item)

    def remove(self, ids: Sequence[int]) -> None:
        self._write(f"DELETE FROM draft_items WHERE id {IN_FIRST}", encode(ids))

    def _write(self, sql: str, *values: object) -> None:
        with self._db.transaction():
            self._db.rows(sql, *values)
            next_revision(self._db)  # so that an open editor shows what another front end wrote
