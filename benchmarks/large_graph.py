"""One hop and text search in a graph of a million nodes and three million links, through the operations.

Making the graph takes a few minutes; `--project DIR` keeps it for the next run.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.big_project import make_big_project
from graph_explorer.home.folder import Home
from graph_explorer.operations.finding.search import find_nodes
from graph_explorer.operations.graph.nodes import neighbours
from graph_explorer.operations.workspace import Workspace

NODES = 1_000_000


def report(name: str, ask: Callable[[str], object], questions: Sequence[str]) -> None:
    milliseconds, totals = [], []
    for question in questions:
        started = time.perf_counter()
        totals.append(ask(question).total)
        milliseconds.append(1000 * (time.perf_counter() - started))
    assert min(totals) > 0, name
    median, p95 = statistics.median(milliseconds), statistics.quantiles(milliseconds, n=20, method="inclusive")[-1]
    print(f"  {name:38}median {median:6.1f} ms, p95 {p95:6.1f} ms; {min(totals):,} to {max(totals):,} results")


def measure(workspace: Workspace) -> None:
    draw = random.Random(0)
    ids = [f"n{draw.randint(1, NODES)}" for _ in range(500)]
    labels = [workspace.store.graph.node(int(id[1:])).label for id in ids[:200]]
    find_nodes(workspace, labels[0]), neighbours(workspace, ids[0])  # the first call builds their schemas

    print("One hop: the first 200 neighbours and their number (the target is 20 ms at p95)")
    report("any node", lambda id: neighbours(workspace, id), ids)
    report(
        "the 50 oldest nodes, which are hubs", lambda id: neighbours(workspace, id), [f"n{n + 1}" for n in range(50)]
    )
    print("Text search: the best 100 and their number (the target is 100 ms at p95)")
    searches = {
        "a full name": labels,
        "a rare word": [label.split()[1] for label in labels],
        "the start of a word": [label.split()[1][:6] for label in labels[:60]],
        "a word in every seventh node": [label.split()[0] for label in labels[:40]],
        "the start of a word in every node": ["Name"] * 5,
    }
    for name, texts in searches.items():
        report(name, lambda text: find_nodes(workspace, text), texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--project", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.project or Path(scratch, "project")
        if not (folder / "graph.db").exists():
            make_big_project(folder, NODES, 3 * NODES)
        with Workspace(folder, home=Home(Path(scratch, "home"))) as workspace:
            measure(workspace)


if __name__ == "__main__":
    main()
