"""What an import asks of the store, apart from writing observations. Its bookkeeping is on disk, not in memory."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from graph_explorer.home.database import Database
from graph_explorer.store.facts import encode
from graph_explorer.store.writing.current import refresh
from graph_explorer.store.writing.supersession import Touched

_SCRATCH = """
DROP TABLE IF EXISTS temp.import_handles; DROP TABLE IF EXISTS temp.import_links;
CREATE TEMP TABLE import_handles (handle TEXT PRIMARY KEY, node INTEGER NOT NULL) WITHOUT ROWID;
CREATE TEMP TABLE import_links (link INTEGER PRIMARY KEY)
"""
_FACTS_OF_RUN = "observations CROSS JOIN facts ON observation = observations.id AND run = ?1"


class ImportState:
    """Remembers which node each of a file's own ids became, and which links the file has stated so far."""

    def __init__(self, db: Database) -> None:
        self._db, self._cursor = db, db.connection.cursor()
        self._last_earlier_link = db.value("SELECT coalesce(max(id), 0) FROM links")

    def name(self, handle: str, node: int) -> None:
        self._cursor.execute("INSERT OR IGNORE INTO import_handles VALUES (?, ?)", (handle, node))

    def node(self, handle: str) -> int | None:
        node: int | None = self._cursor.execute("SELECT node FROM import_handles WHERE handle = ?", (handle,)).get
        return node

    def use(self, link: int) -> None:
        if link <= self._last_earlier_link:
            self._db.execute("INSERT OR IGNORE INTO import_links VALUES (?)", link)

    def parallel_links(self, ends: tuple[int, int], relation: str) -> list[tuple[int, str, dict[str, Any], bool]]:
        """Returns the id, key and fields of each link between these nodes, and whether the file has stated it."""
        rows = self._db.rows(
            """SELECT id, key, fields, id IN import_links FROM links WHERE source = ?1 AND target = ?2 AND relation = ?3
               UNION SELECT id, key, fields, id IN import_links FROM links
               WHERE EXISTS (SELECT 1 FROM nodes WHERE merged_into IN (?1, ?2))
                     AND from_node = ?1 AND +to_node = ?2 AND relation = ?3""",
            *(*ends, relation),
        )
        return [
            (link, key, json.loads(fields), used or link > self._last_earlier_link) for link, key, fields, used in rows
        ]


@contextmanager
def scratch(db: Database) -> Iterator[ImportState]:
    """Use it inside a transaction. What a failed import leaves of the tables goes with the next one."""
    db.rows(_SCRATCH)
    yield ImportState(db)
    db.rows("DROP TABLE import_handles; DROP TABLE import_links")


def earlier_imports(db: Database) -> list[tuple[int, dict[str, Any]]]:
    """The id and spec of each import that stands, newest first."""
    rows = db.rows("SELECT id, spec FROM runs WHERE kind = 'import' AND status != 'undone' ORDER BY id DESC")
    return [(run, json.loads(spec)) for run, spec in rows]


def keys_starting(db: Database, family: str, prefix: str) -> list[str]:
    sql = "SELECT key FROM nodes WHERE family = ?1 AND key >= ?2 AND key < ?2 || char(1114111) LIMIT 2"
    return [row[0] for row in db.rows(sql, family, prefix)]


def graph_size(db: Database) -> tuple[int, int]:
    sql = """SELECT (SELECT count(*) FROM nodes WHERE visible),
                    (SELECT count(*) FROM links WHERE standing AND relation != 'same_as')"""
    nodes, links = db.rows(sql)[0]
    return nodes, links


class Absent(NamedTuple):
    """What the graph lacked at one moment: all that comes after the last ids, and what was hidden, as JSON."""

    last_node: int
    hidden_nodes: str
    last_link: int
    hidden_links: str


class Stated(NamedTuple):
    types: dict[str, int]  # of the visible nodes
    hidden: int
    links: int
    new_nodes: int
    new_links: int


def absent_now(db: Database) -> Absent:
    sql = """SELECT (SELECT coalesce(max(id), 0) FROM nodes),
                    (SELECT json_group_array(id) FROM nodes WHERE NOT visible),
                    (SELECT coalesce(max(id), 0) FROM links),
                    (SELECT json_group_array(id) FROM links WHERE NOT standing)"""
    return Absent(*db.rows(sql)[0])


