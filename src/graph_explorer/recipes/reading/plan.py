"""What a recipe asks of the browser, and whether a stored visit already did it."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from graph_explorer.extract.data_keys import key_text, record_keys
from graph_explorer.messages import message
from graph_explorer.model.captures import Visit
from graph_explorer.model.effort import effort_covers
from graph_explorer.model.recipe import Field, Recipe, Rule
from graph_explorer.model.requests import DataRecords, KnownRecords, PageRequest, Screenshot, Scroll
from graph_explorer.recipes.reading.page import CapturedPage
from graph_explorer.recipes.reading.reader import read_fields
from graph_explorer.recipes.reading.results import FieldItem, FieldResults

BY_HAND = "by hand"  # the effort of a visit that a person made: they did whatever steps they wanted

_PSEUDO_ELEMENT = re.compile(r"::(text|attr\((?P<attr>[^)]*)\))$")


def plan_request(request: PageRequest, recipe: Recipe) -> PageRequest:
    """Adds the recipe's steps to `request`, and what the browser needs to count and keep its records."""
    scrolls = any(isinstance(step, Scroll) for step in recipe.steps)
    fields = (*recipe.fields, *(each.field for each in recipe.incomplete_if))
    return replace(
        request,
        steps=recipe.steps if scrolls else (*recipe.steps, *request.steps),
        items=tuple(_for_browser(rule) or "" for _, rule in _counted_lists(recipe)),
        data=tuple(_data_records(rule) for _, rule in _data_lists(recipe)),
        responses=tuple({rule.response: None for field in fields for rule in field.rules if rule.response}),
    )


def can_reuse_visit(visit: Visit, request: PageRequest) -> bool:
    if BY_HAND in visit.effort or visit.capture("file"):
        return True
    if isinstance(request.screenshot, Screenshot) and not visit.capture("screenshot"):
        return False
    return effort_covers(visit.effort, request.effort)


def trim_to_max_items(results: FieldResults, recipe: Recipe, visit: Visit) -> str | None:
    """The browser loads rows in batches, so it passes `max_items`. Returns the reason, if any row was dropped."""
    scroll = next((step for step in reversed(recipe.steps) if isinstance(step, Scroll) and step.max_items), None)
    if scroll is None or (most := scroll.max_items) is None:
        return None
    dropped = False
    for name in {name for name, _ in (*_counted_lists(recipe), *_data_lists(recipe))}:
        items = results[name].items
        identities = (_identity(item) for item in _nearest_first(items, scroll, visit))
        wanted = set(list(dict.fromkeys(identities))[:most])
        results[name].items = [item for item in items if _identity(item) in wanted]
        dropped |= len(results[name].items) < len(items)
    return message("selector.max_items", count=most) if dropped else None


def _identity(item: FieldItem) -> object:
    """Batches overlap, and a record that comes twice counts once."""
    return id(item) if item.key is None or item.rule.node else item.key


def _nearest_first(items: list[FieldItem], scroll: Scroll, visit: Visit) -> Iterator[FieldItem]:
    """Orders the items as the scroll reaches them. A page is one batch, and so is each response."""
    batches = [(capture, list(batch)) for capture, batch in groupby(items, lambda item: item.citation.capture)]
    for _, batch in sorted(batches, key=lambda each: visit.captures.index(each[0])):
        ends = [int(each.key) for each in (batch[0], batch[-1]) if each.key and each.key.isdecimal()]
        is_newest_first = bool(batch[0].rule.response) and len(ends) == 2 and ends[0] > ends[1]
        yield from reversed(batch) if scroll.direction == "up" and not is_newest_first else batch


def stops_at_known(recipe: Recipe) -> bool:
    return any(isinstance(step, Scroll) and step.until_known for step in recipe.steps)


def with_known_records(
    request: PageRequest, recipe: Recipe, metadata: dict[str, Any], pages: Sequence[CapturedPage]
) -> PageRequest:
    """Adds the keys of the node's stored records to `request`, spelled as on the page or in its JSON."""
    data = (_known_data(rule, metadata.get(name), pages) for name, rule in _data_lists(recipe))
    return replace(request, known=_known_records(recipe, metadata, pages), data=tuple(data))


def _known_data(rule: Rule, stored: Any, pages: Sequence[CapturedPage]) -> DataRecords:
    records = _data_records(rule)
    if not stored:
        return records
    bodies = (body for page in pages for _, body in page.json_bodies(rule.response))
    keys = {key for body in bodies for key in record_keys(json.dumps(body).encode(), records.path, records.key)}
    return replace(records, known=frozenset(keys | _stored_keys(rule, stored)))


def _known_records(recipe: Recipe, metadata: dict[str, Any], pages: Sequence[CapturedPage]) -> tuple[KnownRecords, ...]:
    known = []
    for name, rule in _counted_lists(recipe):
        stored = metadata.get(name)
        key = _key_rule(rule)
        if not stored or not isinstance(stored, list):
            continue
        raw = Rule(attr=None if rule.fields else rule.attr)
        if key is not None and not key.structured:
            raw = Rule(css=key.css, xpath=key.xpath, attr=key.attr)
        values = _on_pages(rule, raw, pages)
        if key is not None and not key.json:
            values |= _stored_keys(rule, stored)
        pseudo = _PSEUDO_ELEMENT.search(raw.css or "")
        attr = raw.attr or (pseudo["attr"] if pseudo else None)
        known.append(
            KnownRecords(item=_for_browser(rule) or "", key=_for_browser(raw), attr=attr, values=frozenset(values))
        )
    return tuple(known)


def _key_rule(rule: Rule) -> Rule | None:
    return next((field.rules[0] for field in rule.fields if rule.key == (field.name,)), None)


def _stored_keys(rule: Rule, stored: Any) -> set[str]:
    """The keys of all the stored records, unless they were cleaned and so differ from the site's spelling."""
    key = _key_rule(rule)
    if key is None or key.regex or key.convert or key.follow or key.visible or not isinstance(stored, list):
        return set()
    values = (each.get(rule.key[0]) for each in stored if isinstance(each, dict))
    return {key_text(value) for value in values if value is not None}


def _data_lists(recipe: Recipe) -> list[tuple[str, Rule]]:
    return [(field.name, rule) for field in recipe.fields for rule in field.rules if rule.many and rule.response]


def _data_records(rule: Rule) -> DataRecords:
    key = _key_rule(rule)
    return DataRecords(response=rule.response or "", path=rule.json or "@", key=key.json if key else None)


def _on_pages(rule: Rule, raw_key: Rule, pages: Sequence[CapturedPage]) -> set[str]:
    keys = Field("keys", (Rule(css=rule.css, xpath=rule.xpath, many=True, fields=(Field("key", (raw_key,)),)),))
    records = (record for page in pages for record in read_fields(page, (keys,), [])["keys"].data)
    return {" ".join(str(record["key"]).split()) for record in records}


def _counted_lists(recipe: Recipe) -> list[tuple[str, Rule]]:
    """The lists of records on the page; if there is none, its lists of plain values."""
    rules = [(field.name, rule) for field in recipe.fields for rule in field.rules]
    lists = [(name, rule) for name, rule in rules if rule.many and rule.selector and not rule.json]
    return [(name, rule) for name, rule in lists if rule.fields] or lists


def _for_browser(rule: Rule) -> str | None:
    return _PSEUDO_ELEMENT.sub("", rule.selector or "").strip() or None
