"""Keeping the few pages from which a field's repair is learnt, and drawing the conclusions from them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from graph_explorer.messages import message
from graph_explorer.model.recipe import Field
from graph_explorer.recipes.repair.findings import Finding
from graph_explorer.recipes.repair.history import EarlierPage, data_of, example_of, trouble
from graph_explorer.recipes.repair.lists import repair_field
from graph_explorer.recipes.repair.pages import Area, Example, IndexedPage

# How many pages of each kind stay in memory for one field.
_TROUBLED, _UNTROUBLED, _CAPTURED_ONCE = 12, 4, 5


class FieldSample:
    def __init__(self, field: Field) -> None:
        self.field = field
        self.troubled: list[Example] = []
        self.untroubled: list[Example] = []
        # Pages with one capture, by whether the field gives something there.
        self.read: list[Area] = []
        self.unread: list[Area] = []
        self.before: dict[int, list[Any]] = {}  # by node, what its earlier capture gave
        self.in_trouble: set[int] = set()
        self.emptied: set[int] = set()

    def add(self, node: int, latest: IndexedPage, earlier: Sequence[EarlierPage]) -> None:
        now = data_of(Area.of(latest).read(*self.field.rules))
        if (example := example_of(self.field, earlier, latest)) is None:
            others = self.read if now else self.unread
            others += [Area.of(latest)][: _CAPTURED_ONCE - len(others)]
            return
        old = self.before[node] = data_of(example.items)
        if old and not now:
            self.emptied.add(node)
        if any(trouble(old, latest, now)):
            self.in_trouble.add(node)
            self.troubled += [example][: _TROUBLED - len(self.troubled)]
        else:  # a page that reads as it did says least
            self.untroubled.insert(len(self.untroubled) if old and old == now else 0, example)
            del self.untroubled[_UNTROUBLED:]

    def finding(self) -> Finding:
        examples, others = [*self.troubled, *self.untroubled], [*self.unread, *self.read]
        if any(self.before.values()):
            return repair_field(self.field, examples, others)
        if self.read and self.unread and not self.field.optional:
            # With no page in both layouts, only labels and attributes can lead from one page to another.
            items = self.read[0].read(*self.field.rules)
            guess = repair_field(self.field, [Example(self.read[0], items, each) for each in self.unread], others)
            if guess.field != self.field:
                return replace(guess, verdict="unsure", reason=message("repair.from_other_page"))
        return Finding("unchecked", self.field, message("repair.no_earlier_value"))


def findings_of(samples: Sequence[FieldSample]) -> list[Finding]:
    """A field may be missing from a page now and then. On a page whose other fields broke, it has broken too."""
    findings = [sample.finding() for sample in samples]
    broken = (sample for sample, each in zip(samples, findings, strict=True) if each.verdict in ("repaired", "unsure"))
    redesigned = {node for sample in broken for node in sample.in_trouble}
    return [
        Finding("not_found", sample.field, message("repair.not_found"))
        if each.verdict == "works" and sample.emptied & redesigned and not redesigned - sample.emptied
        else each
        for sample, each in zip(samples, findings, strict=True)
    ]
