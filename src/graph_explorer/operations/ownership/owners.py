"""The operation that lists a company's owners."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from functools import cache
from typing import Annotated, Any

from pydantic import Field

from graph_explorer.messages import joined, message
from graph_explorer.model.errors import InputError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.operations.candidate_views import candidate_view
from graph_explorer.operations.graph.naming import NodeOrName, named_node
from graph_explorer.operations.graph.reasoning import SourcedLink
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.ownership.caveats import caveat, date_caveats, named, share_caveats
from graph_explorer.operations.ownership.chains import CHAINS_KEPT, PartialChain, Stake, stakes_in
from graph_explorer.operations.ownership.holdings import Holding
from graph_explorer.operations.ownership.related import related_parties
from graph_explorer.operations.ownership.twins import holdings_counted_once
from graph_explorer.operations.ownership.views import Owner, Owners, OwnershipChain, OwnershipStep, list_status
from graph_explorer.operations.screening.freshness import Freshness
from graph_explorer.operations.views import link_view, node_view, source_views
from graph_explorer.operations.workspace import Workspace
from graph_explorer.resolution.periods import dates_in
from graph_explorer.resolution.shares import Share
from graph_explorer.store.queries.graph import NodeRow
from graph_explorer.store.queries.ownership import last_screenings
from graph_explorer.store.queries.sources import SourceRow
from graph_explorer.store.runs import TaskRow
from graph_explorer.store.store import Store

MAX_STEPS_LISTED = 20_000
_MOST_COUNTED = 2**53  # JSON readers round a larger number
OnDate = Annotated[str | date | None, Field(description="2019, 2019-03 or 2019-03-14; default: today")]


@operation(Effect.READ)
def find_owners(workspace: Workspace, /, id: NodeOrName, on: OnDate = None) -> Owners:
    """Who owns a company, directly or through others: each owner's effective share, chains and watchlist hits."""
    return owners_of(
        workspace.store, Freshness(workspace), named_node(workspace, id, "Organization"), on, with_chains=True
    )


def owners_of(
    store: Store, freshness: Freshness, company: NodeRow, on: str | date | None, *, with_chains: bool
) -> Owners:
    day = _checked_date(str(on)) if on else date.today().isoformat()  # noqa: DTZ011
    holdings = holdings_counted_once(store, company.id, day)
    nodes = store.graph.nodes({*holdings.of, *holdings.twins, *(each.owner for each in holdings.other_dates)})
    stakes = stakes_in(company.id, holdings.of)
    order = sorted(stakes, key=lambda node: (-round(stakes[node].low, 9), -stakes[node].high, node))
    chains = _chain_views(store, _listed_trails(order, stakes) if with_chains else {node: [] for node in order}, nodes)
    shortened = [named(nodes[node]) for node in order if with_chains and len(chains[node]) < stakes[node].chains]
    everyone = [company.id, *order]
    hits, screened = store.candidates.list_hits([*everyone, *holdings.twins]), last_screenings(store.db, everyone)
    for twin, kept in holdings.twins.items():
        if twin in hits:
            hits.setdefault(kept, []).extend(hits.pop(twin))
    cleared = {node: store.runs.task(task) for node, task in screened.items() if node not in hits}
    changes = {node: freshness.warnings(task) for node, task in cleared.items()}

    def list_fields(node: int) -> dict[str, Any]:
        return {
            "list_status": list_status(hits.get(node, []), is_screened=node in screened),
            "list_hits": [candidate_view(store, each) for each in hits.get(node, [])],
        }

    direct = {each.owner for each in holdings.of[company.id]}
    owners = [
        Owner(
            node=node_view(nodes[node]),
            **_stake_fields(stakes[node]),
            direct=node in direct,
            ultimate=all(each.owner == node for each in holdings.of[node]),
            **list_fields(node),
            screening=joined(_screening(cleared[node]), *changes[node]) if node in cleared else "",
            chains=chains[node],
            chain_count=min(stakes[node].chains, _MOST_COUNTED),
        )
        for node in order
    ]
    cut_short = [named(nodes[node]) for node in order if not stakes[node].is_complete]
    warnings = [
        *caveat("owners.stopped_early", cut_short),
        *share_caveats(store, company.id, holdings, nodes),
        *date_caveats(holdings, nodes, is_asked=bool(on)),
        *caveat("owners.chains_left_out", shortened),
        *caveat("owners.screening_outdated", [named(nodes[node]) for node, found in changes.items() if found]),
    ]
    if unscreened := sum(each.list_status == "not_screened" for each in owners):
        warnings.append(message("owners.not_screened", count=unscreened))
    return Owners(
        node=node_view(company),
        **list_fields(company.id),
        date=holdings.on,
        owners=owners,
        related=related_parties(store, holdings),
        complete=not cut_short,
        message="" if owners else message("owners.none", company=named(company), date=holdings.on),
        warnings=warnings,
    )


