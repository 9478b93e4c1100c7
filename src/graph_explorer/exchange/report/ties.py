"""What few nodes have in common, which is more telling than what many do."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

from graph_explorer.exchange.report.data import ReportData
from graph_explorer.exchange.report.document import Block, Line, Row, Span, Table, faint, heading, lead
from graph_explorer.exchange.report.statements import link_details, rows_stating
from graph_explorer.model.recipe import ABOUT
from graph_explorer.resolution.periods import period_of
from graph_explorer.store.queries.addresses import AddressUse, shared_addresses
from graph_explorer.store.queries.graph import LinkRow
from graph_explorer.store.queries.ties import common_neighbours

RARE = 8  # what more nodes of the project share, such as a big host, says little


@dataclass(frozen=True)
class RareTie:
    shared: int | AddressUse  # a node, or a postal address that only fields hold
    shared_by: int
    links: list[LinkRow]
    uses: list[AddressUse] = field(default_factory=list)


def rare_ties(data: ReportData) -> list[RareTie]:
    """Returns shared addresses first, and then the rarest."""
    addresses = shared_addresses(data.store.db)
    places = {use.node for uses in addresses for use in uses if use.field is None}
    found = [
        (shared, count, links)
        for shared, count in common_neighbours(data.store.db, None)
        if count <= RARE and shared in data.nodes and shared not in places and (links := _arms(data, shared))
    ]
    # That two pages link to one address says less than a shared employer or telephone.
    found.sort(key=lambda tie: (data.nodes[tie[0]].family == "Url", tie[1]))
    at_addresses = [tie for uses in addresses if (tie := _address_tie(data, uses))]
    return sorted(at_addresses, key=lambda tie: tie.shared_by) + [RareTie(*each) for each in found]


def tie_blocks(data: ReportData, ties: list[RareTie], most: int, level: int) -> Iterator[Block]:
    if ties:
        yield heading(level, data.say("ties"))
        yield lead(data.say("ties_lead", limit=RARE))
        yield Table([_row(data, tie) for tie in ties[:most]], headers=[data.say("in_common"), data.say("shared_by")])
    if len(ties) > most:
        yield lead(data.say("not_listed", count=len(ties) - most))


def _row(data: ReportData, tie: RareTie) -> Row:
    if isinstance(tie.shared, int):
        kind = data.words.term(data.nodes[tie.shared].type)
        shared = [data.name(tie.shared), faint(data.say("tie_node", type=kind, count=tie.shared_by))]
    else:
        address = Span(data.words.value(tie.shared.text, tie.shared.field), "strong")
        shared = [[address], faint(data.say("tie_address", count=tie.shared_by))]
    arms = [
        [*data.name(link.source), Span(f": {data.words.term(link.relation)}"), *link_details(data, link)]
        for link in tie.links
    ]
    arms += [
        [*data.name(node), *data.citations.cite(rows_stating(data, data.nodes[node], name or "", text))]
        for node, name, text in tie.uses
    ]
    return Row([shared, arms + _overlaps(data, tie.links)])


def _address_tie(data: ReportData, uses: list[AddressUse]) -> RareTie | None:
    covered = [use for use in uses if use.node in data.nodes]
    places = [use.node for use in covered if use.field is None]
    links = {link.source: link for place in places for link in data.links_of[place] if link.target == place}
    in_fields = {use.node: use for use in covered if use.field is not None and use.node not in links}
    kinds = Counter(data.nodes[node].family for node in [*links, *in_fields])
    count = kinds.total() + len(uses) - len(covered)
    if count > RARE or max(kinds.values(), default=0) < 2:
        return None
    return RareTie(places[0] if places else covered[0], count, list(links.values()), list(in_fields.values()))


def _arms(data: ReportData, shared: int) -> list[LinkRow]:
    """Links to it from two or more nodes of one kind: a person and the page that names them are no tie."""
    by_kind = defaultdict(list)
    for link in data.links_of[shared]:
        node = data.nodes[link.source]
        describes_it = link.relation == ABOUT and node.type in data.types and data.types[node.type].recipe.about
        if node.id != shared and not describes_it:
            by_kind[node.type if node.family == "Url" else node.family].append(link)
    return [link for links in by_kind.values() if len({each.source for each in links}) > 1 for link in links[:20]]


def _overlaps(data: ReportData, links: list[LinkRow]) -> list[Line]:
    dated = [(link.source, period) for link in links if (period := period_of(link.fields))]
    return [
        [Span(data.say("overlap", a=data.labels[a], b=data.labels[b], period=data.words.period(both)), "emphasis")]
        for (a, a_period), (b, b_period) in combinations(dated, 2)
        if a != b and (both := a_period.overlap(b_period))
    ]
