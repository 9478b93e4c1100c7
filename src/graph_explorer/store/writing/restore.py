"""Writing another project's nodes, links and facts into this one, as they were observed there."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from graph_explorer.store.facts import LINK, MENTION, encode
from graph_explorer.store.queries.portable import local_key
from graph_explorer.store.search.documents import refresh_owners
from graph_explorer.store.search.indexing import index_evidence
from graph_explorer.store.sql import INSERT_LINK, INSERT_NODE, batched
from graph_explorer.store.store import Store
from graph_explorer.store.writing.bulk import insert_rows
from graph_explorer.store.writing.current import refresh
from graph_explorer.store.writing.observation import Observer
from graph_explorer.store.writing.supersession import Touched, apply_supersession

_SCRATCH = """
CREATE TEMP TABLE restored (name TEXT PRIMARY KEY, here INTEGER NOT NULL) WITHOUT ROWID;
CREATE TEMP TABLE held (observed_at TEXT, id INTEGER, PRIMARY KEY (observed_at, id)) WITHOUT ROWID;
INSERT INTO held SELECT observed_at, id FROM observations WHERE NOT withdrawn
"""


class StoredFact(NamedTuple):
    """With this project's ids, and its value as JSON."""

    topic: str
    node: int | None
    link: int | None
    field: str
    item: str | None
    value: str | None
    volatile: str | None
    capture: int | None
    locator: str


class Restorer:
    """Use it inside one transaction. A `name` is an id in the other project, such as n12 or l4."""

    def __init__(self, store: Store) -> None:
        self._store, self._db = store, store.db
        self._db.rows(_SCRATCH)
        self._cursor = self._db.connection.cursor()
        self._last_held = self._db.value("SELECT coalesce(max(id), 0) FROM observations")
        self.deletions_ignored = 0

    def here(self, name: str) -> int | None:
        found: int | None = self._cursor.execute("SELECT here FROM restored WHERE name = ?", (name,)).get
        return found

    def add_node(
        self, name: str, family: str, key: str, type: str, label: str, position: Sequence[float] | None
    ) -> None:
        key = local_key(self._db, family, key)
        sql = "SELECT id, visible OR merged_into IS NOT NULL FROM nodes WHERE family = ? AND key = ?"
        found = self._db.rows(sql, family, key)
        node, shown = found[0] if found else (self._db.insert(INSERT_NODE, family, key, type, label), False)
        self._name(name, node, shown)
        if position:
            self._db.execute("INSERT OR IGNORE INTO positions VALUES (?, ?, ?)", node, *position)

    def add_link(self, name: str, ends: tuple[int, int], relation: str, key: str) -> None:
        sql = "SELECT id, standing FROM links WHERE source = ? AND target = ? AND relation = ? AND key = ?"
        values = *ends, relation, key
        self._name(name, *(self._db.rows(sql, *values) or [(self._db.insert(INSERT_LINK, *values), 0)])[0])

    def add_observation(self, observer: Observer, replaced: list[str], facts: list[StoredFact]) -> None:
        """What this project already holds of the same observation is not written again."""
        held = self._held_facts(observer)
        new = [fact for fact in facts if fact not in held] if held else facts
        missing = [fact for fact in new if not self._hides_what_is_shown(fact)]
        self.deletions_ignored += len(new) - len(missing)
        if not missing and (held is not None or observer.node is None):
            return
        written = missing if observer.node is None else facts  # a task's observation replaces its twin as a whole
        observation = self._db.insert(
            """INSERT INTO observations (run, node, origin, enricher, profile, complete, observed_at, topics,
               looked_for, fallen) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            *(observer.run, observer.node, observer.origin, observer.enricher, observer.profile, observer.complete),
            *(observer.observed_at, encode(sorted({fact.topic for fact in written})), encode(observer.looked_for)),
            encode(replaced),
        )
        rows = [(observation, *fact, fact.topic not in replaced) for fact in written]
        insert_rows(self._db, f"facts (observation, {', '.join(StoredFact._fields)}, standing)", rows)

    def finish(self) -> tuple[dict[str, int], int]:
        """Works out the current values. Returns how many of the file's nodes, by type, and links are visible."""
        db, touched = self._db, Touched()
        tasks = """SELECT DISTINCT node, enricher, profile FROM observations WHERE id > ? AND node IS NOT NULL
                   AND enricher IS NOT NULL AND profile IS NOT NULL"""
        for node, enricher, profile in db.rows(tasks, self._last_held):
            apply_supersession(db, node, enricher, profile, touched)
        for column in ("link", "node"):  # merges are links, and decide which facts are a node's
            sql = f"SELECT DISTINCT {column} FROM facts WHERE observation > ? AND {column} IS NOT NULL ORDER BY 1"
            for batch in batched((row[0] for row in db.execute(sql, self._last_held)), 20_000):
                refresh(db, Touched(links=set(batch)) if column == "link" else Touched(nodes=set(batch)))
        refresh(db, touched)
        named = "SELECT here FROM restored WHERE name GLOB ?"
        by_type = db.rows(f"SELECT type, count(*) FROM nodes WHERE visible AND id IN ({named}) GROUP BY type", "n*")
        links = db.value(f"SELECT count(*) FROM visible_links WHERE id IN ({named})", "l*")
        db.rows("DROP TABLE restored; DROP TABLE held")
        return dict(by_type), links

    def index_text(self, sha256: str) -> None:
        """Indexes the captures whose bytes arrived after their rows."""
        for capture, kind in self._db.rows("SELECT id, kind FROM captures WHERE sha256 = ?", sha256):
            index_evidence(self._db, self._store.evidence, capture, kind, sha256)
            refresh_owners(self._db, capture)

    def _name(self, name: str, here: int, was_shown: Any) -> None:
        self._db.execute("INSERT OR IGNORE INTO restored VALUES (?, ?)", name, here)
        if was_shown:
            self._db.execute("INSERT OR IGNORE INTO restored VALUES (?, ?)", f"shown {name[0]}{here}", here)

    def _hides_what_is_shown(self, fact: StoredFact) -> bool:
        """Somebody else's deletion takes nothing away from this project."""
        if fact.value is not None or fact.field not in (MENTION, LINK):
            return False
        return self.here(f"shown n{fact.node}" if fact.link is None else f"shown l{fact.link}") is not None

    def _held_facts(self, observer: Observer) -> set[StoredFact] | None:
        """Returns the facts that this project has from the same observer at the same moment, or None."""
        twins = self._db.rows(
            """SELECT id FROM held CROSS JOIN observations USING (id, observed_at)
               WHERE held.observed_at = ?1 AND origin = ?2 AND enricher IS ?3
               AND (?4 IS NULL OR node IS ?4 OR node IS NULL)""",
            *(observer.observed_at, observer.origin, observer.enricher, observer.node),
        )
        sql = f"SELECT {', '.join(StoredFact._fields)} FROM facts WHERE observation = ?"
        return {StoredFact._make(row) for (twin,) in twins for row in self._db.execute(sql, twin)} if twins else None
