"""Listing how a node's fields, records, links and text differ between two readings."""

import re
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from functools import partial
from itertools import zip_longest
from typing import Any, Literal

from pydantic import Field

from graph_explorer.model.page_fields import PAGE_TOPIC, STALE_FIELDS
from graph_explorer.operations.provenance.pairing import pair_edits
from graph_explorer.operations.views import CaptureView, View, capture_view
from graph_explorer.store.facts import VISIT
from graph_explorer.store.queries.graph import NodeRow
from graph_explorer.store.queries.history import Key, StatedValue
from graph_explorer.store.store import Store

Pairs = dict[Key, tuple[StatedValue | None, StatedValue | None]]
Verb = Literal["added", "edited", "removed"]


class Change(View):
    node: str
    label: str
    kind: Literal["field", "record", "text", "link"] = Field(description="A record is an item of a list")
    field: str = Field(description="The field, or a link's relation")
    key: str | None = Field(description="A record's key, a link's id, or the address of a later page or attachment")
    change: Verb
    before: Any
    after: Any
    before_capture: CaptureView | None
    after_capture: CaptureView | None


def differences(
    store: Store, node: NodeRow, pairs: Pairs, complete: bool
) -> Iterator[tuple[Verb, Callable[[], Change]]]:
    """Each change's verb, and a function that describes it, since describing costs far more than counting.

    A record's change is listed once, and not again as a change of its links or of the text around it.
    """
    stated = [(key, each) for key, pair in pairs.items() for each in pair if each is not None and key.field != VISIT]
    listed = {each.topic for key, each in stated if key.item is not None and isinstance(each.value, dict)} - {""}
    has_counters = any(each.volatile and each.topic not in (PAGE_TOPIC, STALE_FIELDS) for _, each in stated)
    for key, (before, after) in with_edits_paired(realigned(pairs)).items():
        either = after or before
        if either is None or "*" in either.volatile or (key.link is not None and either.topic in listed):
            continue
        if key.field != VISIT:
            if stable_value(before, either.volatile) != stable_value(after, either.volatile):
                yield verb_for(before, after), partial(value_change, store, node, key, before, after)
        elif before and after:
            is_noise = bool(listed) or has_counters
            for change in _visit_changes(store, node, key, before, after, complete=complete, text_is_noise=is_noise):
                yield change.change, change.model_copy


def verb_for(before: object, after: object) -> Verb:
    return "added" if before is None else "removed" if after is None else "edited"


def with_edits_paired(pairs: Pairs) -> Pairs:
    """A record with no key is known by its content, so editing it looks like removing it and adding another."""
    lists: dict[str, Pairs] = {}
    for key, (before, after) in pairs.items():
        if (either := after or before) and isinstance(either.value, dict) and (key.item or "").startswith("#"):
            lists.setdefault(key.field, {})[key] = before, after
    paired = dict(pairs)
    for records in lists.values():
        removed = [(key, before) for key, (before, after) in records.items() if before and not after]
        added = [(key, after) for key, (before, after) in records.items() if after and not before]
        if removed and added:
            kept = [stable_value(after, after.volatile) for before, after in records.values() if before and after]
            old, new = ([stable_value(each, each.volatile) for _, each in side] for side in (removed, added))
            for i, j in pair_edits(old, new, kept).items():
                paired[added[j][0]] = removed[i][1], added[j][1]
                del paired[removed[i][0]]
    return paired


def realigned(pairs: Pairs) -> Pairs:
    """Records about one node are numbered `KEY #2` and so on. One that only moved among them has not changed."""
    groups: dict[tuple[str, str], list[Key]] = {}
    for key in pairs:
        if key.item is not None:
            groups.setdefault((key.field, re.sub(r" #\d+$", "", key.item)), []).append(key)
    aligned = dict(pairs)
    for keys in (each for each in groups.values() if each[1:]):
        old, new = ([stated for key in keys if (stated := pairs[key][side])] for side in (0, 1))
        for stated in list(new):
            content = stable_value(stated, stated.volatile)
            if same := next((each for each in old if stable_value(each, stated.volatile) == content), None):
                old.remove(same)
                new.remove(stated)
        aligned |= {key: (before, after) for key, before, after in zip_longest(keys, old, new) if key}
    return aligned


