"""Watches and their alerts. Only the person says where notifications go, so no tool takes an address."""

import threading
from concurrent.futures import Future, wait
from typing import Any

from graph_explorer.mcp.replies import Cursor, Reply, cursor_offset, page_of, within
from graph_explorer.mcp.tool import ToolCall, tool
from graph_explorer.operations.watching import alerts, running, watches

_ALERTS_AT_ONCE, _CHANGES_SHOWN = 20, 15
_POLL_S = 0.2
_GOES_ON = "It goes on in the background. When list_watches no longer shows it as running, call list_alerts."


@tool(watches.list_watches)
def list_watches(call: ToolCall, /) -> Reply:
    return {"watches": within([_watch(each) for each in watches.list_watches(call.workspace).watches], 12_000)}


@tool(watches.add_watch, always_ask=True)
def add_watch(
    call: ToolCall,
    /,
    name: str,
    run: str,
    every: str = "1d",
    words: list[str] | None = None,
    fields: list[str] | None = None,
    mute: list[str] | None = None,
) -> Reply:
    """Saves a run to be repeated, so that alerts say what changed."""
    return _watch(watches.add_watch(call.workspace, name, run, every, words=words, fields=fields, mute=mute))


@tool(running.run_watches)
def run_watch(call: ToolCall, /, name: str) -> Reply:
    """Repeats a watch now, and gives its alerts."""
    call.status, outcome = f"Running the watch {name}", Future[running.WatchRuns]()

    def work() -> None:
        try:
            outcome.set_result(running.run_watches(call.workspace, name))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=work, name="gx-watch", daemon=True).start()
    call.wait(lambda: bool(wait([outcome], _POLL_S).done))
    if not outcome.done():
        return {"status": "running", "next": _GOES_ON}
    result = outcome.result()
    return {
        "runs": [each.model_dump(mode="json", exclude={"messages"}) for each in result.runs],
        "alerts": within([_alert(call, each) for each in result.alerts], 11_000),
        "warnings": result.warnings,
    }


@tool(watches.remove_watch)
def remove_watch(call: ToolCall, /, name: str) -> Reply:
    """Removes a watch. Its alerts are kept."""
    return {"watches": [each.name for each in watches.remove_watch(call.workspace, name).watches]}


@tool(alerts.list_alerts)
def list_alerts(call: ToolCall, /, watch: str | None = None, cursor: Cursor = None) -> Reply:
    """What the watches found, newest first, with the values before and after."""
    start = cursor_offset(cursor)
    found = alerts.list_alerts(call.workspace, watch, _ALERTS_AT_ONCE, start, most_changes=_CHANGES_SHOWN)
    return page_of("alerts", (_alert(call, each) for each in found.alerts), start, found.total)


def _watch(watch: watches.Watch) -> Reply:
    shown = watch.model_dump(mode="json", exclude={"messages", "every_s", "rotating", "content"})
    return {name: value for name, value in shown.items() if value}


def _alert(call: ToolCall, alert: alerts.Alert) -> Reply:
    changes: list[Any] = [
        each.model_dump(include={"node", "field", "key", "change", "before", "after"})
        | {"evidence": [one and one.sha256 for one in (each.before_capture, each.after_capture)]}
        for each in alert.changes[:_CHANGES_SHOWN]
    ]
    shown = alert.model_dump(include={"id", "watch", "kind", "run", "raised_at", "totals"})
    return shown | {"message": alert.message, "changes": call.secrets.hidden_in(changes)}
