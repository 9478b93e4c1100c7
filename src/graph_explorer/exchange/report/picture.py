"""The findings' part of the graph, drawn at a size that can be read. A large one takes several figures."""

import re
import textwrap
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from graph_explorer.exchange.report.boxes import MAX_BOXES, Pair, choose_boxes, divide
from graph_explorer.exchange.report.data import ReportData
from graph_explorer.exchange.report.document import Arrow, Block, Box, Diagram, Point, Span, lead
from graph_explorer.exchange.report.layout import BOX_HEIGHT, BOX_WIDTH, PAGE_WIDTH, place
from graph_explorer.exchange.report.statements import cite_link
from graph_explorer.exchange.report.wording import shortened
from graph_explorer.resolution.periods import period_of
from graph_explorer.resolution.shares import stated_share, with_percent_sign
from graph_explorer.store.queries.graph import LinkRow

MAX_FIGURES = 40
_LINE_CHARACTERS, _BOX_LINES = 23, 3
_LABEL_CHARACTERS, _CHARACTER_WIDTH, _LINE_HEIGHT = 26, 5.4, 12


def picture_blocks(data: ReportData, chosen: Sequence[int], context: Iterable[int]) -> Iterator[Block]:
    groups = choose_boxes(data, chosen, context)
    box_of, own = {node: at for at, group in enumerate(groups) for node in group}, set(chosen)
    lines: dict[Pair, list[LinkRow]] = defaultdict(list)
    for link in data.links.values():
        ends = {link.source, link.target}
        if len(ends) == 2 and ends <= box_of.keys() and ends & own:
            lines[box_of[link.source], box_of[link.target]].append(link)
    figures = list(islice(divide(lines), MAX_FIGURES)) or [[]]
    members = [list(dict.fromkeys(box for pair in figure for box in pair)) for figure in figures]
    loose = sorted(set(range(len(groups))).difference(*lines))
    room = MAX_BOXES - len(members[-1])
    members[-1] += loose[:room]

    legend = [data.say("picture_lead"), *[data.say("picture_groups")] * (len(box_of) > len(groups))]
    legend += [data.say("picture_divided", count=len(figures))] * (len(figures) > 1)
    legend += [data.say("picture_unlinked", count=len(loose) - room)] * (len(loose) > room)
    if undrawn := sum(len(lines[pair]) for pair in set(lines).difference(*figures)):
        legend.append(data.say("picture_cut", count=undrawn))
    yield lead(" ".join(legend))
    for number, (pairs, boxes) in enumerate(zip(figures, members, strict=True), 1):
        centres = dict(zip(boxes, place(len(boxes), [(boxes.index(a), boxes.index(b)) for a, b in pairs]), strict=True))
        drawn = []
        for box, centre in centres.items():
            elsewhere = [at for at, others in enumerate(members, 1) if at != number and box in others]
            drawn.append(_box(data, groups[box], centre, elsewhere, is_chosen=groups[box][0] in own))
        taken = [(centre, (float(BOX_WIDTH), float(BOX_HEIGHT))) for centre in centres.values()]
        arrows = [_arrow(centres[a], centres[b], _label(data, lines[a, b]), taken) for a, b in pairs]
        caption = [Span(data.say("figure", number=number, count=len(figures)))] * (len(figures) > 1)
        yield Diagram(drawn, arrows, _view(taken), caption)


def _view(taken: list[tuple[Point, Point]]) -> tuple[float, float, float, float]:
    """Every figure is at least as wide as the page, so that its text has the same size."""
    xs = [x + side * width / 2 for (x, _), (width, _) in taken for side in (-1, 1)]
    ys = [y + side * height / 2 for (_, y), (_, height) in taken for side in (-1, 1)]
    width = max(PAGE_WIDTH, max(xs) - min(xs) + 8)
    return (min(xs) + max(xs) - width) / 2, min(ys) - 6, width, max(ys) - min(ys) + 12


