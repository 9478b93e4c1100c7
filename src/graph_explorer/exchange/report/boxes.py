"""Choosing what each box of the picture stands for: one node or, in a large graph, several that are alike."""

from collections import defaultdict
from collections.abc import Iterable

from graph_explorer.exchange.report.material import Material

MAX_BOXES = 28
_FEWEST_HUBS = 9

Near = dict[int, set[int]]


def choose_boxes(material: Material) -> list[list[int]]:
    """As many nodes as possible get their own box, while the nodes around them still fit as groups."""
    if len(material.nodes) <= MAX_BOXES:
        return [[node] for node in material.nodes]
    near = {
        node: {end for link in material.links_of[node] for end in (link.source, link.target)} - {node}
        for node in material.nodes
    }
    hubs = _hubs(material, near)
    for count in range(MAX_BOXES - 1, _FEWEST_HUBS - 1, -1):
        boxes = _boxes_around(material, near, hubs[:count])
        if len(boxes) <= MAX_BOXES:
            return boxes
    return _boxes_around(material, near, hubs[: MAX_BOXES // 2])[:MAX_BOXES]


def _hubs(material: Material, near: Near) -> list[int]:
    """The marked and the most connected, with a preference for what is linked with those already chosen."""
    chosen: dict[int, None] = {}

    def worth(node: int) -> tuple[bool, float]:
        row, touching = material.nodes[node], min(2, len(near[node] & chosen.keys()))
        return bool(row.notes or row.tags), len(near[node]) * (1 + touching)

    while len(chosen) < MAX_BOXES:
        chosen[max((node for node in near if node not in chosen), key=worth)] = None
    return list(chosen)


def _boxes_around(material: Material, near: Near, hubs: list[int]) -> list[list[int]]:
    """The hubs, the groups that touch them, the groups that touch those, and nodes with no link at all."""
    boxes = [[hub] for hub in hubs]
    for _ in range(2):
        box_of = {node: at for at, box in enumerate(boxes) for node in box}
        ring = {other for node in box_of for other in near[node]} - box_of.keys()
        boxes += _similar_groups(material, near, sorted(ring), box_of)
    return boxes + _similar_groups(material, near, (node for node in near if not near[node] and node not in hubs), {})


def _similar_groups(material: Material, near: Near, nodes: Iterable[int], box_of: dict[int, int]) -> list[list[int]]:
    """Those of one type that touch the same boxes. Groups that join several boxes, and large ones, come first."""
    groups: dict[tuple[str, frozenset[int]], list[int]] = defaultdict(list)
    for node in nodes:
        groups[material.nodes[node].type, frozenset(box_of[each] for each in near[node] if each in box_of)].append(node)
    return [groups[key] for key in sorted(groups, key=lambda key: -len(groups[key]) * len(key[1]))]
