"""The graph as a picture that can be read on one page, however large the graph."""

import re
import textwrap
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field

from graph_explorer.exchange.report.boxes import choose_boxes
from graph_explorer.exchange.report.layout import BOX_HEIGHT, BOX_WIDTH, Point, place
from graph_explorer.exchange.report.material import Material
from graph_explorer.exchange.report.wording import counted, shortened, words

_MAX_LABELLED_LINES = 40
_LINE_CHARACTERS = 22
_MIN_WIDTH = 760


@dataclass
class NodeBox:
    nodes: list[int]
    type: str
    colour: str
    lines: list[str]
    x: float = 0
    y: float = 0


@dataclass(frozen=True)
class Arrow:
    start: Point
    end: Point
    label: str
    label_at: Point


@dataclass
class GraphDrawing:
    boxes: list[NodeBox]
    caption: str
    arrows: list[Arrow] = field(default_factory=list)
    view: tuple[float, float, float, float] = (0, 0, 0, 0)


def draw_graph(material: Material) -> GraphDrawing:
    groups = choose_boxes(material)
    drawing = GraphDrawing([_box(material, group) for group in groups], _caption(material, groups))
    if not groups:
        return drawing
    box_of = {node: at for at, group in enumerate(groups) for node in group}
    relations: dict[tuple[int, int], dict[str, None]] = defaultdict(dict)
    for link in material.links:
        if link.source in box_of and link.target in box_of and box_of[link.source] != box_of[link.target]:
            relations[box_of[link.source], box_of[link.target]][link.relation] = None
    centres = place(len(groups), list(relations))
    for box, (x, y) in zip(drawing.boxes, centres, strict=True):
        box.x, box.y = x - BOX_WIDTH / 2, y - BOX_HEIGHT / 2
    labelled: list[Point] = []
    for (one, other), names in relations.items():
        label = shortened(words(material.outgoing.text(", ".join(names))), 22) * (len(relations) <= _MAX_LABELLED_LINES)
        drawing.arrows.append(_arrow(centres[one], centres[other], label, centres, labelled))
    xs, ys = [box.x for box in drawing.boxes], [box.y for box in drawing.boxes]
    width = max(_MIN_WIDTH, max(xs) - min(xs) + BOX_WIDTH + 8)
    drawing.view = (min(xs) + max(xs) + BOX_WIDTH - width) / 2, min(ys) - 6, width, max(ys) - min(ys) + BOX_HEIGHT + 12
    return drawing


def _caption(material: Material, groups: list[list[int]]) -> str:
    shown, total = sum(map(len, groups)), len(material.nodes)
    caption = f"All {counted(total, 'node')} and their links." if total > 1 else ""
    if shown < total:
        caption = f"{shown:,} of {total:,} nodes: the marked and the most connected, with those around them."
    return caption + " A dashed box stands for several nodes that are linked alike." * (shown > len(groups))


def _box(material: Material, group: list[int]) -> NodeBox:
    type = material.nodes[group[0]].type
    label = f"{len(group):,} nodes" if len(group) > 1 else re.sub(r"^https?://(www\.)?", "", material.labels[group[0]])
    is_wide = any(unicodedata.east_asian_width(sign) in "WF" for sign in label)
    width = _LINE_CHARACTERS // 2 if is_wide else _LINE_CHARACTERS - 5 * label.isupper()
    lines = textwrap.wrap(label, width)
    if len(label) > width and " " not in label:  # an address parts at its site, and differs from others at its end
        cut = found.start() if (found := re.search(r"[/@]", label[: width + 1])) else width
        lines = [label[:cut], label[cut:] if len(label) - cut <= width else "…" + label[1 - width :]]
    elif len(lines) > 2:
        lines[1:] = [shortened(" ".join(lines[1:]) + " ", width)]
    return NodeBox(group, type, material.colour(type), lines)


def _arrow(start: Point, end: Point, label: str, boxes: list[Point], labelled: list[Point]) -> Arrow:
    """From the edge of one box to the edge of the other. Its label keeps clear of boxes and of other labels."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    inside = 1 / max(abs(dx) / (BOX_WIDTH / 2 + 2), abs(dy) / (BOX_HEIGHT / 2 + 2))

    def at(share: float) -> Point:
        along = inside + (1 - 2 * inside) * share
        return round(start[0] + dx * along, 1), round(start[1] + dy * along, 1)

    def crowding(spot: Point, others: list[Point], width: float, height: float) -> int:
        return sum(abs(spot[0] - x) < width / 2 + 2.8 * len(label) and abs(spot[1] - y) < height for x, y in others)

    spots = [at(share) for share in (0.5, 0.28, 0.72, 0.15, 0.85)]
    free = [spot for spot in spots if not crowding(spot, boxes, BOX_WIDTH, BOX_HEIGHT / 2 + 5)]
    above = at(0.5)[0], at(0.5)[1] - BOX_HEIGHT / 2 - 8  # between neighbours in a row
    labelled.append(min(free or [above], key=lambda spot: crowding(spot, labelled, 70, 12)))
    return Arrow(at(0), at(1), label, labelled[-1])
