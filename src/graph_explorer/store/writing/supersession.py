"""Deciding which facts stand.

For each node, enricher, profile and topic, those of the last complete observation stand, with any partial ones since.
"""

import json
from dataclasses import dataclass, field

from graph_explorer.home.database import Database
from graph_explorer.store.documents import Documents
from graph_explorer.store.facts import encode


@dataclass
class Touched:
    """Nodes and links whose current values must be worked out again."""

    nodes: set[int] = field(default_factory=set)
    links: set[int] = field(default_factory=set)


@dataclass
class Coverage:
    """The topics that some observations looked for."""

    topics: set[str] = field(default_factory=set)
    prefixes: tuple[str, ...] = ()

    def add(self, topics: list[str], looked_for: list[str]) -> None:
        self.topics.update(["", *topics, *looked_for])
        self.prefixes = tuple({*self.prefixes, *(each[:-1] for each in looked_for if each.endswith("*"))})

    def __contains__(self, topic: str) -> bool:
        return topic in self.topics or topic.startswith(self.prefixes)


def apply_supersession(db: Database, node: int, enricher: str, profile: str, touched: Touched) -> None:
    replaced = Coverage()
    for observation, complete, topics_json, looked_for, fallen in db.rows(
        """SELECT id, complete, topics, looked_for, fallen FROM observations
           WHERE node = ? AND enricher = ? AND profile = ? AND NOT withdrawn ORDER BY observed_at DESC, id DESC""",
        *(node, enricher, profile),
    ):
        topics = json.loads(topics_json)
        fallen_now = encode([topic for topic in topics if topic in replaced])
        if fallen_now != fallen:
            db.execute("UPDATE observations SET fallen = ? WHERE id = ?", fallen_now, observation)
            _set_standing(db, observation, fallen_now, touched)
        if complete:
            replaced.add(topics, json.loads(looked_for))


def withdraw(db: Database, run: int, touched: Touched) -> None:
    """Takes back a run's observations, so that what stood before stands again."""
    Documents(db).hand_over_readings(run)
    _set_withdrawn(db, run, True, touched)


def reinstate(db: Database, run: int, touched: Touched) -> None:
    """Brings back a run's observations at their own time, so that what came later still outranks them."""
    Documents(db).take_over_readings(run)
    _set_withdrawn(db, run, False, touched)


def _set_withdrawn(db: Database, run: int, withdrawn: bool, touched: Touched) -> None:
    """`fallen` stays as it is, because an imported observation can have lost the later one that replaced it."""
    changed = db.rows(
        "UPDATE observations SET withdrawn = ? WHERE run = ? RETURNING id, topics, fallen, node, enricher, profile",
        *(withdrawn, run),
    )
    for observation, topics, fallen, *_ in changed:
        # A visit that a later one replaced is still searched, except while its run is undone.
        visited = db.rows("SELECT node FROM facts WHERE observation = ? AND field = '@visit'", observation)
        touched.nodes.update(row[0] for row in visited)
        _set_standing(db, observation, topics if withdrawn else fallen, touched)
    for node, enricher, profile in {row[3:] for row in changed if row[3] is not None}:
        apply_supersession(db, node, enricher, profile, touched)


def _set_standing(db: Database, observation: int, fallen: str, touched: Touched) -> None:
    for node, link in db.rows(
        """UPDATE facts SET standing = NOT standing
           WHERE observation = ? AND standing = (topic IN (SELECT value FROM json_each(?))) RETURNING node, link""",
        *(observation, fallen),
    ):
        if link is None:
            touched.nodes.add(node)
        else:
            touched.links.add(link)
