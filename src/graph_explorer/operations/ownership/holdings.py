"""The holdings above a company on a date. All the links between one owner and one company are one holding."""

import re
from collections import defaultdict
from dataclasses import dataclass

from graph_explorer.home.database import Database
from graph_explorer.resolution.periods import Period
from graph_explorer.resolution.shares import Share, agree, parse_share, reconcile, stated_share
from graph_explorer.store.queries.graph import LinkRow
from graph_explorer.store.queries.ownership import OwnershipLink, ownership_links

_CLASS_FIELDS = ("share_class", "class", "class_of_shares", "shares_type")
_KIND_FIELDS = ("ownership_type", "type", "role", "level", "direct_or_indirect")
_INDIRECT = re.compile(r"(?i)(?<!and )\b(indirect|ultimate|beneficial)")
_DAY_CHARS = len("2020-01-31")


@dataclass(frozen=True, eq=False)
class Holding:
    owner: int
    owned: int
    links: list[LinkRow]
    share: Share | None
    is_disputed: bool  # its links state shares that cannot all be right


class Holdings:
    """`on` is a year, a month or a day. A link counts unless its dates rule that out.

    `twins` gives, for an owner that is counted as another node, that node.
    """

    def __init__(self, db: Database, company: int, on: str, twins: dict[int, int]) -> None:
        self.on, self.twins = on, twins
        self.of: dict[int, list[Holding]] = {}  # by the node that is owned
        self.other_dates: list[OwnershipLink] = []
        self.restated: list[Holding] = []  # indirect holdings whose chain is known, and so counted already
        frontier = {company}
        while frontier:
            by_company: dict[int, list[OwnershipLink]] = {node: [] for node in sorted(frontier)}
            for owner, owned, link in ownership_links(db, frontier | {it for it in twins if twins[it] in frontier}):
                each = OwnershipLink(twins.get(owner, owner), twins.get(owned, owned), link)
                by_company[each.owned].append(each)
            self.of |= {node: self._current(links) for node, links in by_company.items()}
            frontier = {each.owner for node in frontier for each in self.of[node]} - self.of.keys()
        self._drop_restated()

    def all(self) -> list[Holding]:
        return [each for holdings in self.of.values() for each in holdings]

    def is_borderline(self, period: Period) -> bool:
        """Whether the link starts or ends within the date, or the date lies within its start or end."""
        dates = [each for each in period if each and not (each == self.on and len(each) == _DAY_CHARS)]
        return any(each.startswith(self.on) or self.on.startswith(each) for each in dates)

    def _current(self, links: list[OwnershipLink]) -> list[Holding]:
        on, periods = self.on, [each.link.period for each in links]
        # On the day of a sale the seller's link ends and the buyer's starts. The shares are the buyer's.
        is_handover = len(on) == _DAY_CHARS and any(each.start == on for each in periods)
        by_owner: defaultdict[int, list[LinkRow]] = defaultdict(list)
        for each, (start, end) in zip(links, periods, strict=True):
            is_sold = is_handover and end == on != start
            if is_sold or Period(start, on).is_reversed or Period(on, end).is_reversed:
                self.other_dates.append(each)
            else:
                by_owner[each.owner].append(each.link)
        return [_holding(owner, links[0].owned, held) for owner, held in by_owner.items()]

    def _drop_restated(self) -> None:
        for company, holdings in self.of.items():
            if indirect := [each for each in holdings if all(map(is_indirect, each.links))]:
                above = self._above({each.owner for each in holdings if each not in indirect}, company)
                self.restated += [each for each in indirect if each.owner in above]
                self.of[company] = [each for each in holdings if each not in indirect or each.owner not in above]

    def _above(self, nodes: set[int], company: int) -> set[int]:
        found: set[int] = set()
        while nodes := {each.owner for node in nodes - {company} for each in self.of[node]} - found:
            found |= nodes
        return found


def is_indirect(link: LinkRow) -> bool:
    return any(_INDIRECT.search(str(link.fields.get(name, ""))) for name in _KIND_FIELDS)


def _holding(owner: int, owned: int, links: list[LinkRow]) -> Holding:
    """Different classes of shares add up. Any other links are statements of the same shares."""
    links = [each for each in links if not is_indirect(each)] or links
    by_class: dict[str, list[Share]] = {}
    for link in links:
        share_class = next((str(link.fields[name]).casefold() for name in _CLASS_FIELDS if name in link.fields), "")
        share = parse_share(stated_share(link.fields))
        by_class.setdefault(share_class, []).extend([share] if share else [])
    shares = by_class.pop("", [])
    parts = [reconcile(each) for each in by_class.values() if each]
    if parts and (low := sum(each.low for each in parts)) <= 100:
        high = sum(each.high for each in parts) if len(parts) == len(by_class) else 100
        shares.append(Share(low, min(100, high)))
    is_disputed = any(not agree(each) for each in (shares, *by_class.values()) if each)
    return Holding(owner, owned, links, reconcile(shares) if shares else None, is_disputed)
