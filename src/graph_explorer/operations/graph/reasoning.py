"""How nodes are tied to each other."""

from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from itertools import combinations, islice
from typing import Annotated, Any

from pydantic import Field

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.recipe import ABOUT
from graph_explorer.model.types import Types
from graph_explorer.operations.graph.naming import NodeOrName, named_node
from graph_explorer.operations.graph.nodes import Limit, TypeFilter, node_row, type_names
from graph_explorer.operations.graph.shared_nodes import NO_ID, SharedNode, shared_nodes
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import LinkView, Node, Source, View, link_view, node_view, source_views
from graph_explorer.operations.workspace import Workspace
from graph_explorer.resolution.field_values import as_list
from graph_explorer.resolution.periods import Period, period_of
from graph_explorer.store.queries.about import described_entities
from graph_explorer.store.queries.graph import LinkRow, NodeRow
from graph_explorer.store.queries.ties import shortest_path
from graph_explorer.store.store import Store

MOST_COUNTED = 10_000  # a hub with n links makes about n * n / 2 ties


class SourcedLink(LinkView):
    sources: list[Source]


class Path(ViewWithMessages):
    found: bool
    nodes: list[Node]
    links: list[SourcedLink]
    message: Text


class Tie(View):
    a: Node
    b: Node
    shared: Node = Field(description="For an address that only fields hold, no node or link has these ids")
    shared_by: int = Field(description="How many nodes of the project are linked with it; the fewer, the more telling")
    overlap: str | None = Field(description="When both links held, if both are dated")
    a_link: SourcedLink
    b_link: SourcedLink


class Ties(ViewWithMessages):
    ties: list[Tie]
    total: int = Field(description=f"How many ties there are, counted up to {MOST_COUNTED:,} past the limit")
    warnings: list[Text]


@operation(Effect.READ)
def find_path(
    workspace: Workspace, /, source: NodeOrName, target: NodeOrName, max_links: Annotated[int, Field(ge=1, le=100)] = 12
) -> Path:
    """The shortest chain of links between two nodes, whichever way each link points."""
    store, start, end = workspace.store, named_node(workspace, source).id, named_node(workspace, target).id
    ids = shortest_path(store.db, start, end, max_links)
    if ids is None:
        outcome = message("graph.no_path", limit=max_links, source=f"n{start}", target=f"n{end}")
        return Path(found=False, nodes=[], links=[], message=outcome)
    links, chain = _most_current(store, start, end, ids), [start]
    for link in links:
        chain.append(_other_end(link, chain[-1]))
    nodes = list(map(node_view, store.graph.visible(chain)))
    return Path(found=True, nodes=nodes, links=[_with_sources(store, link) for link in links], message="")


@operation(Effect.READ)
def find_shared(
    workspace: Workspace,
    /,
    ids: Annotated[
        list[str] | None, Field(description="Compare these; default: all of one kind with each other")
    ] = None,
    type: TypeFilter = None,
    via: Annotated[str | None, Field(description="Only shared nodes of this type")] = None,
    overlap: Annotated[bool, Field(description="Only links whose dates overlap: who worked together")] = False,
    limit: Limit = 100,
) -> Ties:
    """Pairs of nodes that are linked with one node or are at one postal address, rarest first, with the sources."""
    store, types = workspace.store, type_names(workspace, type)
    among = {node_row(workspace, each).id for each in ids or ()}
    if types is not None:
        among.update(node.id for node in store.graph.select(types))
    elif len(among) == 1:
        raise InputError(message("graph.too_few_to_compare"))
    search = _TieSearch(store, workspace.types, among if ids or types else None, type_names(workspace, via), overlap)
    found = iter(search)
    ties = [make_tie() for make_tie in islice(found, limit)]
    more = sum(1 for _ in islice(found, MOST_COUNTED))
    total = message("graph.at_least", count=len(ties) + more) if more == MOST_COUNTED else f"{len(ties) + more:,}"
    warnings = [message("graph.more_ties", limit=limit, total=total)] if more else []
    if search.undated:
        warnings.append(message("graph.undated_links", count=len(search.undated)))
    return Ties(ties=ties, total=len(ties) + more, warnings=warnings)


