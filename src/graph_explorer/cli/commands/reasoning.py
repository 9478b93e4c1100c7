"""Commands that find ties and duplicates, and merge nodes."""

from typing import TYPE_CHECKING, Annotated

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.node_output import print_edit
from graph_explorer.cli.owner_output import link_basis
from graph_explorer.cli.terminal import brief, notify, plural, say, table
from graph_explorer.model.ids import is_id

if TYPE_CHECKING:
    from graph_explorer.operations.graph.merging import Pairs
    from graph_explorer.operations.graph.reasoning import Path, Ties
    from graph_explorer.operations.views import Node

app = typer.Typer()
TypeOption = Annotated[str | None, typer.Option(metavar="T", help="Compare the nodes of this type.")]
LimitOption = Annotated[int, typer.Option(metavar="N", help="At most this many.")]


@command(app, "path")
def path(cli: Invocation, a: str, b: str, max_links: Annotated[int, typer.Option(metavar="N")] = 12) -> None:
    """Show the shortest chain of links between two nodes."""
    from graph_explorer.operations.graph.reasoning import find_path

    cli.show(find_path(cli.workspace, a, b, max_links), _print_path)


@command(app, "shared")
def shared(
    cli: Invocation,
    nodes: Annotated[list[str] | None, typer.Argument(metavar="[NODE]...")] = None,
    type: TypeOption = None,
    via: Annotated[str | None, typer.Option(metavar="T", help="Only shared nodes of this type.")] = None,
    overlap: Annotated[bool, typer.Option("--overlap", help="Only links whose dates overlap.")] = False,
    limit: LimitOption = 100,
) -> None:
    """List what nodes have in common, rarest ties first."""
    from graph_explorer.operations.graph.reasoning import find_shared

    cli.show(find_shared(cli.workspace, nodes, type, via, overlap, limit), _print_ties)


@command(app, "duplicates")
def duplicates(cli: Invocation, type: TypeOption = None, limit: LimitOption = 100) -> None:
    """List pairs of nodes that may be one, with the reasons."""
    from graph_explorer.operations.graph.merging import find_duplicates

    cli.show(find_duplicates(cli.workspace, type, limit), _print_pairs)


@command(app, "merge")
def merge(cli: Invocation, nodes: Annotated[list[str], typer.Argument(metavar="KEEP OTHER...")]) -> None:
    """Say that nodes are one. The first keeps its id and label."""
    from graph_explorer.operations.graph.merging import merge_nodes

    cli.show(merge_nodes(cli.workspace, nodes), print_edit)


@command(app, "unmerge")
def unmerge(cli: Invocation, node: str) -> None:
    """Part merged nodes again."""
    from graph_explorer.operations.graph.merging import unmerge_node

    cli.show(unmerge_node(cli.workspace, node), print_edit)


def _name(node: "Node") -> str:
    return f"{node.id} {brief(node.label, 40)}" if is_id("n", node.id) else brief(node.label, 60)


def _print_path(result: "Path") -> None:
    if not result.found:
        say(result.message)
    for node, link in zip(result.nodes, [*result.links, None], strict=False):
        say(f"{node.id} {node.type} {brief(node.label)}", "bold")
        if link is not None:
            say(f"  {'↓' if link.source == node.id else '↑'} {link_basis(link)}")


def _print_ties(result: "Ties") -> None:
    rows = [
        [
            f"┌ {_name(tie.a)}\n└ {_name(tie.b)}",
            f"{_name(tie.shared)}\n{tie.shared.type}, shared by {tie.shared_by}",
            tie.overlap or "",
            f"{link_basis(tie.a_link)}\n{link_basis(tie.b_link)}",
        ]
        for tie in result.ties
    ]
    if rows:
        table(["Pair", "In common", "Overlap", "Sources"], rows)
    shown = f"{len(rows):,} of " if len(rows) < result.total else ""
    say(f"{shown}{plural(result.total, 'tie')} among the links and addresses that the project holds.", "dim")
    for warning in result.warnings:
        notify(warning)


def _print_pairs(result: "Pairs") -> None:
    if result.pairs:
        rows = ([pair.a.type, _name(pair.a), _name(pair.b), "\n".join(pair.reasons)] for pair in result.pairs)
        table(["Type", "One", "Other", "Why"], rows)
    shown = f"{len(result.pairs):,} of " if len(result.pairs) < result.total else ""
    more = " --limit shows more." if shown else ""
    say(f"{shown}{plural(result.total, 'likely pair')}.{more} `gx merge KEEP OTHER` joins two nodes.", "dim")
