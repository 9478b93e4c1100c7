"""What few nodes have in common, which is more telling than what many do."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

from graph_explorer.exchange.report.findings import CitedItem
from graph_explorer.exchange.report.material import Material
from graph_explorer.exchange.report.wording import display_text, words
from graph_explorer.model.recipe import ABOUT
from graph_explorer.resolution.periods import period_of
from graph_explorer.store.queries.graph import LinkRow
from graph_explorer.store.queries.ties import common_neighbours

MAX_TIES = 25
RARE = 8  # what more nodes of the project share, such as a big host, says little


@dataclass(frozen=True)
class RareTie:
    shared: int
    shared_by: int
    arms: list[CitedItem]
    overlaps: list[str]


def rare_ties(material: Material) -> tuple[list[RareTie], int]:
    """The rarest first, and how many more there are."""
    found = [
        (shared, count, links)
        for shared, count in common_neighbours(material.store.db, None)
        if count <= RARE and shared in material.nodes and (links := _arms(material, shared))
    ]
    # That two pages link to one address says less than a shared employer or telephone.
    found.sort(key=lambda tie: (material.nodes[tie[0]].family == "Url", tie[1]))
    ties = [
        RareTie(shared, count, [_arm(material, link) for link in links], _overlaps(material, links))
        for shared, count, links in found[:MAX_TIES]
    ]
    return ties, len(found) - len(ties)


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
