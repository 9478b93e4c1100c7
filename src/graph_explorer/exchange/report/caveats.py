"""What a reader must know before relying on the findings: conflicts, unreviewed matches and what was not checked."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from graph_explorer.exchange.report.data import ReportData
from graph_explorer.exchange.report.document import Block, Heading, Row, Span, Table, faint, lead
from graph_explorer.store.candidates import CandidateRow

MAX_LISTED = 8  # of one kind; the appendix has the rest


class Caveat(NamedTuple):
    node: int | None
    row: Callable[[], Row]  # called only if it is shown, because that numbers its sources


@dataclass(frozen=True)
class CaveatGroup:
    title: str
    caveats: list[Caveat]
    explanation: str = ""


def group_blocks(
    data: ReportData, groups: Sequence[CaveatGroup], first: Collection[int], part: slice, rest: str = ""
) -> Iterator[Block]:
    """Lists `part` of each group, those on the nodes of `first` in front. The code `rest` counts the others."""
    for group in groups:
        if shown := sorted(group.caveats, key=lambda each: each.node not in first)[part]:
            yield Heading(3, [Span(group.title), *faint(f"  {len(group.caveats)}")])
            yield from [lead(group.explanation)] if group.explanation else []
            yield Table([each.row() for each in shown])
            if rest and len(group.caveats) > len(shown):
                yield lead(data.say(rest, count=len(group.caveats) - len(shown)))


def conflicts(data: ReportData) -> CaveatGroup:
    found = [
        Caveat(node, partial(_conflict, data, node, name)) for node in data.nodes for name in data.conflicts_of(node)
    ]
    return CaveatGroup(data.say("conflicts"), found)


def candidates(data: ReportData, waiting: list[CandidateRow]) -> CaveatGroup:
    """Watchlist hits come first, since they matter most."""
    found = [
        Caveat(each.node.id, partial(_candidate, data, each))
        for each in sorted(waiting, key=lambda each: each.kind != "list")
        if each.node.id in data.nodes or (each.other and each.other.id in data.nodes)
    ]
    return CaveatGroup(data.say("candidates"), found, data.say("candidates_lead"))


def _conflict(data: ReportData, node: int, name: str) -> Row:
    lines = [
        [
            Span(data.words.value(data.shorten_paths(each.value, name), name, 300)),
            *data.citations.cite(each.sources),
            *faint(f" ({data.say('chosen' if each.chosen else 'shown')})") * each.shown,
        ]
        for each in data.conflicts_of(node)[name]
    ]
    return Row([[data.name(node), faint(data.words.term(name))], lines])


def _candidate(data: ReportData, candidate: CandidateRow) -> Row:
    words, entry, own = data.words, candidate.entry, candidate.node
    named = {"name": entry.name, "source": candidate.other.label if candidate.other else entry.source, "id": entry.id}
    said = [Span(data.say(f"candidate_{candidate.kind}", **{name: words.text(it) for name, it in named.items()}))]
    name = data.name(own.id) if own.id in data.nodes else [Span(words.text(own.label), "strong")]
    said += data.citations.cite_capture(entry.citation.capture, entry.citation.locator) if entry.citation else []
    reasons = " ".join(words.message(each).rstrip(".") + "." for each in candidate.reasons)
    return Row([[name], [said, faint(f"{data.say('score', score=candidate.score)} {reasons}")]])
