"""Reading the graph."""

from typing import Annotated, Any, Literal

from pydantic import Field

from graph_explorer.messages import joined, message
from graph_explorer.model.errors import InputError, suggestion
from graph_explorer.model.ids import parse_id
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import (
    CaptureView,
    LinkView,
    Node,
    Source,
    View,
    capture_view,
    link_view,
    node_view,
    source_views,
)
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.queries.conflicts import conflicts_of
from graph_explorer.store.queries.graph import LinkRow, NodeRow
from graph_explorer.store.queries.table import NodeFilter, NodeTable
from graph_explorer.store.store import Store

NodeId = Annotated[str, Field(description="A node's id, such as n12")]
TypeFilter = Annotated[str | None, Field(description="Only this type and those that extend it")]
Limit = Annotated[int, Field(ge=0, le=10**9, description="At most this many")]
Offset = Annotated[int, Field(ge=0, le=10**9, description="Skip this many first")]
SortBy = Annotated[
    str | None,
    Field(
        pattern="^(@label|@type|@tags|@links|[^@].*)$",
        description="A field, or @label, @type, @tags or @links. Amounts and dates sort by value",
    ),
]


class NodeList(View):
    nodes: list[Node]
    total: int


class Neighbour(LinkView):
    direction: Literal["out", "in"]
    node: Node = Field(description="The node at the other end")


class Neighbours(View):
    links: list[Neighbour]
    total: int


class ConflictingValue(View):
    value: Any
    sources: list[Source]
    shown: bool = Field(description="Whether `metadata` holds this value")
    chosen: bool = Field(description="Whether an edit chose it over the others")


class NodeDetail(Node):
    links: list[Neighbour]
    link_count: int
    sources: list[Source]
    captures: list[CaptureView] = Field(
        description="Those of the node's own visits, newest first, then others it cites"
    )
    merged: list[str] = Field(description="The ids of the nodes merged into this one")
    conflicts: dict[str, list[ConflictingValue]] = Field(
        default_factory=dict, description="Each single-valued field on which current sources disagree, with its values"
    )


@operation(Effect.READ)
def list_nodes(
    workspace: Workspace,
    /,
    type: TypeFilter = None,
    tag: str | None = None,
    limit: Limit = 1000,
    offset: Offset = 0,
    sort: SortBy = None,
    descending: bool = False,
) -> NodeList:
    """Lists nodes, oldest first or sorted by a field."""
    graph, types = workspace.store.graph, type_names(workspace, type)
    if sort is None and not descending:
        rows, total = list(graph.select(types, tag, limit, offset)), graph.count(types, tag)
    else:
        table = NodeTable(workspace.store.db, NodeFilter(types=types, tag=tag))
        if sort and not sort.startswith("@") and table.count() and all(cell is None for cell in table.column(sort)[1]):
            raise InputError(joined(message("graph.unknown_sort_field", field=sort), suggestion(sort, table.fields())))
        ids, total = sorted_page(table, sort, descending, limit, offset)
        rows = graph.visible(ids)
    return NodeList(nodes=list(map(node_view, rows)), total=total)


@operation(Effect.READ)
def get_node(workspace: Workspace, /, id: NodeId, max_links: Limit = 10_000) -> NodeDetail:
    """One node with its links, the source of each value and link, and its captures."""
    store = workspace.store
    node = node_row(workspace, id)
    group = store.graph.group(node.id)
    links = store.graph.links_of(node.id, max_links)
    sources = store.sources.of_nodes(group) + store.sources.of_links(link.id for link in links)
    own = [capture for visits in store.sources.readings(group) for visit in visits for capture in visit.captures]
    captures = dict.fromkeys([*own, *(source.capture for source in sources if source.capture)])
    return NodeDetail(
        **dict(node_view(node)),
        links=_neighbours(store, node.id, links),
        link_count=store.graph.degree(node.id),
        sources=source_views(store, sources),
        captures=[capture_view(store, capture) for capture in captures],
        merged=[f"n{member}" for member in group[1:]],
        conflicts={
            field: [
                ConflictingValue(**each._asdict() | {"sources": source_views(store, each.sources)}) for each in values
            ]
            for field, values in conflicts_of(node, sources).items()
        },
    )


@operation(Effect.READ)
def neighbours(workspace: Workspace, /, id: NodeId, limit: Limit = 200, offset: Offset = 0) -> Neighbours:
    """A node's links, each with the node at its other end."""
    store, node = workspace.store, node_row(workspace, id).id
    links = store.graph.links_of(node, limit, offset)
    return Neighbours(links=_neighbours(store, node, links), total=store.graph.degree(node))


def sorted_page(table: NodeTable, sort: str | None, descending: bool, limit: int, offset: int) -> tuple[list[int], int]:
    """The ids of one page of a table, and how many rows it has in all."""
    if sort is None:
        return table.page(limit, offset, newest_first=descending), table.count()
    ids = table.sorted_ids(sort, descending=descending)
    return ids[offset : offset + limit], len(ids)


def node_row(workspace: Workspace, id: str) -> NodeRow:
    return workspace.store.graph.node(parse_id("n", id))


def type_names(workspace: Workspace, type: str | None) -> list[str] | None:
    return None if type is None else workspace.types.descendants(type)


def _neighbours(store: Store, node: int, links: list[LinkRow]) -> list[Neighbour]:
    others = [link.target if link.source == node else link.source for link in links]
    rows = store.graph.nodes(others)
    return [
        Neighbour(
            **dict(link_view(link)), direction="out" if link.source == node else "in", node=node_view(rows[other])
        )
        for link, other in zip(links, others, strict=True)
    ]
