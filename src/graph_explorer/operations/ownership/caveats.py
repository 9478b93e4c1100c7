"""What a reader must know before quoting a company's owners."""

from collections.abc import Callable, Iterator

from graph_explorer.messages import message
from graph_explorer.operations.ownership.chains import components
from graph_explorer.operations.ownership.holdings import Holding, Holdings, is_indirect
from graph_explorer.resolution.periods import date_role, dates_in
from graph_explorer.resolution.shares import parse_share, stated_share
from graph_explorer.store.queries.graph import LinkRow, NodeRow
from graph_explorer.store.queries.ownership import OwnershipLink, owned_namesakes
from graph_explorer.store.store import Store

_EXAMPLES = 5
_ROUNDING = 0.5  # three thirds are written as 33.3 or 33.4 each


def caveat(code: str, cases: list[str], date: str = "") -> list[str]:
    """Returns one warning that names the first few cases, or none if there is no case."""
    named = cases[:_EXAMPLES] + ([message("owners.more", count=more)] if (more := len(cases[_EXAMPLES:])) else [])
    return [message(code, cases=named, date=date)] if cases else []


def named(node: NodeRow) -> str:
    return f"{node.label[:60]} (n{node.id})"


def share_caveats(store: Store, company: int, holdings: Holdings, nodes: dict[int, NodeRow]) -> Iterator[str]:
    every = holdings.all()
    stated = [(link, stated_share(link.fields)) for each in every for link in each.links]
    unread = [
        f"l{link.id} ({str(share)[:40]})" for link, share in stated if share is not None and not parse_share(share)
    ]
    yield from caveat("owners.unreadable_share", unread)
    yield from caveat("owners.unknown_share", [_described(each, nodes) for each in every if each.share is None])
    yield from caveat("owners.disputed", [_described(each, nodes) for each in every if each.is_disputed])
    yield from caveat("owners.restated", [_described(each, nodes) for each in holdings.restated])
    yield from caveat(
        "owners.twins", [f"{named(nodes[kept])} = {named(nodes[it])}" for it, kept in holdings.twins.items()]
    )
    over, under = [], []
    for node, held in holdings.of.items():
        shares = [each.share for each in held if not is_indirect(each.links[0])]
        if (least := sum(each.low for each in shares if each)) > 100 + _ROUNDING:
            over.append(f"{named(nodes[node])} {least:g}%")
        elif shares and (most := sum(each.high if each else 100 for each in shares)) < 100 - _ROUNDING:
            under.append(f"{named(nodes[node])} {100 - most:g}%")
    yield from caveat("owners.over_whole", over)
    yield from caveat("owners.under_whole", under)
    in_circles = {node for group in components(company, holdings.of) if len(group) > 1 for node in group}
    in_circles |= {each.owner for each in every if each.owner == each.owned}
    yield from caveat("owners.circle", [named(nodes[node]) for node in sorted(in_circles)])
    ends = [node for node, held in holdings.of.items() if not held and nodes[node].family == "Organization"]
    yield from caveat("owners.trail_ends", [named(nodes[node]) for node in ends if node != company])
    waiting = dict.fromkeys(each.node.id for each in store.candidates.select("undecided", "register", ends))
    yield from caveat("owners.entries_wait", [named(nodes[node]) for node in waiting])
    namesakes = owned_namesakes(store.db, ends)
    yield from caveat("owners.namesake", [f"{named(nodes[node])} = n{other}" for node, other in namesakes])


def date_caveats(holdings: Holdings, nodes: dict[int, NodeRow], *, is_asked: bool) -> Iterator[str]:
    """A link with no dates is taken to hold today, so that needs a warning only for another date."""
    every, date = holdings.all(), holdings.on

    def where(applies: Callable[[LinkRow], bool]) -> list[str]:
        return [_described(each, nodes) for each in every if any(map(applies, each.links))]

    yield from caveat("owners.other_dates", [_described(each, nodes) for each in holdings.other_dates], date)
    yield from caveat("owners.borderline", where(lambda link: holdings.is_borderline(link.period)), date)
    yield from caveat("owners.unreadable_date", where(_has_unreadable_date))
    ended = {(each.owner, each.owned) for each in holdings.other_dates if (each.link.period.end or "~") < date}
    undated = [each for each in every if all(link.period.start is None for link in each.links)]
    yield from caveat(
        "owners.may_have_ended", [_described(it, nodes) for it in undated if (it.owner, it.owned) in ended]
    )
    if is_asked:
        yield from caveat("owners.undated", [_described(each, nodes) for each in undated], date)


def _has_unreadable_date(link: LinkRow) -> bool:
    dates = (str(value) for name, value in link.fields.items() if date_role(name))
    return any(any(map(str.isdigit, each)) and not dates_in(each) for each in dates)


def _described(held: Holding | OwnershipLink, nodes: dict[int, NodeRow]) -> str:
    links = held.links[:_EXAMPLES] if isinstance(held, Holding) else [held.link]
    ids = "/".join(f"l{each.id}" for each in links)
    return f"{nodes[held.owner].label[:60]} → {nodes[held.owned].label[:60]} ({ids})"