def _box(data: ReportData, group: list[int], centre: Point, elsewhere: list[int], *, is_chosen: bool) -> Box:
    type = data.nodes[group[0]].type
    label = re.sub(r"^https?://(www\.)?", "", data.labels[group[0]])
    lines = _wrapped(label)
    if len(group) > 1:
        lines = [*_wrapped(label, _BOX_LINES - 1), data.say("more", count=len(group) - 1)]
    also = ", ".join(map(str, elsewhere[:2])) + "…" * (len(elsewhere) > 2)
    kind = shortened(data.words.term(type), 14 if also else 26) + (also and f" · {data.say('also_in', figures=also)}")
    corner = centre[0] - BOX_WIDTH / 2, centre[1] - BOX_HEIGHT / 2
    return Box(corner, (BOX_WIDTH, BOX_HEIGHT), kind, data.colour(type), lines, len(group) > 1, is_chosen)


def _wrapped(label: str, most: int = _BOX_LINES) -> list[str]:
    is_wide = any(unicodedata.east_asian_width(sign) in "WF" for sign in label)
    width = 12 if is_wide else _LINE_CHARACTERS - 5 * label.isupper() - 2 * (not label.isascii())
    if len(label) > width and " " not in label and (found := re.search(r"[/@]", label[1 : width + 1])):
        rest = label[found.start() + 1 :]  # an address parts at its site, and differs from others at its end
        rest = rest if len(rest) <= width * (most - 1) else "…" + rest[1 - width * (most - 1) :]
        return [label[: found.start() + 1], *(rest[at : at + width] for at in range(0, len(rest), width))]
    lines = textwrap.wrap(label, width)
    if len(lines) > most:
        lines[most - 1 :] = [shortened(" ".join(lines[most - 1 :]) + " ", width)]
    return lines


def _label(data: ReportData, links: list[LinkRow]) -> list[str]:
    """The relations and their sources. A single link also gives its share and years, since it may have ended."""
    relations = ", ".join(dict.fromkeys(data.words.term(link.relation) for link in links))
    numbers = sorted({int(span.target[1:]) for link in links for span in cite_link(data, link) if span.target})
    details = [f"×{len(links)}"] * (len(links) > len({link.relation for link in links}))
    if len(links) == 1:
        share, period = stated_share(with_percent_sign(links[0].fields)), period_of(links[0].fields)
        details += [] if share is None else [data.words.value(share, limit=12)]
        details += [re.sub(r"(\d{4})(-\d\d)+", r"\1", data.words.period(period))] if period else []
    cited = f"[{', '.join(map(str, numbers[:3]))}{'…' * (len(numbers) > 3)}]"
    return [shortened(relations, _LABEL_CHARACTERS), " ".join(filter(None, [", ".join(details), cited]))]


def _arrow(start: Point, end: Point, label: list[str], taken: list[tuple[Point, Point]]) -> Arrow:
    """From the edge of one box to the edge of the other. Its label keeps clear of what is `taken`, and joins that."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    inside = 1 / max(abs(dx) / (BOX_WIDTH / 2 + 2), abs(dy) / (BOX_HEIGHT / 2 + 2))
    size = max(map(len, label)) * _CHARACTER_WIDTH, float(len(label) * _LINE_HEIGHT)

    def at(share: float, aside: float = 0) -> Point:
        along = inside + (1 - 2 * inside) * share
        return round(start[0] + dx * along + aside * size[0], 1), round(start[1] + dy * along, 1)

    def covered(spot: Point) -> float:
        return sum(
            max(0, (size[0] + width) / 2 + 3 - abs(spot[0] - x)) * max(0, (size[1] + height) / 2 - abs(spot[1] - y))
            for (x, y), (width, height) in taken
        )

    spots = [at(share, aside) for aside in (0, -0.3, 0.3) for share in (0.5, 0.35, 0.65, 0.22, 0.75)]
    spots.append((at(0.5)[0], at(0.5)[1] - (BOX_HEIGHT + size[1]) / 2 - 2))  # above neighbours in a row
    taken.append((min(spots, key=covered), size))
    return Arrow(at(0), at(1), label, *taken[-1])
