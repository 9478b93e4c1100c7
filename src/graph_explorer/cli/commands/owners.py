"""The command that traces a company's owners."""

from typing import Annotated

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.owner_output import print_owners

app = typer.Typer()
OnDate = Annotated[
    str | None, typer.Option("--on", "--date", "--at", metavar="DATE", help="The owners on this date, not today's.")
]


@command(app, "owners")
def owners(cli: Invocation, node: str, on: OnDate = None) -> None:
    """Show who owns a company, through every chain."""
    from graph_explorer.operations.ownership.owners import find_owners

    cli.show(find_owners(cli.workspace, node, on), print_owners)