def _checked_date(text: str) -> str:
    """In 03/04/2019 only the year is certain, and to answer for the whole year would be to answer another question."""
    found = dates_in(text)
    if len(found) == 1 and (len(found[0]) > 4 or found[0] == text.strip()):
        with suppress(ValueError):
            date.fromisoformat(f"{found[0]}-01-01"[:10])
            return found[0]
    raise InputError(message("owners.bad_date", value=text[:60]))


def _screening(task: TaskRow) -> str:
    return task.message if task.outcome is Outcome.EMPTY else message("owners.hits_rejected", run=f"r{task.run}")


def _listed_trails(order: list[int], stakes: dict[int, Stake]) -> dict[int, list[PartialChain]]:
    """Every owner gets its largest chain before any gets a second."""
    listed: dict[int, list[PartialChain]] = {node: [] for node in order}
    room = MAX_STEPS_LISTED
    for rank in range(CHAINS_KEPT):
        for node in order:
            for trail in stakes[node].largest[rank : rank + 1]:
                if trail.length <= room or (rank, trail.length) == (0, 1):
                    listed[node].append(trail)
                    room -= trail.length
    return listed


def _chain_views(
    store: Store, trails: dict[int, list[PartialChain]], nodes: dict[int, NodeRow]
) -> dict[int, list[OwnershipChain]]:
    shown = {holding for each in trails.values() for trail in each for holding in trail.holdings()}
    sources: defaultdict[int | None, list[SourceRow]] = defaultdict(list)
    for row in store.sources.of_links(link.id for holding in shown for link in holding.links):
        sources[row.link].append(row)

    @cache
    def step(holding: Holding) -> OwnershipStep:
        return OwnershipStep(
            **_share_fields(holding.share),
            owner=f"n{holding.owner}",
            owner_label=nodes[holding.owner].label,
            owned=f"n{holding.owned}",
            owned_label=nodes[holding.owned].label,
            links=[
                SourcedLink(**dict(link_view(link)), sources=source_views(store, sources[link.id]))
                for link in holding.links
            ],
        )

    def chain(trail: PartialChain) -> OwnershipChain:
        share = Share(trail.low, trail.high) if trail.is_known else None
        return OwnershipChain(**_share_fields(share), steps=list(map(step, trail.holdings())))

    return {node: list(map(chain, each)) for node, each in trails.items()}


def _stake_fields(stake: Stake) -> dict[str, Any]:
    if stake.is_complete and stake.known_chains == stake.chains:
        return _share_fields(Share(stake.low, max(stake.low, min(100, stake.high))))
    least = _rounded([stake.low, stake.low])
    known = {"share_min": least.low, "share_text": message("owners.at_least", share=str(least))}
    return _share_fields(None) | (known if least.low else {})


def _share_fields(share: Share | None) -> dict[str, Any]:
    if share is None:
        return {"share": None, "share_min": None, "share_max": None, "share_text": message("owners.unknown")}
    share = _rounded(share)
    return {"share": share.exact, "share_min": share.low, "share_max": share.high, "share_text": str(share)}


def _rounded(bounds: Iterable[float]) -> Share:
    """Takes off the noise of binary fractions, and keeps a tiny share above zero."""
    return Share(*(float(f"{each:.12g}") for each in bounds))
