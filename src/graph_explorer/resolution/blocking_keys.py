"""The marks of a duplicate beside its name. Nodes that share a key are a likely pair, on which a person decides."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote, unquote_plus

from graph_explorer.messages import message
from graph_explorer.model.url_keys import url_key
from graph_explorer.resolution.field_values import as_list
from graph_explorer.resolution.register_numbers import plain_number

SAME_PAGE = message("duplicates.same_page")
SAME_ADDRESS = message("duplicates.same_address")
_SESSION_LIKE = re.compile(r"(?i)(?:s|sid|sess(?:ion)?_?(?:id)?)=[\w-]{20,}")
_IDENTIFYING_FIELDS = {"registry_number": 0.95, "email": 0.8, "url": 0.8, "phone": 0.5}


class BlockingKey(NamedTuple):
    reason: str
    value: str
    weight: float  # a ranking aid from 0 to 1, not a probability


def address_keys(url: str, metadata: dict[str, Any]) -> Iterator[BlockingKey]:
    for each in {url, metadata.get("final_url") or url}:
        yield BlockingKey(SAME_PAGE, _loose_address(str(each)), 0.8)
        yield BlockingKey(SAME_ADDRESS, _respelled_address(str(each)), 0.7)


def field_keys(metadata: dict[str, Any]) -> Iterator[BlockingKey]:
    for name, weight in _IDENTIFYING_FIELDS.items():
        for value in as_list(metadata.get(name)):
            each = plain_number(str(value)).lstrip("0") if name == "registry_number" else value
            if isinstance(each, str) and (bare := _loose_address(each.casefold().replace(" ", ""))):
                yield BlockingKey(message("duplicates.same_field", field=name), bare, weight)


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
