"""Repairing a field that has one value on a page or in a row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from graph_explorer.extract.selectors import is_xpath
from graph_explorer.messages import message
from graph_explorer.model.recipe import Field, Rule
from graph_explorer.recipes.pointing.marks import Basis, Candidate, select
from graph_explorer.recipes.pointing.next_link import next_link_candidates
from graph_explorer.recipes.pointing.single import candidates
from graph_explorer.recipes.reading.results import FieldItem
from graph_explorer.recipes.repair.agreement import is_same
from graph_explorer.recipes.repair.findings import Finding, combined
from graph_explorer.recipes.repair.locating import Location, locate, of_item
from graph_explorer.recipes.repair.pages import Area, Example, squeezed
from graph_explorer.recipes.repair.spots import Spot

NEXT_PAGE = "next_page"
ALIKE = 1.0  # the likeness that one example needs to be believed alone
_TEACHERS = 3  # examples from which selectors are made
_MAX_RULES = 3
_TOLERATED = 0.1  # the share of examples that may contradict a rule, because values do change


@dataclass(frozen=True)
class _Attempt:
    """What one rule gives in all the examples."""

    rule: Rule
    basis: Basis
    is_cut: bool
    reads: dict[Area, FieldItem]
    hits: list[Example]
    errors: int
    merit: tuple[int, ...]


def with_selector(rule: Rule, selector: str) -> Rule:
    return replace(rule, xpath=selector, css=None) if is_xpath(selector) else replace(rule, css=selector, xpath=None)


def repair_value(field: Field, examples: Sequence[Example], others: Sequence[Area]) -> Finding:
    """`others` are pages or rows that have no earlier capture."""
    now = {each: each.new.read(*field.rules) for each in examples}
    differing = [each for each in examples if each.items and not (now[each] and _agree(now[each][0], each.items[0]))]
    found = {each: place for each in differing if (place := locate(each, each.items[0])).spots}
    displaced = [each for each in found if now[each] and _is_displaced(each, found[each], now[each][0])]
    lost = [each for each in differing if not now[each]]
    found = {each: found[each] for each in (*displaced, *lost) if each in found}
    if not found:
        still_reads = not lost or sum(map(bool, now.values())) > len(lost)
        return Finding("works", field) if still_reads else Finding("not_found", field, message("repair.not_found"))

    # Where the present rules are right, or give a value that only changed, the page may still have the old layout.
    tried = [each for each in examples if each in found or not now[each] or (displaced and each in differing)]
    unread = [area for area in others if displaced or not area.read(*field.rules)]
    attempts = _attempts(field, found, tried, unread)
    chosen = [max(attempts, key=lambda each: each.merit)] if attempts else []
    if not chosen or not chosen[0].hits:
        return Finding("not_found", field, message("repair.no_selector"), bool(displaced))
    while len(chosen) < _MAX_RULES and (left := _unread(found, chosen)):
        useful = [each for each in _attempts(field, left, tried, unread, chosen) if each.hits and not each.errors]
        if not useful:
            break
        chosen.append(max(useful, key=lambda each: each.merit))
    sound = [*(each.old for each in examples), *(each.new for each in examples if each not in tried), *others]
    proposed = combined(field, [each.rule for each in chosen], [each.new for each in displaced], sound)
    doubt = next(_doubts(field, chosen, attempts, found, displaced), "")
    return Finding("unsure" if doubt else "repaired", proposed, doubt, bool(displaced))


def _agree(one: FieldItem, other: FieldItem | Spot) -> bool:
    return is_same(one.value, other.value, one.rule.convert)


def _is_displaced(example: Example, place: Location, read: FieldItem) -> bool:
    """Whether the rule now reads something else, and not a new value in the old one's place."""
    old = example.items[0]
    if read.element is None or any(_agree(read, spot) for spot in place.spots):
        return False
    if old.element is None:
        return _was_there(example, read)
    was, now = of_item(example.old, old), of_item(example.new, read)
    if was.label and now.label:
        return was.label != now.label
    return not place.spots[0].has_changed and (_was_there(example, read) or was.likeness(now) < place.likeness)


def _was_there(example: Example, read: FieldItem) -> bool:
    """Whether the old page or row showed this already, as something other than the field."""
    text = example.new.page.texts.text_of(read.element) if read.element is not None and not read.rule.attr else ""
    return any(example.old.page.texts.shows(each, example.old.element) for each in (text, read.value))


def _unread(found: dict[Example, Location], chosen: list[_Attempt]) -> dict[Example, Location]:
    return {each: place for each, place in found.items() if not any(each.new in one.reads for one in chosen)}


