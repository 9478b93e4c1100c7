"""Replaying the facts of a node, one observation at a time, to see what each changed."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from graph_explorer.home.database import Database
from graph_explorer.store.facts import EDITORS, MENTION, VISIT, encode
from graph_explorer.store.sql import IN_FIRST
from graph_explorer.store.writing.resolve import TITLE, interleave
from graph_explorer.store.writing.supersession import Coverage


class Key(NamedTuple):
    """One field, one item of a list, or one link."""

    field: str
    item: str | None
    link: int | None


_TITLE = Key(TITLE, None, None)
_PAGE_ONE = Key(VISIT, None, None)


@dataclass(frozen=True)
class StatedValue:
    order: int
    topic: str
    value: Any
    volatile: tuple[str, ...]
    capture: int | None
    edited: bool


@dataclass
class HistoryStep:
    run: int
    origin: str
    enricher: str | None
    observed_at: str
    complete: bool
    changes: dict[Key, tuple[StatedValue | None, StatedValue | None]] = field(default_factory=dict)  # before and after
    unchecked: list[Key] = field(default_factory=list)  # items that a partial reading did not reach


def replay(db: Database, group: Sequence[int], only: Mapping[int, bool] | None = None) -> Iterator[HistoryStep]:
    """Yields a step for each observation, which also lists unchanged values. Undone runs are left out.

    With `only`, just these observations count, and those that it maps to False count as partial.
    """
    facts = _facts_by_observation(db, group)
    held = _ValuesSoFar()
    for observation, node, enricher, profile, run, origin, at, complete, topics, looked_for in db.rows(
        f"""WITH saying AS (SELECT * FROM observations WHERE id {IN_FIRST})
            SELECT id, node, enricher, profile, run, origin, observed_at, complete, topics, looked_for FROM observations
            WHERE NOT withdrawn AND id IN (SELECT id FROM saying UNION SELECT others.id FROM saying
                CROSS JOIN observations AS others USING (node, enricher, profile))
            ORDER BY observed_at, id""",
        encode(list(facts)),
    ):
        if only is not None and observation not in only:
            continue
        step = HistoryStep(run, origin, enricher, at, bool(complete) and (only is None or only[observation]))
        covered = Coverage()
        covered.add(json.loads(topics), json.loads(looked_for))
        stream = (observation,) if node is None else (node, enricher, profile)
        held.apply(step, stream, facts.get(observation, {}), covered if node is not None else None)
        yield step


def observed_nodes(db: Database, first_run: int, last_run: int) -> list[int]:
    """The targets of the tasks of these runs, and the nodes that their edits and imports named, as now visible."""
    rows = db.rows(
        """SELECT head.id FROM (
               SELECT node FROM observations WHERE run BETWEEN ?1 AND ?2 AND node IS NOT NULL AND NOT withdrawn UNION
               SELECT facts.node FROM observations JOIN facts ON observation = observations.id
               WHERE run BETWEEN ?1 AND ?2 AND observations.node IS NULL AND facts.node IS NOT NULL AND NOT withdrawn)
           CROSS JOIN nodes AS named ON named.id = node
           CROSS JOIN nodes AS head ON head.id = coalesce(named.merged_into, named.id) AND head.visible
           GROUP BY head.id ORDER BY min(node)""",
        *(first_run, last_run),
    )
    return [row[0] for row in rows]


def described_nodes(db: Database, observations: Sequence[int]) -> dict[int, bool]:
    """The targets of these observations and the nodes that they gave values, each with whether it was itself read."""
    rows = db.rows(
        f"""SELECT coalesce(merged_into, id), max(was_read) FROM (
                SELECT node, 1 AS was_read FROM observations WHERE id {IN_FIRST} UNION
                SELECT node, field = '{VISIT}' FROM facts WHERE observation {IN_FIRST} AND field != '{MENTION}')
            CROSS JOIN nodes ON id = node GROUP BY 1 ORDER BY 2 DESC, 1""",
        encode(observations),
    )
    return {node: bool(was_read) for node, was_read in rows}


def latest_reading_run(db: Database) -> int | None:
    sql = (
        "SELECT run FROM observations WHERE origin IN ('enricher', 'import') AND NOT withdrawn ORDER BY id DESC LIMIT 1"
    )
    run: int | None = db.value(sql)
    return run


def first_mentioned_in(db: Database, run: int, nodes: Sequence[int]) -> list[int]:
    """Returns those of `nodes` that no earlier run had named."""
    rows = db.rows(
        """SELECT wanted.value FROM json_each(?1) AS wanted WHERE NOT EXISTS (
               SELECT 1 FROM facts JOIN observations ON observations.id = observation
               WHERE facts.node = wanted.value AND run < ?2 AND NOT withdrawn)""",
        *(encode(nodes), run),
    )
    return [row[0] for row in rows]


class _ValuesSoFar:
    """What each stream of observations (one node, enricher and profile; or one edit) says at this point."""

    def __init__(self) -> None:
        self._by_key: defaultdict[Key, dict[object, StatedValue]] = defaultdict(dict)
        self._order: defaultdict[object, list[Key]] = defaultdict(list)
        self._from_the_page: set[int] = set()  # the titles that came with a capture of the node itself

    def apply(self, step: HistoryStep, stream: object, said: dict[Key, StatedValue], covered: Coverage | None) -> None:
        order = self._order[stream]
        missing = [key for key in order if key not in said and self._by_key[key][stream].topic in (covered or ())]
        gone = set(missing) if step.complete else _missing_inside_range(order, list(said))
        step.unchecked = [key for key in missing if key not in gone and key.item is not None and key.field != VISIT]
        with_edits = step.origin in EDITORS
        if _TITLE in said and (with_edits or _PAGE_ONE in said):
            self._from_the_page.add(said[_TITLE].order)
        for key in [*said, *(key for key in order if key in gone)]:
            before = self._latest(key, with_edits)
            if key in said:
                self._by_key[key][stream] = said[key]
            else:
                del self._by_key[key][stream]
            step.changes[key] = before, self._latest(key, with_edits)
        kept = [key for key in order if key not in gone]
        self._order[stream] = interleave(
            [key for key in kept if key not in said] if step.complete else kept, list(said)
        )

    def _latest(self, key: Key, with_edits: bool) -> StatedValue | None:
        """A reading is compared with the reading before it, not with a person's correction of that."""
        candidates = (each for each in self._by_key[key].values() if with_edits or not each.edited)
        latest = max(candidates, key=lambda each: (each.order in self._from_the_page, each.order), default=None)
        return None if latest is None or latest.value is None else latest


