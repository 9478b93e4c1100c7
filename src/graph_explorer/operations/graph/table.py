"""The whole project as a table, which is filtered, sorted and paged here so that a viewer holds one page."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from graph_explorer.model.ids import parse_id
from graph_explorer.operations.graph.canvas import MAX_SHOWN, NodeIds, TableRow, cell_of
from graph_explorer.operations.graph.nodes import Offset, SortBy, sorted_page
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.timeline.period import PeriodFilter, nodes_in_period
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.queries.table import NodeFilter, NodeTable, count_by_tag

PageSize = Annotated[int, Field(ge=0, le=MAX_SHOWN, description="At most this many")]


class TableFilter(BaseModel):
    model_config = ConfigDict(extra="forbid")

    tag: str | None = None
    without_types: list[str] = Field(default_factory=list)
    ids: NodeIds | None = Field(default=None, description="Only these nodes")
    without_ids: NodeIds = Field(default_factory=list)
    period: PeriodFilter | None = Field(default=None, description="Only the nodes with an event in this period")


class NodeInTable(TableRow):
    type: str
    label: str
    tags: list[str]
    degree: int


class TablePage(View):
    rows: list[NodeInTable]
    total: int


class TableIds(View):
    ids: list[str]
    total: int


class TableFields(View):
    fields: dict[str, int] = Field(description="How many of the nodes have each field, the fullest first")


class NodeCounts(View):
    types: dict[str, int]
    tags: dict[str, int]


@operation(Effect.READ)
def table_page(
    workspace: Workspace,
    /,
    filter: TableFilter | None = None,
    sort: SortBy = None,
    descending: bool = False,
    limit: PageSize = 200,
    offset: Offset = 0,
) -> TablePage:
    """One page of the nodes that pass a filter, with their fields as short cells."""
    graph = workspace.store.graph
    ids, total = sorted_page(_table(workspace, filter), sort, descending, limit, offset)
    rows = [
        NodeInTable(
            id=f"n{node.id}",
            type=node.type,
            label=node.label,
            tags=node.tags,
            degree=graph.degree(node.id),
            cells={name: cell_of(value) for name, value in node.metadata.items()},
        )
        for node in graph.visible(ids)
    ]
    return TablePage(rows=rows, total=total)


@operation(Effect.READ)
def table_ids(
    workspace: Workspace,
    /,
    filter: TableFilter | None = None,
    sort: SortBy = None,
    descending: bool = False,
    limit: PageSize = MAX_SHOWN,
) -> TableIds:
    """The ids of the first nodes that pass a filter, for selecting or drawing them."""
    ids, total = sorted_page(_table(workspace, filter), sort, descending, limit, 0)
    return TableIds(ids=[f"n{node}" for node in ids], total=total)


@operation(Effect.READ)
def table_fields(workspace: Workspace, /, filter: TableFilter | None = None) -> TableFields:
    """The fields of the nodes that pass a filter, which are the table's columns."""
    return TableFields(fields=_table(workspace, filter).fields())


@operation(Effect.READ)
def count_nodes(workspace: Workspace, /) -> NodeCounts:
    """How many nodes the project has of each type, and with each tag."""
    return NodeCounts(types=workspace.store.graph.count_by_type(), tags=count_by_tag(workspace.store.db))


def filtered_ids(workspace: Workspace, filter: TableFilter) -> list[int]:
    """Every node that passes, however many there are."""
    return _table(workspace, filter).page(-1, 0, newest_first=False)


def _table(workspace: Workspace, given: TableFilter | None) -> NodeTable:
    given = given or TableFilter()
    kept, left_out = nodes_in_period(workspace, given.period) if given.period else (None, set[int]())
    if given.ids is not None:
        named = {parse_id("n", each) for each in given.ids}
        kept = named if kept is None else kept & named
    wanted = NodeFilter(
        tag=given.tag,
        without_types=given.without_types,
        ids=None if kept is None else sorted(kept),
        without_ids=sorted(left_out.union(parse_id("n", each) for each in given.without_ids)),
    )
    return NodeTable(workspace.store.db, wanted)