def _attempts(
    field: Field,
    found: dict[Example, Location],
    examples: Sequence[Example],
    others: Sequence[Area],
    earlier: Sequence[_Attempt] = (),
) -> list[_Attempt]:
    areas = [*(each.new for each in examples), *others]
    rules: dict[Rule, tuple[Basis, bool]] = {}
    teachers = sorted(found, key=lambda each: found[each].spots[0].has_changed)
    for example in teachers[:_TEACHERS]:
        peers = [area.element for area in areas if area != example.new][:8]
        for spot in found[example].spots[:6]:
            for selector, basis in _selectors(field, spot, example.new, peers):
                rules.setdefault(with_selector(spot.rule, selector), (basis, spot.is_cut))
    left = [area for area in areas if not any(area in each.reads for each in earlier)]
    return [_attempt(rule, *kind, found, examples, left) for rule, kind in rules.items()]


def _selectors(field: Field, spot: Spot, area: Area, peers: list[object]) -> Iterator[Candidate]:
    if spot.line:
        yield Candidate(spot.line.selector, Basis.NAME)
    elif field.name == NEXT_PAGE:  # the link's place changes from page to page, and its words do not
        yield from (Candidate(each, Basis.NAME) for each in next_link_candidates(spot.element))
        yield from (Candidate(each.selector, Basis.POSITION) for each in candidates(spot.element, area.element))
    else:
        yield from candidates(spot.element, area.element, peers)


def _attempt(
    rule: Rule,
    basis: Basis,
    is_cut: bool,
    found: dict[Example, Location],
    examples: Sequence[Example],
    areas: list[Area],
) -> _Attempt:
    reads = {area: item for area in areas for item in area.read(rule)}
    hits, exact, errors = [], 0, 0
    for example in (each for each in examples if each.new in reads):
        read = reads[example.new]
        if example not in found:
            errors += _was_there(example, read) and not (example.items and _agree(read, example.items[0]))
        elif any(_agree(read, spot) for spot in found[example].spots):
            hits.append(example)
            exact += any(spot.line or spot.element is read.element for spot in found[example].spots)
        else:
            errors += 1
    vague = sum(len(select(area.element, rule.selector or ".")) > 1 for area in reads)
    merit = len(hits) - 2 * errors, exact, -is_cut, -basis, len(reads) - vague
    return _Attempt(rule, basis, is_cut, reads, hits, errors, merit)


def _doubts(
    field: Field,
    chosen: list[_Attempt],
    rivals: list[_Attempt],
    found: dict[Example, Location],
    displaced: list[Example],
) -> Iterator[str]:
    best, hits = chosen[0], [each for attempt in chosen for each in attempt.hits]
    if len(found) - len(hits) + best.errors > _TOLERATED * len(found):
        yield message("repair.disagrees", right=len(hits), of=len(found))
    places = [found[each] for each in hits]
    is_labelled = all(each.has_same_label for each in places)
    is_repeated = len({squeezed(each.spots[0].value) for each in places}) > 1
    for rival in (
        each for each in rivals if each.merit[:3] == best.merit[:3] and each.basis <= max(best.basis, Basis.GUESS)
    ):
        both = [(best.reads[area], rival.reads[area]) for area in best.reads if area in rival.reads]
        is_elsewhere = any(_is_elsewhere(best.reads[each.new], rival.reads.get(each.new)) for each in best.hits)
        if is_elsewhere and (not is_repeated or not all(_agree(*pair) for pair in both)):
            yield message("repair.several_places", other=rival.rule.selector)
    if all(each.spots[0].has_changed for each in places) and not (is_labelled or is_repeated):
        yield message("repair.value_changed")
    if is_repeated or is_labelled:
        return
    if displaced:
        yield message("repair.may_have_changed")
    is_convincing = all(
        each.likeness >= ALIKE or (each.likeness >= 0 and len(str(each.spots[0].value)) > 8) for each in places
    )
    is_loose = best.is_cut or (best.basis is Basis.POSITION and field.name == NEXT_PAGE)
    if is_loose or not is_convincing or any(each.has_other_label for each in places):
        yield message("repair.one_example")
    if best.basis is Basis.POSITION and len(hits) < 2:
        yield message("repair.by_position")


def _is_elsewhere(one: FieldItem, other: FieldItem | None) -> bool:
    if other is None or one.element is None or other.element is None or one.element is other.element:
        return False
    return one.element not in other.element.iterancestors() and other.element not in one.element.iterancestors()
