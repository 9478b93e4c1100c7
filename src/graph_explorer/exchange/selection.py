"""Choosing what an export, an archive or a report covers."""

from collections.abc import Iterable
from functools import reduce

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.ids import parse_id
from graph_explorer.model.types import Types
from graph_explorer.store.queries.about import described_entities
from graph_explorer.store.queries.parts import GraphPart, nodes_around, nodes_of_run
from graph_explorer.store.store import Store


def select_graph(
    store: Store,
    types: Types,
    *,
    type: str | None = None,
    run: str | None = None,
    around: str | None = None,
    depth: int = 1,
    chosen: Iterable[int] | None = None,
    strict: bool = False,
) -> GraphPart:
    """The whole graph, or a type, a run (r3), a neighbourhood (n12) or chosen nodes. These narrow each other."""
    names = None if type is None else types.descendants(type)
    filters: list[str] = [] if type is None else [message("scope.type", type=type)]
    ids: set[int] | None = None
    if run is not None:
        if store.runs.run(parse_id("r", run)).status == "undone":
            raise InputError(message("scope.run_undone", run=run))
        ids = nodes_of_run(store, parse_id("r", run))
        filters.append(message("scope.run", run=run))
    if around is not None:
        if depth < 0:
            raise InputError(message("scope.negative_depth"))
        centre = store.graph.node(parse_id("n", around))
        # A page's links start from the entity that it describes, so the two count as one centre.
        entities = described_entities(store.db, types, [centre.id] if depth else [])
        near = {node for each in (centre.id, *entities) for node in nodes_around(store, each, depth)}
        ids = near if ids is None else ids & near
        filters.append(message("scope.around", depth=depth, node=f"n{centre.id}"))
    if chosen is not None:
        ids = set(chosen) if ids is None else ids.intersection(chosen)
        filters.append(message("scope.chosen"))
    if not filters:
        return GraphPart(store, message("scope.whole_graph"), names, ids)
    combined = reduce(lambda first, second: message("scope.both", first=first, second=second), filters)
    return GraphPart(store, message("scope.nodes", filters=combined), names, ids, strict or chosen is not None)
