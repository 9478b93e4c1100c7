"""Starting, following, stopping and taking back runs."""

import math
from typing import Annotated, Any

from pydantic import Field

from graph_explorer.mcp.existing_nodes import existing_node
from graph_explorer.mcp.replies import Cursor, Reply, cursor_offset, page_of, within
from graph_explorer.mcp.tool import Arguments, ToolCall, tool
from graph_explorer.mcp.tools import browser, graph
from graph_explorer.model.identity import Identity
from graph_explorer.model.outcomes import SUCCEEDED, Outcome
from graph_explorer.operations.running import enriching, runs
from graph_explorer.operations.running.runs import RunId
from graph_explorer.operations.running.targets import Selection, resolve_targets
from graph_explorer.operations.workspace import Workspace
from graph_explorer.runs.catalogue import find_enricher

_TASKS_AT_ONCE = 40
_FOUND_SHOWN = 10
_POLL_S = 0.25
_INCOMPLETE = "Tasks with `complete` false read only a part: say so, with the cause in their warnings."
_ADVICE = {
    Outcome.NEEDS_BROWSER: "The HTML is empty: run fetch_webpage_browser, with a logged-in profile if there is one.",
    Outcome.LOGIN_REQUIRED: "Run fetch_webpage_browser with a profile that is logged in to that site "
    "(browser_session_status). If there is none, propose browser_login first.",
    Outcome.BLOCKED: "The site sent a challenge. Only the person can pass it: propose browser_login, then resume_run.",
    Outcome.LAYOUT_CHANGED: 'No selector matched: see read_capture with kind "dom", and try_selectors. '
    "If the type read these pages before, call repair_type.",
    Outcome.REFUSED: "A policy or a limit refused it, and only the person can change that.",
    Outcome.TIMEOUT: "Run it again with a larger params.timeout_s.",
    Outcome.FAILED: "Each failed task's message gives the cause. resume_run tries them again.",
    Outcome.CANCELLED: "resume_run does what was stopped.",
    Outcome.PENDING: "resume_run does what is pending.",
}


def _pin_targets(workspace: Workspace, arguments: Arguments) -> Arguments:
    """Names existing nodes by id, so that they keep their spelling and the selection cannot grow after approval."""
    enricher, given = find_enricher(arguments["enricher"]), arguments["targets"] or []
    params = enriching.stored_params(workspace, enricher, arguments["params"] or {})
    selection = Selection(targets=given, **{name: arguments[name] for name in ("type", "all", "found_by")})
    targets = []
    takes = enricher.target_types(workspace.types, params)
    resolved = resolve_targets(workspace, selection, enricher.id, takes, enricher.default_targets)
    for number, item in enumerate(resolved.items):
        node = existing_node(workspace, item) if isinstance(item, Identity) else item
        targets.append(given[number] if node is None else f"n{node.id}")
    return arguments | {"targets": list(dict.fromkeys(targets)), "all": None, "found_by": None}


@tool(enriching.start_run, resolve=_pin_targets)
def run_enricher(
    call: ToolCall,
    /,
    enricher: Annotated[str, Field(description="An enricher's id, such as fetch_webpage_browser")],
    targets: list[str] | None = None,
    params: Annotated[dict[str, Any] | None, Field(description='Such as {"browser_profile": "linkedin"}')] = None,
    type: str | None = None,
    all: str | None = None,
    found_by: str | None = None,
) -> Reply:
    """Runs an enricher on some targets: fetches pages, searches, extracts fields or follows leads.

    If it is not done soon, the reply's status is "running": poll get_run with its id.
    """
    started = enriching.start_run(call.workspace, enricher, targets, params, type=type, all=all, found_by=found_by)
    call.started.append(started.id)
    return wait_and_report(call, started.id)


@tool(runs.get_run)
def get_run(
    call: ToolCall,
    /,
    id: Annotated[str | None, Field(description="A run's id, such as r3. With none, the runs are listed")] = None,
    wait_s: browser.WaitFor = 0,
    unfinished: bool = False,
    cursor: Cursor = None,
) -> Reply:
    """A run's status, with the outcome of each task and the nodes that it found."""
    start = cursor_offset(cursor)
    if id is None:
        listed = runs.list_runs(call.workspace, _TASKS_AT_ONCE, start)
        return page_of("runs", map(_summary, listed.runs), start, listed.total)
    _wait_for(call, id, wait_s)
    return _report(call, id, start, unfinished=unfinished)


