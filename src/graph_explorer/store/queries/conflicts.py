"""The fields of a node on which its current sources disagree."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from graph_explorer.resolution.field_values import ALIASES, BIRTH_DATE, as_list, comparison_key
from graph_explorer.resolution.register_numbers import JURISDICTION
from graph_explorer.store.facts import EDITORS
from graph_explorer.store.queries.graph import NodeRow
from graph_explorer.store.queries.sources import SourceRow

_DECLARED = (ALIASES, BIRTH_DATE, JURISDICTION, "address", "registry_number", "name")


class RivalValue(NamedTuple):
    value: Any
    sources: list[SourceRow]
    shown: bool
    chosen: bool


def conflicts_of(node: NodeRow, sources: Iterable[SourceRow]) -> dict[str, list[RivalValue]]:
    """`sources` are the standing facts of the node and of those merged into it. The value on show comes first."""
    by_field = defaultdict(list)
    for row in _without_copies(list(sources)):
        if row.field in node.metadata and row.field != ALIASES and _is_comparable(node, row):
            by_field[row.field].append(row)
    found = {field: _rival_values(node, field, rows) for field, rows in by_field.items() if len(rows) > 1}
    return {field: rivals for field, rivals in found.items() if rivals}


def _without_copies(rows: list[SourceRow]) -> list[SourceRow]:
    """A cell under `DOB` fills both `dob` and `birth_date`. It is compared only in the declared field."""
    cells = {(row.run, row.locator) for row in rows if row.field in _DECLARED and ", column " in row.locator}
    return [row for row in rows if row.field in _DECLARED or (row.run, row.locator) not in cells]


def _is_comparable(node: NodeRow, row: SourceRow) -> bool:
    if row.is_mention:  # the spellings of a key mean the same, and merged nodes list their names in `merged_names`
        return row.node == node.id and node.key.startswith(("registry:", "key:", "in:"))
    # What a search result or a link says of a page is no rival to what the page says.
    is_hearsay = node.family == "Url" and row.origin == "enricher" and row.observed_node != row.node
    return not row.volatile and not is_hearsay and (row.field != "name" or row.node == node.id)


def _rival_values(node: NodeRow, field: str, rows: list[SourceRow]) -> list[RivalValue]:
    def key(value: Any) -> str:
        return comparison_key(field, value, node.metadata.get(JURISDICTION))

    current = [row for row in _current(rows) if row.value not in (None, "")]
    shown = {key(each): each for each in as_list(node.metadata[field])}
    is_list = isinstance(node.metadata[field], list)
    if is_list and all(row.is_item or isinstance(row.value, list) or key(row.value) in shown for row in current):
        return []
    by_key: dict[str, list[SourceRow]] = {each: [] for each in shown}
    for row in current:
        for each in as_list(row.value):
            by_key.setdefault(key(each), []).append(row)
    # A value counts as chosen when a person gave it after all the others were known.
    latest = max(rows, key=lambda row: (row.observed_at, row.observation))
    is_choice = latest.origin in EDITORS and any(row.node == latest.node for row in rows if row is not latest)
    rivals = [
        RivalValue(shown.get(each, stating[-1].value), stating, each in shown, is_choice and latest in stating)
        for each, stating in by_key.items()
        if stating
    ]
    return rivals if len(rivals) > 1 else []


def _current(rows: list[SourceRow]) -> list[SourceRow]:
    """A later edit of a node replaces an earlier one, and so does a later reading of a page."""

    def source(row: SourceRow) -> object:
        if row.origin in EDITORS:
            return row.node
        return (row.node, row.capture.url) if row.origin == "enricher" and row.capture else (row.run,)

    in_order = sorted(rows, key=lambda row: (row.observed_at, row.observation))
    latest = {source(row): row.observation for row in in_order}
    return [row for row in in_order if row.origin == "import" or latest[source(row)] == row.observation]
