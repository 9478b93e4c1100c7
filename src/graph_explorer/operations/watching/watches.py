"""Adding, changing, listing and removing watches."""

from typing import Annotated, Any, Literal

from filelock import Timeout
from pydantic import Field

from graph_explorer.home.watch_destinations import WatchDestinations
from graph_explorer.messages import message
from graph_explorer.model.clock import stamp
from graph_explorer.model.errors import InputError
from graph_explorer.model.folding import fold
from graph_explorer.model.ids import parse_id
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.running.runs import RunId
from graph_explorer.operations.watching import options as chosen
from graph_explorer.operations.watching.alerts import due_at, headline, note_overdue
from graph_explorer.operations.watching.readings import Cause
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.watches import WatchRow

Notify = Annotated[list[str] | None, Field(description="Apprise addresses to notify. They are never sent back")]
Content = Annotated[bool | None, Field(description="Quote what changed in notifications")]
_LONGEST_NAME = 80


class Watch(chosen.WatchOptions, ViewWithMessages):
    name: str
    run: str = Field(description="The run that it repeats")
    title: Text = Field(description="That run's title")
    every: str
    every_s: int
    state: Literal["ok", "running", "cannot_see", "overdue"]
    causes: list[Cause] = Field(description="Why it cannot see")
    checks: int = Field(description="How many times it has run")
    last_run_at: str | None
    due_at: str
    notify: list[str] = Field(description="The service of each address that is notified, such as ntfys")
    undelivered: int = Field(description="How many of its alerts are still to be sent")
    rotating: list[str] = Field(description="The parts of pages that it ignores because they differ at each visit")
    warnings: list[Text]


class WatchList(ViewWithMessages):
    watches: list[Watch]


@operation(Effect.WRITE)
def add_watch(
    workspace: Workspace,
    /,
    name: str,
    run: RunId,
    every: chosen.Every = "1d",
    *,
    words: chosen.Words = None,
    fields: chosen.Fields = None,
    mute: chosen.Mute = None,
    notify: Notify = None,
    content: Content = None,
) -> Watch:
    """Saves a run of an enricher, a playbook, a search or a screening to be repeated, with its targets and params."""
    store, name, every_s = workspace.store, name.strip(), chosen.seconds_in(every)
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable() and not name.startswith("-")):
        raise InputError(message("watch.bad_name"))
    row = store.runs.run(parse_id("r", run))
    if row.status in ("running", "undone"):
        raise InputError(message("run.undone" if row.status == "undone" else "run.still_running", run=run))
    tasks = store.runs.tasks(row.id)
    if row.kind not in ("enricher", "playbook") or not tasks or any(each.enricher == "browser_login" for each in tasks):
        raise InputError(message("watch.not_repeatable", run=run))
    options, urls = _options({}, words, fields, mute, content), _destinations(notify or [])
    with store.db.transaction():
        watch = store.watches.add(name, row.id, every_s, options)
        store.watches.note_hits(watch.id, row.id, [])
        WatchDestinations(workspace.home).store(watch.uid, urls)
    result = _view(workspace, watch, check_fields=True)
    result.warnings += [message("watch.first_run_failed", run=run)] * bool(store.runs.tasks(row.id, 1, unfinished=True))
    return result


@operation(Effect.WRITE)
def set_watch(
    workspace: Workspace,
    /,
    name: str,
    every: Annotated[str | None, Field(description="How often, such as 30m, 6h, 1d or 1w")] = None,
    *,
    words: chosen.Words = None,
    fields: chosen.Fields = None,
    mute: chosen.Mute = None,
    notify: Notify = None,
    content: Content = None,
) -> Watch:
    """Changes a watch. A list replaces the one that it had, and `mute` also forgets the parts that rotated."""
    watches = workspace.store.watches
    watch = watches.named(name)
    options = _options(watch.options, words, fields, mute, content)
    every_s = watch.every_s if every is None else chosen.seconds_in(every)
    if notify is not None:
        WatchDestinations(workspace.home).store(watch.uid, _destinations(notify))
    watches.update(watch.id, options=options, every_s=every_s, rotating=watch.rotating if mute is None else [])
    return _view(workspace, watches.named(name), check_fields=True)


@operation(Effect.READ)
def list_watches(workspace: Workspace, /) -> WatchList:
    """Lists the watches, each with when it is due and whether it can see."""
    note_overdue(workspace)
    return WatchList(watches=[_view(workspace, each) for each in workspace.store.watches.all()])


@operation(Effect.DESTRUCTIVE)
def remove_watch(workspace: Workspace, /, name: str) -> WatchList:
    """Removes a watch and its notification addresses, and returns the others. Its alerts and evidence are kept."""
    watches = workspace.store.watches
    watch = watches.named(name)
    watches.remove(watch.id)
    WatchDestinations(workspace.home).store(watch.uid, None)
    return list_watches(workspace)


def _options(
    old: dict[str, Any], words: list[str] | None, fields: list[str] | None, mute: list[str] | None, content: bool | None
) -> dict[str, Any]:
    given = {
        "words": words and chosen.cleaned(words),
        "fields": fields and chosen.cleaned(fields),
        "mute": mute and chosen.checked_selectors(mute),
        "content": content,
    }
    return old | {name: value for name, value in given.items() if value is not None}


def _destinations(urls: list[str]) -> list[str]:
    """An address that is refused is not repeated, since it can hold a password."""
    from graph_explorer.net.notifications import is_destination

    for number, url in enumerate(urls := chosen.cleaned(urls), 1):
        if not is_destination(url):
            raise InputError(message("watch.bad_destination", number=number))
    return urls


def _view(workspace: Workspace, watch: WatchRow, *, check_fields: bool = False) -> Watch:
    from graph_explorer.net.notifications import service_of

    store, destinations = workspace.store, WatchDestinations(workspace.home)
    causes = sorted(set(watch.problems.values()))
    state = "overdue" if "overdue" in causes else "cannot_see" if causes else "ok"
    try:
        with store.watches.lock(watch.id).acquire(blocking=False):
            pass
    except Timeout:
        state = "running"
    warnings: list[str] = [] if destinations.knows(watch.uid) else [message("watch.not_from_here", name=watch.name)]
    warnings += [headline(watch.name, "cannot_see", {}, causes)] if causes else []
    if check_fields and watch.options.get("fields"):
        known = set(map(fold, ("text", "file", "hits", *store.watches.field_names(watch.run))))
        unknown = [each for each in watch.options["fields"] if fold(each.rpartition(".")[2]) not in known]
        warnings += [message("watch.unknown_fields", fields=unknown)] if unknown else []
    derived = {
        "run": f"r{watch.run}",
        "title": store.runs.run(watch.run).title,
        "every": chosen.as_interval(watch.every_s),
        "last_run_at": watch.checked_at if watch.checks else None,
        "due_at": stamp(due_at(watch)),
        "notify": list(map(service_of, destinations.of(watch.uid).values())),
        "undelivered": len(store.alerts.waiting(watch.uid)),
    }
    return Watch.model_validate(
        vars(watch) | watch.options | derived | {"state": state, "causes": causes, "warnings": warnings}
    )
