"""How soon 100,000 nodes are searched, filtered, sorted and paged, and put on a timeline.

Every node has an amount and a date written as text, and nearly all amounts differ. The operations are called directly.
`--project DIR` keeps the project for the next run.
"""

import argparse
import os
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.big_project import make_big_project
from graph_explorer.operations.finding.search import find_nodes
from graph_explorer.operations.graph import table
from graph_explorer.operations.timeline.events import list_events
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.writing.current import next_revision

ROUNDS = 7
_FIELDS = """UPDATE nodes SET tags = iif(id % 100, '[]', '["lead"]'), metadata = json_set(metadata,
    '$.age', id * 7 % 90,
    '$.paid', printf('$%,d.%02d', id * 48271 % 9999991, id % 100),
    '$.signed', strftime('%d/%m/%Y', 2440000 + id * 16807 % 20011))"""
_PERIOD = {"since": "1990", "until": "1999"}
AFTER_A_CHANGE = {
    "search for the starts of a name": partial(find_nodes, text="Cy Name1f"),
    "search for a word in every node": partial(find_nodes, text="Name"),
    "the last page": partial(table.table_page, offset=99_800),
    "filtered by a tag": partial(table.table_page, filter={"tag": "lead"}, sort="paid"),
    "filtered by type": partial(table.table_page, filter={"without_types": ["Organization"]}),
    **{
        f"sorted by {key}": partial(table.table_page, sort=key) for key in ("age", "paid", "signed", "@label", "@links")
    },
    "the columns": table.table_fields,
    "the counts of types and tags": table.count_nodes,
    "opening the timeline": partial(list_events, limit=100),
}
UNCHANGED = {
    "the next sorted page": partial(table.table_page, sort="@links", offset=200),
    "ten years of the timeline": partial(list_events, limit=100, **_PERIOD),
    "filtered by those years": partial(table.table_page, filter={"period": _PERIOD}),
}


def measure(workspace: Workspace) -> None:
    for name, ask in (AFTER_A_CHANGE | UNCHANGED).items():
        rounds = []
        for _ in range(ROUNDS):
            if name in AFTER_A_CHANGE:
                next_revision(workspace.store.db)  # so that no earlier answer is used again
            started = time.perf_counter(), time.process_time()
            ask(workspace)
            rounds.append((1000 * (time.perf_counter() - started[0]), 1000 * (time.process_time() - started[1])))
        wall, cpu = map(statistics.median, zip(*rounds, strict=True))
        print(f"  {name:34}median {wall:5.0f} ms; CPU median {cpu:5.0f} ms, first round {rounds[0][1]:5.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--project", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="gx-benchmark-") as scratch:
        os.environ["GX_HOME"] = str(Path(scratch, "home"))
        folder = options.project or Path(scratch, "big")
        is_new = not (folder / "graph.db").exists()
        with Workspace(make_big_project(folder, 100_000, 300_000) if is_new else folder) as workspace:
            if is_new:
                workspace.store.db.execute(_FIELDS)
            print("The target for search, filter and sort is 300 ms")
            measure(workspace)


if __name__ == "__main__":
    main()
