"""How the pages and files that a watch read differ from those that it last read at the same addresses."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from graph_explorer.extract.changes.blocks import Block, PageContent, item_places
from graph_explorer.extract.changes.moments import Moment
from graph_explorer.extract.changes.noise import content_of
from graph_explorer.model.captures import Capture, Visit
from graph_explorer.operations.watching.findings import Finding, Findings, Side
from graph_explorer.store.queries.graph import NodeRow
from graph_explorer.store.store import Store

Shown = tuple[Block, Capture | None]


@dataclass(frozen=True, kw_only=True)
class Revisit:
    """One address, with its last complete visit and the partial ones since. `visit` is None if it is gone."""

    node: NodeRow
    key: str | None  # the address of a later page or an attachment
    earlier: list[Visit]
    visit: Visit | None
    complete: bool
    is_paged: bool  # it is one of several nodes that are the pages of one list
    has_records: bool  # its type reads it into records, which say all that matters of its text


class Pages:
    def __init__(self, store: Store, muted: list[str], rotating: list[str]) -> None:
        self._store, self._muted, self.rotating = store, muted, rotating
        self.content = cache(self._content)
        self.moments = cache(self._moments)

    def is_emptied(self, revisit: Revisit) -> bool:
        """A page that keeps little of its text, and has little else, is more likely a notice than a change."""
        old, new = (each and each.capture("dom") for each in (next(reversed(revisit.earlier), None), revisit.visit))
        if revisit.has_records or not (old and new) or old.sha256 == new.sha256:
            return False
        before, after = ({line.text for line in self.content(each).lines} for each in (old, new))
        return len(before) >= 5 and before.isdisjoint(after) and len("".join(after)) * 2 < len("".join(before))

    def compare(self, revisits: list[Revisit], findings: Findings) -> None:
        pages = []
        for each in revisits:
            old, new = (
                one.capture("file", "dom") if one else None for one in (next(reversed(each.earlier), None), each.visit)
            )
            if (
                old
                and new
                and old.sha256 == new.sha256
                and (old.kind == "file" or not (each.earlier[1:] or each.is_paged))
            ):
                continue
            if any(capture and capture.kind == "file" for capture in (old, new)):
                findings.found += self._file_changes(each, old, new)
            elif not each.has_records:
                pages.append(each)
        doms = (visit.capture("dom") for each in pages for visit in (*each.earlier, each.visit) if visit)
        places = item_places(self.content(dom) for dom in doms if dom)
        for each in pages:
            self._text_changes(each, places, findings)

    def blocks(self, visit: Visit | None, places: set[str]) -> list[Block]:
        dom, text = (visit and visit.capture(kind) for kind in ("dom", "text"))
        if dom:
            return [each for each in self.content(dom).blocks(places) if each.place not in self.rotating]
        written = self._store.evidence.read(text.sha256).decode() if text else ""
        with suppress(ValueError, RecursionError):  # JSON is often one long line
            written = json.dumps(json.loads(written), indent=0, ensure_ascii=False).replace(",\n", "\n")
        return [Block((("", line.strip()),)) for line in written.splitlines() if line.strip(" []{}")]

    def _content(self, dom: Capture) -> PageContent:
        return PageContent(self._store.evidence.read(dom.sha256), dom.url, self._muted)

    def _moments(self, dom: Capture) -> tuple[Moment, ...]:
        return content_of((("", line.text) for line in self.content(dom).lines), dom.captured_at).moments

    def _file_changes(self, revisit: Revisit, old: Capture | None, new: Capture | None) -> list[Finding]:
        """Other bytes are one edit, unless it is a feed or a text of which only a clock has moved.

        Its values are the lines that differ, or the hashes if the text is the same or cannot be read.
        """
        before, after = (Side(each.sha256, (), each) if each and each.kind == "file" else None for each in (old, new))
        address = (new or old).url  # type: ignore[union-attr]
        file = Finding(node=revisit.node, kind="field", field="file", key=revisit.key or address, pages=(old, new))
        # An attachment that was not fetched may have failed. If its link is gone, its record says so.
        is_certain = new is not None or (revisit.complete and revisit.key is None)
        file = replace(file, before=before, after=after, is_certain=is_certain)
        if not (before and after and new):
            return [file]
        texts = Findings()
        self._text_changes(replace(revisit, earlier=revisit.earlier[-1:], complete=True), set(), texts)
        changed = texts.reconciled()
        is_text = new.media_type.startswith("text/") or new.media_type.endswith(("json", "/xml", "+xml"))
        is_noise = is_text and not changed and (texts.found or "json" in new.media_type)
        if is_noise or (revisit.has_records and revisit.key is None):
            return []
        if not changed:
            return [file]
        if is_text and revisit.key is None:  # a table or a feed that is watched for its rows
            return changed
        lost, gained = (
            "\n".join(side.value for each in changed if (side := getattr(each, name))) for name in ("before", "after")
        )
        return [replace(file, before=replace(before, value=lost), after=replace(after, value=gained))]

    def _text_changes(self, revisit: Revisit, places: set[str], findings: Findings) -> None:
        """Lists the blocks that only one side has. Those that differ by noise alone are dropped later, as moved."""
        old: list[Shown] = []
        for visit in revisit.earlier:
            seen, missed = self._shown_blocks(visit, places), Findings()
            self._list_unshared(replace(revisit, complete=True), old, seen, missed)
            unread = {each.before.value for each in missed.reconciled() if each.before and not each.after}
            old = seen + [each for each in old if each[0].text in unread]
        self._list_unshared(revisit, old, self._shown_blocks(revisit.visit, places), findings)

    def _shown_blocks(self, visit: Visit | None, places: set[str]) -> list[Shown]:
        return [(each, _shown(visit)) for each in self.blocks(visit, places)]

    def _list_unshared(self, revisit: Revisit, old: list[Shown], new: list[Shown], findings: Findings) -> None:
        shared = Counter(block.text for block, _ in old) & Counter(block.text for block, _ in new)
        items = [Side(block.text, block.parts, at) for block, at in new if block.is_item]
        findings.unchanged["text"] += (each for each in items if shared[each.value])
        pages = _shown(next(reversed(revisit.earlier), None)), _shown(revisit.visit)
        template = Finding(node=revisit.node, kind="text", field="text", key=revisit.key, pages=pages)
        findings.found += [replace(template, after=side, is_certain=False) for side in items if revisit.is_paged]

        def placed(slot: tuple[str, str] | None) -> Finding:
            own_slot = slot and (revisit.node.id, revisit.key, *slot)
            return replace(template, slot=own_slot, can_move=revisit.is_paged or slot is None)

        findings.found += [replace(placed(slot), after=side) for side, slot in _unshared(new, shared)]
        for side, slot in _unshared(old, shared):
            findings.found.append(replace(placed(slot), before=side, is_certain=revisit.complete))


def _unshared(blocks: list[Shown], shared: Counter[str]) -> Iterator[tuple[Side, tuple[str, str] | None]]:
    """Each with its slot: its place, and the unchanged block before it. One row of a list never replaces another."""
    left, anchor = shared.copy(), ""
    for block, capture in blocks:
        if left[block.text]:
            left[block.text] -= 1
            anchor = block.text
        elif block.is_item:
            is_a_field = len(block.parts) == 2  # a label and its value
            yield Side(block.text, block.parts, capture), (block.place, block.parts[0][1]) if is_a_field else None
        else:
            yield Side(block.text, block.parts, capture), (block.place, anchor)


def _shown(visit: Visit | None) -> Capture | None:
    return visit.capture("dom", "file") if visit else None