def stable_value(stated: StatedValue | None, volatile: tuple[str, ...]) -> Any:
    if stated is None or not isinstance(stated.value, dict):
        return stated and stated.value
    return {name: value for name, value in stated.value.items() if name not in volatile}


def value_change(
    store: Store, node: NodeRow, key: Key, before: StatedValue | None, after: StatedValue | None
) -> Change:
    change = _change(store, node, before, after)
    change.before, change.after = before and before.value, after and after.value
    if key.link is None:
        change.kind, change.field = "field" if key.item is None else "record", key.field
        change.key = None if key.item is None or key.item.startswith("#") else key.item
        return change
    link = store.graph.any_link(key.link)
    other = link.target if link.source == node.id else link.source
    end = {"node": f"n{other}", "label": store.graph.nodes([other])[other].label}
    change.kind, change.field, change.key = "link", link.relation, f"l{link.id}"
    change.before, change.after = before and end | before.value, after and end | after.value
    return change


def _visit_changes(
    store: Store,
    node: NodeRow,
    key: Key,
    before: StatedValue,
    after: StatedValue,
    *,
    complete: bool,
    text_is_noise: bool,
) -> list[Change]:
    """Lists the changes of the page itself, or of the later page or attachment whose address is `key.item`."""
    template = _change(store, node, before, after)
    template.key = key.item
    changes = [] if text_is_noise else list(_text_changes(store, template, complete))
    old, new = (_file_of(store, each) for each in (before, after))
    if old and not new:  # the address now gives a web page
        lost = {"kind": "field", "field": "file", "change": "removed", "before": old.sha256, "before_capture": old}
        return [template.model_copy(update=lost), *changes]
    if old is None or new is None or old.sha256 == new.sha256:
        return changes
    is_listed = (changes and key.item is None) or (text_is_noise and "json" in new.media_type)
    replaced: dict[str, Any] = {"kind": "field", "field": "file", "before": old.sha256, "after": new.sha256}
    replaced |= {"before_capture": old, "after_capture": new}
    return changes if is_listed else [template.model_copy(update=replaced), *changes]


def _file_of(store: Store, visit: StatedValue) -> CaptureView | None:
    captures = store.captures.by_id(visit.value["captures"]).values()
    return next((capture_view(store, each) for each in captures if each.kind == "file"), None)


def _text_changes(store: Store, template: Change, complete: bool) -> Iterator[Change]:
    old, new = template.before_capture, template.after_capture
    if not (old and new and old.kind == new.kind == "text") or old.sha256 == new.sha256:
        return
    old_lines, new_lines = (
        list(filter(str.strip, store.evidence.read(each.sha256).decode().splitlines())) for each in (old, new)
    )
    verbs = {"insert": "added", "delete": "removed", "replace": "edited"}
    for action, i, j, k, m in SequenceMatcher(None, old_lines, new_lines).get_opcodes():
        may_not_have_loaded = not complete and action == "delete"
        if action != "equal" and not may_not_have_loaded:
            lines = {"before": "\n".join(old_lines[i:j]) or None, "after": "\n".join(new_lines[k:m]) or None}
            yield template.model_copy(update={"change": verbs[action], **lines})


def _change(store: Store, node: NodeRow, before: StatedValue | None, after: StatedValue | None) -> Change:
    cited = [each.capture if each else None for each in (before, after)]
    captures = store.captures.by_id(filter(None, cited))
    old, new = (capture_view(store, captures[each]) if each in captures else None for each in cited)
    return Change(
        node=f"n{node.id}",
        label=node.label,
        kind="text",
        field="text",
        key=None,
        change=verb_for(before, after),
        before=None,
        after=None,
        before_capture=old,
        after_capture=new,
    )
