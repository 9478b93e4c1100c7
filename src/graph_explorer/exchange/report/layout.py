"""Placing a few boxes in staggered rows, so that none overlap, and lines are short, point down and seldom cross."""

import math
import random
from collections.abc import Sequence
from functools import cache

from graph_explorer.exchange.report.document import Point

BOX_WIDTH, BOX_HEIGHT = 150, 54
PAGE_WIDTH = 760
_COLUMNS, _MAX_ROWS = 4, 8
_PITCH_X, _PITCH_Y = 172, 118
_CELL = 16  # two lines that enter one such square count as crossing


def place(count: int, lines: Sequence[tuple[int, int]]) -> list[Point]:
    """The centre of each box. The same graph always gets the same picture."""
    rows = min(_MAX_ROWS, 1 + math.ceil(count / 2))
    spots = list(range(rows * _COLUMNS))  # the first `count` are taken
    chance = random.Random(0)
    steps = 500 * count
    cost = _cost(spots[:count], lines)
    for step in range(steps):
        one, other = chance.randrange(count), chance.randrange(len(spots))
        spots[one], spots[other] = spots[other], spots[one]
        tried, heat = _cost(spots[:count], lines), 5 * 0.02 ** (step / steps)
        if tried <= cost or chance.random() < math.exp((cost - tried) / heat):
            cost = tried
        else:
            spots[one], spots[other] = spots[other], spots[one]
    return [_centre(spot) for spot in spots[:count]]


def _centre(spot: int) -> Point:
    row, column = divmod(spot, _COLUMNS)
    return (column + row % 2 / 2) * _PITCH_X, row * _PITCH_Y


def _cost(spots: list[int], lines: Sequence[tuple[int, int]]) -> float:
    taken, inked = sum(1 << spot for spot in spots), 0
    cost = sum(spots) * 0.02  # draws loose boxes towards the top
    for one, other in lines:
        length, passed, cells = _line(spots[one], spots[other])
        cost += length + 9 * (passed & taken).bit_count() + 2 * bool(cells & inked)
        inked |= cells
    return cost


@cache
def _line(one: int, other: int) -> tuple[float, int, int]:
    """What its length and direction cost, a bit for each spot that it runs through, and one for each cell."""
    (x1, y1), (x2, y2) = _centre(one), _centre(other)
    passed, cells, length = 0, 0, math.hypot(x2 - x1, y2 - y1)
    for step in range(int(length // 6)):
        x, y = x1 + (x2 - x1) * step * 6 / length, y1 + (y2 - y1) * step * 6 / length
        row = round(y / _PITCH_Y)
        spot = row * _COLUMNS + min(max(round(x / _PITCH_X - row % 2 / 2), 0), _COLUMNS - 1)
        near = _centre(spot)
        is_inside = abs(x - near[0]) < BOX_WIDTH / 2 + 4 and abs(y - near[1]) < BOX_HEIGHT / 2 + 4
        passed |= is_inside << spot
        if not (is_inside and spot in (one, other)):
            cells |= 1 << int(y // _CELL * (PAGE_WIDTH // _CELL) + x // _CELL)
    is_cramped = y1 == y2 and length <= _PITCH_X  # neighbours in a row leave no room for the line's label
    return (length / 150) ** 1.5 + 8 * is_cramped + 0.7 * (y2 <= y1), passed & ~(1 << one | 1 << other), cells
