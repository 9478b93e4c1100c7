"""The command that traces a company's owners."""

from typing import Annotated

import typer

from graph_explorer.cli import targets as options
from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.owner_output import print_owners, print_summary

app = typer.Typer()
OnDate = Annotated[
    str | None, typer.Option("--on", "--date", "--at", metavar="DATE", help="The owners on this date, not today's.")
]


@command(app, "owners")
def owners(
    cli: Invocation,
    nodes: Annotated[list[str] | None, typer.Argument(metavar="[NODE]...")] = None,
    on: OnDate = None,
    all: options.AllOfType = None,
    found_by: options.FoundBy = None,
    tag: options.Tagged = None,
) -> None:
    """Show who owns a company, through every chain.

    A company is given by its id, or by a name that only one node has. For several companies, it shows the last
    known owners of each, and any owner with a watchlist hit.
    """
    if nodes and len(nodes) == 1 and not (all or found_by or tag):
        from graph_explorer.operations.ownership.owners import find_owners

        cli.show(find_owners(cli.workspace, nodes[0], on), print_owners)
    else:
        from graph_explorer.operations.ownership.summary import summarise_owners

        cli.show(summarise_owners(cli.workspace, nodes, all=all, found_by=found_by, tag=tag, on=on), print_summary)
