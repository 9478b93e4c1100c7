"""Printing what `gx types repair` found."""

from typing import TYPE_CHECKING, Any

from graph_explorer.cli.node_output import one_line
from graph_explorer.cli.terminal import brief, plural, say, table
from graph_explorer.messages.shell import quote

if TYPE_CHECKING:
    from graph_explorer.operations.teaching.repair import RepairedField, TypeRepair

_PAGES_SHOWN = 5
_ITEMS_SHOWN = 3
_STATUSES = {
    "works": ("still works", "dim"),
    "unchecked": ("not checked", "dim"),
    "repaired": ("can be repaired", "green"),
    "unsure": ("not sure", "yellow"),
    "not_found": ("not found", "red"),
}


def print_repair(repair: "TypeRepair") -> None:
    say(f"Checked {plural(repair.pages, 'page')} of {repair.type}, {repair.captured_twice:,} with an earlier capture.")
    for field in repair.fields:
        words, style = ("repaired", "green") if field.name in repair.applied else _STATUSES[field.status]
        say(f"\n{field.name}: {words}. {field.reason or ''}".rstrip(), style)
        if field.status not in ("works", "unchecked"):
            _print_field(field)
    say("")
    for warning in repair.warnings:
        say(f"Warning: {warning}", "yellow")
    name = quote(repair.type)
    if repair.applied:
        say(f"Wrote {', '.join(repair.applied)} to {repair.file}")
        say(f"To read the pages again: gx run extract_dom_data --all {name}\nTo go back: gx undo {repair.run}", "dim")
    elif any(field.status == "repaired" for field in repair.fields):
        say(f"Nothing was written. To write the repairs that are sure: gx types repair {name} --apply")
    else:
        say("Nothing was written.")
    for field in repair.fields:
        if field.status == "unsure" and field.new_selector is not None and field.name not in repair.applied:
            say(f"If the values of {field.name} are right: gx types repair {name} --apply --accept {quote(field.name)}")


def _print_field(field: "RepairedField") -> None:
    old = _listed(field.old_selector)
    say(f"Old selector: {brief(field.old_selector, 200)}")
    for rule in (each for each in _listed(field.new_selector) if each not in old):
        say(f"New selector: {brief(rule, 1000)}")
    for column in (each for each in field.columns if each.reason):
        say(f"Column {column.name}: {_STATUSES[column.status][0]}. {column.reason}", "yellow")
    shown = field.values[:_PAGES_SHOWN]
    rows = [(f"{each.node} {brief(each.label, 30)}", _cell(each.old), _cell(each.new)) for each in shown]
    table(("Page", "Old value", "New value"), rows)
    counts = {"as before": field.same, "different": field.different, "new": field.first_read, "empty": field.empty}
    say("Pages: " + ", ".join(f"{count:,} {words}" for words, count in counts.items() if count), "dim")


def _cell(value: Any) -> str:
    items = _listed(value)
    return "\n".join([*(one_line(each) for each in items[:_ITEMS_SHOWN]), *"…"[: len(items) > _ITEMS_SHOWN]]) or "-"


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
