"""What few nodes have in common, which is more telling than what many do."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations

from graph_explorer.exchange.report.findings import CitedItem
from graph_explorer.exchange.report.material import Material
from graph_explorer.exchange.report.wording import display_text, words
from graph_explorer.model.recipe import ABOUT
from graph_explorer.resolution.field_values import as_list
from graph_explorer.resolution.periods import period_of
from graph_explorer.store.queries.addresses import AddressUse, shared_addresses
from graph_explorer.store.queries.graph import LinkRow
from graph_explorer.store.queries.ties import common_neighbours

MAX_TIES = 25
RARE = 8  # what more nodes of the project share, such as a big host, says little


@dataclass(frozen=True)
class RareTie:
    shared: int | str  # a node, or a postal address
    shared_by: int
    arms: list[CitedItem]
    overlaps: list[str]


def rare_ties(material: Material) -> tuple[list[RareTie], int]:
    """The rarest first, and how many more there are."""
    addresses = shared_addresses(material.store.db)
    places = {use.node for uses in addresses for use in uses if use.field is None}
    found = [
        (shared, count, links)
        for shared, count in common_neighbours(material.store.db, None)
        if count <= RARE and shared in material.nodes and shared not in places and (links := _arms(material, shared))
    ]
    # That two pages link to one address says less than a shared employer or telephone.
    found.sort(key=lambda tie: (material.nodes[tie[0]].family == "Url", tie[1]))
    at_addresses = [tie for uses in addresses if (tie := _address_tie(material, uses))]
    ties = sorted(at_addresses, key=lambda tie: tie.shared_by) + [
        RareTie(shared, count, [_arm(material, link) for link in links], _overlaps(material, links))
        for shared, count, links in found[:MAX_TIES]
    ]
    return ties[:MAX_TIES], max(0, len(found) + len(at_addresses) - MAX_TIES)


def _address_tie(material: Material, uses: list[AddressUse]) -> RareTie | None:
    covered = [use for use in uses if use.node in material.nodes]
    places = [use.node for use in covered if use.field is None]
    links = [link for place in places for link in material.links_of[place] if link.target == place]
    arms = {link.source: _arm(material, link) for link in links}
    for node, field, text in covered:
        if field is not None and node not in arms:
            rows = (row for row in material.sources_of_node[node] if row.field == field and text in as_list(row.value))
            arms[node] = CitedItem(material.labels[node], material.bibliography.cite(rows), node)
    kinds = Counter(material.nodes[node].family for node in arms)
    count = len(arms) + len(uses) - len(covered)
    if count > RARE or max(kinds.values(), default=0) < 2:
        return None
    shared = places[0] if places else material.outgoing.value(covered[0].text, covered[0].field)
    return RareTie(shared, count, list(arms.values()), _overlaps(material, links))


def _arms(material: Material, shared: int) -> list[LinkRow]:
    """Links to it from two or more nodes of one kind: a person and the page that names them are no tie."""
    by_kind = defaultdict(list)
    for link in material.links_of[shared]:
        node = material.nodes[link.source]
        describes_it = link.relation == ABOUT and node.type in material.types and material.types[node.type].recipe.about
        if node.id != shared and not describes_it:
            by_kind[node.type if node.family == "Url" else node.family].append(link)
    return [link for links in by_kind.values() if len({each.source for each in links}) > 1 for link in links[:20]]


def _arm(material: Material, link: LinkRow) -> CitedItem:
    detail = [
        words(material.outgoing.text(link.relation)),
        display_text(material.outgoing.value(material.fields_of(link)), 200),
    ]
    return CitedItem(
        material.labels[link.source], material.cite_link(link), link.source, "; ".join(filter(None, detail))
    )


def _overlaps(material: Material, links: list[LinkRow]) -> list[str]:
    dated = [(link.source, period) for link in links if (period := period_of(material.outgoing.value(link.fields)))]
    return [
        f"{material.labels[a]} and {material.labels[b]}: {both}"
        for (a, a_period), (b, b_period) in combinations(dated, 2)
        if a != b and (both := a_period.overlap(b_period))
    ]
