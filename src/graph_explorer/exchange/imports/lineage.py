"""Telling whether a file is another version of one that was imported before.

A person or a company is keyed by name within the file that it came from. Saved under another name, in another format
or with more rows, that is still the same file; a different file that happens to hold the same name is not.
"""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

_SKETCH_SIZE = 128


class MinHash:
    """The smallest hashes of a set of texts: a sample that is the same in whatever order they come."""

    def __init__(self) -> None:
        self._negated: list[int] = []
        self._held: set[int] = set()

    def add(self, text: str) -> None:
        hashed = int.from_bytes(blake2b(text.casefold().encode(errors="replace"), digest_size=6).digest())
        if hashed in self._held or (len(self._held) == _SKETCH_SIZE and hashed > -self._negated[0]):
            return
        self._held.add(hashed)
        heapq.heappush(self._negated, -hashed)
        if len(self._held) > _SKETCH_SIZE:
            self._held.remove(-heapq.heappop(self._negated))

    @property
    def hashes(self) -> list[int]:
        return sorted(self._held)


@dataclass
class Lineage:
    """`earlier` holds the specs of the imports that were not undone. `place` is a hash of the file's path."""

    earlier: Sequence[dict[str, Any]]
    place: str
    sha256: str
    scope: str = ""
    parent: dict[str, Any] | None = None
    spec: dict[str, Any] | None = None

    def settle(self, rows: Iterable[tuple[str, str]]) -> str:
        """Each row is given as the values that name its nodes, and as its other text. Returns the scope."""
        names, wholes, only_names = MinHash(), MinHash(), True
        for named, rest in rows:
            only_names = only_names and not rest and "\t" not in named
            names.add(named)
            wholes.add(f"{named}\n{rest}")
        for spec in (each for each in self.earlier if "scope" in each):
            edited_in_place = spec["place"] == self.place and _overlap(names.hashes, spec["names"], 1) >= 0.5
            if edited_in_place or _overlap(wholes.hashes, spec["rows"], 3 if only_names else 1) > 0.5:
                self.parent = spec
                break
        self.scope = self.parent["scope"] if self.parent else self.sha256[:20]
        self.spec = {"scope": self.scope, "place": self.place, "names": names.hashes, "rows": wholes.hashes}
        return self.scope


def _overlap(one: list[int], other: list[int], least: int) -> float:
    """The share of the smaller set that is in the larger. With `least`, one name in common is not enough."""
    limit = min((each[-1] for each in (one, other) if len(each) == _SKETCH_SIZE), default=2**48)
    first, second = ({hashed for hashed in each if hashed <= limit} for each in (one, other))
    sizes = sorted((len(first), len(second)))
    return len(first & second) / max(sizes[0], min(sizes[1], least)) if sizes[0] else 0
