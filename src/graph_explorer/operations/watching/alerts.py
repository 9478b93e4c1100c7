"""Raising and listing alerts."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

from filelock import Timeout
from pydantic import Field

from graph_explorer.home.watch_destinations import WatchDestinations
from graph_explorer.messages import joined, message
from graph_explorer.model.clock import stamp
from graph_explorer.model.ids import parse_id
from graph_explorer.operations.graph.nodes import Limit, Offset
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.provenance.differences import Change, Verb
from graph_explorer.operations.views import View
from graph_explorer.operations.watching.readings import Cause
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.alerts import AlertKind, AlertRow
from graph_explorer.store.store import Store
from graph_explorer.store.watches import WatchRow

WHOLE_WATCH = ""  # in a watch's problems, the key of one that no single node has
OVERDUE = "overdue"
_MOST_EXPLAINED = 3
_CAPTURES = ("before_capture", "after_capture")


class Alert(ViewWithMessages):
    id: str
    watch: str
    kind: AlertKind
    run: str | None = Field(description="The run that found it; null when the watch did not run")
    raised_at: str
    message: Text
    causes: list[Cause] = Field(description="Why the watch cannot see, or what it has recovered from")
    totals: dict[Verb, int] = Field(description="How many changes were added, edited and removed")
    changes: list[Change]
    undelivered: bool = Field(description="Whether a notification is still to be sent")


class AlertList(View):
    alerts: list[Alert] = Field(description="Newest first")
    total: int


@operation(Effect.READ)
def list_alerts(
    workspace: Workspace,
    /,
    watch: Annotated[str | None, Field(description="Only those of this watch")] = None,
    limit: Limit = 50,
    offset: Offset = 0,
    after: Annotated[int, Field(ge=0, description="Only the alerts with a higher number than this")] = 0,
    most_changes: Annotated[int | None, Field(ge=0, description="The most changes to list of each alert")] = None,
) -> AlertList:
    """Lists what the watches found, each change with its values and evidence from before and after."""
    store = workspace.store
    if watch is not None and not store.alerts.count(watch):
        store.watches.named(watch)  # a misspelt name must not look like a quiet watch
    note_overdue(workspace)
    rows = store.alerts.select(watch, after, limit, offset)
    return AlertList(
        alerts=[alert_view(store, row, most_changes) for row in rows], total=store.alerts.count(watch, after)
    )


def alert_view(store: Store, row: AlertRow, most_changes: int | None = None) -> Alert:
    changes = store.alerts.changes(row.id, -1 if most_changes is None else most_changes)
    for capture in (change[side] for change in changes for side in _CAPTURES if change[side]):
        capture["path"] = str(store.evidence.path(capture["sha256"], capture["media_type"]))
    own = {"id": f"a{row.id}", "run": row.run and f"r{row.run}", "changes": changes, "undelivered": row.waiting}
    return Alert.model_validate(vars(row) | own)


def headline(name: str, kind: AlertKind, totals: dict[Verb, int], causes: Sequence[str]) -> str:
    """What an alert says without a word of what was read."""
    if kind == "changed":
        return message("watch.changed", name=name, **{"added": 0, "edited": 0, "removed": 0, **totals})
    if kind == "recovered":
        return message("watch.recovered", name=name)
    return message("watch.cannot_see", name=name, causes=[message(f"watch.{each}") for each in causes])


def report_changes(workspace: Workspace, watch: WatchRow, run: int, changes: list[Change]) -> int:
    totals = dict(Counter(each.change for each in changes))
    paths = {side: {"path"} for side in _CAPTURES}  # the project may be moved
    rows = [(parse_id("n", each.node), each.model_dump(mode="json", exclude=paths)) for each in changes]
    return _raise(
        workspace, watch, "changed", run, headline(watch.name, "changed", totals, ()), totals=totals, changes=rows
    )


def report_sight(
    workspace: Workspace, watch: WatchRow, run: int | None, problems: dict[str, str], explanations: dict[str, str]
) -> list[int]:
    """Raises one alert for the problems that are over, and one for those that are new. Others were reported before."""
    raised = []
    if over := sorted({cause for key, cause in watch.problems.items() if key not in problems}):
        left = message("watch.partly_recovered", name=watch.name, count=len(problems))
        if not problems.keys() - watch.problems.keys():  # a watch that is blind in a new way has not recovered
            text = left if problems else headline(watch.name, "recovered", {}, over)
            raised.append(_raise(workspace, watch, "recovered", run, text, causes=over))
    if new := [key for key, cause in problems.items() if watch.problems.get(key) != cause]:
        causes = sorted({problems[key] for key in new})
        details = list(dict.fromkeys(explanations[key] for key in new))[:_MOST_EXPLAINED]
        retry = message("watch.next_turn", name=watch.name) if run else None
        text = joined(headline(watch.name, "cannot_see", {}, causes), *details, retry)
        raised.append(_raise(workspace, watch, "cannot_see", run, text, causes=causes))
    workspace.store.watches.update(watch.id, problems=problems)
    return raised


def due_at(watch: WatchRow) -> datetime:
    return datetime.fromisoformat(watch.checked_at) + timedelta(seconds=watch.every_s)


def note_overdue(workspace: Workspace) -> None:
    """Raises an alert for each watch that is late and is not running."""
    watches = workspace.store.watches
    for watch in filter(_is_newly_overdue, watches.all()):
        try:
            with watches.lock(watch.id).acquire(blocking=False):
                report_if_overdue(workspace, watches.named(watch.name))
        except Timeout:
            continue


def report_if_overdue(workspace: Workspace, watch: WatchRow) -> list[int]:
    """Call it with the watch's lock."""
    if not _is_newly_overdue(watch):
        return []
    explanation: dict[str, str] = {
        OVERDUE: message("watch.was_due", due=f"{stamp(due_at(watch))[:16].replace('T', ' ')} UTC")
    }
    with workspace.store.db.transaction():
        return report_sight(workspace, watch, None, watch.problems | {OVERDUE: OVERDUE}, explanation)


def _is_newly_overdue(watch: WatchRow) -> bool:
    """It is late by a whole interval, or by a day if that is shorter."""
    grace = timedelta(seconds=min(max(watch.every_s, 2), 86_400))
    return OVERDUE not in watch.problems and datetime.now(UTC) > due_at(watch) + grace


def _raise(workspace: Workspace, watch: WatchRow, kind: AlertKind, run: int | None, text: str, **details: Any) -> int:
    waiting = bool(WatchDestinations(workspace.home).of(watch.uid))
    return workspace.store.alerts.add((watch.name, watch.uid), kind, run, text, waiting=waiting, **details)
