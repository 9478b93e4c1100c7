"""Commands for playbooks."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from graph_explorer.cli import targets as options
from graph_explorer.cli.invocation import Invocation, assignments, command
from graph_explorer.cli.run_output import follow
from graph_explorer.cli.terminal import say, warn

if TYPE_CHECKING:
    from graph_explorer.operations.running.playbooks import PlaybookList

app = typer.Typer()
playbook = typer.Typer(help="List and run playbooks: several enrichers in a row, as one run.", no_args_is_help=True)
app.add_typer(playbook, name="playbook")


@command(playbook, "list")
def list_(cli: Invocation) -> None:
    """List the shipped playbooks and the project's own."""
    from graph_explorer.operations.running.playbooks import list_playbooks

    cli.show(list_playbooks(cli.workspace), _print_playbooks)


@command(playbook, "run")
def run(
    cli: Invocation,
    name: Annotated[str, typer.Argument(metavar="NAME|FILE")],
    targets: options.Targets = None,
    params: options.Params = None,
    type: options.ChosenType = None,
    from_file: options.FromFile = None,
    all: options.AllOfType = None,
    found_by: options.FoundBy = None,
    tag: options.Tagged = None,
    budget: Annotated[int | None, typer.Option(metavar="N", help="The most tasks.")] = None,
    concurrency: options.Concurrency = None,
    per_host: options.PerHost = None,
    delay: options.Delay = None,
    cluster: options.Cluster = None,
) -> int:
    """Run a playbook, and say what is new since last time."""
    from graph_explorer.home.yaml_names import yaml_stem
    from graph_explorer.operations.running.playbooks import start_playbook

    is_path = yaml_stem(name) is not None and (Path(name).name != name or Path(name).exists())
    file = Path(name) if is_path else None
    picks = {"type": type, "from_file": from_file, "all": all, "found_by": found_by, "tag": tag}
    pace = {"budget": budget, "concurrency": concurrency, "per_host": per_host, "delay_s": delay, "cluster": cluster}
    arguments = {"playbook": name, "file": file, "targets": targets, "params": assignments(params), **picks, **pace}
    return follow(cli, start_playbook.invoke(cli.workspace, arguments))


def _print_playbooks(result: "PlaybookList") -> None:
    for each in result.playbooks:
        say(f"{each.name}  ({', '.join(each.applies_to)})", "bold")
        say(f"  {each.description}")
        say(f"  {' → '.join(each.enrichers)}", "dim")
        say(f"  {each.file}", "dim")
    warn(result.warnings)
