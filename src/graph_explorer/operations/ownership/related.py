"""Those who hold no shares on the date, but whom a check of a company against watchlists must not miss."""

from graph_explorer.messages import message
from graph_explorer.operations.candidate_views import candidate_view
from graph_explorer.operations.graph.reasoning import SourcedLink
from graph_explorer.operations.ownership.holdings import Holdings
from graph_explorer.operations.ownership.views import RelatedParty, list_status
from graph_explorer.operations.views import link_view, node_view, source_views
from graph_explorer.resolution.periods import Period
from graph_explorer.store.queries.ownership import OwnershipLink, is_control, last_screenings, officer_links
from graph_explorer.store.store import Store


def related_parties(store: Store, holdings: Holdings) -> list[RelatedParty]:
    """Everyone in control is given. Officers, and those of other dates, are given only if they have a hit."""
    roles: dict[tuple[int, int, str], OwnershipLink] = {}
    for each in officer_links(store.db, [*holdings.of, *holdings.twins]):
        start, end = each.link.period
        holds = not (Period(start, holdings.on).is_reversed or Period(holdings.on, end).is_reversed)
        role = "controls" if is_control(each.link) else "officer"
        roles.setdefault((each.owner, each.owned, role if holds else f"{role}_other_date"), each)
    for each in holdings.other_dates:
        roles.setdefault((each.owner, each.owned, "owner_other_date"), each)
    roles = {key: each for key, each in roles.items() if holdings.twins.get(each.owner, each.owner) not in holdings.of}
    parties = {each.owner for each in roles.values()}
    hits, screened = store.candidates.list_hits(parties), last_screenings(store.db, parties)
    shown = [(role, each) for (party, _, role), each in roles.items() if role == "controls" or party in hits]
    nodes = store.graph.nodes({node for _, each in shown for node in (each.owner, each.owned)})
    return [
        RelatedParty(
            node=node_view(nodes[party]),
            role=message(f"owners.role_{role}", company=nodes[company].label[:60], date=holdings.on),
            link=SourcedLink(**dict(link_view(link)), sources=source_views(store, store.sources.of_links([link.id]))),
            list_status=list_status(hits.get(party, []), is_screened=party in screened),
            list_hits=[candidate_view(store, each) for each in hits.get(party, [])],
        )
        for role, (party, company, link) in sorted(shown, key=lambda each: each[1].owner not in hits)
    ]
