"""Commands that load watchlists and screen names against them."""

from typing import TYPE_CHECKING, Annotated

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.terminal import brief, notify, say, table

if TYPE_CHECKING:
    from graph_explorer.operations.screening.lists import Watchlists
    from graph_explorer.operations.screening.screen import Screening

app = typer.Typer()
_MOST_ROWS = 100
lists = typer.Typer()
app.add_typer(lists, name="lists")


@command(lists, None)
def list_(cli: Invocation) -> None:
    """List, add and remove the watchlists that names are screened against."""
    from graph_explorer.operations.screening.lists import list_watchlists

    cli.show(list_watchlists(cli.workspace), _print_lists)


@command(lists, "add")
def add(
    cli: Invocation,
    sources: Annotated[
        list[str], typer.Argument(metavar="FILE...|URL", help="Or un, ofac, ofac-consolidated or opensanctions.")
    ],
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="Make one list of this name.")] = None,
    date: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="When the list was published.")] = None,
) -> None:
    """Load the UN's XML, OFAC's CSV files, FollowTheMoney JSON or a spreadsheet as a watchlist."""
    from graph_explorer.operations.screening.lists import add_watchlist

    cli.show(add_watchlist.invoke(cli.workspace, {"sources": sources, "name": name, "date": date}), _print_lists)


@command(lists, "remove")
def remove(cli: Invocation, name: str) -> None:
    """Remove a watchlist. Projects keep their hits and evidence."""
    from graph_explorer.operations.screening.lists import remove_watchlist

    cli.show(remove_watchlist(cli.workspace, name), _print_lists)


@command(app, "screen")
def screen(
    cli: Invocation,
    nodes: Annotated[list[str] | None, typer.Argument(metavar="[NODE]...", help="Node ids, or names to add.")] = None,
    all: Annotated[str | None, typer.Option(metavar="TYPE", help="Every node of this type.")] = None,
    tag: Annotated[str | None, typer.Option("--tag", metavar="TAG", help="The nodes with this tag.")] = None,
    found_by: Annotated[str | None, typer.Option(metavar="RUN", help="The nodes that this run found.")] = None,
    type: Annotated[str | None, typer.Option(metavar="T", help="The type of the names that are given.")] = None,
    only: Annotated[list[str] | None, typer.Option("--list", metavar="NAME", help="Only this list.")] = None,
    threshold: Annotated[float | None, typer.Option(metavar="SCORE", help="The lowest score. Default: 0.7")] = None,
) -> int:
    """Screen people and organisations against the watchlists, offline."""
    from graph_explorer.operations.screening.screen import screen_nodes

    result = screen_nodes(
        cli.workspace, nodes, all=all, tag=tag, found_by=found_by, type=type, lists=only, threshold=threshold
    )
    cli.show(result, _print_screening)
    return 1 if result.not_screened else 0


def _print_lists(result: "Watchlists") -> None:
    rows = [
        [each.name, f"{each.entries:,}", each.date + " (of the file)" * (each.date_origin == "file"), *each.formats[:1]]
        for each in result.lists
    ]
    if rows:
        table(["List", "Entries", "Date", "Format"], rows)
    elif not result.damaged:
        say("No watchlist is loaded. `gx lists add un ofac` downloads the lists of the UN and of OFAC.")
    for warning in (*result.warnings, *(warning for each in result.lists for warning in each.warnings)):
        notify(warning)


def _print_screening(result: "Screening") -> None:
    rows = [
        [
            each.id,
            f"{each.node.id} {brief(each.node.label, 40)}",
            f"{each.source} {each.entry.id}\n{brief(each.entry.name, 40)}",
            f"{each.score:.2f}" + "\naccepted" * (each.status == "accepted"),
            "\n".join(each.reasons),
        ]
        for each in result.candidates[:_MOST_ROWS]
    ]
    if rows:
        table(["Id", "Node", "List entry", "Score", "Why"], rows)
    if len(rows) < len(result.candidates):
        say(f"These are the best {len(rows)} of {len(result.candidates):,} candidates; --json lists all.", "dim")
    say(result.message, "bold")
    say(f"The screening is recorded as run {result.id}.", "dim")
    for warning in result.warnings:
        notify(warning)
