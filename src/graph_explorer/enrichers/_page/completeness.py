"""Deciding whether a missing value is gone from the page or only failed to load."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import urlsplit

from graph_explorer import Visit, message
from graph_explorer.parsers import CapturedPage, FieldResult, FieldResults, element_text

_NOT_FOUND = re.compile(
    r"(?i)\b(not (be )?found|no longer (available|exists)|does(n.t| not) exist|no encontrad[oa]|no existe"
    r"|nicht gefunden|introuvable|non trouvée?|não encontrad[oa]|non trovat[oa]|не найден[ао]?)\b"
)


def lost_fields(results: FieldResults, previous: Mapping[str, Any]) -> list[str]:
    """The fields that had a value and now have none."""
    return [name for name, result in results.items() if not result.items and previous.get(name) not in (None, [])]


def shortened_lists(results: FieldResults, previous: Mapping[str, Any]) -> list[str]:
    """The lists that have fewer items than before, or lack a record that has a key."""
    lists = {name: value for name, value in previous.items() if name in results and isinstance(value, list)}
    return [name for name, before in lists.items() if results[name].field.many and _has_lost(results[name], before)]


def _has_lost(result: FieldResult, before: list[Any]) -> bool:
    key = result.field.rules[0].key
    old, new = (
        {repr([record.get(name) for name in key]) for record in records if isinstance(record, dict)}
        for records in (before, result.data)
    )
    return len(result.items) < len(before) or not old <= new


def reasons_for_doubt(results: FieldResults, previous: Mapping[str, Any], visits: Iterable[Visit]) -> Iterator[str]:
    """The requests that did not arrive and may have previous what the reading lacks."""
    empty = [name for name, result in results.items() if result.field.many and not result.matched]
    lost = lost_fields(results, previous)
    unmatched = [name for name, result in results.items() if not result.matched]
    for visit in visits:
        for failure, kind in visit.failed_requests.items():
            lacking = [*lost, *([*unmatched, *shortened_lists(results, previous)] if kind == "data" else empty)]
            if lacking and failure not in (visit.cut_short or ""):
                yield message("extract.values_may_be_missing", fields=list(dict.fromkeys(lacking)), failure=failure)


def unexplained_absences(results: FieldResults, previous: Mapping[str, Any]) -> Iterator[str]:
    """A list of records that is not `optional` has more likely moved than emptied."""
    for name, result in results.items():
        rules = result.field.rules
        is_expected = result.field.many and rules[0].fields and not any(rule.optional for rule in rules)
        if is_expected and not result.matched and previous.get(name):
            yield message("extract.list_gone", field=name)


def other_page_shown(page: CapturedPage, results: FieldResults, previous: Mapping[str, Any]) -> str | None:
    """Says why the page seems to be a notice or a home page that the site served in place of the record."""
    visit = page.visit
    keeps_a_value = any(each.items and each.data == previous.get(name) for name, each in results.items())
    if keeps_a_value or not visit.capture("dom") or not lost_fields(results, previous):
        return None
    asked, given = urlsplit(visit.url), urlsplit(visit.final_url)
    asked_path, given_path = (each.path.rstrip("/") + "/" for each in (asked, given))
    if asked_path.startswith(given_path) and not given.query and (asked.query or asked_path != given_path):
        return message("extract.led_elsewhere", url=visit.final_url)
    headings = map(element_text, page.root.xpath("(//title)[1] | (//h1)[1]"))
    heading = next(filter(_NOT_FOUND.search, headings), None)
    return message("extract.says_not_found", heading=heading[:200]) if heading else None


def fits_the_page(results: FieldResults) -> bool:
    """Whether some selector matched, or all of them are optional."""
    is_optional = (any(rule.optional for rule in result.field.rules) for result in results.values())
    return any(result.matched for result in results.values()) or all(is_optional)
