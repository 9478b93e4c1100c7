"""Looking at runs, and stopping, undoing or redoing them."""

import time
from typing import Annotated, Any

from pydantic import Field

from graph_explorer.messages import message
from graph_explorer.model.crawling import SkipReason
from graph_explorer.model.errors import InputError
from graph_explorer.model.ids import parse_id
from graph_explorer.model.outcomes import Outcome
from graph_explorer.operations.graph.nodes import Limit, Offset
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.running.descriptions import describe_run
from graph_explorer.operations.running.skipped import SkippedLink, list_skipped
from graph_explorer.operations.screening.freshness import Freshness
from graph_explorer.operations.teaching.type_runs import restoring_types
from graph_explorer.operations.views import CaptureView, Node, View, capture_view, node_view
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.runs import RunKind, RunRow, RunStatus, TaskRow
from graph_explorer.store.store import Store

RunId = Annotated[str, Field(description="A run's id, such as r3")]
_POLL_S = 0.2
_MOST_SKIPPED = 500


class RunSummary(ViewWithMessages):
    id: str
    kind: RunKind
    status: RunStatus
    title: Text
    description: Text = Field(default="", description="What it did, with names in place of ids")
    actor: str = Field(description="Who started it: person or model")
    project: str
    started_at: str
    finished_at: str | None
    outcomes: dict[Outcome, int] = Field(description="How many tasks have each outcome")
    incomplete: int = Field(description="How many of the ok and empty tasks read only a part")
    notices: list[Text] = Field(description="What the person should know of the run as a whole")
    skipped_counts: dict[SkipReason, int] = Field(
        default_factory=dict, description="The addresses left unopened, by reason"
    )


class Task(ViewWithMessages):
    id: str
    enricher: str
    params: dict[str, Any]
    target: Node
    outcome: Outcome
    complete: bool
    message: Text
    warnings: list[Text]
    nodes: list[Node]
    captures: list[CaptureView]


class Run(RunSummary):
    tasks: list[Task]
    skipped: list[SkippedLink] = Field(default_factory=list, description="The first 500 addresses left unopened")


class RunList(View):
    runs: list[RunSummary]
    total: int


@operation(Effect.READ)
def list_runs(workspace: Workspace, /, limit: Limit = 50, offset: Offset = 0) -> RunList:
    """Lists runs, newest first. Edits and imports are runs too."""
    runs = workspace.store.runs
    return RunList(runs=[_summary(workspace, run) for run in runs.runs(limit, offset)], total=runs.count_runs())


@operation(Effect.READ)
def get_run(
    workspace: Workspace,
    /,
    id: RunId,
    limit: Limit | None = None,
    offset: Offset = 0,
    unfinished: Annotated[
        bool, Field(description="Only tasks that are not ok or empty, or that read only a part")
    ] = False,
) -> Run:
    """One run with its tasks, in the order of the targets."""
    store = workspace.store
    run = store.runs.run(parse_id("r", id))
    tasks = store.runs.tasks(run.id, -1 if limit is None else limit, offset, unfinished=unfinished, or_incomplete=True)
    skipped = list_skipped(workspace, id, limit=_MOST_SKIPPED).skipped
    result = Run(**dict(_summary(workspace, run)), skipped=skipped, tasks=[_task(store, task) for task in tasks])
    freshness = Freshness(workspace)
    for task, shown in zip(tasks, result.tasks, strict=True):
        if task.enricher == "screen_lists":
            # What is wrong with a list is said once for the run, and not by every task that searched it.
            result.notices += [each for each in shown.warnings if each not in result.notices]
            shown.warnings = freshness.warnings(task) if task.outcome is Outcome.EMPTY else []
    return result


@operation(Effect.READ)
def wait_for_run(workspace: Workspace, /, id: RunId, timeout_s: Annotated[float, Field(ge=0)] = 0) -> RunSummary:
    """Returns when the run is no longer running, or after `timeout_s`."""
    run, deadline = parse_id("r", id), time.monotonic() + timeout_s
    while True:
        pause, runner = max(0, min(_POLL_S, deadline - time.monotonic())), workspace.started_runner
        owned = runner is not None and runner.wait(run, pause)
        row = workspace.store.runs.run(run)
        if row.status != "running" and runner is not None:
            runner.wait(run, 5)  # its lock comes free a moment after its status is written
        if row.status != "running" or time.monotonic() >= deadline:
            return _summary(workspace, row)
        if not owned:
            time.sleep(pause)


@operation(Effect.WRITE)
def cancel_run(workspace: Workspace, /, id: RunId) -> RunSummary:
    """Stops a run in whichever process owns it. What is finished is kept, and the rest can be resumed."""
    if runner := workspace.started_runner:
        runner.stop(parse_id("r", id))
    workspace.store.runs.request_cancel(parse_id("r", id))
    return wait_for_run(workspace, id, timeout_s=60)


@operation(Effect.DESTRUCTIVE)
def undo_run(workspace: Workspace, /, id: RunId) -> RunSummary:
    """Takes a run back, so that what stood before stands again. Its evidence is kept, and it can be redone."""
    with restoring_types(workspace, parse_id("r", id)):
        workspace.store.undo(parse_id("r", id))
    return wait_for_run(workspace, id)


# What comes back can be a deletion or a person's decision, so a model must ask first.
@operation(Effect.DESTRUCTIVE)
def redo_run(
    workspace: Workspace, /, id: Annotated[str | None, Field(description="Default: the run undone last")] = None
) -> RunSummary:
    """Brings back an undone run from what it stored. Nothing is fetched again."""
    run = workspace.store.runs.last_undone() if id is None else parse_id("r", id)
    if run is None:
        raise InputError(message("run.nothing_to_redo"))
    with restoring_types(workspace, run, redo=True):
        workspace.store.redo(run)
    return wait_for_run(workspace, f"r{run}")


def finish(workspace: Workspace, started: RunSummary) -> str:
    """Waits for a run to end, and returns its id. Ctrl+C stops it cleanly first."""
    try:
        while wait_for_run(workspace, started.id, timeout_s=60).status == "running":
            pass
    except KeyboardInterrupt:
        cancel_run(workspace, started.id)
        raise
    return started.id


def _summary(workspace: Workspace, run: RunRow) -> RunSummary:
    runner = workspace.started_runner
    return RunSummary(
        id=f"r{run.id}",
        kind=run.kind,
        status=run.status,
        title=run.title,
        description=describe_run(workspace.store.db, run),
        actor=run.actor,
        project=str(workspace.folder),
        started_at=run.started_at,
        finished_at=run.finished_at,
        skipped_counts=workspace.store.leads.count_skipped(run.id),
        outcomes=workspace.store.runs.outcomes(run.id),
        incomplete=workspace.store.runs.count_incomplete(run.id),
        notices=[*(runner.notices(run.id) if runner else ()), *run.spec.get("notices", ())],
    )


def _task(store: Store, task: TaskRow) -> Task:
    captures = store.captures.by_id(task.captures)
    return Task(
        id=f"t{task.id}",
        enricher=task.enricher,
        params=task.params,
        target=node_view(store.graph.nodes([task.node])[task.node]),
        outcome=task.outcome,
        complete=task.complete,
        message=task.message,
        warnings=task.warnings,
        nodes=list(map(node_view, store.graph.visible(task.found))),
        captures=[capture_view(store, captures[each]) for each in task.captures if each in captures],
    )
