"""What an import asks of the store, apart from writing observations. Its bookkeeping is on disk, not in memory."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from graph_explorer.home.database import Database
from graph_explorer.store.facts import encode
from graph_explorer.store.writing.current import refresh
from graph_explorer.store.writing.supersession import Touched

_SCRATCH = """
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
    """Use it inside a transaction, whose rollback also removes the tables."""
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


def stated_by(db: Database, run: int) -> tuple[dict[str, int], int, int]:
    """Counts what a run names: its visible nodes by type, its hidden nodes and its visible links."""
    nodes = db.rows(
        f"""SELECT iif(visible, type, NULL), count(*) FROM nodes WHERE id IN (SELECT coalesce(merged_into, id)
            FROM nodes WHERE id IN (SELECT facts.node FROM {_FACTS_OF_RUN} WHERE field = '@node')) GROUP BY 1""",
        run,
    )
    links = db.value(f"SELECT count(*) FROM visible_links WHERE id IN (SELECT link FROM {_FACTS_OF_RUN})", run)
    by_type: dict[Any, int] = dict(nodes)
    hidden = by_type.pop(None, 0)
    return by_type, hidden, links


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
