"""Comparing a watch's latest run with its own earlier runs, whatever else has read the same nodes meanwhile."""

from dataclasses import replace

from graph_explorer.extract.changes.noise import stable_address
from graph_explorer.model.captures import Capture, Visit
from graph_explorer.model.page_fields import PAGE_TOPIC
from graph_explorer.operations.provenance.differences import Pairs, realigned, stable_value
from graph_explorer.operations.watching.findings import Finding, Findings, Side
from graph_explorer.operations.watching.held_items import is_item, item_pairs
from graph_explorer.operations.watching.page_changes import Revisit
from graph_explorer.operations.watching.readings import Readings
from graph_explorer.recipes.reading.claims import FIELD_TOPIC
from graph_explorer.store.facts import VISIT, encode
from graph_explorer.store.queries.graph import NodeRow
from graph_explorer.store.queries.history import HistoryStep, Key, StatedValue, described_nodes, replay
from graph_explorer.store.store import Store

_FILE_TOPIC = "file:"  # an attachment is compared as a part of its page, and not again as a node
_SEARCH_RESULT = "search_result"
_OWN_PAGE_FIELDS = ("status", "http_status")  # the others repeat the text or the file, or are clocks


class RunComparison:
    def __init__(self, store: Store, readings: Readings) -> None:
        self.store, self._readings = store, readings
        self.findings, self.revisits = Findings(), list[Revisit]()
        self._links: set[int] = set()
        self._captures: dict[int, Capture] = {}
        nodes = described_nodes(store.db, readings.latest) | dict.fromkeys(readings.vanished | readings.unread, True)
        for id, node in store.graph.nodes(nodes).items():
            self._compare(node, was_read=nodes[id])

    def _compare(self, node: NodeRow, *, was_read: bool) -> None:
        run, only = self._readings.run, self._readings.observations
        steps = list(replay(self.store.db, self.store.graph.group(node.id), only))
        earlier, latest = ([step for step in steps if (step.run == run) is now] for now in (False, True))
        if node.id in self._readings.vanished or (node.id in self._readings.unread and not latest):
            held = _net([step.changes for step in earlier])
            gone: Pairs = {key: (last, None) for key, (_, last) in held.items() if last and not key.link}
            is_gone = node.id in self._readings.vanished
            latest = [replace(step, run=run, complete=is_gone, changes=gone) for step in earlier[-1:]]
        if not latest:
            return
        complete = all(step.complete for step in latest if step.changes)
        pairs = {key: pair for key, pair in _net([step.changes for step in latest]).items() if not is_item(key)}
        pairs |= item_pairs(node, earlier, latest)
        stated = [(key, each) for key, pair in pairs.items() for each in pair if each]
        has_records = any(_is_record(key, each) for key, each in stated)
        own = self._revisits(node, earlier, pairs, complete=complete, has_records=has_records)
        self.revisits += own
        pages = [(each.earlier[-1], each.visit) for each in own if each.earlier and each.visit]
        pages.sort(key=lambda visits: not visits[1].capture("dom"))  # a page shows more than its attachment does
        shown = next(((old.capture("dom", "file"), new.capture("dom", "file")) for old, new in pages), (None, None))
        template = Finding(node=node, kind="field", field="", pages=shown)
        known_links = {key.link for step in earlier for key in step.changes if key.link}
        for key, (before, after) in realigned(pairs).items():
            either = after or before
            if either is None or key.field == VISIT or "*" in either.volatile:
                continue
            if key.item and after and node.id in self._readings.paged:
                self._add(replace(template, field=key.field, is_certain=False), key, None, after, known_links)
            if stable_value(before, either.volatile) == stable_value(after, either.volatile):
                self.findings.unchanged[key.field] += [Side.of(key.field, either.value, None)] if key.item else []
            elif _is_news(key, either, is_edit=bool(before and after), was_read=was_read):
                finding = replace(template, field=key.field, is_certain=complete or after is not None)
                self._add(finding, key, before, after, known_links)

    def _add(
        self, finding: Finding, key: Key, before: StatedValue | None, after: StatedValue | None, known: set[int]
    ) -> None:
        graph, node = self.store.graph, finding.node
        if key.link is None:
            name = None if key.item is None or key.item.startswith("#") else key.item
            old, new = (
                each and Side.of(key.field, each.value, self._capture(each), each.volatile) for each in (before, after)
            )
            kind = "field" if key.item is None else "record"
            self.findings.found.append(replace(finding, kind=kind, key=name, slot=name, before=old, after=new))  # type: ignore[arg-type]
            return
        link = graph.any_link(key.link)
        if link.id in self._links:
            return
        self._links.add(link.id)
        other = graph.nodes([end := link.target if link.source == node.id else link.source])[end]
        if link.relation == _SEARCH_RESULT:  # ranks and snippets change, and results come and go and come back
            seen = (graph.any_link(each) for each in known)
            if before or any(each.relation == _SEARCH_RESULT and each.target == other.id for each in seen):
                return
        named = {"node": f"n{other.id}", "label": other.label} | ({"url": other.key} if other.family == "Url" else {})
        ignored = ("node", "label") if other.family == "Url" else ("node",)
        old, new = (
            Side.of("", named | each.value, self._capture(each), ignored) if each else None for each in (before, after)
        )
        self.findings.found.append(
            replace(finding, kind="link", field=link.relation, key=f"l{link.id}", slot=other.id, before=old, after=new)
        )

    def _revisits(
        self, node: NodeRow, earlier: list[HistoryStep], pairs: Pairs, *, complete: bool, has_records: bool
    ) -> list[Revisit]:
        """An attachment that failed for a night is compared with its last copy when it is back."""
        history: dict[str | None, list[StatedValue]] = {}
        for step in earlier:
            for key, (_, visit) in step.changes.items():
                address = key.item and stable_address(key.item)
                if key.field == VISIT and visit:
                    history[address] = [*([] if step.complete else history.get(address, [])), visit]
        visits = [
            (key.item, after)
            for key, (before, after) in pairs.items()
            if key.field == VISIT and not any(each and each.topic.startswith(_FILE_TOPIC) for each in (before, after))
        ]
        latest = {
            url and stable_address(url): (url, visit) for url, visit in sorted(visits, key=lambda each: bool(each[1]))
        }
        was_held = {
            key.item and stable_address(key.item) for key, pair in pairs.items() if key.field == VISIT and pair[0]
        }
        return [
            Revisit(
                node=node,
                key=url,
                earlier=[self._visit(each) for each in history.get(address, [])],
                visit=self._visit(visit) if visit else None,
                complete=complete,
                has_records=has_records,
                is_paged=node.id in self._readings.paged,
            )
            for address, (url, visit) in latest.items()
            if visit or address in was_held
        ]

    def _visit(self, stated: StatedValue) -> Visit:
        return self.store.captures.unpack_visit(encode(stated.value))

    def _capture(self, stated: StatedValue) -> Capture | None:
        if stated.capture is not None and stated.capture not in self._captures:
            self._captures |= self.store.captures.by_id([stated.capture])
        return self._captures.get(stated.capture or 0)


def _is_record(key: Key, stated: StatedValue) -> bool:
    return key.item is not None and isinstance(stated.value, dict) and FIELD_TOPIC in stated.topic


def _is_news(key: Key, stated: StatedValue, *, is_edit: bool, was_read: bool) -> bool:
    """Each change is told once: not again as a link of its record, or as a field of a node that the record names."""
    if key.link is not None:
        return was_read and FIELD_TOPIC not in stated.topic
    if stated.topic == PAGE_TOPIC or stated.topic.startswith(_FILE_TOPIC):
        return is_edit and key.field in _OWN_PAGE_FIELDS
    return was_read or (is_edit and FIELD_TOPIC not in stated.topic and key.field != "title")


def _net(changes: list[Pairs]) -> Pairs:
    net: Pairs = {}
    for each in changes:
        for key, (before, after) in each.items():
            net[key] = net[key][0] if key in net else before, after
    return net
