"""Erasing a node for good. Only this and `discarding` delete facts or evidence."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from graph_explorer.model.captures import Capture
from graph_explorer.store.facts import MENTION, encode
from graph_explorer.store.queries.sources import stated_values
from graph_explorer.store.search.documents import refresh_documents
from graph_explorer.store.search.passages import rebuild_vocabulary, remove_texts
from graph_explorer.store.sql import IN_FIRST
from graph_explorer.store.store import Store
from graph_explorer.store.writing.current import refresh
from graph_explorer.store.writing.supersession import Touched

ERASED = "[purged]"
_SHORTEST_NAME = 3
_NOT_A_TASK = "NOT IN (SELECT id FROM tasks UNION SELECT 0)"
# These choose among the product's own words. Purging a company called Google must leave `engine: google` resumable.
_SETTINGS = frozenset({"enricher", "engine", "browser_profile", "wait", "consent", "language", "over", "types", "name"})
_CITED = """SELECT capture FROM facts WHERE capture IS NOT NULL AND ({0})
            UNION SELECT each.value FROM facts, json_each(facts.value, '$.captures') AS each
                  WHERE field = '@visit' AND ({0})
            UNION SELECT each.value FROM tasks, json_each(tasks.captures) AS each WHERE {1}
            UNION SELECT capture FROM candidates WHERE capture IS NOT NULL AND {1}"""
# The captures of one page at one moment stay or go together, so that a page which other facts cite can be replayed.
_UNCITED = f"""SELECT id FROM captures WHERE (captured_at, url) NOT IN (
                   SELECT captured_at, url FROM captures WHERE id IN ({_CITED.format(1, 1)}))"""
# What undone runs said can be neither seen nor purged by its own id, so whatever of it names the node goes too.
_UNDONE_MENTIONS = """SELECT said.id FROM observations CROSS JOIN facts AS said ON said.observation = observations.id
                      WHERE withdrawn AND said.value != scrub(said.value)"""
_UNDONE_NAMESAKES = """
    SELECT id FROM nodes WHERE NOT visible AND (label != scrub(label) OR metadata != scrub(metadata)) AND NOT EXISTS (
        SELECT 1 FROM facts JOIN observations ON observations.id = observation
        WHERE facts.node = nodes.id AND NOT withdrawn)"""


@dataclass
class Erasure:
    nodes: list[int]
    names: list[str] = field(default_factory=list)
    facts: int = 0
    links: int = 0
    tasks: int = 0
    kept: list[Capture] = field(default_factory=list)  # cited by the node, and by something else too


def erase_rows(store: Store, group: list[int], *, with_findings: bool) -> Erasure:
    """Call it inside a transaction. `with_findings` also erases all that tasks on these nodes said of others."""
    db, erasure = store.db, Erasure(list(group), _names(store, group))
    pattern = name_pattern(erasure.names)
    db.connection.create_scalar_function("scrub", lambda *text: pattern.sub(ERASED, str(text[0])), 1)
    group = [*group, *(row[0] for row in db.rows(_UNDONE_NAMESAKES))]
    ids = encode(group)
    own = f"observation IN (SELECT id FROM observations WHERE node {IN_FIRST})"
    links = f"SELECT id FROM links WHERE source {IN_FIRST} OR target {IN_FIRST}"
    doomed = f"facts.node {IN_FIRST} OR link IN ({links}) OR ({own} AND {1 if with_findings else 'NOT standing'})"
    doomed += f" OR facts.id IN ({_UNDONE_MENTIONS})"
    cited = [row[0] for row in db.rows(_CITED.format(doomed, f"node {IN_FIRST}"), ids)]
    deleted = db.rows(f"DELETE FROM facts WHERE {doomed} RETURNING node, link, observation", ids)
    touched = Touched({row[0] for row in deleted} - {None}, {row[1] for row in deleted} - {None})
    # What its tasks said of other nodes stays, cut loose from it. A topic can hold a query, so that goes.
    db.execute(f"UPDATE facts SET topic = '' WHERE {own}", ids)
    cut_loose = """node = NULL, task = NULL, topics = '[""]', looked_for = '[]', fallen = '[]'"""
    db.execute(f"UPDATE observations SET {cut_loose} WHERE node {IN_FIRST}", ids)
    bare = f"SELECT id FROM nodes WHERE id {IN_FIRST} AND NOT EXISTS (SELECT 1 FROM facts WHERE node = nodes.id)"
    erasure.nodes = sorted({*group, *(row[0] for row in db.rows(bare, encode(list(touched.nodes))))})
    erasure.facts = len(deleted)
    _erase_nodes(store, erasure, touched)
    _scrub_text(store, pattern, {row[2] for row in deleted})
    remove_texts(db, [row[0] for row in db.rows(f"DELETE FROM captures WHERE id IN ({_UNCITED}) RETURNING id")])
    rebuild_vocabulary(db)
    erasure.kept = list(store.captures.by_id(cited).values())
    return erasure


def name_pattern(names: Iterable[str]) -> re.Pattern[str]:
    """Matches the names as plain text and as they are spelled inside JSON, but not within a longer word."""
    spellings = sorted({each for name in names for each in (name, encode(name)[1:-1])}, key=len, reverse=True)
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, spellings)) or '(?!)'})(?![^\W_])", re.IGNORECASE)


def _names(store: Store, group: list[int]) -> list[str]:
    """Every way in which the node was ever named."""
    names: set[object] = set()
    sql = f"SELECT field, value FROM facts WHERE node {IN_FIRST} AND field IN ('{MENTION}', '@label', 'final_url')"
    for name, stored in store.db.rows(sql, encode(group)):
        names.update(value for said, value in stated_values(name, stored) if said not in ("@type", "platform"))
    names.update(row[0] for row in store.db.rows(f"SELECT label FROM nodes WHERE id {IN_FIRST}", encode(group)))
    return sorted(name for name in names if isinstance(name, str) and len(name) >= _SHORTEST_NAME)


def _erase_nodes(store: Store, erasure: Erasure, touched: Touched) -> None:
    db, ids = store.db, encode(erasure.nodes)
    links = db.rows(
        f"""DELETE FROM links WHERE source {IN_FIRST} OR target {IN_FIRST}
            OR NOT EXISTS (SELECT 1 FROM facts WHERE link = links.id) RETURNING id""",
        ids,
    )
    db.execute(f"DELETE FROM facts WHERE link {IN_FIRST}", encode([row[0] for row in links]))
    erasure.links = len(links)
    erasure.tasks = len(db.rows(f"DELETE FROM tasks WHERE node {IN_FIRST} RETURNING id", ids))
    for table, columns in (("crawls", ["task"]), ("leads", ["task", "source", "crawl"])):
        db.execute(f"DELETE FROM {table} WHERE {' OR '.join(f'{it} {_NOT_A_TASK}' for it in columns)}")
    candidates = db.rows(f"DELETE FROM candidates WHERE node {IN_FIRST} OR other {IN_FIRST} RETURNING id", ids)
    for table in ("proposals", "decisions", "watch_hits"):
        db.execute(f"DELETE FROM {table} WHERE candidate {IN_FIRST}", encode([row[0] for row in candidates]))
    for table, column in (("node_words", "rowid"), ("positions", "node"), ("alert_changes", "node"), ("nodes", "id")):
        db.execute(f"DELETE FROM {table} WHERE {column} {IN_FIRST}", ids)
    refresh_documents(db, erasure.nodes, {})
    refresh(db, touched)


def _scrub_text(store: Store, pattern: re.Pattern[str], observations: set[int]) -> None:
    db = store.db
    edits = f"kind = 'edit' AND id IN (SELECT run FROM observations WHERE id {IN_FIRST})"
    db.execute(f"UPDATE runs SET title = ?2, coded = NULL WHERE {edits}", encode(list(observations)), ERASED)
    db.execute("UPDATE candidates SET reasons = '[]' WHERE kind = 'duplicate' AND reasons != scrub(reasons)")
    for table in ("runs", "tasks"):
        db.execute(f"UPDATE {table} SET coded = NULL WHERE coded != scrub(coded)")
    db.execute("UPDATE runs SET title = scrub(title) WHERE kind != 'enricher' AND title != scrub(title)")
    db.execute("DELETE FROM leads WHERE task IS NULL AND (url != scrub(url) OR text != scrub(text))")
    db.execute("UPDATE leads SET text = scrub(text) WHERE text != scrub(text)")
    db.execute("UPDATE tasks SET message = scrub(message) WHERE message != scrub(message)")
    for table in ("draft_items", "draft_settings"):
        db.execute(f"UPDATE {table} SET text = scrub(text) WHERE text != scrub(text)")
    db.execute("DELETE FROM alert_changes WHERE change != scrub(change)")
    db.execute("UPDATE alerts SET message = ?1 WHERE message != scrub(message)", encode(ERASED))
    db.execute("UPDATE alerts SET watch = scrub(watch) WHERE watch != scrub(watch)")
    db.execute("UPDATE watches SET name = scrub(name) || ' ' || id WHERE name != scrub(name)")
    for table, column in (("tasks", "warnings"), ("tasks", "params"), ("runs", "spec"), ("watches", "options")):
        for row, text in db.rows(f"SELECT id, {column} FROM {table} WHERE {column} != scrub({column})"):
            db.execute(
                f"UPDATE {table} SET {column} = ? WHERE id = ?", encode(_scrub_json(json.loads(text), pattern)), row
            )


def _scrub_json(data: Any, pattern: re.Pattern[str]) -> Any:
    if isinstance(data, dict):
        kept = _SETTINGS - {"name"} if "steps" in data else _SETTINGS  # nothing refers to a playbook's own name
        return {name: value if name in kept else _scrub_json(value, pattern) for name, value in data.items()}
    if isinstance(data, list):
        return [_scrub_json(value, pattern) for value in data]
    return pattern.sub(ERASED, data) if isinstance(data, str) else data
