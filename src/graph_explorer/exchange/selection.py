"""Choosing what an export, an archive or a report covers."""

from graph_explorer.model.errors import InputError
from graph_explorer.model.ids import parse_id
from graph_explorer.model.types import Types
from graph_explorer.store.queries.about import described_entities
from graph_explorer.store.queries.parts import GraphPart, nodes_around, nodes_of_run
from graph_explorer.store.store import Store

__all__ = ["GraphPart", "select_graph"]


def select_graph(
    store: Store,
    types: Types,
    *,
    type: str | None = None,
    run: str | None = None,
    around: str | None = None,
    depth: int = 1,
) -> GraphPart:
    """The whole graph, or a type, a run (r3) or a node's neighbourhood (n12). Several choices narrow each other."""
    names = None if type is None else types.descendants(type)
    said = [] if type is None else [f"of the type {type}"]
    ids: set[int] | None = None
    if run is not None:
        if store.runs.run(parse_id("r", run)).status == "undone":
            raise InputError(f"The run {run} was undone, so nothing of it stands. `gx runs` lists the others.")
        ids = nodes_of_run(store, parse_id("r", run))
        said.append(f"of the run {run}")
    if around is not None:
        if depth < 0:
            raise InputError("The depth is a number of links, so it cannot be negative.")
        centre = store.graph.node(parse_id("n", around))
        # A page's links start from the entity that it describes, so the two count as one centre.
        entities = described_entities(store.db, types, [centre.id] if depth else [])
        near = {node for each in (centre.id, *entities) for node in nodes_around(store, each, depth)}
        ids = near if ids is None else ids & near
        said.append(f"within {depth} link{'' if depth == 1 else 's'} of n{centre.id}")
    return GraphPart(store, f"the nodes {' and '.join(said)}" if said else "the whole graph", names, ids)
