"""Makes a project of any size in bulk SQL: `python benchmarks/big_project.py DIR [NODES [LINKS]]`.

It is one import of made-up people and organisations, each with its fact and search entry. Every node after the first
links to an earlier one; half of all links lean towards the oldest nodes, which become hubs. The same sizes give the
same graph.
"""

import sys
from pathlib import Path

from graph_explorer.model.clock import now
from graph_explorer.operations.workspace import Workspace

_NUMBERS = "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?1)"
_NODES = f"""{_NUMBERS},
    named AS (SELECT n, iif(n % 4 = 1, 'Organization', 'Person') AS type,
              '["Ana","Bo","Cyrus","Dara","Eli","Fen","Gus"]' ->> (n % 7) || ' ' || printf('Name%x', n) AS label
              FROM numbers)
    INSERT INTO nodes (id, family, key, visible, type, label, revision, metadata)
    SELECT n, type, 'key:' || n, 1, type, label, 1, json_object('name', label) FROM named"""
_LINKS = f"""{_NUMBERS},
    drawn AS (SELECT n, 2 + (n - 1) % (?2 - 1) AS source, (n * 48271 % 2147483647) * (n * 16807 % 2147483647)
              % 1000003 / 1000003.0 AS chance FROM numbers),
    ends AS (SELECT n, source, 1 + CAST((source - 1) * iif(n % 2, chance, pow(chance, 4)) AS INTEGER) AS target
             FROM drawn)
    INSERT OR IGNORE INTO links (source, relation, target, key, standing, from_node, to_node, revision)
    SELECT source, '["knows","works_with","mentions"]' ->> (n / ?2 % 3), target, '', 1, source, target, 1 FROM ends"""
_FACTS = """
    INSERT INTO facts (observation, topic, node, field, value, locator)
    SELECT 1, '', id, '@node', json_array(1, type, label, json(metadata)), '' FROM nodes;
    INSERT INTO facts (observation, topic, link, field, value, locator) SELECT 1, '', id, '@link', '{}', '' FROM links;
    INSERT INTO node_words (rowid, label, metadata) SELECT id, label, label FROM nodes;
    UPDATE revision SET number = 1"""


def make_big_project(folder: Path, nodes: int, links: int) -> Path:
    if (folder / "graph.db").exists():
        raise SystemExit(f"{folder} already holds a project. Name a new folder.")
    with Workspace(folder) as workspace:
        db = workspace.store.db
        db.rows("PRAGMA synchronous = OFF; PRAGMA cache_size = -400000")
        with db.transaction():
            run = workspace.store.runs.add_run("import", "made-up graph", "person")
            db.execute(
                """INSERT INTO observations (run, origin, complete, observed_at, topics)
                   VALUES (?, 'import', 1, ?, '[""]')""",
                *(run, now()),
            )
            db.rows(_NODES, nodes)
            db.rows(_LINKS, links, nodes)
            db.rows(_FACTS)
        db.rows("PRAGMA wal_checkpoint(TRUNCATE)")
    return folder


if __name__ == "__main__":
    size = int(sys.argv[2]) if len(sys.argv) > 2 else 1_000_000
    print(make_big_project(Path(sys.argv[1]), size, int(sys.argv[3]) if len(sys.argv) > 3 else 3 * size))
