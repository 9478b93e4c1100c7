"""Notices results that have nothing to do with the query, as Bing gives to clients that it takes for robots."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from graph_explorer.extract.engines.pages import SearchResult
from graph_explorer.model.folding import fold

_NOT_SOUGHT = re.compile(r'(?<![^\s(])(-"[^"]*"|-\S+|(?:site|filetype|ext|lang|language|loc|before|after):\S+|[a-z]+:)')
_SITE = re.compile(r'(?i)(?<![^\s(])site:"?(?:https?://)?[*.]*([\w.-]+)')
_UNSPACED = "\u0e00-\u0eff\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff"  # Thai, Lao, Korean, Japanese and Chinese
_WORD = re.compile(rf"[{_UNSPACED}]+|[^\s\x00-/:-@\[-`{{-\xbf\u2000-\u206f\u3000-\u303f{_UNSPACED}]+")
_STEM = 5  # letters that must agree, so that "holdings" finds "holding"
_SHORT = 3  # such words are mostly articles and prepositions, which any page has


def results_are_unrelated(query: str, results: Iterable[SearchResult]) -> bool:
    """True when no result has a word of the query, or when all of them share only one word of three or more."""
    text = fold(" ".join(f"{each.title} {each.snippet} {unquote(each.url)}" for each in results))
    if (sites := _SITE.findall(query)) and " OR " not in query and not any(fold(each) in text for each in sites):
        return True
    terms = _terms(_NOT_SOUGHT.sub(" ", query))
    found = sum(_is_in(term, text) for term in terms)
    return bool(terms) and found < (2 if len(terms) >= 3 and " OR " not in query else 1)


def _terms(query: str) -> set[str]:
    words = [each for each in _WORD.findall(fold(query, apostrophe="")) if each not in ("or", "and")]
    acronyms = set(map(fold, re.findall(r"\b[A-Z0-9]{2,3}\b", query)))
    telling = {each for each in words if len(each) > _SHORT or each in acronyms or _is_unspaced(each)}
    return telling or set(words)


def _is_in(term: str, text: str) -> bool:
    if _is_unspaced(term):  # with no spaces to part words, any two neighbouring characters count
        return any(term[start : start + 2] in text for start in range(max(len(term) - 1, 1)))
    if len(term) <= _SHORT:
        return re.search(rf"(?<![a-z0-9]){re.escape(term)}(?![a-z0-9])", text) is not None
    return term[: min(_STEM, max(len(term) - 1, _SHORT + 1))] in text


def _is_unspaced(word: str) -> bool:
    return re.match(f"[{_UNSPACED}]", word) is not None
