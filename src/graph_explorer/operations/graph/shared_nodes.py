"""What several nodes have in common: a node that they are all linked with, or a postal address."""

from collections.abc import Iterator
from heapq import merge
from typing import NamedTuple

from graph_explorer.operations.views import Node, node_view
from graph_explorer.store.queries.addresses import AddressUse, shared_addresses
from graph_explorer.store.queries.graph import LinkRow
from graph_explorer.store.queries.ties import common_neighbours
from graph_explorer.store.store import Store
from graph_explorer.store.writing.observation import digest

NO_ID = 0  # an address in a field is neither a link nor a node


class TieEnd(NamedTuple):
    """One node's connection with what is shared. For an address in a field, `link` stands in for that field."""

    node: int
    link: LinkRow


class SharedNode(NamedTuple):
    node: Node
    shared_by: int
    arms: list[TieEnd]


def shared_nodes(store: Store, among: set[int] | None, via: list[str] | None) -> Iterator[SharedNode]:
    """Yields the rarest first. `via` names the types that count, and None means all."""
    addresses = shared_addresses(store.db) if via is None or "Location" in via else []
    places = {use.node for uses in addresses for use in uses if use.field is None}
    linked = (
        SharedNode(node_view(row), count, _arms(store, node))
        for node, count in common_neighbours(store.db, None if among is None else [*among])
        if node not in places and (row := store.graph.node(node)) and (via is None or row.type in via)
    )
    at_addresses = (_shared_address(store, uses, outgoing_only=among is None) for uses in addresses)
    return merge(linked, sorted(at_addresses, key=lambda each: each.shared_by), key=lambda each: each.shared_by)


def _arms(store: Store, shared: int) -> list[TieEnd]:
    links = (link for link in store.graph.links_of(shared) if link.source != link.target)
    return [TieEnd(link.target if link.source == shared else link.source, link) for link in links]


def _shared_address(store: Store, uses: list[AddressUse], *, outgoing_only: bool) -> SharedNode:
    """The oldest Location with the address stands for all its spellings."""
    places = [use.node for use in uses if use.field is None]
    arms = [arm for place in places for arm in _arms(store, place) if arm.link.target == place or not outgoing_only]
    arms += [
        TieEnd(use.node, LinkRow(NO_ID, use.node, "has_address", NO_ID, {use.field: use.text}))
        for use in uses
        if use.field is not None
    ]
    if places:
        node = node_view(store.graph.node(places[0]))
    else:
        text = uses[0].text
        node = Node(id=f"address:{digest(f'{uses[0].node} {text}')}", type="Location", label=text, metadata={})
    return SharedNode(node, len({arm.node for arm in arms}), arms)
