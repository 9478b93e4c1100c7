"""`gx draft`: the findings and the text that `gx report` writes."""

from typing import TYPE_CHECKING, Annotated

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.terminal import say, table, warn

if TYPE_CHECKING:
    from graph_explorer.operations.drafting.views import Draft

app = typer.Typer()
draft = typer.Typer(help="Pick the report's findings, order them and write between them.")
app.add_typer(draft, name="draft")
Item = Annotated[str, typer.Argument(metavar="ITEM", help="An item of the draft, such as d3.")]
At = Annotated[int | None, typer.Option("--at", metavar="N", help="Its place, from 1. Default: the end.")]


@command(draft, None)
def show(cli: Invocation) -> None:
    """List the findings and the text of the report's draft."""
    from graph_explorer.operations.drafting.editing import get_draft

    _show(cli, get_draft(cli.workspace))


@command(draft, "add")
def add(
    cli: Invocation,
    ids: Annotated[list[str], typer.Argument(metavar="NODE|LINK...")],
    field: Annotated[str | None, typer.Option(metavar="NAME", help="Only this field of each node.")] = None,
    owners: Annotated[bool, typer.Option("--owners", help="The owners of each node, with their chains.")] = False,
    on: Annotated[str | None, typer.Option(metavar="DATE", help="The date of the owners.")] = None,
    path: Annotated[bool, typer.Option("--path", help="The path between two nodes, or along the links.")] = False,
    at: At = None,
) -> None:
    """Add nodes, links, facts, a company's owners or a path as findings."""
    from graph_explorer.operations.drafting.editing import add_findings

    if owners and path:
        raise typer.BadParameter("Give --owners or --path, not both.")
    result = "owners" if owners else "path" if path else None
    _show(
        cli,
        add_findings.invoke(cli.workspace, {"ids": ids, "field": field, "result": result, "on": on, "position": at}),
    )


@command(draft, "write")
def write(
    cli: Invocation,
    text: str,
    heading: Annotated[bool, typer.Option("--heading", help="Make it a heading.")] = False,
    at: At = None,
) -> None:
    """Add a text or a heading of your own."""
    from graph_explorer.operations.drafting.editing import add_draft_text

    _show(cli, add_draft_text(cli.workspace, text, heading=heading, position=at))


@command(draft, "edit")
def edit(cli: Invocation, item: Item, text: str) -> None:
    """Replace the words of a text or a heading."""
    from graph_explorer.operations.drafting.editing import edit_draft_text

    _show(cli, edit_draft_text(cli.workspace, item, text))


@command(draft, "move")
def move(cli: Invocation, item: Item, place: Annotated[int, typer.Argument(help="Its new place, from 1.")]) -> None:
    """Move an item to another place."""
    from graph_explorer.operations.drafting.editing import move_draft_item

    _show(cli, move_draft_item(cli.workspace, item, place))


@command(draft, "remove")
def remove(cli: Invocation, items: Annotated[list[str], typer.Argument(metavar="ITEM...")]) -> None:
    """Take items out of the draft. The graph is not changed."""
    from graph_explorer.operations.drafting.editing import remove_draft_items

    _show(cli, remove_draft_items(cli.workspace, items))


@command(draft, "set")
def set_(
    cli: Invocation,
    title: Annotated[str | None, typer.Option(metavar="TEXT")] = None,
    author: Annotated[str | None, typer.Option(metavar="NAME", help="Also named as the typist of typed facts.")] = None,
) -> None:
    """Set the report's title or author."""
    from graph_explorer.operations.drafting.editing import set_draft

    _show(cli, set_draft(cli.workspace, title=title, author=author))


def _show(cli: Invocation, result: "Draft") -> None:
    cli.show(result, _print_draft)
    warn(result.warnings, "Warning: ")


def _print_draft(result: "Draft") -> None:
    if named := ", by ".join(filter(None, [result.title or (result.author and "Untitled"), result.author])):
        say(named, "bold")
    if not result.items:
        say("The draft is empty. `gx draft add n12` picks a finding, and `gx draft write TEXT` adds your own words.")
        return
    rows = [
        [str(place), each.id, each.kind, ": ".join(filter(None, [each.label, " ".join(each.text.split())]))]
        for place, each in enumerate(result.items, 1)
    ]
    table(["Place", "Item", "Kind", "Says"], rows)
