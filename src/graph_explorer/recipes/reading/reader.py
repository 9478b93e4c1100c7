"""Reading a recipe's fields from one page."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Any

import regex
from lxml.html import HtmlElement

from graph_explorer.extract.documents import base_url
from graph_explorer.extract.selectors import SelectorError
from graph_explorer.extract.values.context import ConversionError, ValueContext
from graph_explorer.extract.values.convert import convert
from graph_explorer.extract.xpath_regex import REGEX_S
from graph_explorer.messages import message
from graph_explorer.model.claims import Citation
from graph_explorer.model.recipe import Field, Rule, all_rules
from graph_explorer.recipes.reading.auto_keys import links_by_text
from graph_explorer.recipes.reading.page import CapturedPage
from graph_explorer.recipes.reading.places import Place, describe, find, span_warnings
from graph_explorer.recipes.reading.results import FieldItem, FieldResult, FieldResults


@dataclass(frozen=True)
class FieldProblem:
    field: str  # "jobs.role" for a field of a record; empty for the page as a whole
    text: str


def read_fields(page: CapturedPage, fields: tuple[Field, ...], problems: list[FieldProblem]) -> FieldResults:
    results = {field.name: _read_field(field, page, None, field.name, problems) for field in fields}
    if any(rule.structured for rule in all_rules(fields)):
        problems += [FieldProblem("", warning) for warning in page.structured.warnings]
    return results


def read_inside(page: CapturedPage, field: Field, scope: HtmlElement) -> FieldResult:
    """Reads one field from the page's root, or from another element as if that were a record."""
    record = None if scope is page.root else Place(scope, page.dom, scope)
    return _read_field(field, page, record, field.name, [])


def refused_response(page: CapturedPage, fields: tuple[Field, ...]) -> str | None:
    """An address that was asked for a list and sent an error instead, as GraphQL does: with the status 200."""
    for rule in (rule for field in fields for rule in field.rules if rule.response and rule.many):
        for capture, body in page.json_bodies(rule.response):
            if isinstance(body, dict) and (body.get("errors") or body.get("error")):
                with suppress(SelectorError):
                    if not find(rule, page, Place(body, capture))[0].content:
                        return capture.url
    return None


def is_present(page: CapturedPage, field: Field) -> bool:
    """Whether one of its rules matches: an element, even an empty one, or data other than null and false."""
    for rule in field.rules:
        with suppress(SelectorError):
            contents = (place.content for place in find(rule, page, None))
            if any(
                each is not None and each is not False and _regex_value(each, rule, page) is not None
                for each in contents
            ):
                return True
    return False


def _read_field(
    field: Field, page: CapturedPage, record: Place | None, path: str, problems: list[FieldProblem]
) -> FieldResult:
    result = FieldResult(field)
    of_failed_rules: list[FieldProblem] = []
    for rule in field.rules:
        own: list[FieldProblem] = []
        try:
            _read_rule(rule, result, page, record, path, own)
        except SelectorError as error:
            own.append(FieldProblem(path, message("selector.failed", selector=describe(rule), reason=error)))
        if result.items:
            problems += own
            if rule.response:
                result.items = _in_the_order_of_their_keys(result.items)
            return result
        of_failed_rules += own
    problems += of_failed_rules
    return result