@tool(runs.cancel_run)
def cancel_run(call: ToolCall, /, id: str) -> Reply:
    call.status = f"Stopping {id}"
    return wait_and_report(call, runs.cancel_run(call.workspace, id).id, 0)


@tool(enriching.resume_run)
def resume_run(call: ToolCall, /, id: RunId) -> Reply:
    """Tries again every task of a run that is not ok or empty, with the params that it had."""
    call.started.append(enriching.resume_run(call.workspace, id).id)
    return wait_and_report(call, id)


@tool(runs.undo_run)
def undo_run(call: ToolCall, /, id: str) -> Reply:
    return _summary(runs.undo_run(call.workspace, id))


def wait_and_report(call: ToolCall, id: str, seconds: float = math.inf) -> Reply:
    """The reply has no cursor, because repeating the call with one would start the work again."""
    _wait_for(call, id, seconds)
    reply = _report(call, id)
    if cursor := reply.pop("next_cursor", None):
        reply["next"] += f' get_run(id="{id}", cursor="{cursor}") lists the other tasks.'
    return reply


def _wait_for(call: ToolCall, id: str, seconds: float) -> None:
    def has_ended() -> bool:
        run = runs.wait_for_run(call.workspace, id, 0 if seconds == 0 else _POLL_S)
        total = sum(run.outcomes.values())
        call.status = f"{run.id}: {total - run.outcomes.get(Outcome.PENDING, 0):,} of {total:,} tasks done"
        return run.status != "running"

    call.wait(has_ended, seconds)


def _report(call: ToolCall, id: str, start: int = 0, *, unfinished: bool = False) -> Reply:
    run = runs.get_run(call.workspace, id, _TASKS_AT_ONCE, start, unfinished)
    total = sum(count for outcome, count in run.outcomes.items() if not (unfinished and outcome in SUCCEEDED))
    total += run.incomplete if unfinished else 0
    tasks = (_task(call, task, alone=total == 1) for task in run.tasks)
    reply = _summary(run) | page_of("tasks", tasks, start, total) | {"next": _advice(run)}
    if run.status == "running" and unfinished:
        reply.pop("next_cursor", None)  # the list is shrinking, so a cursor would skip tasks
    if run.incomplete:
        reply["next"] = f"{_INCOMPLETE} {reply['next']}"
    return reply


def _summary(run: runs.RunSummary) -> Reply:
    shown = run.model_dump(include={"id", "kind", "status", "title", "actor", "outcomes"})
    shown |= {"incomplete": run.incomplete} if run.incomplete else {}
    return shown | ({"notices": within(run.notices, 1_200)} if run.notices else {})


def _task(call: ToolCall, task: runs.Task, *, alone: bool) -> Reply:
    shown: Reply = task.model_dump(mode="json", include={"outcome", "complete"})
    shown["target"] = graph.brief(task.target)
    if alone and task.outcome is Outcome.OK:
        shown["target"]["metadata"] = within(call.secrets.hidden_in(task.target.metadata), 1_200)
    extras = {
        "message": within(task.message, 900),
        "warnings": within(task.warnings, 700),
        "node_count": len(task.nodes),
        "nodes": [graph.brief(node) for node in task.nodes[: _FOUND_SHOWN if alone else 3]],
    }
    return shown | {name: value for name, value in extras.items() if value}


def _advice(run: runs.Run) -> str:
    if run.status == "running":
        poll = f'It goes on in the background. Poll get_run(id="{run.id}", wait_s=20); cancel_run stops it.'
        return f"{poll} Pass its notices on to the person, for whom it may be waiting." if run.notices else poll
    if run.status == "undone":
        return "It was taken back."
    advice = [text for outcome, text in _ADVICE.items() if outcome in run.outcomes]
    found = "get_node shows a target's fields, neighbours all that it led to, and read_capture its text."
    return " ".join([*advice, *([found] if Outcome.OK in run.outcomes else [])]) or "Nothing is left to do."
