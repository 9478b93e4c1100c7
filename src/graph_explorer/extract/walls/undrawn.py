"""A page that draws nothing can still have brought the records that a type reads."""

from contextlib import suppress

from lxml.html import HtmlElement

from graph_explorer.extract.data_keys import record_keys
from graph_explorer.extract.documents import parse_html
from graph_explorer.extract.selectors import SelectorError, is_xpath, select_css, select_xpath
from graph_explorer.model.captures import RawVisit
from graph_explorer.model.recipe import address_matches
from graph_explorer.model.requests import PageRequest


def brought_records(visit: RawVisit, request: PageRequest) -> bool:
    """Looks in the JSON that the page fetched, and in what its server sent for readers without scripts."""
    responses = [part for part in visit.parts if part.kind == "response"]
    for records in request.data:
        matching = (part for part in responses if address_matches(records.response, part.url))
        if any(record_keys(part.data, records.path, records.key) for part in matching):
            return True
    if not (request.items and responses):
        return False
    root = parse_html(responses[0].data)
    for selector in filter(None, request.items):
        with suppress(SelectorError):
            matches = select_xpath(root, selector) if is_xpath(selector) else select_css(root, selector)
            if any(isinstance(each, HtmlElement) and each.xpath("ancestor::noscript") for each in matches):
                return True
    return False
