"""Multiplying shares along each chain of holdings, and adding the chains. No chain passes a node twice.

Outside circles, a node's total follows from the totals of what it owns, so any number of chains takes linear time.
Inside a circle each chain has to be walked, shortest first, and that work is limited.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from graph_explorer.operations.ownership.holdings import Holding

CHAINS_KEPT = 20  # for each owner; its total counts them all
MAX_STEPS_IN_CIRCLES = 100_000
HoldingsOf = Mapping[int, list[Holding]]


class PartialChain(NamedTuple):
    """One chain, as its top holding and the chain below that. Its bounds multiply the known shares only."""

    low: float = 100
    high: float = 100
    is_known: bool = True
    length: int = 0
    top: Holding | None = None
    below: "PartialChain | None" = None

    def holdings(self) -> Iterator[Holding]:
        trail: PartialChain | None = self
        while trail is not None and trail.top is not None:
            yield trail.top
            trail = trail.below


@dataclass(slots=True)
class Stake:
    """What a node holds of the company. The bounds add up the chains whose every share is known."""

    low: float = 0
    high: float = 0
    known_chains: int = 0
    chains: int = 0
    is_complete: bool = True
    largest: list[PartialChain] = field(default_factory=list)

    def through(self, holding: Holding) -> "Stake":
        """Returns the stake that this holding gives to its owner."""
        is_known = holding.share is not None
        low, high = (each / 100 for each in holding.share or (100, 100))
        trails = [
            PartialChain(each.low * low, each.high * high, each.is_known and is_known, each.length + 1, holding, each)
            for each in self.largest
        ]
        if not is_known:
            return Stake(0, 0, 0, self.chains, self.is_complete, trails)
        return Stake(self.low * low, self.high * high, self.known_chains, self.chains, self.is_complete, trails)

    def add(self, other: "Stake") -> None:
        self.low, self.high = self.low + other.low, self.high + other.high
        self.known_chains, self.chains = self.known_chains + other.known_chains, self.chains + other.chains
        self.is_complete &= other.is_complete
        self.largest += other.largest
        self.largest.sort(key=lambda each: (not each.is_known, -each.high, each.length))
        del self.largest[CHAINS_KEPT:]


def stakes_in(company: int, holdings: HoldingsOf) -> dict[int, Stake]:
    upward = {node: [each for each in held if each.owner not in (company, node)] for node, held in holdings.items()}
    stakes: defaultdict[int, Stake] = defaultdict(Stake, {company: Stake(100, 100, 1, 1, largest=[PartialChain()])})
    groups = components(company, upward)
    allowance = MAX_STEPS_IN_CIRCLES // max(1, sum(len(group) > 1 for group in groups))
    for group in groups:
        if len(group) > 1:
            stakes |= _within_circle(group, upward, stakes, allowance)
        members = set(group)
        for node in group:
            for holding in upward[node]:
                if holding.owner not in members:
                    stakes[holding.owner].add(stakes[node].through(holding))
    del stakes[company]
    return stakes


def _within_circle(
    group: list[int], upward: HoldingsOf, entering: dict[int, Stake], allowance: int
) -> dict[int, Stake]:
    bits = {node: 1 << number for number, node in enumerate(group)}
    inner = {node: [each for each in upward[node] if each.owner in bits] for node in group}
    totals = {node: Stake() for node in group}
    waiting = deque((node, bits[node], entering[node]) for node in group if node in entering)
    while waiting:
        node, passed, stake = waiting.popleft()
        totals[node].add(stake)
        for holding in inner[node] if allowance >= 0 else ():
            if not passed & bits[holding.owner]:
                allowance -= 1 + len(stake.largest)
                waiting.append((holding.owner, passed | bits[holding.owner], stake.through(holding)))
    for total in totals.values():
        total.is_complete &= allowance >= 0
    return totals


def components(company: int, holdings: HoldingsOf) -> list[list[int]]:
    """Groups the nodes that own each other, by Kosaraju's method. Each group comes before those that own it."""
    finished, seen, stack = [], {company}, [(company, iter(holdings[company]))]
    while stack:
        owner = next((each.owner for each in stack[-1][1] if each.owner not in seen), None)
        if owner is None:
            finished.append(stack.pop()[0])
        else:
            seen.add(owner)
            stack.append((owner, iter(holdings[owner])))
    owned: defaultdict[int, list[int]] = defaultdict(list)
    for node in finished:
        for holding in holdings[node]:
            owned[holding.owner].append(node)
    groups = []
    for first in reversed(finished):
        if first in seen:
            seen.remove(first)
            groups.append(group := [first])
            for node in group:  # it grows as it is read
                group += (more := [each for each in owned[node] if each in seen])
                seen.difference_update(more)
    return groups