def _read_rule(
    rule: Rule, result: FieldResult, page: CapturedPage, record: Place | None, path: str, problems: list[FieldProblem]
) -> None:
    places = find(rule, page, record)
    problems += [FieldProblem(path, each) for each in span_warnings(rule, page, record, places)]
    result.matched |= any(place.content == [] for place in places)
    for place in _flattened(places, rule):
        if place.capture is None:
            continue
        links = links_by_text(place.element) if rule.auto_key and place.element is not None else {}
        item = FieldItem(rule, Citation(place.capture, place.locator), links=links)
        item.element = place.element if page.keeps_elements else None
        if rule.fields:
            item.fields = {
                each.name: _read_field(each, page, place, f"{path}.{each.name}", problems) for each in rule.fields
            }
            if not any(each.matched for each in item.fields.values()):
                continue  # such as a table's heading row
            if lacking := _missing_required(item):
                if not lacking.matched:  # otherwise it was a mask, or its conversion has been reported
                    page.gaps.add(message("selector.record_left_out", field=path, required=lacking.field.name))
                continue
            if rule.mask and not any(each.items for each in item.fields.values()):
                continue  # it holds nothing but masks
        elif (picked := _regex_value(place.content, rule, page)) is None:
            continue
        elif _is_mask(picked, rule, page):
            page.gaps.add(message("selector.masked_values"))
            result.matched = True
            continue
        else:
            item.value = _converted(picked, rule, page, place, path, problems)
        result.matched = True
        if rule.fields or item.value is not None:
            result.items.append(item)
        if not rule.many:
            return


def _missing_required(record: FieldItem) -> FieldResult | None:
    """The first of its required fields that has no value."""
    required = (each for each in record.fields.values() if any(rule.required for rule in each.field.rules))
    return next((each for each in required if not each.items), None)


def _is_mask(value: Any, rule: Rule, page: CapturedPage) -> bool:
    return bool(rule.mask and isinstance(value, str) and _search(rf"\A(?:{rule.mask})\Z", value, page))


def _in_the_order_of_their_keys(items: list[FieldItem]) -> list[FieldItem]:
    """A chat sends its history newest batch first, with each batch oldest first. Numbered keys show when that is so."""
    if not all(re.fullmatch(r"[0-9]{1,30}", item.key or "") for item in items):
        return items
    batches = [list(batch) for _, batch in groupby(items, lambda item: item.citation.capture)]
    keys = [[int(item.key or 0) for item in batch] for batch in batches]
    rising_within = any(each[1:] for each in keys) and all(each == sorted(each) for each in keys)
    if rising_within and all(later[0] < earlier[0] for earlier, later in pairwise(keys)):
        return [item for batch in reversed(batches) for item in batch]
    return items


def _flattened(places: list[Place], rule: Rule) -> Iterator[Place]:
    """A JSON list stands for its items, unless it is wanted as it is."""
    by_item = rule.many or rule.fields or rule.regex or rule.convert or rule.node or rule.follow
    for place in places:
        contents = place.content if by_item and isinstance(place.content, list) else [place.content]
        yield from (replace(place, content=each) for each in contents if each is not None and each != "")


def _regex_value(content: Any, rule: Rule, page: CapturedPage) -> Any:
    """The regex's first group that took part, or else its whole match."""
    if rule.regex is None:
        return str(content) if isinstance(content, str) else content  # not lxml's kind, which holds on to the page
    found = _search(rule.regex, str(content), page)
    if found is None:
        return None
    if rule.template:
        return found.expand(rule.template).strip() or None
    groups = [group for group in found.groups() if group is not None] if found.re.groups else [found[0]]
    return (groups[0].strip() or None) if groups else None


def _search(pattern: str, text: str, page: CapturedPage) -> regex.Match[str] | None:
    if pattern not in page.slow_patterns:
        try:
            return regex.search(pattern, text, timeout=REGEX_S, concurrent=True)
        except TimeoutError:
            page.slow_patterns.add(pattern)
    raise SelectorError(message("selector.slow_regex", seconds=REGEX_S))


def _converted(
    value: Any, rule: Rule, page: CapturedPage, place: Place, path: str, problems: list[FieldProblem]
) -> Any:
    conversion = "url" if rule.follow else rule.convert
    if conversion is None:
        return value
    setting = ValueContext(
        captured_at=page.captured_at,
        base_url=base_url(page.root if place.element is None else place.element) if conversion == "url" else "",
        written_in=place.written_in,
        locale=rule.locale,
        language=page.language,
    )
    try:
        return convert(value, conversion, setting)
    except ConversionError as error:
        problems.append(FieldProblem(path, message("selector.not_converted", value=str(value)[:80], reason=str(error))))
        return None
