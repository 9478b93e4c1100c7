"""Documents that are named by their bytes, and what the store knows of reading them.

Ingesting a file writes two observations. One says where the file occurs, and has no profile, so nothing replaces it.
The other holds what was read from it. It is written once, and is complete if the whole file could be read.
"""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple

from graph_explorer.home.database import Database
from graph_explorer.model.identity import Identity, shorten_label
from graph_explorer.store.sql import INSERT_NODE

INGEST = "ingest"  # in place of an enricher's id
READING_PROFILE = "default"
CONTAINS = "contains"
KEY_PREFIX = "urn:sha256:"
PATH_PREFIX = "urn:gx:path:"  # names a file whose bytes are not known
_READINGS = f"enricher = '{INGEST}' AND profile = '{READING_PROFILE}' AND NOT withdrawn"


@dataclass(frozen=True)
class StoredMember:
    sha256: str
    name: str
    modified: str | None


class Download(NamedTuple):
    """An address whose current capture has certain bytes, and the observation that says so."""

    node: int
    target: int
    enricher: str
    profile: str
    topic: str


def document_identity(sha256: str, name: str) -> Identity:
    return Identity("Url", KEY_PREFIX + sha256, "Document", shorten_label(name), {"filename": name, "sha256": sha256})


class Documents:
    def __init__(self, db: Database) -> None:
        self._db = db

    def placeholder(self, key: str, name: str) -> int:
        """Returns a hidden node that stands for a file until its bytes are known."""
        return self._with_key(key) or self._db.insert(INSERT_NODE, "Url", key, "Document", shorten_label(name))

    def give_to_task(self, task: int, identity: Identity) -> None:
        """Makes the document the task's target. An unused placeholder becomes that document, or is removed."""
        db = self._db
        earlier, document = db.value("SELECT node FROM tasks WHERE id = ?", task), self._with_key(identity.key)
        is_unused = not db.value(
            "SELECT 1 FROM facts WHERE node = ?1 UNION ALL SELECT 1 FROM tasks WHERE node = ?1 AND id != ?2 LIMIT 1",
            *(earlier, task),
        )
        if document is None and is_unused:
            db.execute("UPDATE nodes SET key = ? WHERE id = ?", identity.key, earlier)
        elif document != earlier:
            document = document or db.insert(INSERT_NODE, "Url", identity.key, "Document", identity.label)
            db.execute("UPDATE tasks SET node = ? WHERE id = ?", document, task)
            if is_unused:
                db.execute("DELETE FROM nodes WHERE id = ?", earlier)

    def shown_with(self, key: str) -> int | None:
        """Returns the node that stands for a file that could not be opened."""
        node: int | None = self._db.value("SELECT id FROM nodes WHERE family = 'Url' AND key = ? AND visible", key)
        return node

    def with_hash(self, sha256: str) -> int | None:
        return self._with_key(KEY_PREFIX + sha256)

    def last_observation(self) -> int:
        return int(self._db.value("SELECT coalesce(max(id), 0) FROM observations"))

    def is_read(self, sha256: str, read_after: int, tried_after: int) -> bool:
        """Whether these bytes were read whole since the observation `read_after`, or tried since `tried_after`."""
        sql = f"""SELECT 1 FROM nodes CROSS JOIN observations ON node = nodes.id
                  WHERE family = 'Url' AND key = ? AND {_READINGS} AND observations.id > iif(complete, ?, ?) LIMIT 1"""
        return bool(self._db.value(sql, KEY_PREFIX + sha256, read_after, tried_after))

    def members(self, node: int) -> list[StoredMember]:
        sql = f"""SELECT nodes.key, links.key, fields ->> 'modified' FROM links CROSS JOIN nodes ON nodes.id = target
                  WHERE source = ? AND relation = '{CONTAINS}' AND standing AND links.key != ''
                  AND nodes.key GLOB '{KEY_PREFIX}*' ORDER BY links.id"""
        return [StoredMember(key.removeprefix(KEY_PREFIX), *rest) for key, *rest in self._db.rows(sql, node)]

    def downloads(self, sha256: str) -> list[Download]:
        """A visit's fact cites only one of its captures, so it is reached through their moment and address."""
        sql = f"""SELECT facts.node, observations.node, enricher, observations.profile, topic FROM captures AS file
                  CROSS JOIN captures AS cited ON cited.captured_at = file.captured_at AND cited.url = file.url
                  CROSS JOIN facts ON capture = cited.id AND field = '@visit' AND standing
                  CROSS JOIN observations ON observations.id = observation AND enricher != '{INGEST}'
                  CROSS JOIN nodes ON nodes.id = facts.node AND visible
                  WHERE file.sha256 = ? AND file.kind = 'file' AND file.url GLOB 'http*'
                      AND observations.node IS NOT NULL GROUP BY facts.node ORDER BY facts.node"""
        return list(map(Download._make, self._db.rows(sql, sha256)))

    def is_shown_alone(self, node: int) -> bool:
        return bool(self._db.value("SELECT visible AND merged_into IS NULL FROM nodes WHERE id = ?", node))

    def are_linked(self, ends: tuple[int, int], relation: str) -> bool:
        sql = "SELECT 1 FROM links WHERE source = ? AND target = ? AND relation = ? AND standing"
        return bool(self._db.value(sql, *ends, relation))

    def fields(self, node: int) -> dict[str, Any]:
        sql = "SELECT metadata FROM nodes WHERE id = (SELECT coalesce(merged_into, id) FROM nodes WHERE id = ?)"
        return dict(json.loads(self._db.value(sql, node)))

    def hand_over_readings(self, run: int) -> None:
        """Before a run is undone, gives each of its readings to the first later run that met the same file."""
        self._db.execute(
            f"""UPDATE observations AS reading SET (run, task) = (
                    SELECT run, task FROM (
                        SELECT run, task, id FROM observations AS later WHERE later.node = reading.node
                            AND enricher = '{INGEST}' AND run != ?1 AND NOT withdrawn AND later.id > reading.id
                        UNION ALL SELECT reading.run, reading.task, NULL) ORDER BY id NULLS LAST LIMIT 1)
                WHERE run = ?1 AND {_READINGS}""",
            run,
        )

    def take_over_readings(self, run: int) -> None:
        """Before a run is redone, gives it the readings of its files that other undone runs took away."""
        self._db.execute(
            f"""UPDATE observations SET run = ?1, task = lost.task FROM (
                    SELECT max(reading.id) AS id, met.task FROM observations AS met
                    JOIN observations AS reading ON reading.node = met.node AND reading.enricher = '{INGEST}'
                        AND reading.profile = '{READING_PROFILE}' AND reading.id <= met.id
                    WHERE met.run = ?1 AND met.enricher = '{INGEST}'
                        AND NOT EXISTS (SELECT 1 FROM observations WHERE node = met.node AND {_READINGS})
                    GROUP BY met.node) AS lost
                WHERE observations.id = lost.id AND run != ?1""",
            run,
        )

    def _with_key(self, key: str) -> int | None:
        node: int | None = self._db.value("SELECT id FROM nodes WHERE family = 'Url' AND key = ?", key)
        return node