def _most_current(store: Store, start: int, end: int, ids: list[int]) -> list[LinkRow]:
    """An ended link gives way to a path as short that holds today, or else to a later link between its two nodes."""
    links = list(map(store.graph.link, ids))
    if all(_holds_today(each.fields) for each in links):
        return links
    if current := shortest_path(store.db, start, end, len(ids), _holds_today):
        return list(map(store.graph.link, current))

    def latest(link: LinkRow) -> LinkRow:
        ends = {link.source, link.target}
        parallel = (each for each in store.graph.links_among(ends) if {each.source, each.target} == ends)
        return max(parallel, key=lambda each: (_holds_today(each.fields), each.period.end or ""))

    return [link if _holds_today(link.fields) else latest(link) for link in links]


def _holds_today(fields: dict[str, Any]) -> bool:
    today, (start, end) = date.today().isoformat(), period_of(fields) or (None, None)  # noqa: DTZ011
    return not (Period(start, today).is_reversed or Period(today, end).is_reversed)


class _TieSearch:
    """Yields a function that makes each tie, so that ties can be counted without reading their sources."""

    def __init__(
        self, store: Store, types: Types, among: set[int] | None, via: list[str] | None, overlap: bool
    ) -> None:
        self._store, self._via, self._overlap = store, via, overlap
        # A page's links start from the entity that it describes, so comparing pages also compares their entities.
        self._entities = described_entities(store.db, types, among) - among if among else set()
        self._among = None if among is None else among | self._entities
        self._describing_types = {each.name for each in types if each.recipe.about}
        self.undated: set[int] = set()

    def __iter__(self) -> Iterator[Callable[[], Tie]]:
        for shared in shared_nodes(self._store, self._among, self._via):
            yield from self._ties_through(shared)

    def _ties_through(self, shared: SharedNode) -> Iterator[Callable[[], Tie]]:
        store = self._store
        arms = sorted((arm for arm in shared.arms if self._is_compared(*arm)), key=lambda arm: arm.node)
        nodes = store.graph.nodes(node for node, _ in arms)

        def tie(a: int, a_link: LinkRow, b: int, b_link: LinkRow, both: Period | None) -> Tie:
            return Tie(
                a=node_view(nodes[a]),
                b=node_view(nodes[b]),
                shared=shared.node,
                shared_by=shared.shared_by,
                overlap=str(both) if both else None,
                a_link=_arm_view(store, a_link, shared.node),
                b_link=_arm_view(store, b_link, shared.node),
            )

        listed = set()
        for (a, a_link, a_period), (b, b_link, b_period) in combinations([(*arm, arm.link.period) for arm in arms], 2):
            if a == b or not self._are_comparable(nodes[a], nodes[b]):
                continue
            both = a_period.overlap(b_period)
            if (both is None and self._overlap) or (a, b, both if self._overlap else None) in listed:
                continue
            listed.add((a, b, both if self._overlap else None))
            yield partial(tie, a, a_link, b, b_link, both)

    def _are_comparable(self, a: NodeRow, b: NodeRow) -> bool:
        if self._among is None:
            return a.family == b.family
        return not (self._entities & {a.id, b.id} and self._describing_types & {a.type, b.type})

    def _is_compared(self, node: int, link: LinkRow) -> bool:
        # Two pages about one person are no tie, and an address on such a page is its entity's.
        if (link.id == NO_ID or (self._among is None and link.relation == ABOUT)) and self._is_describing(node):
            return False
        if not (link.source == node if self._among is None else node in self._among):
            return False
        if self._overlap and link.period.start is None:
            self.undated |= {link.id} - {NO_ID}
            return False
        return True

    def _is_describing(self, node: int) -> bool:
        return self._store.graph.node(node).type in self._describing_types


def _arm_view(store: Store, link: LinkRow, shared: Node) -> SourcedLink:
    if link.id != NO_ID:
        return _with_sources(store, link)
    ((field, text),) = link.fields.items()
    stated = store.sources.of_nodes(store.graph.group(link.source))
    sources = source_views(store, [row for row in stated if row.field == field and text in as_list(row.value)])
    return SourcedLink(**dict(link_view(link)) | {"id": "", "target": shared.id}, sources=sources)


def _other_end(link: LinkRow, node: int) -> int:
    return link.target if link.source == node else link.source


def _with_sources(store: Store, link: LinkRow) -> SourcedLink:
    return SourcedLink(**dict(link_view(link)), sources=source_views(store, store.sources.of_links([link.id])))
