"""How the hits of a screening, or of a search in a register, differ from those that the watch last saw."""

from graph_explorer.model.outcomes import SUCCEEDED
from graph_explorer.operations.watching.findings import Finding, Side
from graph_explorer.operations.watching.readings import Readings
from graph_explorer.store.store import Store

_IGNORED = ("list_date",)


def hit_changes(store: Store, watch: int, readings: Readings) -> tuple[list[Finding], list[int]]:
    """Also returns the candidates that are no longer hits."""
    known, findings, lapsed = store.watches.hits(watch), list[Finding](), list[int]()
    unread = {task.node for task in readings.tasks if not (task.complete and task.outcome in SUCCEEDED)}
    searched = {task.node: task for task in readings.tasks if task.node not in unread}
    for id, node_id, entry, fields, capture, is_hit in store.watches.pairs(list(known), readings.run):
        node = store.graph.nodes([node_id])[node_id]
        old, old_capture = known.get(id, (None, None))
        if not is_hit and node.id not in searched:
            continue
        if not is_hit:  # the evidence is the edition of the list that no longer has it
            capture = next(iter(searched[node.id].captures), None)
            lapsed.append(id)
        captures = store.captures.by_id(filter(None, (old_capture, capture)))
        pages = captures.get(old_capture or 0), captures.get(capture or 0)
        before, after = (
            None if values is None else Side.of("", {"candidate": f"c{id}", **values}, page, _IGNORED)
            for values, page in zip((old, fields if is_hit else None), pages, strict=True)
        )
        if not (before and after and before.parts == after.parts):
            finding = Finding(
                node=node, kind="record", field="hits", key=entry, before=before, after=after, pages=pages
            )
            findings.append(finding)
    return findings, lapsed
