"""Making a proposal for each field of a type, and checking it on every stored page."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from graph_explorer.messages import message
from graph_explorer.model.recipe import Field, Recipe
from graph_explorer.model.requests import Click, Scroll, WaitFor
from graph_explorer.model.types import NodeType
from graph_explorer.operations.teaching.repair import ComparedValues, RepairedColumn, RepairedField
from graph_explorer.operations.teaching.repair_pages import StoredPages
from graph_explorer.recipes.pointing.marks import names_generated_class, select
from graph_explorer.recipes.repair.agreement import kept_share
from graph_explorer.recipes.repair.findings import Finding
from graph_explorer.recipes.repair.history import data_of, trouble
from graph_explorer.recipes.repair.pages import Area, IndexedPage
from graph_explorer.recipes.repair.samples import FieldSample, findings_of
from graph_explorer.recipes.repair.writing import defaults_of, written
from graph_explorer.store.queries.graph import NodeRow

_PAGES_SHOWN = 20
_ITEMS_SHOWN = 50
_ORDER = ("different", "same", "first_read", "empty")
_TOLERATED = 0.2  # the share of all the pages that may contradict what a sample of them showed


@dataclass
class Proposal:
    field: Field
    proposed: Field
    is_next_page: bool
    view: RepairedField


class _Tally:
    """What a field's proposal gives on each page."""

    def __init__(self, sample: FieldSample, finding: Finding) -> None:
        self.sample, self.finding = sample, finding
        self.counts: Counter[str] = Counter()
        self.shown: dict[tuple[bool, int], list[ComparedValues]] = {}
        self.contradictions = self.misread = 0

    def add(self, node: NodeRow, page: IndexedPage) -> None:
        field, area, old = self.sample.field, Area.of(page), self.sample.before.get(node.id, [])
        current = data_of(area.read(*field.rules))
        new = current if self.finding.field == field else data_of(area.read(*self.finding.field.rules))
        kind = "empty" if not new else "first_read" if not old else "same" if new == old else "different"
        self.counts[kind] += 1
        if node.id in self.sample.in_trouble:
            self.contradictions += bool(trouble(old, page, new)[1])
        elif current and (old == current or not new):
            self.misread += kept_share(current, new) < 0.5
        rank = new == current, 0 if old and not new else _ORDER.index(kind)
        if len(shown := self.shown.setdefault(rank, [])) < _PAGES_SHOWN:
            values = {"old": old, "current": current, "new": new}
            plain = {name: _shown(field, each) for name, each in values.items()}
            shown.append(ComparedValues(node=f"n{node.id}", label=node.label, url=node.key, **plain))

    @property
    def has_proposal(self) -> bool:
        """Rows whose columns were not found read nothing, which is not worth accepting."""
        return self.finding.field != self.sample.field and self.counts["empty"] < self.counts.total()

    def verdict(self) -> Finding:
        total = len(self.sample.in_trouble)
        is_contradicted = total > len(self.sample.troubled) and self.contradictions > _TOLERATED * total
        if self.finding.verdict == "repaired" and is_contradicted:
            reason = message("repair.disagrees", right=total - self.contradictions, of=total)
            return replace(self.finding, verdict="unsure", reason=reason)
        return self.finding


def checked_proposals(pages: StoredPages, node_type: NodeType, text: str) -> list[Proposal]:
    recipe = node_type.recipe
    samples = [FieldSample(each) for each in (*recipe.fields, *filter(None, [recipe.next_page]))]
    for node, latest, earlier in pages.histories():
        for sample in samples:
            sample.add(node.id, latest, earlier)
    tallies = [_Tally(*each) for each in zip(samples, findings_of(samples), strict=True)]
    for node, page in pages.newest_pages():
        for tally in tallies:
            tally.add(node, page)
    for each in (each for each in tallies if each.misread):
        pages.warnings.append(message("repair.old_layout", field=each.sample.field.name, count=each.misread))
    if fragile := [each.sample.field.name for each in tallies if _is_fragile(each)]:
        pages.warnings.append(message("repair.generated_classes", fields=fragile))
    pages.warnings += dict.fromkeys(_other_selectors(recipe, samples))
    return [_proposal(each, node_type, text) for each in tallies]


def _is_fragile(tally: _Tally) -> bool:
    added = [rule for rule in tally.finding.field.rules if rule not in tally.sample.field.rules]
    rules = [*added, *(rule for each in added for column in each.fields for rule in column.rules)]
    return tally.has_proposal and any(names_generated_class(rule.selector or "") for rule in rules)


def _proposal(tally: _Tally, node_type: NodeType, text: str) -> Proposal:
    field, finding = tally.sample.field, tally.verdict()
    is_next_page = field is node_type.recipe.next_page
    defaults = defaults_of(text, node_type.name, next_page=is_next_page)
    columns = finding.columns.items()
    view = RepairedField(
        name=field.name,
        status=finding.verdict,
        reason=finding.reason or None,
        old_selector=written(field, defaults),
        new_selector=written(finding.field, defaults) if tally.has_proposal else None,
        columns=[RepairedColumn(name=name, status=each.verdict, reason=each.reason or None) for name, each in columns],
        values=[each for rank in sorted(tally.shown) for each in tally.shown[rank]][:_PAGES_SHOWN],
        **tally.counts,
    )
    return Proposal(field, finding.field, is_next_page, view)


def _shown(field: Field, values: list[Any]) -> Any:
    return (values[:_ITEMS_SHOWN] if field.many else values[0]) if values else None


def _other_selectors(recipe: Recipe, samples: list[FieldSample]) -> Iterator[str]:
    """Steps and signs name no value that could be found again, so the person is told which ones broke."""
    named = [("steps", step.selector) for step in recipe.steps if isinstance(step, Click | WaitFor)]
    named += [("steps", step.pane) for step in recipe.steps if isinstance(step, Scroll) and step.pane]
    named += [("incomplete_if", rule.selector or "") for gap in recipe.incomplete_if for rule in gap.field.rules]
    examples = [example for sample in samples for example in sample.troubled]
    for key, selector in named:
        if any(select(each.old.element, selector) for each in examples if selector) and not any(
            select(each.new.element, selector) for each in examples
        ):
            yield message("repair.other_selectors", key=key, selector=selector)
