"""`key: auto`, which tells the rows of a list apart without a field that identifies them."""

import json
from collections import Counter, defaultdict
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from lxml.html import HtmlElement

from graph_explorer.extract.documents import base_url, element_text
from graph_explorer.extract.urls import resolve_url
from graph_explorer.model.claims import Ref
from graph_explorer.model.normalise import normalise_url
from graph_explorer.model.types import NodeType
from graph_explorer.model.url_keys import url_key

# Two organisations of one name are different ones when they differ in one of these.
_DISTINGUISHING_FIELDS = ("registry_number", "jurisdiction", "address", "url")


def links_by_text(row: HtmlElement) -> dict[str, str]:
    """The pages that a row links to, by the text of each link. A search for that text identifies nobody."""
    links: dict[str, str] = {}
    for link in row.xpath("(ancestor-or-self::a | .//a)[@href][normalize-space(@href)][not(starts-with(@href, '#'))]"):
        with suppress(ValueError):
            text, address = _folded(element_text(link)), normalise_url(resolve_url(base_url(link), link.get("href")))
            if all(_folded(value.strip('"')) != text for _, value in parse_qsl(urlsplit(address).query)):
                links.setdefault(text, url_key(address))
    return links


class AutoKeys:
    """A name that is a link is identified by that link, on every page.

    Without a link, an organisation is identified by its name within the site. People often share a name, so each row
    is then a person of its own.
    """

    def __init__(self, rows: list[tuple[str, dict[str, str]]], page_url: str) -> None:
        """`rows` has the name and the `links_by_text` of each row of the list."""
        self._site = (urlsplit(page_url).hostname or "").removeprefix("www.")
        self._rows_by_name = Counter(_folded(name) for name, _ in rows)
        self._equal_rows: Counter[str] = Counter()
        names_by_link = defaultdict(set)
        for name, links in rows:
            if link := links.get(_folded(name)):
                names_by_link[link].add(_folded(name))
        self._links_by_name: defaultdict[str, set[str]] = defaultdict(set)
        for link, (name, *others) in names_by_link.items():
            if not others:  # a link that several names share, such as a login page, identifies none of them
                self._links_by_name[name].add(link)

    def ref(
        self, node_type: NodeType, name: str, links: dict[str, str], data: dict[str, Any], content: str
    ) -> Ref | None:
        """`content` is the row as comparable text. None means that the rule for records with no key applies."""
        folded = _folded(name)
        own_links = self._links_by_name[folded]
        if links.get(folded) in own_links:
            return Ref(node_type.name, name, key=links[folded])
        if node_type.family == "Organization":
            if len(own_links) == 1:
                return Ref(node_type.name, name, key=next(iter(own_links)))
            details = [data[each] for each in _DISTINGUISHING_FIELDS if data.get(each)]
            return Ref(node_type.name, name, key=json.dumps([self._site, folded, *details], ensure_ascii=False))
        if node_type.family == "Person" and self._rows_by_name[folded] > 1:
            self._equal_rows[content] += 1
            return Ref(node_type.name, name, local_key=f"{content} #{self._equal_rows[content]}")
        return None


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
