"""What changed: a node's history, and the difference between readings."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from itertools import takewhile
from math import inf
from typing import Annotated

from pydantic import Field

from graph_explorer.messages import Message, joined
from graph_explorer.model.ids import parse_id
from graph_explorer.model.outcomes import SUCCEEDED, Outcome
from graph_explorer.operations.graph.nodes import NodeId, node_row
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.provenance.differences import Change as Change
from graph_explorer.operations.provenance.differences import Pairs, Verb, differences, verb_for
from graph_explorer.operations.views import Node, View, node_view
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.queries.graph import NodeRow
from graph_explorer.store.queries.history import HistoryStep, Key, latest_reading_run, observed_nodes, replay
from graph_explorer.store.queries.imported_changes import imported_changes
from graph_explorer.store.runs import RunRow, TaskRow
from graph_explorer.store.store import Store

_LAST_RUN = 2**62
_RUNS_AT_ONCE = 50
_NODES_AT_ONCE = 500
MOST_CHANGES = 10_000


class NotChecked(View):
    """Records that lie outside the range that was read again. They may or may not still be there."""

    node: str
    field: str
    count: int


class NotRead(ViewWithMessages):
    """A task that failed, or read only a part. What it did not read may or may not have changed."""

    run: str
    node: str
    outcome: Outcome
    message: Text


class Diff(View):
    runs: list[str] = Field(description="The runs whose readings were compared with what was held before")
    changes: list[Change]
    not_checked: list[NotChecked]
    not_read: list[NotRead] = Field(default_factory=list, description="Failed or incomplete tasks from these runs on")
    total: int = Field(default=0, description="How many changes there are, also beyond `limit`")
    totals: dict[Verb, int] = Field(default_factory=dict, description="How many were added, edited and removed")


class HistoryEntry(View):
    run: str
    origin: str
    enricher: str | None
    observed_at: str
    complete: bool = Field(description="False when an enricher read only a part")
    changes: list[Change]
    not_checked: list[NotChecked]


class History(View):
    node: Node
    history: list[HistoryEntry] = Field(description="Oldest first")


@operation(Effect.READ)
def history(workspace: Workspace, /, id: NodeId) -> History:
    """Every reading and edit of a node, with what each added, edited or removed."""
    store, node = workspace.store, node_row(workspace, id)
    entries = [
        HistoryEntry(
            run=f"r{step.run}",
            origin=step.origin,
            enricher=step.enricher,
            observed_at=step.observed_at,
            complete=step.complete or step.origin != "enricher",
            changes=[describe() for _, describe in differences(store, node, step.changes, step.complete)],
            not_checked=_not_checked(node, step.unchecked),
        )
        for step in replay(store.db, store.graph.group(node.id))
        if step.changes or step.unchecked
    ]
    return History(node=node_view(node), history=entries)


@operation(Effect.READ)
def diff(
    workspace: Workspace,
    /,
    id: Annotated[str | None, Field(description="Default: every node that was read")] = None,
    since: Annotated[str | None, Field(description="All that came after this run; default: the latest reading")] = None,
    limit: Annotated[int, Field(ge=0, description="The most changes to list; all are counted")] = MOST_CHANGES,
) -> Diff:
    """Fields, text, records and links that were added, edited or removed. Volatile fields are ignored."""
    store = workspace.store
    nodes = None if id is None else [node_row(workspace, id)]
    if since is not None:
        first, last = store.runs.run(parse_id("r", since)).id + 1, _LAST_RUN
    elif nodes is None:
        first = last = latest_reading_run(store.db) or 0
    else:
        steps = replay(store.db, store.graph.group(nodes[0].id))
        first = last = [0, *(step.run for step in steps if step.changes and step.origin in ("enricher", "import"))][-1]
    result = diff_of_runs(store, first, last, nodes, limit)
    result.not_read = _not_read(store, first, None if nodes is None else store.graph.group(nodes[0].id))
    return result


def _not_read(store: Store, first_run: int, nodes: Container[int] | None) -> list[NotRead]:
    """For each node and enricher, the latest task from that run on, unless it succeeded and read everything."""
    runs = takewhile(lambda run: run.id >= first_run, _runs_newest_first(store))
    latest: dict[tuple[int, str], TaskRow] = {}
    for task in (task for run in runs if run.status != "undone" for task in store.runs.tasks(run.id)):
        latest.setdefault((task.node, task.enricher), task)
    return [
        NotRead(
            run=f"r{task.run}",
            node=f"n{task.node}",
            outcome=task.outcome,
            message=joined(*task.warnings) if task.outcome in SUCCEEDED else task.message,
        )
        for task in latest.values()
        if not _read_everything(task) and (nodes is None or task.node in nodes)
    ]


def _read_everything(task: TaskRow) -> bool:
    """An attachment that failed leaves its page's reading complete, but nobody knows whether the file changed."""
    missed_a_file = any(isinstance(each, Message) and each.code == "extract.not_read" for each in task.warnings)
    return task.outcome in SUCCEEDED and task.complete and not missed_a_file


def _runs_newest_first(store: Store) -> Iterator[RunRow]:
    for offset in range(0, store.runs.count_runs(), _RUNS_AT_ONCE):
        yield from store.runs.runs(_RUNS_AT_ONCE, offset)


def diff_of_runs(
    store: Store, first: int, last: int, nodes: list[NodeRow] | None = None, limit: int | None = None
) -> Diff:
    """Lists `limit` changes and counts all. A link's change is listed once, at the first of its two nodes."""
    result, runs, links = Diff(runs=[], changes=[], not_checked=[]), set[int](), set[int]()
    totals: Counter[Verb] = Counter()
    ids = observed_nodes(store.db, first, last) if nodes is None else [node.id for node in nodes]
    for start in range(0, len(ids), _NODES_AT_ONCE):
        batch = ids[start : start + _NODES_AT_ONCE]
        imported = imported_changes(store.db, batch, first, last)
        for id in batch:
            room = inf if limit is None else limit - len(result.changes)
            stated = imported.get(id)
            verbs = [
                verb_for(each.before, each.after) for each in stated or () if each.link not in links and each.differs
            ]
            if stated is not None and not (verbs and room):  # nothing of it is listed, so it needs no replay
                totals.update(verbs)
                runs.update(run for each in stated for run in each.runs)
                links.update(each.link for each in stated if each.link is not None)
                continue
            node = store.graph.node(id)
            steps = [step for step in replay(store.db, store.graph.group(node.id)) if first <= step.run <= last]
            runs.update(step.run for step in steps if step.changes)
            net = _net_changes(steps)
            unlisted = {key: pair for key, pair in net.items() if key.link not in links}
            found = list(differences(store, node, unlisted, all(step.complete for step in steps[-1:])))
            totals.update(verb for verb, _ in found)
            result.changes += [describe() for index, (_, describe) in enumerate(found) if index < room]
            result.not_checked += _not_checked(node, {key for step in steps for key in step.unchecked} - net.keys())
            links.update(key.link for key in net if key.link is not None)
    result.runs = [f"r{run}" for run in sorted(runs)]
    result.total, result.totals = totals.total(), dict(totals)
    return result


def _net_changes(steps: list[HistoryStep]) -> Pairs:
    net: Pairs = {}
    for step in steps:
        for key, (before, after) in step.changes.items():
            net[key] = net[key][0] if key in net else before, after
    return net


def _not_checked(node: NodeRow, keys: Iterable[Key]) -> list[NotChecked]:
    counts = Counter(key.field for key in keys)
    return [NotChecked(node=f"n{node.id}", field=name, count=count) for name, count in counts.items()]
