"""Counting the records of a JSON response while the page is still being scrolled."""

import json
from typing import Any

from jmespath.exceptions import JMESPathError

from graph_explorer.extract.json_paths import search_json
from graph_explorer.extract.json_text import embedded_json
from graph_explorer.model.decoding import decode


def record_keys(body: bytes, path: str, key: str | None) -> list[str]:
    """One text for each record at `path`: its `key`, or else its whole content. Both are JMESPath."""
    try:
        records = search_json(path, embedded_json(decode(body).text))
        keys = [search_json(key or "@", each) for each in (records if isinstance(records, list) else [records])]
    except (ValueError, JMESPathError, TypeError):
        return []
    return [key_text(each) for each in keys if each is not None]


def key_text(key: Any) -> str:
    return key if isinstance(key, str) else json.dumps(key, sort_keys=True)
