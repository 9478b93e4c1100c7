"""Commands that change the graph by hand."""

from typing import Annotated

import typer

from graph_explorer.cli.invocation import Invocation, assignments, command
from graph_explorer.cli.node_output import print_edit
from graph_explorer.model.errors import InputError
from graph_explorer.model.ids import is_id

app = typer.Typer()
SetOption = Annotated[list[str] | None, typer.Option("--set", metavar="K=V", help="A field and its value.")]
RemoveOption = Annotated[bool, typer.Option("--remove", help="Take it away instead.")]


def _nodes_and_words(arguments: list[str]) -> tuple[list[str], list[str]]:
    return [each for each in arguments if is_id("n", each)], [each for each in arguments if not is_id("n", each)]


@command(app, "add")
def add(
    cli: Invocation,
    values: Annotated[list[str], typer.Argument(metavar="VALUE...")],
    type: Annotated[str | None, typer.Option(metavar="T", help="Default: recognised from the value.")] = None,
    fields: SetOption = None,
) -> None:
    """Add nodes: addresses, e-mails, phones, domains, names..."""
    from graph_explorer.operations.graph.edits import add_nodes

    cli.show(add_nodes(cli.workspace, values, type, assignments(fields)), print_edit)


@command(app, "set")
def set_(
    cli: Invocation,
    node: str,
    fields: Annotated[list[str] | None, typer.Argument(metavar="K=V...")] = None,
    type: Annotated[str | None, typer.Option(metavar="T", help="Choose the node's type.")] = None,
    append: Annotated[bool, typer.Option("--append", help="Add to a field's values, and keep those.")] = False,
) -> None:
    """Set fields of a node or a link.

    `K=` removes a field, a name given twice makes a list, and `label=` renames. No later run overwrites an edit.
    Setting a field on which sources disagree chooses its value. `start=` and `end=` date a link.
    """
    from graph_explorer.operations.graph.edits import set_fields

    values = {name: value or None for name, value in assignments(fields).items()}
    cli.show(set_fields(cli.workspace, node, values, type, append), print_edit)


@command(app, "tag")
def tag(
    cli: Invocation,
    arguments: Annotated[list[str], typer.Argument(metavar="NODE... TAG...")],
    remove: RemoveOption = False,
) -> None:
    """Tag nodes, so that `gx run --tag` can pick them."""
    from graph_explorer.operations.graph.edits import tag_nodes

    nodes, tags = _nodes_and_words(arguments)
    if not nodes or not tags:
        raise InputError("Give nodes and tags, as in `gx tag n1 n2 suspect`.")
    cli.show(tag_nodes(cli.workspace, nodes, tags, remove), print_edit)


@command(app, "note")
def note(cli: Invocation, node: str, text: list[str], remove: RemoveOption = False) -> None:
    """Write a note on a node, or on several, as in `gx note n1 n2 "Met in Lisbon"`."""
    from graph_explorer.operations.graph.edits import add_note

    others = text[:-1] if all(is_id("n", each) for each in text[:-1]) else []
    cli.show(add_note(cli.workspace, [node, *others], " ".join(text[len(others) :]), remove), print_edit)


@command(app, "link")
def link(
    cli: Invocation,
    arguments: Annotated[list[str], typer.Argument(metavar="FROM [RELATION] TO")],
    relation: Annotated[str, typer.Option(help="Another way to name the relation.")] = "related_to",
    fields: SetOption = None,
) -> None:
    """Link two nodes, as in `gx link n1 works_at n2 --set start=2019 --set end=2021-06`."""
    from graph_explorer.operations.graph.edits import link_nodes

    nodes, words = _nodes_and_words(arguments)
    if len(nodes) != 2 or len(words) > 1:
        raise InputError("Give two node ids and a relation, as in `gx link n1 works_at n2`.")
    edit = link_nodes(cli.workspace, nodes[0], nodes[1], words[0] if words else relation, assignments(fields))
    cli.show(edit, print_edit)


@command(app, "delete")
def delete(cli: Invocation, ids: Annotated[list[str], typer.Argument(metavar="NODE|LINK...")]) -> None:
    """Delete nodes or links. No later run brings them back."""
    from graph_explorer.operations.graph import edits

    cli.show(edits.delete(cli.workspace, ids), print_edit)
