"""Reads one page of an engine. Only elements are marks: the word "captcha" in a query or a script proves nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import parse_qsl

from lxml import etree
from lxml.html import HtmlElement

from graph_explorer.extract.documents import element_text, parse_html
from graph_explorer.extract.engines.addresses import is_challenge_address, unwrap_link
from graph_explorer.extract.engines.description import NamedEngine, xpath_union
from graph_explorer.messages import message

PageKind = Literal["results", "empty", "blocked", "consent", "layout_changed", "failed"]
# A content network's challenge can stand in front of any engine.
NETWORK_CHALLENGES = ("//script[contains(., 'window._cf_chl_opt')]", "//head/title[.='Just a moment...']")
SELECTOR_KEYS = ("link", "title", "snippet", "exclude", "next_page", "more", "empty", "blocked", "consent")


@dataclass(frozen=True, kw_only=True)
class SearchResult:
    url: str
    title: str
    snippet: str
    locator: str
    unresolved: bool = False


@dataclass(frozen=True, kw_only=True)
class PagerRequest:
    """What one link or form of the pager would send."""

    params: dict[str, str]
    post: bool = False


@dataclass(frozen=True, kw_only=True)
class ResultPage:
    kind: PageKind
    why: str = ""  # for a page that is neither results nor empty
    results: tuple[SearchResult, ...] = ()
    unreadable_links: int = 0
    notice: str = ""  # what the engine says of the query, such as having corrected it
    pager: tuple[PagerRequest, ...] = ()
    is_last: bool = False  # an API says that no page follows
    may_pass: bool = False  # an API refuses only for the moment
    needs_setup: bool = False  # an API refuses every query until the person changes a key or a setting
    blocked_upstream: bool = False  # it was the engines behind a SearXNG that were blocked
    matches: dict[str, int] = field(default_factory=dict)  # how many elements each key of the engine selects


def read_result_page(engine: NamedEngine, html: bytes, url: str, status: int | None = 200) -> ResultPage:
    root = parse_html(html, url)
    etree.strip_elements(root, "style", "svg", with_tail=False)
    matches = {key: len(_select(root, getattr(engine, key))) for key in SELECTOR_KEYS if getattr(engine, key)}
    results, unreadable = _results(engine, root, url)
    if not results:
        kind, why = _without_results(engine, root, url, status or 200, unreadable)
        return ResultPage(kind=kind, why=why, unreadable_links=unreadable, matches=matches)
    return ResultPage(
        kind="results",
        results=tuple(results),
        unreadable_links=unreadable,
        notice=next(map(element_text, _select(root, engine.notice)), ""),
        pager=tuple(map(_next_page, _select(root, engine.next_page))),
        matches=matches,
    )


def is_past_challenge(engine: NamedEngine, html: bytes, url: str, status: int) -> bool:
    """Whether a person's tab shows results, or a page such as "Thank you" that has nothing more to ask."""
    kind = read_result_page(engine, html, url, status).kind
    if kind != "layout_changed":
        return kind in ("results", "empty")
    root = parse_html(html, url)
    return bool(element_text(root)) and not _select(root, ("//script", "//form", "//iframe", "//button", "//a[@href]"))


def _without_results(
    engine: NamedEngine, root: HtmlElement, url: str, status: int, unreadable: int
) -> tuple[PageKind, str]:
    if _select(root, engine.blocked + NETWORK_CHALLENGES) or is_challenge_address(engine, url, url):
        return "blocked", message("search.challenge")
    if status in engine.blocked_statuses:
        return "blocked", message("search.turned_away", status=status)
    if _select(root, engine.script_wall):
        return "blocked", message("search.script_check")
    if status >= 400:
        return "failed", message("search.http_error", status=status)
    if unreadable:
        return "layout_changed", message("search.wrappers_broke", count=unreadable)
    if _select(root, engine.empty):
        return "empty", ""
    if _select(root, engine.consent):
        return "consent", message("search.consent_wall")
    return "layout_changed", message("search.unknown_layout")


def _results(engine: NamedEngine, root: HtmlElement, url: str) -> tuple[list[SearchResult], int]:
    """The organic results, and how many of their links gave no address."""
    excluded = {each for box in _select(root, engine.exclude) for each in box.iter()}
    links = [each for each in _select(root, engine.link) if each not in excluded]
    titles = set(_select(root, engine.title))
    snippets = [set(_select(root, (selector,))) - excluded for selector in engine.snippet]
    results, unreadable = [], 0
    for link in links:
        destination = unwrap_link(engine, link.get("href"), url) if link.get("href") else None
        if destination is None:
            unreadable += 1
        elif not any(mark in destination.url for mark in engine.exclude_urls):
            title = next((each for each in link.iter() if each in titles), link)
            results.append(
                SearchResult(
                    url=destination.url,
                    title=element_text(title),
                    snippet=next(filter(None, _snippets_near(link, set(links) - {link}, snippets)), ""),
                    locator=root.getroottree().getpath(link),
                    unresolved=destination.opaque,
                )
            )
    return results, unreadable


def _snippets_near(link: HtmlElement, neighbours: set[HtmlElement], snippets: list[set[HtmlElement]]) -> Iterator[str]:
    """Looks outward from the link until it meets a neighbour, so a result with no snippet borrows none."""
    for box in link.iterancestors():
        inside = list(box.iter())
        if box.tag == "tr" and (below := box.getnext()) is not None and neighbours.isdisjoint(below.iter()):
            inside += below.iter()  # a table gives the snippet a row of its own
        if not neighbours.isdisjoint(inside):
            return
        for matched in snippets:
            yield from (element_text(each) for each in inside if each in matched)


def _next_page(element: HtmlElement) -> PagerRequest:
    if element.tag == "form":
        fields = {each.get("name"): each.get("value", "") for each in element.iter("input") if each.get("name")}
        return PagerRequest(params=fields, post=element.get("method", "").lower() == "post")
    return PagerRequest(params=dict(parse_qsl(element.get("href", "").partition("?")[2])))


def _select(root: HtmlElement, selectors: tuple[str, ...]) -> list[HtmlElement]:
    return [each for each in root.xpath(xpath_union(*selectors)) if isinstance(each, HtmlElement)] if selectors else []
