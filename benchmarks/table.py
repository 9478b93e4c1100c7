"""How soon the table of 100,000 nodes is filtered, sorted and paged: `python benchmarks/table.py`.

Every node has an amount and a date written as text, nearly all of them different. The operations are called directly.
"""

import os
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

from big_project import make_big_project

from graph_explorer.operations.graph import table
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.writing.current import next_revision

ROUNDS = 5
_FIELDS = """UPDATE nodes SET tags = iif(id % 100, '[]', '["lead"]'), metadata = json_set(metadata,
    '$.age', id * 7 % 90,
    '$.paid', printf('$%,d.%02d', id * 48271 % 9999991, id % 100),
    '$.signed', strftime('%d/%m/%Y', 2440000 + id * 16807 % 20011))"""
CASES = {
    "the last page": partial(table.table_page, offset=99_800),
    "filtered by a tag": partial(table.table_page, filter={"tag": "lead"}, sort="paid"),
    **{
        f"sorted by {key}": partial(table.table_page, sort=key) for key in ("age", "paid", "signed", "@label", "@links")
    },
    "the next sorted page": partial(table.table_page, sort="@links", offset=200),
    "the columns": table.table_fields,
    "the counts of types and tags": table.count_nodes,
}


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="gx-benchmark-") as scratch:
        os.environ["GX_HOME"] = str(Path(scratch, "home"))
        with Workspace(make_big_project(Path(scratch, "big"), 100_000, 300_000)) as workspace:
            workspace.store.db.execute(_FIELDS)
            for name, ask in CASES.items():
                rounds = []
                for _ in range(ROUNDS):
                    if name != "the next sorted page":
                        next_revision(workspace.store.db)  # so that the last order is not used again
                    started = time.perf_counter(), time.process_time()
                    ask(workspace)
                    rounds.append((time.perf_counter() - started[0], time.process_time() - started[1]))
                wall, cpu = map(statistics.median, zip(*rounds, strict=True))
                print(f"{name}: {wall * 1000:.0f} ms ({cpu * 1000:.0f} ms of CPU)")


if __name__ == "__main__":
    main()
