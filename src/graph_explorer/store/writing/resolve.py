"""Working out a node's current values from its standing facts."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple, TypeVar

from graph_explorer.resolution.field_values import ALIASES, as_list
from graph_explorer.store.facts import LABEL, MENTION, NOTE, TAG, TypeRank

T = TypeVar("T")
TITLE = "title"


class Fact(NamedTuple):
    node: int
    observation: int
    edited: bool
    field: str
    item: str | None
    value: str | None


class CurrentValues(NamedTuple):
    type: str
    type_chosen: bool
    label: str
    metadata: dict[str, Any]
    tags: list[str]
    notes: list[str]
    outranked: list[Any]  # what sources state that is not on show; search finds it too


class _Mention(NamedTuple):
    edited: bool
    rank: int
    type: str
    label: str
    fields: dict[str, str]
    title: str | None = None


def resolve_node(node: int, facts: Iterable[Fact]) -> CurrentValues | None:
    """`facts` are those of the node and of any merged into it, oldest first. None when it is not visible."""
    by_field: defaultdict[str, list[Fact]] = defaultdict(list)
    for fact in facts:
        by_field[fact.field].append(fact)
    all_mentions = by_field.pop(MENTION, [])
    mentions = _live_mentions(fact for fact in all_mentions if fact.node == node)
    if not mentions:
        return None
    typed = max(reversed(mentions), key=lambda mention: mention.rank)
    named = _naming_mention(mentions)
    others = [fact for fact in all_mentions if fact.node != node]
    outranked = [*dict.fromkeys(each.label for each in mentions if not each.edited), *_outranked(by_field)]
    if others:  # the node that was kept keeps its name
        for name in by_field.keys() & {LABEL, *named.fields}:
            by_field[name] = [fact for fact in by_field[name] if fact.node == node]
    if len(by_field.get(TITLE, ())) > 1:
        by_field[TITLE] = _from_the_page(by_field[TITLE], all_mentions)
    values = {name: value for name, said in by_field.items() if said and (value := _field_value(said)) is not None}
    label = values.pop(LABEL, None) or _captured_title(mentions) or named.label
    tags, notes = values.pop(TAG, []), values.pop(NOTE, [])
    if others and ALIASES in values and len(holders := {fact.node for fact in by_field[ALIASES]}) > 1:
        own = (_field_value([fact for fact in by_field[ALIASES] if fact.node == each]) for each in sorted(holders))
        values[ALIASES] = _without_repeats([as_list(values[ALIASES]), *map(as_list, own)])
    if others and (other_names := [name for name in _names_of_merged(others) if name != label]):
        values.setdefault("merged_names", other_names)
    metadata = named.fields | values
    shown = {label, *(each for each in metadata.values() if isinstance(each, str))}
    outranked = [each for each in outranked if not isinstance(each, str) or each not in shown]
    return CurrentValues(typed.type, typed.rank == TypeRank.CHOSEN, label, metadata, tags, notes, outranked)


def deciding_fact(facts: Sequence[Fact]) -> Fact:
    """Returns the latest edit, or else the latest fact."""
    return next((fact for fact in reversed(facts) if fact.edited), facts[-1])


def _outranked(by_field: dict[str, list[Fact]]) -> list[Any]:
    """Every value of a field that has several. A removed field, and an edit that was edited again, give nothing."""
    stored: dict[str | None, None] = {}
    for name, facts in by_field.items():
        if len(facts) > 1 and not name.startswith("@") and any(fact.item is None for fact in facts):
            last_edits = {fact.node: fact.value for fact in facts if fact.edited}
            if deciding_fact(facts).value is not None:
                stored |= dict.fromkeys([*(fact.value for fact in facts if not fact.edited), *last_edits.values()])
    return [json.loads(each) for each in stored if each]


def _without_repeats(lists: Iterable[list[Any]]) -> list[Any]:
    joined: list[Any] = []
    for each in lists:
        joined += [item for item in each if item not in joined]
    return joined


def _names_of_merged(mentions: list[Fact]) -> list[str]:
    """Returns the names of the merged nodes, so that a search for any of them finds the group."""
    nodes = dict.fromkeys(fact.node for fact in mentions)
    live = (_live_mentions(fact for fact in mentions if fact.node == node) for node in nodes)
    return list(dict.fromkeys(_naming_mention(each).label for each in live if each))


def _from_the_page(titles: list[Fact], mentions: list[Fact]) -> list[Fact]:
    """A page's own title outranks the shortened one of a search result, even a later one."""
    readings = {fact.observation for fact in mentions if fact.value and json.loads(fact.value)[0] == TypeRank.CAPTURED}
    return [fact for fact in titles if fact.edited or fact.observation in readings] or titles


def _live_mentions(facts: Iterable[Fact]) -> list[_Mention]:
    """Returns no mentions while the node is deleted. Only an editor who adds it again brings it back."""
    mentions, deleted = [], False
    for fact in facts:
        if fact.value is None:
            deleted = True
            continue
        mentions.append(mention := _Mention(fact.edited, *json.loads(fact.value)))
        if mention.edited and mention.rank > TypeRank.SUPPORT:
            deleted = False
    return [] if deleted else mentions


def _naming_mention(mentions: list[_Mention]) -> _Mention:
    """The latest spelling that an editor gave, or else the first that was found."""
    spelled = [mention for mention in mentions if mention.rank not in (TypeRank.SUPPORT, TypeRank.CAPTURED)] or mentions
    return next((mention for mention in reversed(spelled) if mention.edited), spelled[0])


def _captured_title(mentions: list[_Mention]) -> str | None:
    return next((mention.title for mention in reversed(mentions) if mention.rank == TypeRank.CAPTURED), None)


def _field_value(facts: list[Fact]) -> Any:
    decider = deciding_fact(facts)
    if decider.item is None:
        return _shared_list(facts, decider) or (None if decider.value is None else json.loads(decider.value))
    order: list[str] = []
    latest: dict[str, str | None] = {}
    for _, observed in groupby(facts, key=lambda fact: fact.observation):
        items = {fact.item: fact.value for fact in observed if fact.item is not None}
        order = interleave(order, list(items))
        latest |= items
    return [json.loads(value) for item in order if (value := latest[item]) is not None] or None


def _shared_list(facts: list[Fact], decider: Fact) -> list[Any]:
    """An edit of merged nodes writes each node's share of a list on that node. This joins the shares again."""
    if not decider.edited:
        return []
    shares = {fact.node: fact.value for fact in facts if fact.observation == decider.observation}
    lists = map(json.loads, filter(None, shares.values())) if len(shares) > 1 else ()
    return _without_repeats(each for each in lists if isinstance(each, list))


def interleave(held: list[T], read: list[T]) -> list[T]:
    """Joins both lists. A new item goes before the held item that follows it in `read`, or after the last one."""
    known = set(held)
    before: dict[T, list[T]] = {}
    waiting: list[T] = []
    last_known = held[-1] if held else None
    for item in read:
        if item in known:
            before[item], waiting, last_known = waiting, [], item
        else:
            waiting.append(item)
    woven = [] if held else waiting
    for item in held:
        woven += [*before.get(item, ()), item, *(waiting if item == last_known else ())]
    return woven
