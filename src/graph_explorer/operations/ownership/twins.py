"""Owners that two sources name for one company, and that seem to be one party."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from urllib.parse import urlsplit

from graph_explorer.operations.ownership.holdings import Holding, Holdings
from graph_explorer.resolution.matching.matcher import compare, parse_name
from graph_explorer.store.candidates import entity_of
from graph_explorer.store.queries.graph import NodeRow
from graph_explorer.store.store import Store

# The matcher's features that show one party. A typo, an initial or a word more could be a relative or a sister company.
_SAME_NUMBER = {"same_registry_number", "same_identifiers"}
_SPELLING = {"transliteration", "spacing", "word_order", "legal_form_ignored", "common_name", "other_script"}


def holdings_counted_once(store: Store, company: int, on: str) -> Holdings:
    """Twins are counted as one owner. Nothing is merged, since only a person decides that."""
    twins: dict[int, int] = {}
    while True:
        holdings = Holdings(store.db, company, on, twins)
        pairs = [pair for held in holdings.of.values() if len(held) > 1 for pair in _twins(store, held, company)]
        if not pairs:
            return holdings
        for pair in pairs:
            kept, other = sorted(twins.get(each, each) for each in pair)
            if kept != other:
                twins = {node: kept if head == other else head for node, head in twins.items()} | {other: kept}


def _twins(store: Store, held: list[Holding], company: int) -> Iterator[tuple[int, int]]:
    """Two namesakes in one source are two parties, such as a father and a son."""
    nodes = store.graph.nodes(each.owner for each in held)
    blocks: defaultdict[str, list[Holding]] = defaultdict(list)
    for each in held:
        for key in _keys(nodes[each.owner]) if each.owner != company else ():
            blocks[key].append(each)
    for block in (each for each in blocks.values() if len(each) > 1):
        sources = {each: _sources(store, each) for each in block}
        for one, other in combinations(block, 2) if len(set(map(frozenset, sources.values()))) > 1 else ():
            if sources[one].isdisjoint(sources[other]) and _is_one_party(nodes[one.owner], nodes[other.owner]):
                yield one.owner, other.owner


def _keys(node: NodeRow) -> set[str]:
    entity = entity_of(node)
    names = {parse_name(each, entity.family or "Organization").sorted_keys for each in entity.names}
    return {*names, *entity.identifiers, *entity.registry_keys}


def _sources(store: Store, holding: Holding) -> set[tuple[str | None, str]]:
    """A source is an enricher on one site, an imported file, or the person's own edits."""
    rows = store.sources.of_links(link.id for link in holding.links)
    places = ((row.enricher, row.capture.url if row.capture else "") for row in rows)
    return {(enricher, urlsplit(url).netloc or url) for enricher, url in places}


def _is_one_party(one: NodeRow, other: NodeRow) -> bool:
    match = compare(entity_of(one), entity_of(other))
    against = {each.name for each in match.features if each.weight < 0}
    has_same_number = any(each.name in _SAME_NUMBER for each in match.features)
    return match.is_match and (has_same_number or against <= _SPELLING)
