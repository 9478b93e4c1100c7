"""Which links of a page act, by their address, their attributes and their words."""

import re
from collections.abc import Iterator
from functools import cache
from urllib.parse import unquote, urlsplit

from lxml.html import HtmlElement

from graph_explorer.extract.actions.addresses import has_one_time_token, names_an_action
from graph_explorer.extract.actions.vocabulary import any_of, command, plain_words
from graph_explorer.extract.crawling.addresses import is_file_address, page_key
from graph_explorer.extract.documents import base_url, element_text, parse_html
from graph_explorer.extract.urls import resolve_url
from graph_explorer.model.crawling import SkipReason

_METHODS = ("data-method", "data-turbo-method", "data-request-method", "data-ajax-method", "formmethod")
_SENDS = re.compile(r"(?:data-)?(?:hx-(?:post|put|patch|delete|confirm)|(?:turbo-)?confirm|post|link-method)")
_NEXT = re.compile(r"\d*|(?:next|older|newer|previous|prev|more|page|siguiente|suivant|suivante|weiter)\b.{0,12}")
_LONGEST_LABEL = 80
_MOST_WORDS = 6


def address_action(url: str) -> SkipReason | None:
    """Why an address counts as acting when nothing is known of the link that gave it."""
    return "action_address" if names_an_action(url) else "action_token" if has_one_time_token(url) else None


def redirect_refusal(url: str) -> SkipReason | None:
    """A token says nothing here, since sites redirect to signed addresses in order to show or send something."""
    return "action_address" if names_an_action(url) else None


class PageActions:
    """Judges addresses by all the links to them on one page."""

    def __init__(self, dom: bytes, url: str) -> None:
        self._links: dict[str, list[HtmlElement]] = {}
        for element in parse_html(dom, url).xpath("//a[@href] | //area[@href] | //link[@rel='next'][@href]"):
            try:
                key = page_key(resolve_url(base_url(element), element.get("href").strip()))
            except ValueError:
                continue
            self._links.setdefault(key, []).append(element)

    def reason(self, url: str) -> SkipReason | None:
        """Why opening `url` would act, or None if it only shows something."""
        try:
            links = self._links.get(page_key(url), [])
        except ValueError:
            return None
        by_address = address_action(url)
        if by_address == "action_address" and not any(_is_headline(each, url) for each in links):
            return by_address
        if by_address == "action_token" and not any(map(_turns_the_page, links)):
            return by_address
        # A button often has the address of the page that it belongs to, which an ordinary link also leads to.
        if links and all(map(_sends_a_request, links)) and not is_file_address(url):
            return "action_attribute"
        worded = [each for each in links if _has_acting_words(each, url)]
        others = [each for each in links if each not in worded and element_text(each)]
        is_also_a_page = others and all(_sends_a_request(each) or "#" in each.get("href") for each in worded)
        return "action_words" if worded and not is_also_a_page and not any(map(_is_heading, others)) else None


def _labels(link: HtmlElement) -> Iterator[str]:
    """The icons inside a link speak for it only if it has little text, unlike a card that holds a whole story."""
    text = element_text(link)
    within = ".//" if text.count(" ") < 3 else ""
    texts = [text, *link.xpath(f"{within}@title | {within}@aria-label | {within}@alt | @data-original-title")]
    return (str(each) for each in texts if 0 < len(each) <= _LONGEST_LABEL)


def _sends_a_request(link: HtmlElement) -> bool:
    has_method = any(link.get(name, "get").lower() != "get" for name in _METHODS)
    return has_method or any(map(_SENDS.fullmatch, link.attrib)) or "confirm(" in link.get("onclick", "")


def _turns_the_page(link: HtmlElement) -> bool:
    """Some sites put their token on every link, and the pages of a list must still be read."""
    is_next = "next" in link.get("rel", "").split() or re.search(r"[?&](?:page|start|offset)=\d", link.get("href"))
    return bool(is_next) and all(_NEXT.fullmatch(plain_words(each)) for each in _labels(link))


def _is_heading(link: HtmlElement) -> bool:
    return bool(link.xpath("ancestor::h1 | ancestor::h2 | ancestor::h3 | .//h1 | .//h2 | .//h3"))


def _is_headline(link: HtmlElement, url: str) -> bool:
    """An article can be called "Delete account". Its link is a heading, whose words the path repeats."""
    parts = urlsplit(url)
    words = plain_words(element_text(link))
    return _is_heading(link) and not parts.query and " " in words and words in plain_words(unquote(parts.path))


def _names_a_subject(path: str, words: str) -> bool:
    return path.endswith(f" {words}") and _subject_pattern().fullmatch(path.removesuffix(words)) is not None


@cache
def _subject_pattern() -> re.Pattern[str]:
    return re.compile(rf"(?:.* )?(?:{any_of('addresses', 'subjects')} |{any_of('addresses', 'manuals')} .*)")


def _has_acting_words(link: HtmlElement, url: str) -> bool:
    parts = urlsplit(url)
    if is_file_address(url) or _is_heading(link) or (parts.path == "/" and not parts.query):
        return False
    if "#" in link.get("href") and not parts.query:  # it leads to a place in a page
        return False
    path = plain_words(unquote(parts.path))
    is_button = link.get("role") == "button" or re.search(r"\b(?:btn|button)\b", link.get("class", ""))
    for label in _labels(link):
        words = plain_words(re.sub(r"\(.*\)|\[.*\]|@\S+|[\"“«].*[\"”»]", "", label)) or plain_words(label)
        if not parts.query and _names_a_subject(path, words):
            continue
        if command("labels", "verbs").fullmatch(words) or command("labels", "certain").fullmatch(words):
            return True
        # Any words may follow the verb, unless the path repeats them, as it does the title of an article.
        if words.count(" ") < _MOST_WORDS and words not in path:
            if re.match(rf"{any_of('labels', 'certain')}(?: (?:from|of|as|de|du|von|van|da|от) |(?: \S+)?$)", words):
                return True
            if is_button and re.match(r"(?:follow|delete|remove|vote for|add .+ to|mark .+ as) ", words):
                return True
    return False