def stated_by(db: Database, run: int, before: Absent) -> Stated:
    """Counts what a run names. Others may write meanwhile, so the growth of the graph does not say what is new."""
    is_new = "count(*) FILTER (WHERE id > ?2 OR id IN (SELECT value FROM json_each(?3)))"
    nodes = db.rows(
        f"""SELECT iif(visible, type, NULL), count(*), {is_new} FROM nodes WHERE id IN (
            SELECT coalesce(merged_into, nodes.id)
            FROM {_FACTS_OF_RUN} CROSS JOIN nodes ON nodes.id = facts.node WHERE field = '@node') GROUP BY 1""",
        *(run, before.last_node, before.hidden_nodes),
    )
    [(links, new_links)] = db.rows(
        f"SELECT count(*), {is_new} FROM visible_links WHERE id IN (SELECT link FROM {_FACTS_OF_RUN})",
        *(run, before.last_link, before.hidden_links),
    )
    types = {type: count for type, count, _ in nodes}
    return Stated(types, types.pop(None, 0), links, sum(new for type, _, new in nodes if type), new_links)


def drop_repeated_facts(db: Database, run: int, last_before: int) -> None:
    """A resumed import reads its file from the start. Its latest observation loses what those up to this one said."""
    for owner in ("node", "link"):
        db.execute(
            f"""DELETE FROM facts WHERE observation = (SELECT max(id) FROM observations WHERE run = ?1) AND EXISTS (
                SELECT 1 FROM facts AS said INDEXED BY facts_by_{owner} CROSS JOIN observations
                WHERE said.{owner} = facts.{owner} AND said.standing = 1 AND said.observation <= ?2
                AND (said.field, said.locator) = (facts.field, facts.locator)
                AND (said.item, said.value) IS (facts.item, facts.value)
                AND observations.id = said.observation AND run = ?1)""",
            *(run, last_before),
        )


def last_observation(db: Database, run: int) -> int | None:
    last: int | None = db.value("SELECT max(id) FROM observations WHERE run = ?", run)
    return last


def gather_rival_values(db: Database, run: int) -> list[str]:
    """Where one file gives a node several values for a field, they become a list, so that none hides another.

    The spellings of the number that identifies a company are one value.
    Returns these fields of a node that has several, if there is one.
    """
    changed = db.execute(
        f"""WITH rivals AS MATERIALIZED (
                SELECT facts.node, field FROM {_FACTS_OF_RUN} WHERE field NOT LIKE '@%'
                AND NOT (field = 'registry_number' AND (SELECT key GLOB 'registry:*' FROM nodes WHERE id = facts.node))
                GROUP BY facts.node, field HAVING min(value) != max(value) AND count(item) < count(*))
            UPDATE facts SET item = value WHERE id IN (
                SELECT facts.id FROM rivals CROSS JOIN facts USING (node, field)
                CROSS JOIN observations ON observations.id = observation AND run = ?1 WHERE item IS NULL)
            RETURNING node, field""",
        run,
    )
    fields: defaultdict[int, dict[str, None]] = defaultdict(dict)
    for node, field in changed:
        fields[node][field] = None
    refresh(db, Touched(set(fields)))
    return next((sorted(each) for each in fields.values() if len(each) > 1), [])


def names_sharing_a_number(db: Database, run: int) -> list[list[str]]:
    """The names of a few companies that the run mentions, and that one registry number joins under several."""
    sql = """SELECT json_group_array(DISTINCT value ->> 2) FROM nodes CROSS JOIN facts ON facts.node = nodes.id
             CROSS JOIN observations ON observations.id = observation
             WHERE key GLOB 'registry:*' AND standing AND field = '@node' GROUP BY nodes.id
             HAVING max(run = ?) AND count(DISTINCT lower(value ->> 2)) > 1 LIMIT 5"""
    return [json.loads(names)[:5] for (names,) in db.rows(sql, run)]


def item_key(value: Any) -> str:
    """The key of an imported list item, which must equal the one that `gather_rival_values` gives."""
    return encode(value)
