"""Commands that read the graph."""

import re
from typing import Annotated

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.node_output import print_node, print_node_list

app = typer.Typer()
_ALL = 10**9
TypeOption = Annotated[str | None, typer.Option(metavar="T", help="Only this type and those that extend it.")]
LimitOption = Annotated[int | None, typer.Option(metavar="N", help="At most this many: 100, or all with --json.")]
OffsetOption = Annotated[int, typer.Option(metavar="N", help="Skip this many first.")]


def _limit(cli: Invocation, given: int | None) -> int:
    return given if given is not None else _ALL if cli.as_json else 100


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


# An excluded word starts with a minus sign, so it must not be taken for options, even if it has an h.
@command(app, "find", ignore_unknown_options=True, help_option_names=["--help"])
def find(
    cli: Invocation,
    text: Annotated[
        list[str],
        typer.Argument(help='Words that must all occur. "Quotes" make a phrase, -word excludes, word~ may be misread.'),
    ],
    type: TypeOption = None,
    limit: LimitOption = None,
    offset: OffsetOption = 0,
    near: Annotated[bool, typer.Option("--near", help="Allow near spellings of every word, for OCR errors.")] = False,
    max_hits: Annotated[
        int | None, typer.Option(metavar="N", help="At most this many snippets: 200, or all with --json.")
    ] = None,
) -> None:
    """Search labels, metadata and captured text, and show each hit's page and snippet."""
    from graph_explorer.cli.search_output import print_search
    from graph_explorer.operations.finding.search import find_nodes

    if text == ["-h"]:
        print(cli.context.get_help())
        return
    if unknown := [word for word in text if re.fullmatch(r"--[a-z][\w=-]*", word)]:
        raise typer.BadParameter(f"No such option: {unknown[0]}")
    most_hits = max_hits if max_hits is not None else _ALL if cli.as_json else 200
    most_unread = _ALL if cli.as_json else 20
    found = find_nodes(cli.workspace, " ".join(text), type, _limit(cli, limit), offset, near, most_hits, most_unread)
    cli.show(found, print_search)


@command(app, "show")
def show(cli: Invocation, node: Annotated[str, typer.Argument(help="A node's id, such as n12.")]) -> None:
    """Show one node, its links, and the source of each value."""
    from graph_explorer.operations.graph.nodes import get_node

    cli.show(get_node(cli.workspace, node), print_node)
