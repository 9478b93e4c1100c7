"""Finding the values of a node that a model made up, directly or through an enricher that reread the model's text."""

from collections import defaultdict
from typing import Any

from graph_explorer.mcp.approvals.user_input import UserInput
from graph_explorer.mcp.replies import as_text
from graph_explorer.model.identity import Identity
from graph_explorer.store.facts import LABEL
from graph_explorer.store.queries.sources import SourceRow
from graph_explorer.store.store import Store

_MAX_DEPTH = 20  # steps from a node back to the value that it was derived from


class Provenance:
    def __init__(self, store: Store, given: UserInput) -> None:
        self._store, self._given = store, given
        self._composed: dict[int, list[str]] = {}
        self._targets: dict[int, dict[int, int]] = {}  # by run and task

    def of_new(self, identity: Identity) -> list[str]:
        return [text for field, text in identity.fields.items() if not self._is_given(field, text)]

    def of_node(self, node: int, depth: int = 0) -> list[str]:
        if node not in self._composed:
            doubtful = self._doubtful(node)
            self._composed[node] = list(doubtful)  # set first, so that a cycle of derivations stays doubtful
            self._composed[node] = [text for text, rows in doubtful.items() if not self._is_derived(rows, node, depth)]
        return self._composed[node]

    def _doubtful(self, node: int) -> dict[str, list[SourceRow]]:
        """Every standing value counts, not only the current one: an earlier spelling may have been read meanwhile."""
        sources, group = self._store.sources, self._store.graph.group(node)
        rows_by_text: defaultdict[str, list[SourceRow]] = defaultdict(list)
        for row in sources.of_nodes(group):
            if row.value is not None and (row.field == LABEL or not row.field.startswith("@")):
                rows_by_text[_text(row.value)].append(row)
        fetched = {visit.url for visits in sources.readings(group) for visit in visits}  # a refetch reveals nothing new
        return {
            text: rows
            for text, rows in rows_by_text.items()
            if text not in fetched
            and not any(map(_is_first_hand, rows))
            and not all(self._is_given(row.field, text) for row in rows)
        }

    def _is_derived(self, rows: list[SourceRow], node: int, depth: int) -> bool:
        """Whether an enricher worked it out from a node that no model made up."""
        targets = {self._target_of(row) for row in rows}
        if targets == {node}:  # asserted only of the task's own target, whose value is judged separately
            return True
        others = (target for target in targets if target is not None and target != node)
        return depth < _MAX_DEPTH and any(not self.of_node(target, depth + 1) for target in others)

    def _target_of(self, row: SourceRow) -> int | None:
        if row.origin != "enricher" or row.task is None:
            return None
        if row.run not in self._targets:
            self._targets[row.run] = {task.id: task.node for task in self._store.runs.tasks(row.run)}
        return self._targets[row.run].get(row.task)

    def _is_given(self, field: str, text: str) -> bool:
        return self._given.has_address(text) if field == "url" else self._given.has_words(text)


def _is_first_hand(row: SourceRow) -> bool:
    """Whether it came from the person, an import or outside bytes. A `urn:` capture is only a node's own text."""
    if row.origin == "enricher":
        return row.capture is not None and not row.capture.url.startswith("urn:")
    return row.origin != "model"


def _text(value: Any) -> str:
    return value if isinstance(value, str) else as_text(value)
