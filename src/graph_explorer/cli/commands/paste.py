"""The command that adds a list of leads of different kinds."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.terminal import brief, plural, say, table, warn
from graph_explorer.model.errors import InputError

if TYPE_CHECKING:
    from graph_explorer.operations.graph.pasting import AddedLeads

app = typer.Typer()


@command(app, "paste")
def paste(
    cli: Invocation,
    file: Annotated[Path | None, typer.Argument(help="A text file. Default: what you paste or pipe in.")] = None,
    types: Annotated[
        list[str] | None, typer.Option("--as", metavar="LEAD=T", help="Correct one lead's type, or skip it.")
    ] = None,
    type: Annotated[str | None, typer.Option(metavar="T", help="The type of every lead that can have it.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show how each lead is read, and add none.")] = False,
) -> None:
    """Add a list of leads of different kinds, as it was copied."""
    from graph_explorer.exchange.imports.input_file import input_file
    from graph_explorer.operations.graph.pasting import add_leads

    if unpaired := [each for each in types or () if "=" not in each]:
        raise InputError(f'{unpaired[0]!r} is not of the form LEAD=T, as in --as "Wren Cargo=Organization".')
    if file is None:
        text = sys.stdin.read()
    else:
        with input_file(file, None, None) as opened:
            text = "".join(opened.lines())
    corrections = {pair.rpartition("=")[0]: pair.rpartition("=")[2] for pair in types or ()}
    result = add_leads(cli.workspace, text, corrections, type, dry_run)
    cli.show(result, _print_leads)
    warn(result.warnings, "Warning: ")


def _print_leads(result: "AddedLeads") -> None:
    rows = [
        (str(each.line), brief(each.value, 60), f"{each.type or 'left out'}{'?' * each.guessed}", each.remark or "")
        for each in result.leads
    ]
    table(("line", "lead", "type", ""), rows)
    if result.run is None:
        say('Dry run: nothing was added. A ? marks a guess. To correct one: --as "LEAD=Type".')
    else:
        say(f"Added {plural(len(result.nodes), 'node')}. To take it back: gx undo {result.run}")
