"""Every node that the report covers, with all its values and links."""

from collections import defaultdict
from collections.abc import Iterator

from graph_explorer.exchange.report.data import ReportData
from graph_explorer.exchange.report.document import Block, Heading, Line, Row, Span, Table, faint, separated
from graph_explorer.exchange.report.statements import MAX_ITEMS, cite_name, field_statements, link_statements
from graph_explorer.store.queries.graph import NodeRow

_ONE_LINE = 120
_TYPE_ORDER = ("Person", "Organization", "Account", "Email", "Phone", "Location", "Identifier", "Domain")


def node_blocks(data: ReportData) -> Iterator[Block]:
    by_type = defaultdict(list)
    for node in sorted(data.nodes.values(), key=lambda node: data.labels[node.id].casefold()):
        by_type[node.type].append(node)
    for name in sorted(by_type, key=lambda name: _place_of(data, name)):
        yield Heading(3, [Span(data.words.term(name)), *faint(f"  {len(by_type[name])}")])
        yield Table([_row(data, node) for node in by_type[name]])


def _place_of(data: ReportData, name: str) -> tuple[int, bool, str]:
    """People and companies first, then pages, and bare addresses last."""
    places = (at for at, each in enumerate(_TYPE_ORDER) if data.types.is_a(name, each))
    return next(places, len(_TYPE_ORDER)), name in ("Url", "text"), name


def _row(data: ReportData, node: NodeRow) -> Row:
    name = [[Span(data.labels[node.id], "strong"), *cite_name(data, node)]]
    name += [faint(data.words.value(node.tags))] if node.tags else []
    stated = field_statements(data, node, MAX_ITEMS) + link_statements(data, node, data.links_of[node.id], MAX_ITEMS)
    lines = [line for each in stated for line in _lines(*each)]
    if not data.part.is_whole and (rest := data.store.graph.degree(node.id) - len(data.links_of[node.id])):
        lines.append(faint(data.say("outside_links", count=rest)))
    plain = [[span._replace(style="") if span.style == "strong" else span for span in line] for line in lines]
    return Row([name, plain], anchor=f"n{node.id}")


def _lines(label: str, values: list[Line]) -> list[Line]:
    """Short values share a line. Longer ones, such as payments, would run together."""
    if len(values) > 1 and sum(len(span.text) for line in values for span in line) > _ONE_LINE:
        return [faint(f"{label}:"), *([Span("– ", "faint"), *line] for line in values)]
    return [[*faint(f"{label}: "), *separated(values, "; ")]]
