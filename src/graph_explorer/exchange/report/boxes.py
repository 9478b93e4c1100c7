"""Choosing what each box of the picture stands for, and dividing the boxes among figures that fit a page."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from graph_explorer.exchange.report.data import ReportData

MAX_BOXES, MAX_LINES = 18, 24  # of one figure
_MAX_LINES_AT_A_BOX = 10

Pair = tuple[int, int]


def choose_boxes(data: ReportData, chosen: Sequence[int], context: Iterable[int]) -> list[list[int]]:
    """Each chosen node has a box. The nodes of `context` get one each, or share boxes, or are left out, as fits."""
    own = dict.fromkeys(chosen)
    boxes, around = [[node] for node in own], [node for node in dict.fromkeys(context) if node not in own]
    if len(boxes) + len(around) <= MAX_BOXES:
        return boxes + [[node] for node in around]
    alike: dict[tuple[str, frozenset[int]], list[int]] = defaultdict(list)
    for node in around:
        ends = {end for link in data.links_of[node] for end in (link.source, link.target) if end in own}
        alike[data.nodes[node].type, frozenset(ends)].append(node)
    joining = [group for (_, ends), group in alike.items() if len(ends) > 1]
    return next(boxes + each for each in (list(alike.values()), joining, []) if len(each) <= _room(len(boxes)))


def _room(boxes: int) -> int:
    return max(MAX_BOXES - boxes, boxes // 2)


def divide(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    """Yields the lines of each figure. Every line is in one figure, and a box is in each figure that has its lines."""
    waiting: dict[int, list[Pair]] = defaultdict(list)
    for line in pairs:
        for end in line:
            waiting[end].append(line)
    while any(waiting.values()):
        figure: list[Pair] = []
        degrees: Counter[int] = Counter()
        while len(figure) < MAX_LINES and (pair := _next_line(waiting, degrees)):
            figure.append(pair)
            degrees.update(pair)
            for end in pair:
                waiting[end].remove(pair)
        yield figure


def _next_line(waiting: dict[int, list[Pair]], degrees: Counter[int]) -> Pair | None:
    """Prefers a line between boxes of the figure, and then one that leaves few lines for later figures."""
    room = MAX_BOXES - len(degrees)
    touching = [pair for box in degrees for pair in waiting[box]]
    fitting = [
        pair
        for pair in touching
        if all(degrees[end] < _MAX_LINES_AT_A_BOX and (room or end in degrees) for end in pair)
    ]
    if fitting:
        return min(fitting, key=lambda pair: sum(len(waiting[end]) for end in pair if end not in degrees))
    if touching:
        return None
    start = max(waiting, key=lambda box: len(waiting[box]))
    return waiting[start][0] if waiting[start] and (not degrees or _fits(waiting, start, room)) else None


def _fits(waiting: dict[int, list[Pair]], start: int, room: int) -> bool:
    """Whether all that is connected with a box fits, so that it is not split needlessly."""
    reached = [start]
    for box in reached:
        reached += {end for pair in waiting[box] for end in pair}.difference(reached)
        if len(reached) > room:
            return False
    return True
