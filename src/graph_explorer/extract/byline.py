"""The author and the date of a page."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Any

from lxml.html import HtmlElement

from graph_explorer.extract.documents import HIDDEN, parse_html, text_lines
from graph_explorer.extract.json_text import embedded_json

_ARTICLE_MARK = re.compile(r"(Article|BlogPosting)\b")
_THREAD_MARK = re.compile(r"DiscussionForumPosting|QAPage")
_LINKED_DATA = "//script[@type='application/ld+json']"
_AUTHOR_TAG = re.compile(r"(?i)(?<!twitter:)(author|authors|creator|byl)$")
_NO_NAME = re.compile(r"://|^[/#]|@|[{}<>]|^.{200}")
_CREDIT = re.compile(r"(?i)^(written |posted )?(by|por|par|von):? ")
# These parts of a page name the reader, a commenter or the author of another article.
_OTHER_PEOPLE = (
    f"//nav | //menu | //dialog | //button | //label | //body//*[@{HIDDEN}]"
    " | //*[@role='navigation' or @role='menu' or @role='banner' or @role='dialog' or @role='complementary']"
    " | //*[self::header or self::aside or self::footer][not(ancestor::article)][not(self::header and ancestor::main)]"
)
_OTHER_PEOPLES_CLASS = re.compile(r"(?i)(?<![a-z])(account|login|menu|dropdown|navbar|comments?|related)(?![a-z])")
_USER_CLASS = re.compile(r"(?i)user-?_?name|screen-?name")
_PLACEHOLDERS = frozenset({"username", "user name", "author", "author name", "name", "null", "undefined"})


def byline(root: HtmlElement) -> dict[str, str | None]:
    """Only an article's body is searched: on a list, the author and date would be those of its first item."""
    from graph_explorer.extract.libraries import trafilatura

    if not _declares_article(root) and root.xpath("count(//article)") != 1:
        declared = root.xpath(f"//meta | {_LINKED_DATA}")
        if not any(
            re.search(r"(?i)author|creator|date|time|byl", str(each.attrib) + (each.text or "")) for each in declared
        ):
            return {}
        root = parse_html(b"<html><head></head><body></body></html>")
        root[0].extend(declared)
    root = _without_other_people(root)
    written = (_CREDIT.sub("", " ".join(each.split())) for each in _declared_authors(root))
    declared_names, lines = [each for each in written if _letters(each) and not _NO_NAME.search(each)], text_lines(root)
    dates = {"extensive_search": False, "original_date": True, "min_date": "1900-01-01", "max_date": "2200-01-01"}
    metadata = trafilatura.extract_metadata(root, date_config=dates)
    # The library drops a name of one word, or one with a digit.
    names = _as_written(metadata.author.split("; "), declared_names, lines) if metadata.author else declared_names[:1]
    author = "; ".join(name for name in dict.fromkeys(names) if name.casefold() not in _PLACEHOLDERS)
    return {"author": author, "date": metadata.date}


def _declares_article(root: HtmlElement) -> bool:
    marks = " ".join(root.xpath("//@itemtype | //script[@type='application/ld+json']/text()"))
    if _THREAD_MARK.search(marks):
        return False
    return bool(
        _ARTICLE_MARK.search(marks)
        or root.xpath("//meta[(@property='og:type' or @name='og:type') and contains(@content, 'rticle')]")
    )


def _without_other_people(root: HtmlElement) -> HtmlElement:
    copy = deepcopy(root)
    others = copy.xpath(_OTHER_PEOPLE)
    for element in copy.xpath("//body//*[@class or @id]"):
        names = f"{element.get('class', '')} {element.get('id', '')}"
        is_a_user = _USER_CLASS.search(names) and not element.xpath("ancestor::article")
        if is_a_user or _OTHER_PEOPLES_CLASS.search(names):
            others.append(element)
    for element in others:
        holds_the_article = element.xpath("descendant-or-self::*[self::h1 or self::main]")
        if not holds_the_article and element.tag not in ("meta", "script"):
            declarations = element.xpath(f".{_LINKED_DATA}")
            element.clear(keep_tail=True)
            element.extend(declarations)
    return copy


def _declared_authors(root: HtmlElement) -> Iterator[str]:
    for meta in root.iter("meta"):
        if _AUTHOR_TAG.search(meta.get("name") or meta.get("property") or meta.get("itemprop") or ""):
            yield meta.get("content", "")
    for script in root.xpath(_LINKED_DATA):
        with suppress(ValueError, RecursionError):
            yield from map(html.unescape, _names_in(embedded_json(script.text or "")))


def _names_in(data: Any, key: str = "") -> Iterator[str]:
    if isinstance(data, str) and key in ("author", "creator", "name"):
        yield data
    for each in data if isinstance(data, list) else ():
        yield from _names_in(each, key)
    for name, each in data.items() if isinstance(data, dict) else ():
        if name != "name" or key in ("author", "creator"):
            yield from _names_in(each, name)


def _as_written(names: list[str], declared: list[str], lines: list[str]) -> list[str]:
    """The library splits a name at `&` or a comma, changes its capitals and drops its digits. This undoes that."""
    sources = [[each for each in declared if _letters(name) in _letters(each)] for name in names]
    if all(sources):
        written = list(dict.fromkeys(min(each, key=len) for each in sources))
        return [each for each in written if not any(each != other and each in other for other in written)]
    if len(names) > 1 and any(" " not in name for name in names):  # one name, such as Ship & Shore
        whole = re.compile(r"\W+(?:\w{1,3} )?".join(map(re.escape, names)), re.IGNORECASE)
        return next(([found[0]] for line in lines if (found := whole.search(line))), names)
    return names


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.casefold()))
