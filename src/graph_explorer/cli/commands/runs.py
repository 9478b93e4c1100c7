"""Commands that run enrichers, and look after runs."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from graph_explorer.cli import targets as options
from graph_explorer.cli.commands.settings import shown_value
from graph_explorer.cli.invocation import Invocation, assignments, command
from graph_explorer.cli.passwords import AskPassword, Password, passwords
from graph_explorer.cli.run_output import follow, print_run, tally
from graph_explorer.cli.terminal import brief, notify, say, table

if TYPE_CHECKING:
    from graph_explorer.operations.running.enriching import EnricherList
    from graph_explorer.operations.running.runs import RunList, RunSummary

app = typer.Typer()
RunArgument = Annotated[str, typer.Argument(help="A run's id, such as r3.")]
_EXPOSURES = {"offline": "offline", "third_party": "asks a third party", "target": "contacts the target"}


@command(app, "enrichers")
def enrichers(
    cli: Invocation,
    type: Annotated[str | None, typer.Option(metavar="T", help="Only those that apply to this type.")] = None,
) -> None:
    """List enrichers with their types and params."""
    from graph_explorer.operations.running.enriching import list_enrichers

    cli.show(list_enrichers(cli.workspace, type), _print_enrichers)


@command(app, "run")
def run(
    cli: Invocation,
    enricher: Annotated[str, typer.Argument(help="`gx enrichers` lists them.")],
    targets: options.Targets = None,
    params: options.Params = None,
    type: options.ChosenType = None,
    from_file: options.FromFile = None,
    all: options.AllOfType = None,
    found_by: options.FoundBy = None,
    tag: options.Tagged = None,
    concurrency: options.Concurrency = None,
    per_host: options.PerHost = None,
    delay: options.Delay = None,
    cluster: options.Cluster = None,
) -> int:
    """Run an enricher on some targets."""
    from graph_explorer.operations.running.enriching import start_run

    started = start_run(
        cli.workspace,
        enricher,
        targets,
        assignments(params),
        type=type,
        from_file=from_file,
        all=all,
        found_by=found_by,
        tag=tag,
        concurrency=concurrency,
        per_host=per_host,
        delay_s=delay,
        cluster=cluster,
    )
    return follow(cli, started)


@command(app, "runs")
def runs(
    cli: Invocation,
    run: Annotated[str | None, typer.Argument(help="Show this run's tasks.")] = None,
    limit: Annotated[int, typer.Option(metavar="N", help="At most this many.")] = 50,
) -> None:
    """List runs, newest first, or show one."""
    from graph_explorer.operations.running.runs import get_run, list_runs

    if run is None:
        cli.show(list_runs(cli.workspace, limit), _print_runs)
    else:
        cli.show(get_run(cli.workspace, run), print_run)


@command(app, "resume")
def resume(
    cli: Invocation,
    run: Annotated[str | None, typer.Argument(help="Default: the latest with something left to do.")] = None,
    here: Annotated[bool, typer.Option("--here", help="On this machine, not on the run's cluster.")] = False,
    password: Password = None,
    ask_password: AskPassword = False,
) -> int:
    """Try again every task of a run that is not ok or empty."""
    from graph_explorer.operations.running.enriching import resume_run

    return follow(cli, resume_run(cli.workspace, run, here, passwords(password, ask_password)))


@command(app, "cancel")
def cancel(cli: Invocation, run: RunArgument) -> None:
    """Stop a run in whichever process owns it."""
    from graph_explorer.operations.running.runs import cancel_run

    cli.show(cancel_run(cli.workspace, run), _print_status)


@command(app, "undo")
def undo(cli: Invocation, run: RunArgument) -> None:
    """Take a run back. Its evidence is kept."""
    from graph_explorer.operations.running.runs import get_run, undo_run

    cli.show(get_run(cli.workspace, undo_run(cli.workspace, run).id), _print_status)


@command(app, "redo")
def redo(
    cli: Invocation, run: Annotated[str | None, typer.Argument(help="Default: the run that was undone last.")] = None
) -> None:
    """Bring back a run that was undone. Nothing is fetched again."""
    from graph_explorer.operations.running.runs import get_run, redo_run

    cli.show(get_run(cli.workspace, redo_run(cli.workspace, run).id), _print_redone)


def _print_redone(run: "RunSummary") -> None:
    say(f"{run.id} ({brief(run.description, 200)}) is redone.")


def _print_status(run: "RunSummary") -> None:
    say(f"{run.id} ({brief(run.description, 200)}) is {run.status}.")
    if run.status == "undone":
        say(f"`gx redo {run.id}` brings it back.", "dim")


def _print_runs(result: "RunList") -> None:
    rows = [
        [run.id, f"{run.started_at[:19]}Z", run.kind, run.status, brief(run.description, 60), tally(run)]
        for run in result.runs
    ]
    table(["ID", "Started", "Kind", "Status", "What", "Tasks"], rows)
    if len(result.runs) < result.total:
        say(f"{len(result.runs)} of {result.total:,} runs. --limit shows more.", "dim")


def _print_enrichers(result: "EnricherList") -> None:
    for each in result.enrichers:
        say(f"{each.id}  ({', '.join(each.applies_to)}; {_EXPOSURES[each.exposure]})", "bold")
        say(f"  {each.description.partition(chr(10))[0]}")
        if each.params:
            say("  " + "  ".join(_param(name, schema) for name, schema in each.params.items()), "dim")
        if each.settings:
            say("  settings: " + "; ".join(f"{one.name}: {shown_value(one)}" for one in each.settings), "dim")
    for warning in result.warnings:
        notify(warning)


def _param(name: str, schema: dict[str, Any]) -> str:
    choices = (schema.get("default"), *schema.get("enum", ()))
    return f"{name}={'|'.join(dict.fromkeys(brief(each) for each in choices if each not in (None, []))) or '…'}"
