"""Commands that read the graph."""

from typing import Annotated

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.node_output import print_node, print_node_list

app = typer.Typer()
TypeOption = Annotated[str | None, typer.Option(metavar="T", help="Only this type and those that extend it.")]
LimitOption = Annotated[int | None, typer.Option(metavar="N", help="At most this many: 100, or all with --json.")]
OffsetOption = Annotated[int, typer.Option(metavar="N", help="Skip this many first.")]


def _limit(cli: Invocation, given: int | None) -> int:
    return given if given is not None else 10**9 if cli.as_json else 100


@command(app, "nodes")
def nodes(
    cli: Invocation,
    type: TypeOption = None,
    tag: Annotated[str | None, typer.Option(help="Only nodes with this tag.")] = None,
    limit: LimitOption = None,
    offset: OffsetOption = 0,
    sort: Annotated[str | None, typer.Option(metavar="FIELD", help="Or @label, @type, @tags or @links.")] = None,
    descending: Annotated[bool, typer.Option("--descending", help="The largest or the latest first.")] = False,
) -> None:
    """List nodes."""
    from graph_explorer.operations.graph.nodes import list_nodes

    cli.show(list_nodes(cli.workspace, type, tag, _limit(cli, limit), offset, sort, descending), print_node_list)


@command(app, "find")
def find(
    cli: Invocation,
    text: Annotated[list[str], typer.Argument(help='Words that must all occur. "Quotes" make a phrase.')],
    type: TypeOption = None,
    limit: LimitOption = None,
    offset: OffsetOption = 0,
) -> None:
    """Search labels, metadata and captured text."""
    from graph_explorer.operations.graph.nodes import find_nodes

    cli.show(find_nodes(cli.workspace, " ".join(text), type, _limit(cli, limit), offset), print_node_list)


@command(app, "show")
def show(cli: Invocation, node: Annotated[str, typer.Argument(help="A node's id, such as n12.")]) -> None:
    """Show one node, its links, and the source of each value."""
    from graph_explorer.operations.graph.nodes import get_node

    cli.show(get_node(cli.workspace, node), print_node)
