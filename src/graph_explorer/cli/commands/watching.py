"""Commands that repeat runs as watches, and list what they found."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from graph_explorer.cli.change_output import print_changes_by_node
from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.terminal import brief, notify, say, table, warn
from graph_explorer.model.outcomes import exit_code

if TYPE_CHECKING:
    from graph_explorer.operations.watching.alerts import Alert, AlertList
    from graph_explorer.operations.watching.running import WatchRuns
    from graph_explorer.operations.watching.schedules import Schedule
    from graph_explorer.operations.watching.watches import Watch, WatchList

CHANGED = 4
_MOST_PRINTED = 50
app = typer.Typer()
watch = typer.Typer()
app.add_typer(watch, name="watch")

_Words = Annotated[
    list[str] | None, typer.Option("--word", "--words", metavar="TEXT", help="Report only changes with this word.")
]
_Fields = Annotated[
    list[str] | None, typer.Option("--field", "--fields", metavar="NAME", help="Report only changes of this field.")
]
_Mute = Annotated[list[str] | None, typer.Option(metavar="SELECTOR", help="Ignore this part of the page, or a field.")]
_Notify = Annotated[list[str] | None, typer.Option("--notify", metavar="URL", help="An Apprise address to notify.")]
_Content = Annotated[bool | None, typer.Option("--content/--no-content", help="Quote the changes in notifications.")]


@command(watch, None)
def list_(cli: Invocation) -> None:
    """List, add and run watches, which repeat a run and tell you what changed."""
    from graph_explorer.operations.watching.watches import list_watches

    cli.show(list_watches(cli.workspace), _print_watches)


@command(watch, "add")
def add(
    cli: Invocation,
    name: str,
    run: Annotated[str, typer.Argument(help="The run to repeat, such as r3.")],
    every: Annotated[str, typer.Option(metavar="INTERVAL", help="Such as 30m, 6h, 1d or 1w.")] = "1d",
    words: _Words = None,
    fields: _Fields = None,
    mute: _Mute = None,
    urls: _Notify = None,
    content: _Content = None,
) -> None:
    """Save a run of an enricher, a playbook, a search or a screening, to be repeated."""
    from graph_explorer.operations.watching.watches import add_watch

    limits = {"words": _split(words), "fields": _split(fields), "mute": mute}
    cli.show(add_watch(cli.workspace, name, run, every, **limits, notify=urls, content=content), _print_watch)


@command(watch, "set")
def set_(
    cli: Invocation,
    name: str,
    every: Annotated[str | None, typer.Option(metavar="INTERVAL", help="Such as 30m, 6h, 1d or 1w.")] = None,
    words: _Words = None,
    fields: _Fields = None,
    mute: _Mute = None,
    urls: _Notify = None,
    content: _Content = None,
) -> None:
    """Change a watch. Each option replaces what it had, and an empty value clears it."""
    from graph_explorer.operations.watching.watches import set_watch

    limits = {"words": _split(words), "fields": _split(fields), "mute": mute}
    cli.show(set_watch(cli.workspace, name, every, **limits, notify=urls, content=content), _print_watch)


@command(watch, "run")
def run(
    cli: Invocation,
    name: Annotated[str | None, typer.Argument(help="Default: every watch.")] = None,
    due: Annotated[bool, typer.Option("--due", help="Only the watches that are due.")] = False,
    home: Annotated[Path | None, typer.Option(metavar="DIR", help="The app folder, for a scheduler.")] = None,
) -> int:
    """Repeat watches now. Exits 0 if nothing changed, and 4 if something did."""
    from graph_explorer.home.folder import Home
    from graph_explorer.operations.watching.running import run_watches
    from graph_explorer.operations.workspace import Workspace

    cli.workspace = Workspace(cli.project, home=Home(home), notify=notify)
    result = run_watches(cli.workspace, name, due)
    cli.show(result, _print_runs)
    was_skipped = not due and any(each.status == "busy" for each in result.runs)
    failure = exit_code(outcome for each in result.runs for outcome in each.outcomes) or int(was_skipped)
    is_blind = any(each.status == "cannot_see" for each in result.runs)  # a run that read only a part has not failed
    return failure or CHANGED * result.changed or int(is_blind)


@command(watch, "remove")
def remove(cli: Invocation, name: str) -> None:
    """Remove a watch. Its alerts and evidence are kept."""
    from graph_explorer.operations.watching.watches import remove_watch

    cli.show(remove_watch(cli.workspace, name), lambda _: say(f"Removed the watch {name}. Its alerts are kept."))


@command(watch, "test")
def test(cli: Invocation, name: str) -> None:
    """Send a test notification to each address of a watch."""
    from graph_explorer.operations.watching.notifying import send_test_notification

    cli.show(send_test_notification(cli.workspace, name), lambda result: say(result.message))


@command(watch, "schedule")
def schedule(
    cli: Invocation,
    scheduler: Annotated[str | None, typer.Argument(help="cron, systemd, launchd or windows (Task Scheduler).")] = None,
) -> None:
    """Print the line or file for cron, systemd, launchd or Task Scheduler that runs the watches."""
    from graph_explorer.operations.watching.schedules import get_watch_schedule

    chosen = "windows" if scheduler and "task" in scheduler.lower() else scheduler and scheduler.lower()
    cli.show(get_watch_schedule.invoke(cli.workspace, {"scheduler": chosen}), _print_schedule)


@command(app, "alerts")
def alerts(
    cli: Invocation,
    name: Annotated[str | None, typer.Argument(metavar="[WATCH]", help="Default: every watch.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most alerts to list.")] = 50,
    offset: Annotated[int, typer.Option(min=0, help="How many of the newest to leave out.")] = 0,
) -> None:
    """List what the watches found, newest first."""
    from graph_explorer.operations.watching.alerts import list_alerts

    cli.show(list_alerts(cli.workspace, name, limit, offset), _print_alerts)


def _split(values: list[str] | None) -> list[str] | None:
    return None if values is None else [part for each in values for part in each.split(",")]


def _print_watch(result: "Watch") -> None:
    say(f"The watch {result.name} repeats {result.run} ({result.title}) every {result.every}.")
    say("It runs while `gx serve` is up. `gx watch schedule` shows how to have the system run it.", "dim")
    warn(result.warnings)


def _print_watches(result: "WatchList") -> None:
    rows = [
        [
            each.name,
            f"{each.run} {brief(each.title, 30)}",
            each.every,
            ", ".join(each.causes or [each.state]).replace("_", " "),
            _minute(each.last_run_at) if each.last_run_at else "never",
            _minute(each.due_at),
            ", ".join(each.notify) + f" ({each.undelivered} not yet sent)" * bool(each.undelivered),
        ]
        for each in result.watches
    ]
    if rows:
        table(["Watch", "Repeats", "Every", "State", "Last run", "Due", "Notifies"], rows)
    else:
        say("This project has no watches. `gx watch add NAME RUN --every 6h` adds one.")
    warn(warning for each in result.watches for warning in each.warnings)


def _print_runs(result: "WatchRuns") -> None:
    """It prints nothing when no watch was due, so that cron sends no mail."""
    for alert in result.alerts:
        _print_alert(alert)
    for each in result.runs:
        if each.status != "changed":
            say(each.message, "" if each.status == "unchanged" else "yellow")
    warn(result.warnings)


def _print_alerts(result: "AlertList") -> None:
    for alert in result.alerts:
        _print_alert(alert)
    if len(result.alerts) < result.total:
        say(f"These are {len(result.alerts):,} of {result.total:,} alerts; --limit N lists more.", "dim")
    if not result.total:
        say("There are no alerts. `gx watch` shows when each watch last ran.")


def _print_alert(alert: "Alert") -> None:
    heading = "  ".join(filter(None, [alert.id, _minute(alert.raised_at), alert.run, alert.message]))
    say(heading + " (not yet sent)" * alert.undelivered, "yellow" if alert.kind == "cannot_see" else "bold")
    print_changes_by_node(alert.changes, (), _MOST_PRINTED)


def _print_schedule(result: "Schedule") -> None:
    for file in result.files:
        notify(f"Save this as {file.path}:" if file.path else f"Add this line with `{result.install}`:")
        print(file.text, end="", flush=True)
    if result.scheduler != "cron":
        notify(f"Then run: {result.install}")


def _minute(moment: str) -> str:
    return f"{moment[:16]}Z"
