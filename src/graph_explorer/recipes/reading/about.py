"""Naming the entity that a page describes."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import regex

from graph_explorer.extract.xpath_regex import REGEX_S
from graph_explorer.model.normalise import normalise_url
from graph_explorer.model.recipe import About
from graph_explorer.model.subject import Subject
from graph_explorer.model.url_keys import url_key
from graph_explorer.recipes.reading.results import FieldResults


def lost_identifiers(about: About | None, results: FieldResults, stored: Mapping[str, Any]) -> list[str]:
    """The fields that named or identified the entity before, and that this reading lacks."""
    names = dict.fromkeys((about.name, *about.key)) if about else ()
    return [name for name in names if name in results and not results[name].items and stored.get(name) is not None]


def name_and_key(about: About, results: FieldResults, page: Subject, final_url: str) -> tuple[str, str]:
    """The name is empty when the page gives none.

    With no key, the entity is identified by the page's address. It then stays one node when its name changes, and a
    record of another page that has this address as its key names the same node.
    """
    address = url_key(normalise_url(page.url))
    values = {name: results[name].data for name in (about.name, *about.key) if name in results} | {"url": address}
    values |= {name: page.metadata[name] for name in lost_identifiers(about, results, page.metadata)}
    name = "" if isinstance(values[about.name], list | dict | None) else str(values[about.name])
    parts = [values[each] for each in about.key]
    if parts and None not in parts:
        return name, str(parts[0]) if len(parts) == 1 else json.dumps(parts, ensure_ascii=False)
    return name, _cut_from(url_key(normalise_url(final_url)), about) or _cut_from(address, about) or address


def _cut_from(address: str, about: About) -> str | None:
    with suppress(TimeoutError):
        if about.address_regex and (found := regex.search(about.address_regex, address, timeout=REGEX_S)):
            return found.expand(about.address_template or (r"\1" if found.re.groups else r"\g<0>"))
    return None