def _missing_inside_range(held: list[Key], read: list[Key]) -> set[Key]:
    """A partial reading proves an item gone only if it saw held items on both sides of it, in their old order."""
    gone: set[Key] = set()
    for name in {key.field for key in read if key.item is not None} - {VISIT}:
        items = [key for key in held if key.field == name]
        place = {key: index for index, key in enumerate(items)}
        seen = [place[key] for key in read if key in place]
        if seen == sorted(seen):
            gone.update(key for earlier, later in pairwise(seen) for key in items[earlier + 1 : later])
    return gone


def _facts_by_observation(db: Database, group: Sequence[int]) -> dict[int, dict[Key, StatedValue]]:
    columns = "facts.id, observation, origin, field, item, link, topic, facts.value, volatile, capture"
    joined = "facts CROSS JOIN observations ON observations.id = observation AND NOT withdrawn"
    facts: dict[int, dict[Key, StatedValue]] = {}
    for order, observation, origin, name, item, link, topic, value, volatile, capture in db.rows(
        f"""SELECT {columns} FROM {joined} WHERE facts.node {IN_FIRST} UNION ALL
            SELECT {columns} FROM {joined} WHERE link IN (
                SELECT id FROM links WHERE from_node {IN_FIRST} UNION SELECT id FROM links WHERE to_node {IN_FIRST})
            ORDER BY 1""",
        encode(group),
    ):
        said = facts.setdefault(observation, {})
        if name == VISIT:  # later pages and attachments are paired by their address
            item = item.partition(" ")[2] if _PAGE_ONE in said else None
        if name != MENTION:
            unstable = tuple(json.loads(volatile or "[]"))
            said[Key(name, item, link)] = StatedValue(
                order, topic, json.loads(value or "null"), unstable, capture, origin in EDITORS
            )
    return facts
