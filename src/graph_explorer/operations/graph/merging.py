"""Finding possible duplicates, merging them and separating them again."""

from typing import Annotated

from pydantic import Field

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.ids import parse_id
from graph_explorer.operations.graph.edits import Edit, edit_result, editing
from graph_explorer.operations.graph.nodes import Limit, NodeId, TypeFilter, node_row, type_names
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.review.duplicates import duplicate_pairs
from graph_explorer.operations.views import Node, View, node_view
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.facts import SAME_AS
from graph_explorer.store.queries.ties import merge_links


class Pair(ViewWithMessages):
    a: Node
    b: Node
    score: float = Field(description="Orders the pairs; it is not a probability")
    reasons: list[Text]


class Pairs(View):
    pairs: list[Pair]
    total: int


@operation(Effect.READ)
def find_duplicates(workspace: Workspace, /, type: TypeFilter = None, limit: Limit = 100) -> Pairs:
    """Pairs of nodes that may be one, likeliest first, with the reasons. Nothing is merged."""
    found = duplicate_pairs(workspace, type_names(workspace, type))
    pairs = [
        Pair(a=node_view(each.node), b=node_view(each.other), score=each.score, reasons=list(each.reasons))
        for each in found[:limit]
        if each.other
    ]
    return Pairs(pairs=pairs, total=len(found))


@operation(Effect.WRITE)
def merge_nodes(
    workspace: Workspace,
    /,
    ids: Annotated[list[str], Field(min_length=2, description="The first keeps its id, type and label")],
) -> Edit:
    """Says that nodes are one. Their facts and links show together, every id still works, and it can be taken back."""
    kept, *others = {row.id: row for row in (node_row(workspace, each) for each in ids)}.values()
    if not others:
        raise InputError(message("edit.already_merged", node=f"n{kept.id}"))
    for other in others:
        if other.family != kept.family:
            raise InputError(
                message(
                    "edit.merge_other_family",
                    node=f"n{kept.id}",
                    type=kept.type,
                    other=f"n{other.id}",
                    other_type=other.type,
                )
            )
    with editing(workspace, message("title.merge", nodes=", ".join(ids))) as edit:
        edit.support(kept.id)
        for other in others:
            edit.link((other.id, kept.id), SAME_AS, {})
    return edit_result(workspace, edit, [kept.id])


@operation(Effect.WRITE)
def unmerge_node(workspace: Workspace, /, id: NodeId) -> Edit:
    """Parts a node from the one it was merged into or, given the one that was kept, parts all from it."""
    store = workspace.store
    group = store.graph.group(node_row(workspace, id).id)
    links = merge_links(store.db, parse_id("n", id))
    if not links:
        raise InputError(message("edit.not_merged", node=id))
    with editing(workspace, message("title.unmerge", node=id)) as edit:
        for link in links:
            edit.set_link(link, None)
    return edit_result(workspace, edit, group)
