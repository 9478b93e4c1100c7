"""Printing changes in the terminal."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from graph_explorer.cli.node_output import one_line
from graph_explorer.cli.terminal import brief, plural, say

if TYPE_CHECKING:
    from graph_explorer.operations.provenance.changes import Change, NotChecked

_COLOURS = {"added": "green", "edited": "yellow", "removed": "red"}
_CONTEXT_CHARS = 30


def print_changes(changes: Sequence["Change"], not_checked: Sequence["NotChecked"], limit: int = 200) -> None:
    for change in changes[:limit]:
        what = " ".join(filter(None, [change.field, change.key and brief(change.key, 60)]))
        say(f"  {change.change:<8} {what}: {_difference(change)}", _COLOURS[change.change])
    if len(changes) > limit:
        say(f"  And {len(changes) - limit:,} more; --json lists all.", "dim")
    for each in not_checked:
        say(
            f"  not checked: {plural(each.count, 'record')} of {each.field} in {each.node}, beyond what was read", "dim"
        )


def print_changes_by_node(changes: Sequence["Change"], not_checked: Sequence["NotChecked"], limit: int = 200) -> None:
    for (node, label), own in groupby(changes, key=lambda change: (change.node, change.label)):
        say(f"{node} {brief(label)}", "bold")
        print_changes(list(own), (), limit)
    print_changes((), not_checked)


def _difference(change: "Change") -> str:
    before, after = change.before, change.after
    if before is None or after is None:
        return one_line(before if after is None else after)
    if isinstance(before, dict) and isinstance(after, dict):
        names = [name for name in before | after if before.get(name) != after.get(name)]
        parts = [f"{name}: {_before_and_after(before.get(name), after.get(name))}" for name in names]
        same = [each for name, each in after.items() if name not in names and isinstance(each, str)]
        titles = [after["label"]] if "label" in after else [] if change.key else same[:1]  # to say which record it is
        return "; ".join([*(brief(each, 60) for each in titles), *parts])
    return _before_and_after(before, after)


def _before_and_after(before: Any, after: Any) -> str:
    """Long texts are shown from just before the place where they differ."""
    old, new = brief(before, 10**9), brief(after, 10**9)
    same = next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
    if same > 2 * _CONTEXT_CHARS:
        old, new = "…" + old[same - _CONTEXT_CHARS :], "…" + new[same - _CONTEXT_CHARS :]
    return f"{brief(old, 140)} → {brief(new, 140)}"
