"""Finding which of several merged nodes holds a value, so that an edit stays with that node when they are separated."""

from typing import Any

from graph_explorer.resolution.field_values import as_list
from graph_explorer.store.facts import VISIT
from graph_explorer.store.queries.graph import NodeRow
from graph_explorer.store.store import Store
from graph_explorer.store.writing.resolve import CurrentValues, Fact, resolve_node


class MergedNodes:
    """The nodes that are shown as `shown`. `named` is the one whose id the editor gave."""

    def __init__(self, store: Store, shown: NodeRow, named: int) -> None:
        self.shown, self.named = shown, named
        group = store.graph.group(shown.id)
        self._own = {node: own for node in group if len(group) > 1 and (own := _own_values(store, node))}

    def holding_tag(self, tag: str) -> list[int]:
        return [node for node, own in self._own.items() if tag in own.tags] or [self.named]

    def holding_note(self, text: str) -> list[int]:
        return [node for node, own in self._own.items() if text in own.notes] or [self.named]

    def shares(self, field: str, value: Any) -> dict[int, Any]:
        """Returns what to write on each member, so that together they show `value`.

        It goes to the member whose value is on show, unless another was named. The items of a list stay where they are.
        """
        on_show = as_list(self.shown.metadata.get(field))
        held = {node: as_list(own.metadata.get(field)) for node, own in self._own.items()}
        showing = {node: items for node, items in held.items() if items and all(each in on_show for each in items)}
        owner = self.named if self.named != self.shown.id else next(iter(showing), self.named)
        if self.named == self.shown.id and not isinstance(value, list):  # choosing a value overwrites no other
            owner = next((node for node, items in held.items() if items == [value]), owner)
        if value is None:
            return dict.fromkeys(showing if self.named == self.shown.id and showing else [owner])
        if not isinstance(value, list) or showing.keys() <= {owner}:
            return {owner: value}
        others = {node: [each for each in value if each in items] for node, items in showing.items() if node != owner}
        theirs = [each for items in others.values() for each in items if each not in held.get(owner, ())]
        shares = others | {owner: [each for each in value if each not in theirs]}
        return {node: shares[node] or None for node in sorted(shares, key=lambda node: node != self.shown.id)}


def _own_values(store: Store, node: int) -> CurrentValues | None:
    rows = store.db.execute(
        """SELECT facts.node, observation, origin IN ('person', 'model'), field, item, value FROM facts
           CROSS JOIN observations ON observations.id = observation
           WHERE facts.node = ? AND standing = 1 AND field != ? ORDER BY observed_at, facts.id""",
        *(node, VISIT),
    )
    return resolve_node(node, map(Fact._make, rows))
