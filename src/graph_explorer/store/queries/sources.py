"""Reading where facts came from."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from graph_explorer.home.database import Database
from graph_explorer.model.captures import Capture, Visit
from graph_explorer.store.captures import Captures
from graph_explorer.store.facts import MENTION, VISIT, Origin, TypeRank, encode
from graph_explorer.store.sql import IN_LIST


@dataclass(frozen=True)
class SourceRow:
    node: int | None
    link: int | None
    field: str
    value: Any
    capture: Capture | None
    run: int
    task: int | None
    origin: Origin
    enricher: str | None
    observed_at: str
    locator: str
    observation: int
    observed_node: int | None  # the target of the task
    is_item: bool
    is_mention: bool
    volatile: bool


class Sources:
    def __init__(self, db: Database, captures: Captures) -> None:
        self._db, self._captures = db, captures

    def of_nodes(self, nodes: Iterable[int], limit: int = -1) -> list[SourceRow]:
        """The facts that stand, oldest first. A mention counts as a source of the value that it spelled."""
        return self._read(f"facts.node {IN_LIST} AND field != '{VISIT}'", nodes, limit)

    def of_links(self, links: Iterable[int]) -> list[SourceRow]:
        return self._read(f"link {IN_LIST}", links, -1)

    def readings(self, nodes: Iterable[int], limit: int = -1) -> list[tuple[Visit, ...]]:
        """The visits of each task that captured these nodes, newest task first and page one first."""
        rows = self._db.rows(
            f"""SELECT json_group_array(facts.value ORDER BY facts.id) FROM facts
                JOIN observations ON observations.id = observation AND NOT withdrawn
                WHERE facts.node {IN_LIST} AND field = '{VISIT}'
                GROUP BY observation ORDER BY max(facts.value ->> 'captured_at') DESC, observation DESC LIMIT ?""",
            *(encode(list(nodes)), limit),
        )
        return [tuple(map(self._captures.unpack_visit, json.loads(row[0]))) for row in rows]

    def mentioned_by(self, node: int) -> set[Origin]:
        """Returns who added or found this node. Running a task on it does not count."""
        sql = f"""SELECT DISTINCT origin FROM facts JOIN observations ON observations.id = observation
                  WHERE facts.node = ? AND field = '{MENTION}' AND standing = 1 AND facts.value ->> 0 NOT IN (?, ?)"""
        return {row[0] for row in self._db.rows(sql, node, int(TypeRank.SUPPORT), int(TypeRank.CAPTURED))}

    def has_standing_facts(self, family: str, key: str) -> bool:
        sql = "SELECT 1 FROM nodes JOIN facts ON node = nodes.id AND standing = 1 WHERE family = ? AND key = ? LIMIT 1"
        return self._db.value(sql, family, key) is not None

    def _read(self, condition: str, ids: Iterable[int], limit: int) -> list[SourceRow]:
        rows = self._db.rows(
            f"""SELECT facts.node, link, field, facts.value, capture, run, task, origin, enricher, observed_at, locator,
                observation, observations.node, item IS NOT NULL, field = '{MENTION}', volatile IS '["*"]'
                FROM facts JOIN observations ON observations.id = observation
                WHERE {condition} AND standing = 1 ORDER BY facts.id LIMIT ?""",
            *(encode(list(ids)), limit),
        )
        captures = self._captures.by_id({row[4] for row in rows if row[4] is not None})
        return [
            SourceRow(node, link, name, value, captures.get(capture), *others)
            for node, link, field, stored, capture, *others in rows
            for name, value in stated_values(field, stored)
        ]


def stated_values(field: str, stored: str | None) -> list[tuple[str, Any]]:
    """What one row of the facts table says, under the names that a user knows."""
    value = None if stored is None else json.loads(stored)
    if field != MENTION or value is None:
        return [(field, value)]
    rank, node_type, _, fields, *_ = value
    spelled = [] if rank in (TypeRank.SUPPORT, TypeRank.CAPTURED) else list(fields.items())
    return spelled + ([("@type", node_type)] if rank >= TypeRank.CAPTURED else [])
