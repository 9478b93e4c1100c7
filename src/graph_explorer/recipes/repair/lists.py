"""Repairing a list of values or of records. The rows are found first, and then each column inside them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from lxml.html import HtmlElement

from graph_explorer.messages import message
from graph_explorer.model.recipe import Field, Rule
from graph_explorer.recipes.pointing.marks import Basis, select
from graph_explorer.recipes.pointing.rows import list_candidates
from graph_explorer.recipes.repair.agreement import lost_cells
from graph_explorer.recipes.repair.findings import Finding, combined
from graph_explorer.recipes.repair.pages import Area, Example
from graph_explorer.recipes.repair.rows import OldRow, is_stray, likely_rows, paired, values_held
from graph_explorer.recipes.repair.spots import options_of
from graph_explorer.recipes.repair.values import ALIKE, repair_value, with_selector

_ROWS_COMPARED = 40  # over all pages
_TEACHERS = 2
_CONVINCING_ROWS = 3


@dataclass(frozen=True)
class _Rows:
    """What one selector of rows gives in all the examples."""

    rule: Rule
    pairs: dict[HtmlElement, OldRow]
    unpaired: list[Area]
    strays: int
    merit: tuple[int, ...]


def repair_field(field: Field, examples: Sequence[Example], others: Sequence[Area]) -> Finding:
    """Decides whether the field still reads what it did in the `examples`, and proposes rules if it does not."""
    if not field.many and not field.rules[0].fields:
        return repair_value(field, examples, others)
    now = {each: each.new.read(*field.rules) for each in examples}
    differing = [each for each in examples if lost_cells([it.data for it in each.items], [it.data for it in now[each]])]
    if not differing:
        return Finding("works", field)
    most = max(6, _ROWS_COMPARED // len(differing))
    old = {each: [OldRow(each, item) for item in each.items[:: -(-len(each.items) // most)]] for each in differing}
    model = Counter(item.rule for each in differing for item in each.items).most_common(1)[0][0]
    unread = [area for area in others if not area.read(*field.rules)]
    blank = [each for each in examples if not each.items and not now[each]]
    present = _rows(model, Basis.NAME, old, [], [])
    tried = [_rows(rule, basis, old, blank, unread) for rule, basis in _rules(model, old, unread).items()]
    best = max(tried, key=lambda each: each.merit, default=present)
    rows = present if present.pairs and 2 * values_held(present.pairs) >= values_held(best.pairs) else best
    if not rows.pairs:
        return (
            Finding("works", field) if any(now.values()) else Finding("not_found", field, message("repair.not_found"))
        )
    if rows is present and not model.fields:
        return Finding("works", field)

    columns = {each.name: _column(each, rows, old, keeps_rows=rows is present) for each in model.fields}
    is_broken = any(each.verdict != "works" for each in columns.values())
    if rows is present and not is_broken:
        return Finding("works", field)
    kept = (columns[each.name].field if columns[each.name].verdict == "repaired" else each for each in model.fields)
    rule = replace(rows.rule, fields=tuple(kept))
    wrong = [each.new for each in differing if now[each] and rows is not present]
    if rows is present:
        proposed = Field(field.name, tuple(rule if each == model else each for each in field.rules))
    else:
        proposed = combined(field, [rule], wrong, [*(each.old for each in examples), *others])
    doubt = next(_doubts(rows, present, old, columns), "")
    if not doubt and proposed == field:
        doubt = message("repair.column_unsure", columns=[name for name in columns if columns[name].verdict != "works"])
    misreads = bool(wrong) or (rows is present and any(each.misreads for each in columns.values()))
    return Finding("unsure" if doubt else "repaired", proposed, doubt, misreads, columns)


def _rules(model: Rule, old: dict[Example, list[OldRow]], others: Sequence[Area]) -> dict[Rule, Basis]:
    rules: dict[Rule, Basis] = {}
    areas = [*(each.new for each in old), *others]
    for example in sorted(old, key=lambda each: -sum(bool(row.holders) for row in old[each]))[:_TEACHERS]:
        peers = [area.element for area in areas if area != example.new][:4]
        spots = {spot.element: spot for row in old[example] for each in row.locations for spot in each.spots}
        for rows in likely_rows(old[example]):
            options = options_of(replace(model, attr=None)) if model.fields else spots[rows[0]].rule
            for selector, basis in list_candidates(rows, example.new.element, peers):
                rules.setdefault(with_selector(replace(options, many=model.many), selector), basis)
    return rules


def _rows(
    rule: Rule, basis: Basis, old: dict[Example, list[OldRow]], blank: list[Example], others: list[Area]
) -> _Rows:
    pairs: dict[HtmlElement, OldRow] = {}
    unpaired, strays, far, surplus = [], 0, 0, 0
    for example in (*old, *blank):
        rows = _selected(example.new, rule)
        pairs |= (own := paired(old.get(example, []), set(rows)))
        rest = [row for row in rows if row not in own]
        strays += sum(is_stray(example, row) for row in rest[:: 1 + len(rest) // 50])
        strays += sum(any(each in own for each in row.iterancestors()) for row in rest) if not _nests(example) else 0
        shapes = {_shape(row) for row in own}
        far += sum(_shape(row) not in shapes for row in rest) if own else 0
        surplus += bool(example.items) and not rows
        unpaired += [Area(example.new.page, row) for row in rest[:3]]
    reached = sum(bool(_selected(area, rule)) for area in others)
    is_position = basis is Basis.POSITION
    merit = values_held(pairs) - strays, -far, -is_position, reached - surplus, -basis
    return _Rows(rule, pairs, unpaired, strays, merit)


def _nests(example: Example) -> bool:
    """Whether the old list had rows inside its rows, as a thread of replies does."""
    rows = {item.element for item in example.items if item.element is not None}
    return len(rows) < len(example.items) or any(each in rows for row in rows for each in row.iterancestors())


def _selected(area: Area, rule: Rule) -> list[HtmlElement]:
    if not rule.fields:
        return [item.element for item in area.read(rule) if item.element is not None]
    rows = [each for each in select(area.element, rule.selector or ".") if isinstance(each, HtmlElement)]
    rows = [each for each in rows if each.tag != "tr" or each.find("td") is not None]  # no heading row is read
    return [] if rule.json or rule.structured else rows if rule.many else rows[:1]


def _shape(row: HtmlElement) -> tuple[str, ...]:
    return tuple(each.tag for each in row.iterancestors())


def _column(column: Field, rows: _Rows, old: dict[Example, list[OldRow]], *, keeps_rows: bool) -> Finding:
    examples = []
    for row, was in rows.pairs.items():
        before, result = was.example.old, was.item.fields.get(column.name)
        area = before if was.item.element is None else Area(before.page, was.item.element)
        examples.append(Example(area, result.items if result else [], Area(was.example.new.page, row)))
    finding = repair_field(column, examples, rows.unpaired[:10])
    if keeps_rows:
        return finding
    # These rules will only ever meet the new rows, so they need no fallbacks for the old ones.
    rules = finding.field.rules
    useful = tuple(rule for rule in rules if rule not in column.rules or any(each.new.read(rule) for each in examples))
    reads_data = any(was.item.element is None or was.item.rule.json for was in rows.pairs.values())
    rules = useful or tuple(options_of(rule) if reads_data else rule for rule in rules)
    if reads_data and not useful:
        return Finding("not_found", column, message("repair.not_found"), misreads=True)
    first = replace(rules[0], optional=column.optional, required=any(rule.required for rule in column.rules))
    return replace(finding, field=Field(column.name, (first, *rules[1:])))


def _doubts(
    rows: _Rows, present: _Rows, old: dict[Example, list[OldRow]], columns: dict[str, Finding]
) -> Iterator[str]:
    rule = rows.rule
    needed = {*rule.key, *(each.name for each in rule.fields if any(one.required for one in each.rules))}
    open_columns = {name: each for name, each in columns.items() if each.verdict in ("unsure", "not_found")}
    if harmful := [name for name, each in open_columns.items() if name in needed or each.misreads]:
        yield message("repair.column_unsure", columns=harmful)
    if 2 * len(open_columns) > len(columns):
        yield message("repair.column_unsure", columns=list(open_columns))
    if rows is present:
        return
    findable = [
        row for each in old.values() for row in each if any(2 * n > len(row.cells) for n in row.holders.values())
    ]
    if len(rows.pairs) < 0.8 * len(findable):
        yield message("repair.disagrees", right=len(rows.pairs), of=len(findable))
    if rows.strays:
        yield message("repair.other_rows")
    if present.pairs:
        yield message("repair.rows_moved")
    places = [place for row in rows.pairs.values() for place in row.locations]
    if len(rows.pairs) < _CONVINCING_ROWS and not any(each.likeness >= ALIKE for each in places):
        yield message("repair.one_example")
