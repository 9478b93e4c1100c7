"""Differences before they are reported: those that only moved are dropped, and the halves of an edit are joined."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from graph_explorer.extract.changes.noise import Content, content_of, labelled_parts
from graph_explorer.model.captures import Capture
from graph_explorer.model.clock import now
from graph_explorer.operations.provenance.differences import Change, verb_for
from graph_explorer.operations.provenance.pairing import pair_edits
from graph_explorer.operations.views import capture_view
from graph_explorer.operations.watching.readings import without_page_number
from graph_explorer.store.queries.graph import NodeRow
from graph_explorer.store.store import Store

_MOST_EXAMPLES = 200  # of unchanged rows, which show what all the rows of a list have in common
_NUMBERS = re.compile(r"&[\w-]+=\d+\b|[/_-]?\d+")


@dataclass(frozen=True)
class Side:
    """A value as one reading had it. `parts` are the labelled texts that are compared."""

    value: Any
    parts: tuple[tuple[str, str], ...]
    capture: Capture | None
    ignored: tuple[str, ...] = ()  # the fields of a record that are not compared

    @classmethod
    def of(cls, name: str, value: Any, capture: Capture | None, ignored: tuple[str, ...] = ()) -> "Side":
        compared = {k: v for k, v in value.items() if k not in ignored} if isinstance(value, dict) else value
        return cls(value, tuple(labelled_parts(name, compared)), capture, ignored)

    @cached_property
    def content(self) -> Content:
        return content_of(self.parts, self.seen_at)

    @property
    def seen_at(self) -> str:
        return self.capture.captured_at if self.capture else now()

    @property
    def steady(self) -> dict[str, str]:
        """Each field or cell without its noise, by which an edited row is recognised."""
        names = [name for name, _ in self.parts] if isinstance(self.value, dict) else map(str, range(len(self.parts)))
        texts: defaultdict[str, str] = defaultdict(str)
        for name, part in zip(names, self.parts, strict=True):
            texts[name] += f"{content_of([part], self.seen_at).words} "
        return texts


@dataclass(frozen=True, kw_only=True, eq=False)
class Finding:
    node: NodeRow
    kind: Literal["field", "record", "text", "link"]
    field: str
    key: str | None = None
    before: Side | None = None
    after: Side | None = None
    pages: tuple[Capture | None, Capture | None] = (None, None)  # the evidence for a side that has no value
    slot: Hashable = None  # a removal and an addition in the same slot are one edit
    is_certain: bool = True  # if not, it is never reported, and only shows that another page's row has moved
    can_move: bool = True  # to another page of the same list

    @property
    def scope(self) -> int | str:
        """Where its other half may be. A row that goes from "open" to "awarded" has changed, and not only moved."""
        if self.can_move and self.kind in ("record", "text") and len(self.sides) == 1 and self.node.family == "Url":
            return _NUMBERS.sub("", without_page_number(self.node.key))
        return self.node.id

    @property
    def sides(self) -> list[Side]:
        return [each for each in (self.before, self.after) if each]

    def as_change(self, store: Store) -> Change:
        old, new = (
            (side and side.capture) or page for side, page in zip((self.before, self.after), self.pages, strict=True)
        )
        return Change(
            node=f"n{self.node.id}",
            label=self.node.label,
            kind=self.kind,
            field=self.field,
            key=self.key,
            change=verb_for(self.before, self.after),
            before=self.before and self.before.value,
            after=self.after and self.after.value,
            before_capture=capture_view(store, old) if old else None,
            after_capture=capture_view(store, new) if new else None,
        )


@dataclass
class Findings:
    """All that differs in one run. Rows move between the pages of a list, and these can be different nodes."""

    found: list[Finding] = field(default_factory=list)
    unchanged: defaultdict[str, list[Side]] = field(default_factory=lambda: defaultdict(list))  # by field

    def reconciled(self) -> list[Finding]:
        lists: defaultdict[tuple[str, str, int | str], list[Finding]] = defaultdict(list)
        for each in self.found:
            lists[each.kind, each.field, each.scope].append(each)
        outcome: dict[Finding, Finding | None] = {}
        for (_, name, _), own in lists.items():
            _drop_moved(own, outcome)
            kept = [
                *self.unchanged[name],
                *(each.after for each in own if each in outcome and each.after and each.is_certain),
            ]
            for removed, added in _edits([each for each in own if each not in outcome], kept):
                outcome[removed], outcome[added] = None, replace(added, before=removed.before)
        return [result for each in self.found if (result := outcome.get(each, each)) and result.is_certain]


def _drop_moved(findings: list[Finding], outcome: dict[Finding, Finding | None]) -> None:
    removed: defaultdict[str, dict[Finding, Side]] = defaultdict(dict)
    findings = sorted(findings, key=lambda each: not each.is_certain)
    for each in findings:
        if each.before and not each.after:
            removed[each.before.content.text][each] = each.before
    for each in findings:
        if each.after and not each.before:
            rivals = removed[each.after.content.text]
            if twin := next((one for one, side in rivals.items() if side.content.matches(each.after.content)), None):
                del rivals[twin]
                outcome[twin] = outcome[each] = None


def _edits(findings: list[Finding], unchanged: list[Side]) -> Iterable[tuple[Finding, Finding]]:
    removed, added = ([each for each in findings if not getattr(each, side)] for side in ("after", "before"))
    added = [each for each in added if each.is_certain]
    old, new = ([each for each in side if _has_no_key(each)] for side in (removed, added))
    before, after = ([each.sides[0].steady for each in side] for side in (old, new))
    kept = [each.steady for each in unchanged[:_MOST_EXAMPLES]] if old and new else []
    pairs = {old[i]: new[j] for i, j in _pair_rows(before, after, kept).items()}
    taken = set(pairs.values())
    slots = {each.slot: each for each in reversed(added) if each.slot is not None and each not in taken}
    pairs |= {each: slots.pop(each.slot) for each in removed if each not in pairs and each.slot in slots}
    return pairs.items()


def _pair_rows(old: list[dict[str, str]], new: list[dict[str, str]], kept: list[dict[str, str]]) -> dict[int, int]:
    """A field that differs in every row, such as a date read from "3 hours ago", does not keep an edited row apart."""
    pairs = pair_edits(old, new, kept)
    differing = [{name for name in old[i] if old[i][name] != new[j].get(name)} for i, j in pairs.items()]
    if len(pairs) < 2 or not (drifting := set.intersection(*differing)):
        return pairs
    old, new, kept = ([{k: row[k] for k in row if k not in drifting} for row in rows] for rows in (old, new, kept))
    taken = set(pairs.values())
    return {i: j for i, j in pair_edits(old, new, kept).items() if j not in taken} | pairs


def _has_no_key(finding: Finding) -> bool:
    return finding.kind == "text" or (finding.kind == "record" and finding.key is None)
