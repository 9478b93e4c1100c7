"""Running watches, now or when they are due."""

import logging
from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

from filelock import Timeout
from pydantic import Field

from graph_explorer.home.watch_destinations import WatchDestinations
from graph_explorer.messages import joined, message
from graph_explorer.model.clock import now
from graph_explorer.model.errors import GxError, InputError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.watching.alerts import (
    WHOLE_WATCH,
    Alert,
    alert_view,
    due_at,
    report_if_overdue,
    report_sight,
)
from graph_explorer.operations.watching.notifying import deliver
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.watches import WatchRow

_log = logging.getLogger(__name__)
_MOST_EARLY_S = 300


class WatchRun(ViewWithMessages):
    watch: str
    status: Literal["unchanged", "changed", "cannot_see", "busy"] = Field(description="`busy`: it is running elsewhere")
    run: str | None
    outcomes: dict[Outcome, int] = Field(description="How many tasks have each outcome")
    message: Text


class WatchRuns(ViewWithMessages):
    changed: bool
    runs: list[WatchRun] = Field(description="One for each watch that was to run")
    alerts: list[Alert] = Field(description="The alerts that these runs raised")
    warnings: list[Text]


@operation(Effect.NETWORK)
def run_watches(
    workspace: Workspace,
    /,
    name: Annotated[str | None, Field(description="Default: every watch")] = None,
    due: Annotated[bool, Field(description="Only if it is due")] = False,
) -> WatchRuns:
    """Repeats watches now, reading every page afresh. It also sends the notifications that are waiting."""
    store, result = workspace.store, WatchRuns(changed=False, runs=[], alerts=[], warnings=[])
    watches = store.watches.all() if name is None else [store.watches.named(name)]
    if not watches and not due:
        raise InputError(message("watch.none"))
    result.warnings += [] if watches else [message("watch.none")]
    for watch in watches:
        if not (destinations := WatchDestinations(workspace.home)).knows(watch.uid):
            destinations.store(watch.uid, [])
        if not due or is_due(watch):
            run_watch(workspace, watch, result, due=due)
        result.warnings += deliver(workspace, watch)
        waiting = {f"a{each.id}" for each in store.alerts.waiting(watch.uid)}
        for alert in (each for each in result.alerts if each.watch == watch.name):
            alert.undelivered = alert.id in waiting
    return result


def is_due(watch: WatchRow) -> bool:
    """A scheduler that fires once in each interval must not find the watch a few seconds short of due."""
    moment, early = datetime.now(UTC), timedelta(seconds=min(watch.every_s / 50, _MOST_EARLY_S))
    clock_was_set_back = datetime.fromisoformat(watch.checked_at) > moment + early
    return moment + early >= due_at(watch) or clock_was_set_back


def run_watch(workspace: Workspace, watch: WatchRow, result: WatchRuns, *, due: bool) -> None:
    """A watch that is running is not started again. Another watch of the project waits for its turn."""
    store = workspace.store
    try:
        held = store.watches.lock(watch.id).acquire(timeout=0.5)  # a reader holds it for a moment
    except Timeout:
        text = message("watch.busy", name=watch.name)
        result.runs.append(WatchRun(watch=watch.name, status="busy", run=None, outcomes={}, message=text))
        return
    with held:
        watch = store.watches.named(watch.name)
        if due and not is_due(watch):  # another process has just run it
            return
        raised = report_if_overdue(workspace, watch) if due else []
        with store.watches.lock("running"):
            run, own = _check(workspace, store.watches.named(watch.name))
    alerts = [alert_view(store, each) for each in store.alerts.by_id([*raised, *own])]
    changed = [each.message for each in alerts if each.kind == "changed"]
    problems = {cause for each in store.watches.all() if each.id == watch.id for cause in each.problems.values()}
    causes = [message(f"watch.{each}") for each in sorted(problems)]
    quiet = (
        message("watch.unchecked", name=watch.name, causes=causes)
        if causes
        else message("watch.unchanged", name=watch.name)
    )
    summary = WatchRun(
        watch=watch.name,
        status="changed" if changed else "cannot_see" if problems else "unchanged",
        run=None if run is None else f"r{run}",
        outcomes={Outcome.FAILED: 1} if run is None else store.runs.outcomes(run),
        message=joined(*changed, quiet if problems or not changed else None),
    )
    result.runs.append(summary)
    result.alerts += alerts
    result.changed |= bool(changed)


def _check(workspace: Workspace, watch: WatchRow) -> tuple[int | None, list[int]]:
    """Whatever goes wrong becomes an alert, because nobody is there to read an error."""
    from graph_explorer.operations.watching.judging import judge
    from graph_explorer.operations.watching.repeating import repeat, update_lists

    store, started_at = workspace.store, now()
    run: int | None
    try:
        failure = update_lists(workspace, watch)
        run = repeat(workspace, watch)
        if workspace.started_runner is None:
            raise KeyboardInterrupt  # the program is closing, so the watch stays due
        alerts = judge(workspace, watch, run, failure)
    except Exception as error:
        _log.debug("The watch %s failed", watch.name, exc_info=True)
        cause = str(error) if isinstance(error, GxError) else f"{type(error).__name__}: {error}"
        problems = {key: each for key, each in watch.problems.items() if each != "overdue"} | {WHOLE_WATCH: "failed"}
        with store.db.transaction():
            explanation: dict[str, str] = {WHOLE_WATCH: message("watch.fault", cause=cause)}
            run, alerts = None, report_sight(workspace, watch, None, problems, explanation)
    store.watches.update(watch.id, checked_at=started_at, checks=watch.checks + 1)
    return run, alerts
