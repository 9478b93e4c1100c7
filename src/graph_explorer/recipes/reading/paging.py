"""Finding the next page of a list."""

from contextlib import suppress
from dataclasses import dataclass

from lxml.html import HtmlElement

from graph_explorer.extract.documents import base_url
from graph_explorer.extract.urls import resolve_url
from graph_explorer.model.normalise import normalise_url
from graph_explorer.model.recipe import Field, Rule
from graph_explorer.recipes.pointing.single import select
from graph_explorer.recipes.reading.page import CapturedPage
from graph_explorer.recipes.reading.reader import read_fields
from graph_explorer.recipes.reading.results import FieldResults, all_field_items

_DISABLED = "(. | ..)[@disabled or @aria-disabled='true' or contains(@class, 'disabled')]"


@dataclass(frozen=True)
class NextPage:
    url: str | None = None
    unreachable: bool = False  # a control leads to a next page, but only a script knows its address


def next_page(page: CapturedPage, field: Field) -> NextPage:
    controls = [each for rule in field.rules for each in _controls(page, rule)]
    if controls and all(each.xpath(_DISABLED) for each in controls):
        return NextPage()
    if controls and not any(each.xpath("(@href | .//a/@href)[. != '#']") for each in controls):
        return NextPage(
            unreachable=any(each.tag == "button" or each.get("href") or each.get("onclick") for each in controls)
        )
    result = read_fields(page, (field,), [])[field.name]
    return NextPage(result.data, unreachable=result.matched and result.data is None)


def find_unread_page(
    pages: dict[str, CapturedPage], linked_from: CapturedPage, fields: tuple[Field, ...], results: FieldResults
) -> str | None:
    """The address of one of `pages` that `linked_from` links to, and whose lists hold something not in `results`."""
    if not pages:
        return None
    followed = {normalise_url(item.value) for item in all_field_items(results) if item.rule.follow}
    base, linked, known = base_url(linked_from.root), set(), _listed(results)
    for href in linked_from.root.xpath("//a/@href"):
        with suppress(ValueError):
            linked.add(normalise_url(resolve_url(base, href)))
    candidates = (url for url in pages if url in linked - followed)
    return next((url for url in candidates if _listed(read_fields(pages[url], fields, [])) - known), None)


def _listed(results: FieldResults) -> set[str]:
    return {item.key or item.lasting for result in results.values() if result.field.many for item in result.items}


def _controls(page: CapturedPage, rule: Rule) -> list[HtmlElement]:
    """The elements that the rule selects, when it reads their own link."""
    if rule.attr or rule.json or rule.regex or not rule.selector:
        return []
    return [each for each in select(page.root, rule.selector) if isinstance(each, HtmlElement)]
