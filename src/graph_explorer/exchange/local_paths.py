"""Keeps the person's own folders, which often hold their name, out of what leaves the project."""

import re
from typing import Any

from graph_explorer.store.store import Store

PATHS = "paths"  # the field of an ingested document


class PathShortener:
    """Makes each path start at the file or folder that was ingested."""

    def __init__(self, store: Store) -> None:
        roots = store.db.rows("SELECT value FROM runs, json_each(spec, '$.paths') WHERE kind = 'ingest'")
        parents = sorted({re.sub(r"[^/\\]*$", "", root) for (root,) in roots}, key=len, reverse=True)
        self._parent = re.compile(f"^(?:{'|'.join(map(re.escape, parents))})")

    def __call__(self, value: Any, field: str | None) -> Any:
        if field != PATHS:
            return value
        if isinstance(value, list):
            return [self(each, field) for each in value]
        return self._parent.sub("", value) if isinstance(value, str) else value

    def fields(self, values: dict[str, Any]) -> dict[str, Any]:
        return values | {PATHS: self(values[PATHS], PATHS)} if PATHS in values else values
