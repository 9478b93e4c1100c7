"""Finding possible duplicates, merging them and separating them again."""

from collections import defaultdict
from itertools import combinations
from math import prod
from typing import Annotated

from pydantic import Field

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.ids import parse_id
from graph_explorer.operations.graph.edits import Edit, edit_result, editing
from graph_explorer.operations.graph.nodes import Limit, NodeId, TypeFilter, node_row, type_names
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import Node, View, node_view
from graph_explorer.operations.workspace import Workspace
from graph_explorer.resolution.blocking_keys import (
    SAME_ADDRESS,
    SAME_INITIAL,
    SAME_NAME,
    SAME_PAGE,
    SIMILAR_NAME,
    BlockingKey,
    address_keys,
    given_names_clash,
    name_keys,
)
from graph_explorer.resolution.register_numbers import are_different_companies
from graph_explorer.store.facts import SAME_AS
from graph_explorer.store.queries.graph import Graph, NodeRow
from graph_explorer.store.queries.ties import merge_links

_ALL_PAIRS_UP_TO = 20  # a larger group is paired with its first node alone
_CONTACT_WEIGHTS = {"Email": 0.7, "Account": 0.7, "Phone": 0.4}
_MOST_LINKS_READ = 500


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
    graph, types = workspace.store.graph, workspace.types
    names = type_names(workspace, type) or [each.name for each in types]
    comparable = [name for name in names if types[name].natural_key in (None, "url")]
    holders: defaultdict[tuple[str, BlockingKey], list[int]] = defaultdict(list)
    for node in graph.select(comparable):
        for mark in _marks(graph, node):
            holders[node.family, mark].append(node.id)
    shared: defaultdict[tuple[int, int], dict[str, float]] = defaultdict(dict)
    for (_, mark), ids in holders.items():
        for pair in combinations(ids, 2) if len(ids) <= _ALL_PAIRS_UP_TO else ((ids[0], each) for each in ids[1:]):
            shared[pair][mark.reason] = mark.weight
    nodes = graph.nodes({node for pair in shared for node in pair})
    pairs = [likely for (a, b), reasons in shared.items() if (likely := _judged(nodes[a], nodes[b], reasons))]
    return Pairs(pairs=sorted(pairs, key=lambda pair: -pair.score)[:limit], total=len(pairs))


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


def _marks(graph: Graph, node: NodeRow) -> set[BlockingKey]:
    if node.family == "Url":
        return set(address_keys(node.key, node.metadata))
    marks = set(name_keys(node.family, node.label, node.metadata))
    linked = graph.nodes(
        end for link in graph.links_of(node.id, _MOST_LINKS_READ) for end in (link.source, link.target)
    )
    for other in linked.values():
        if weight := _CONTACT_WEIGHTS.get(other.family):
            marks.add(BlockingKey(message("duplicates.same_contact", label=other.label), str(other.id), weight))
    return marks


def _judged(a: NodeRow, b: NodeRow, reasons: dict[str, float]) -> Pair | None:
    if SAME_PAGE in reasons:
        reasons.pop(SAME_ADDRESS, None)
    if SAME_NAME in reasons:
        reasons.pop(SIMILAR_NAME, None)
    if SAME_NAME in reasons or given_names_clash(a.label, b.label):
        reasons.pop(SAME_INITIAL, None)
    if not reasons or are_different_companies(a.key, b.key):
        return None
    score = round(1 - prod(1 - weight for weight in reasons.values()), 2)
    return Pair(a=node_view(a), b=node_view(b), score=score, reasons=sorted(reasons, key=lambda each: -reasons[each]))
