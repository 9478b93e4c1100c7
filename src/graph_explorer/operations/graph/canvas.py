"""The part of the graph that a viewer draws. The viewer says which nodes it shows, and gets what to change."""

from collections.abc import Collection
from typing import Annotated, Any

from pydantic import Field

from graph_explorer.model.ids import parse_id
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.running.runs import RunId
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.queries.canvas import HUB_DEGREE, MAX_LINKS, Canvas

DRAWN_WHOLE = 2_500
NEIGHBOURHOOD = 40
AT_ONCE = 500
MAX_SHOWN = 10_000
_CELL_CHARS = 300

NodeIds = Annotated[list[str], Field(max_length=MAX_SHOWN)]
Shown = Annotated[list[str], Field(max_length=MAX_SHOWN, description="The nodes that the viewer already has")]
Coordinate = Annotated[float, Field(ge=-1e9, le=1e9)]


class DrawnNode(View):
    id: str
    type: str
    label: str
    tags: list[str]
    degree: int = Field(description=f"Its links in the whole graph, counted up to {HUB_DEGREE}")
    x: float | None
    y: float | None


class DrawnLink(View):
    id: str
    source: str
    relation: str
    target: str


class Drawing(View):
    revision: int
    nodes: list[DrawnNode]
    links: list[DrawnLink] = Field(description="Every link between one of `nodes` and a node that is shown")
    gone: list[str] = Field(description="Shown nodes that were deleted, undone or merged into another")
    left_out: bool = Field(description="There was more than is drawn at one time")
    ever_added: int = Field(description="How many nodes the project has had, deleted ones included")


class TableRow(View):
    id: str
    cells: dict[str, str | int | float]


class Table(View):
    rows: list[TableRow]


class NodesOfRun(View):
    ids: list[str]
    total: int


class Placed(View):
    count: int


@operation(Effect.READ)
def draw_opening(workspace: Workspace, /) -> Drawing:
    """A small graph whole; of a large one, the neighbourhood of what changed last."""
    revision, canvas = workspace.store.revision, Canvas(workspace.store.db)
    nodes = canvas.some(DRAWN_WHOLE + 1)
    if len(nodes) <= DRAWN_WHOLE:
        return _drawing(workspace, revision, nodes, ())
    return _drawing(
        workspace, revision, _neighbourhood(canvas, canvas.changed(-1, NEIGHBOURHOOD) or nodes), (), left_out=True
    )


@operation(Effect.READ)
def draw_changes(workspace: Workspace, /, since: Annotated[int, Field(ge=0, lt=2**63)], shown: Shown) -> Drawing:
    """What was added, changed or removed after a revision, by any process."""
    revision, canvas, on_screen = workspace.store.revision, Canvas(workspace.store.db), _numbers(shown)
    room = max(AT_ONCE if len(on_screen) < 2 * DRAWN_WHOLE else 0, DRAWN_WHOLE - len(on_screen))
    touched = canvas.changed_among(on_screen, since)
    new = [node for node in canvas.changed(since, room + len(touched) + 1) if node not in on_screen]
    left_out = len(new) > room
    return _drawing(
        workspace, revision, {*touched, *new[: min(room, AT_ONCE) if left_out else room]}, on_screen, left_out
    )


@operation(Effect.READ)
def draw_nodes(workspace: Workspace, /, ids: NodeIds, shown: Shown, neighbours: bool = False) -> Drawing:
    """These nodes, and with `neighbours` a further batch of those linked to them."""
    store = workspace.store
    revision, canvas, on_screen = store.revision, Canvas(store.db), _numbers(shown)
    nodes = [node.id for node in store.graph.visible([parse_id("n", each) for each in ids])]
    new = dict.fromkeys(node for node in nodes if node not in on_screen)
    room = min(len(new) + AT_ONCE, MAX_SHOWN - len(on_screen))
    for node in nodes if neighbours else ():
        if len(new) <= room:
            new |= dict.fromkeys(each for each in canvas.beside(node, MAX_LINKS) if each not in on_screen)
    return _drawing(
        workspace, revision, {*on_screen.intersection(nodes), *list(new)[:room]}, on_screen, len(new) > room
    )


@operation(Effect.READ)
def nodes_of_run(workspace: Workspace, /, id: RunId) -> NodesOfRun:
    """As many as can be drawn of those that a run found or named; if it found none, of its targets."""
    runs, run = workspace.store.runs, parse_id("r", id)
    found = runs.found_by(run) or [task.node for task in runs.tasks(run)]
    return NodesOfRun(ids=[f"n{node}" for node in found[:DRAWN_WHOLE]], total=len(found))


@operation(Effect.READ)
def tabulate_nodes(workspace: Workspace, /, ids: NodeIds) -> Table:
    """Each node's fields as short cells. `get_node` has the whole values."""
    nodes = workspace.store.graph.visible([parse_id("n", each) for each in ids])
    rows = [
        TableRow(id=f"n{node.id}", cells={name: cell_of(value) for name, value in node.metadata.items()})
        for node in nodes
    ]
    return Table(rows=rows)


@operation(Effect.WRITE)
def place_nodes(workspace: Workspace, /, positions: dict[str, tuple[Coordinate, Coordinate]]) -> Placed:
    """Remembers where nodes are drawn. A position is no fact, so it is not a run and is not undone."""
    Canvas(workspace.store.db).place({parse_id("n", node): place for node, place in positions.items()})
    return Placed(count=len(positions))


def _numbers(ids: list[str]) -> set[int]:
    return {parse_id("n", each) for each in ids}


def _neighbourhood(canvas: Canvas, seeds: list[int]) -> list[int]:
    """Breadth first from the first seed, then from the next while there is room."""
    found: list[int] = []
    for seed in seeds:
        waiting = [seed]
        while waiting and len(found) < NEIGHBOURHOOD:
            if (node := waiting.pop(0)) not in found:
                found.append(node)
                waiting += canvas.beside(node, NEIGHBOURHOOD)
    return found


def _drawing(
    workspace: Workspace, revision: int, nodes: Collection[int], shown: Collection[int], left_out: bool = False
) -> Drawing:
    """`revision` was read first, so a commit made meanwhile is sent again rather than missed."""
    canvas = Canvas(workspace.store.db)
    dots = canvas.dots(nodes)
    links = canvas.links(dots, shown)
    return Drawing(
        revision=revision,
        nodes=[
            DrawnNode(
                id=f"n{dot.id}", type=dot.type, label=dot.label, tags=dot.tags, degree=dot.degree, x=dot.x, y=dot.y
            )
            for dot in dots
        ],
        links=[
            DrawnLink(id=f"l{link}", source=f"n{source}", relation=relation, target=f"n{target}")
            for link, source, relation, target in links
        ],
        gone=[f"n{node}" for node in set(nodes) - {dot.id for dot in dots}],
        left_out=left_out or len(links) == MAX_LINKS,
        ever_added=canvas.highest_id(),
    )


def cell_of(value: Any) -> str | int | float:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    if isinstance(value, list):
        text = "; ".join(str(cell_of(each)) for each in value[:10])
        text = f"({len(value):,}) {text}" if len(value) > 3 else text
    elif isinstance(value, dict):
        text = ", ".join(str(cell_of(each)) for each in value.values() if each is not None)
    else:
        text = str(value).lower() if isinstance(value, bool) else str(value)
    return text if len(text) <= _CELL_CHARS else f"{text[:_CELL_CHARS]}…"
