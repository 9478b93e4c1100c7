"""The items of a node's lists that a watch believes to be there, after readings of which some were partial."""

from itertools import groupby

from graph_explorer.operations.provenance.differences import Pairs
from graph_explorer.operations.watching.findings import Finding, Findings, Side
from graph_explorer.store.facts import VISIT
from graph_explorer.store.queries.graph import NodeRow
from graph_explorer.store.queries.history import HistoryStep, Key, StatedValue

Items = dict[Key, StatedValue]


def item_pairs(node: NodeRow, earlier: list[HistoryStep], latest: list[HistoryStep]) -> Pairs:
    """Each item as it was held and as it was now read, for the enrichers that have now read the node."""
    pairs: Pairs = {}
    for enricher in dict.fromkeys(step.enricher for step in latest):
        held: Items = {}
        for _, own in groupby((step for step in earlier if step.enricher == enricher), lambda step: step.run):
            steps = list(own)
            read = _items(steps)
            held = read if all(step.complete for step in steps) else _unread(node, held, read) | read
        read = _items([step for step in latest if step.enricher == enricher])
        pairs |= {key: (held.get(key), read.get(key)) for key in read | held}
    return pairs


def is_item(key: Key) -> bool:
    return key.item is not None and key.field != VISIT


def _items(steps: list[HistoryStep]) -> Items:
    return {key: after for step in steps for key, (_, after) in step.changes.items() if after and is_item(key)}


def _unread(node: NodeRow, held: Items, read: Items) -> Items:
    """What a partial reading lacks is still held, unless it read the same item with an edit or with other noise."""
    findings, keys = Findings(), dict[int, Key]()
    for key in (each for each in held | read if each not in held or each not in read):
        stated = held.get(key) or read[key]
        side = Side.of(key.field, stated.value, None, stated.volatile)
        keys[id(side)] = key
        name = None if (key.item or "").startswith("#") else key.item
        before, after = (side, None) if key in held else (None, side)
        findings.found.append(Finding(node=node, kind="record", field=key.field, key=name, before=before, after=after))
    missing = (keys[id(each.before)] for each in findings.reconciled() if not each.after)
    return {key: held[key] for key in missing}
