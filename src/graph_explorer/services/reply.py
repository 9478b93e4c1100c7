"""A service's JSON reply, in which every part knows its path and so can be cited."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from graph_explorer.messages import message
from graph_explorer.model.captures import Capture, Visit
from graph_explorer.model.claims import Citation, Ref, Value
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome


@dataclass(frozen=True, kw_only=True)
class JsonReply:
    """The whole reply or one part of it. `reply["address.lines.0"]` is a part, with the `value` None if absent."""

    value: Any
    capture: Capture
    visit: Visit
    service: str
    path: str = ""  # in JMESPath

    def __getitem__(self, path: str | int) -> "JsonReply":
        if path == "":
            return self
        key, rest = str(path), ""
        if not (isinstance(self.value, dict) and key in self.value):  # a key can itself hold a dot
            key, _, rest = key.partition(".")
        if isinstance(self.value, list) and key.isdecimal():
            value, step = (self.value[int(key)] if int(key) < len(self.value) else None), f"[{key}]"
        else:
            value = self.value.get(key) if isinstance(self.value, dict) else None
            step = "." + (key if re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII) else json.dumps(key))
        part = replace(self, value=value, path=(self.path + step).removeprefix("."))
        return part[rest] if rest else part

    def __bool__(self) -> bool:
        """False for a part that is absent, null or empty. Zero and false are values."""
        return self.value not in (None, "", [], {})

    def __iter__(self) -> Iterator["JsonReply"]:
        """The items of an optional list. A part that is absent has none, and one that is no list is the only item."""
        if isinstance(self.value, list):
            return (self[number] for number in range(len(self.value)))
        return iter([self] if self else [])

    def __contains__(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    @property
    def citation(self) -> Citation:
        return Citation(self.capture, self.path)

    @property
    def text(self) -> str:
        """A string or a number as text, and the empty string for anything else."""
        return "" if self.value is None or isinstance(self.value, dict | list) else str(self.value).strip()

    @property
    def next_link(self) -> str | None:
        """The address of the next page, where the service gives it in a `Link` header."""
        found = re.search(r'<([^>]*)>[^<]*\brel="?next\b', self.visit.headers.get("link", ""))
        return found[1] if found else None

    def expect(self, *kinds: type) -> "JsonReply":
        """This part, which must be there. A reply in another format is a failure, and never "nothing found"."""
        if not (isinstance(self.value, kinds) if kinds else self):
            raise self.unexpected()
        return self

    def unexpected(self) -> TaskError:
        problem = message("service.unexpected_format", service=self.service, path=self.path or "@")
        return TaskError(Outcome.LAYOUT_CHANGED, problem)

    def values(self, node: Ref | None = None, /, *, topic: str = "", **paths: str) -> Iterator[Value]:
        """A cited claim for each `field="path"` that has a value. A list gives one claim for each item."""
        for field, path in paths.items():
            many = isinstance(self[path].value, list)
            for part in filter(None, self[path]):
                yield Value(field, part.value, part.citation, node, many=many, topic=topic)
