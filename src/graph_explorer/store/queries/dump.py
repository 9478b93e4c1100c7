"""Reading a part of the graph with everything that was ever said of it, except by runs that were undone."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from graph_explorer.home.database import Database
from graph_explorer.model.captures import Capture
from graph_explorer.store.captures import CODED_KEYS
from graph_explorer.store.facts import VISIT, encode
from graph_explorer.store.queries.parts import GraphPart
from graph_explorer.store.queries.portable import portable_key
from graph_explorer.store.sql import batched
from graph_explorer.store.writing.observation import digest

Record = dict[str, Any]
_TABLES = ("dump_nodes", "dump_links", "dump_facts")
_LIVE = "CROSS JOIN observations ON observations.id = observation AND NOT withdrawn"
_WHOLE = f"""
INSERT INTO dump_facts SELECT facts.id FROM facts {_LIVE};
INSERT OR IGNORE INTO dump_links SELECT link FROM facts {_LIVE} WHERE link IS NOT NULL;
INSERT OR IGNORE INTO dump_nodes SELECT facts.node FROM facts {_LIVE} WHERE facts.node IS NOT NULL;
INSERT OR IGNORE INTO dump_nodes SELECT source FROM links WHERE id IN dump_links;
INSERT OR IGNORE INTO dump_nodes SELECT target FROM links WHERE id IN dump_links
"""
_PART = f"""
INSERT OR IGNORE INTO dump_nodes SELECT id FROM nodes WHERE merged_into IN dump_nodes;
INSERT INTO dump_links SELECT id FROM links WHERE source IN dump_nodes AND +target IN dump_nodes
    AND EXISTS (SELECT 1 FROM facts {_LIVE} WHERE link = links.id);
INSERT INTO dump_facts SELECT facts.id FROM facts {_LIVE} WHERE facts.node IN dump_nodes;
INSERT INTO dump_facts SELECT facts.id FROM facts {_LIVE} WHERE link IN dump_links
"""
_FACTS = "dump_facts CROSS JOIN facts USING (id)"


class Dump:
    """Each method gives the records of one section of the JSON export."""

    def __init__(self, part: GraphPart) -> None:
        self._store, self._db = part.store, part.store.db
        # A topic can be a search for a node that was left out, so those of tasks on such nodes are hashed.
        sql = "SELECT id FROM observations WHERE node NOT IN dump_nodes"
        self._foreign = {row[0] for row in self._db.execute(sql)} if part.is_strict else set()

    def nodes(self, *, visible: bool) -> Iterator[Record]:
        for node, family, key, node_type, label, metadata, tags, notes, x, y in self._db.execute(
            """SELECT id, family, key, type, label, metadata, tags, notes, x, y FROM dump_nodes
               CROSS JOIN nodes USING (id) LEFT JOIN positions ON node = id WHERE visible = ? ORDER BY dump_nodes.id""",
            visible,
        ):
            record = {"id": f"n{node}", "type": node_type, "label": label}
            if visible:
                record |= {"metadata": json.loads(metadata), "tags": json.loads(tags), "notes": json.loads(notes)}
            record |= {"family": family, "key": portable_key(self._db, node, key)}
            yield record if x is None else record | {"position": [x, y]}

    def links(self, *, visible: bool) -> Iterator[Record]:
        """`stated` are the ends as they were before any merge."""
        for link, start, relation, end, fields, key, source, target in self._db.execute(
            """SELECT id, from_node, relation, to_node, fields, key, source, target FROM dump_links
               CROSS JOIN links USING (id) WHERE EXISTS (SELECT 1 FROM visible_links WHERE id = links.id) = ?
               ORDER BY dump_links.id""",
            visible,
        ):
            record = {"id": f"l{link}", "source": f"n{start}", "relation": relation, "target": f"n{end}"}
            record |= {"fields": json.loads(fields), "key": key}
            yield record if (start, end) == (source, target) else record | {"stated": [f"n{source}", f"n{target}"]}

    def observations(self) -> Iterator[Record]:
        for number, run, node, origin, enricher, profile, complete, at, looked_for, fallen in self._db.execute(
            f"""SELECT id, run, iif(node IN dump_nodes, node, NULL), origin, enricher, profile, complete, observed_at,
                looked_for, fallen FROM observations WHERE id IN (SELECT observation FROM {_FACTS})
                OR (node IN dump_nodes AND NOT withdrawn) ORDER BY id"""
        ):
            yield {
                "id": number,
                "run": f"r{run}",
                "node": node and f"n{node}",
                "origin": origin,
                "enricher": enricher,
                "profile": profile,
                "complete": bool(complete),
                "observed_at": at,
                "looked_for": [] if number in self._foreign else json.loads(looked_for),
                "replaced": [self._topic(number, each) for each in json.loads(fallen)],
            }

    def facts(self) -> Iterator[Record]:
        """Yields the oldest first, so the facts of one observation are together. Empty keys are left out."""
        for observation, topic, node, link, field, item, value, volatile, capture, locator in self._db.execute(
            f"""SELECT observation, topic, node, link, field, item, value, volatile, capture, locator FROM {_FACTS}
                ORDER BY dump_facts.id"""
        ):
            about = {"node": f"n{node}"} if link is None else {"link": f"l{link}"}
            record = {"observation": observation, **about, "field": field, "value": value and json.loads(value)}
            if field == VISIT and value:  # the masking of a message needs its whole sentence
                record["value"] = {key: each for key, each in record["value"].items() if key not in CODED_KEYS.values()}
            if capture is not None:
                record["capture"], record["locator"] = capture, locator
            if item is not None:
                record["item"] = item
            if topic:
                record["topic"] = self._topic(observation, topic)
            if volatile:
                record["volatile"] = json.loads(volatile)
            yield record

    def captures(self) -> Iterator[tuple[int, Capture]]:
        """Yields the captures that the facts cite, and all the captures of each visit."""
        ids = self._db.execute(
            f"""SELECT capture FROM {_FACTS} WHERE capture IS NOT NULL UNION
                SELECT each.value FROM {_FACTS}, json_each(facts.value, '$.captures') AS each WHERE field = '{VISIT}'"""
        )
        for batch in batched(row[0] for row in ids):
            yield from sorted(self._store.captures.by_id(batch).items())

    def _topic(self, observation: int, topic: str) -> str:
        return digest(topic) if topic and observation in self._foreign else topic


def dump(part: GraphPart) -> Dump:
    """Call it inside `snapshot`, which removes the temporary tables."""
    db = part.store.db
    for table in _TABLES:
        db.execute(f"CREATE TEMP TABLE {table} (id INTEGER PRIMARY KEY)")
    if not part.is_whole:
        for batch in batched(part.node_ids()):
            db.execute("INSERT INTO dump_nodes SELECT value FROM json_each(?)", encode(batch))
    db.rows(_WHOLE if part.is_whole else _PART)
    return Dump(part)


@contextmanager
def snapshot(db: Database) -> Iterator[None]:
    """Every read inside sees one state of the project, while others go on writing."""
    db.execute("BEGIN DEFERRED")
    try:
        yield
    finally:
        if db.connection.in_transaction:
            db.execute("ROLLBACK")
