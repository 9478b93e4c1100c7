"""Blocking keys for finding duplicates. Nodes that share a key are a likely pair, on which a person decides."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote, unquote_plus

from graph_explorer.messages import message
from graph_explorer.model.url_keys import url_key
from graph_explorer.resolution.field_values import as_list
from graph_explorer.resolution.legal_forms import name_words, without_legal_form
from graph_explorer.resolution.register_numbers import plain_number

_NOISE_WORDS = frozenset({"the", "and", "mr", "mrs", "ms", "dr", "prof"})
SAME_PAGE = message("duplicates.same_page")
SAME_ADDRESS = message("duplicates.same_address")
SAME_NAME = message("duplicates.same_name")
SIMILAR_NAME = message("duplicates.similar_name")
SAME_INITIAL = message("duplicates.same_initial")
_SESSION_LIKE = re.compile(r"(?i)(?:s|sid|sess(?:ion)?_?(?:id)?)=[\w-]{20,}")
_IDENTIFYING_FIELDS = {"registry_number": 0.95, "email": 0.8, "url": 0.8, "phone": 0.5}
_SHORTEST_FOR_TYPOS, _LONGEST_FOR_TYPOS = 8, 60


class BlockingKey(NamedTuple):
    reason: str
    value: str
    weight: float  # a ranking aid from 0 to 1, not a probability


def address_keys(url: str, metadata: dict[str, Any]) -> Iterator[BlockingKey]:
    for each in {url, metadata.get("final_url") or url}:
        yield BlockingKey(SAME_PAGE, _loose_address(str(each)), 0.8)
        yield BlockingKey(SAME_ADDRESS, _respelled_address(str(each)), 0.7)


def name_keys(family: str, label: str, metadata: dict[str, Any]) -> Iterator[BlockingKey]:
    surname_first = re.fullmatch(r"([^,]+),([^,]+)", label) if family == "Person" else None
    plain = f"{surname_first[2]} {surname_first[1]}" if surname_first else label
    words = without_legal_form(plain) if family == "Organization" else name_words(plain)
    words = [word for word in words if word not in _NOISE_WORDS] or words
    if words:
        yield BlockingKey(SAME_NAME, " ".join(sorted(words)), 0.6)
    joined = "".join(words)
    if _SHORTEST_FOR_TYPOS <= len(joined) <= _LONGEST_FOR_TYPOS and not any(map(str.isdigit, joined)):
        for variant in {joined, *(joined[:at] + joined[at + 1 :] for at in range(len(joined)))}:
            yield BlockingKey(SIMILAR_NAME, variant, 0.35)
    if family == "Person" and len(words) > 1:
        yield BlockingKey(SAME_INITIAL, f"{words[0][0]} {words[-1]}", 0.2)
    for name, weight in _IDENTIFYING_FIELDS.items():
        for value in as_list(metadata.get(name)):
            each = plain_number(str(value)).lstrip("0") if name == "registry_number" else value
            if isinstance(each, str) and (bare := _loose_address(each.casefold().replace(" ", ""))):
                yield BlockingKey(message("duplicates.same_field", field=name), bare, weight)


def given_names_clash(one: str, other: str) -> bool:
    """J. Smith may be John Smith; Jane Smith is not."""
    first, second = (re.findall(r"\w+", each.rpartition(",")[2].casefold()) or [""] for each in (one, other))
    return not (first[0].startswith(second[0]) or second[0].startswith(first[0]))


def _loose_address(url: str) -> str:
    return re.sub(r"^https?://(www\.)?|/(?=$|[?#])", "", url)


def _respelled_address(url: str) -> str:
    """Most servers, but not all, ignore these differences. That is why they make a pair and not one node."""
    address, _, fragment = url_key(url).partition("#")
    page, _, query = address.partition("?")
    page = re.sub(r"(?<!:)/{2,}", "/", unquote(page).replace("\\", "/"))
    page = re.sub(r"(?i)/(?:index|default)\.(?:html?|php|aspx?|jsp)$", "/", page)
    pairs = sorted(unquote_plus(pair) for pair in query.split("&") if pair and not _SESSION_LIKE.fullmatch(pair))
    return unicodedata.normalize("NFC", f"{_loose_address(page)}?{'&'.join(pairs)}#{unquote(fragment)}")
