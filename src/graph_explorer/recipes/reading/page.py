"""One visit, parsed as far as a recipe needs."""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

from lxml.html import HtmlElement

from graph_explorer.extract.documents import parse_html
from graph_explorer.extract.json_text import embedded_json
from graph_explorer.model.captures import Capture, Visit
from graph_explorer.model.decoding import decode
from graph_explorer.model.recipe import address_matches
from graph_explorer.recipes.reading.spans import TableSpans

if TYPE_CHECKING:
    from graph_explorer.extract.structured.data import StructuredData


class CapturedPage:
    keeps_elements = False  # whether each item remembers its element, which keeps the whole page in memory

    def __init__(self, visit: Visit, read: Callable[[Capture], bytes]) -> None:
        self.visit = visit
        self.dom = visit.capture("dom")
        self.captured_at = datetime.fromisoformat(visit.captured_at)
        self.slow_patterns: set[str] = set()  # each `regex` that ran out of time here, and is not tried again
        self.gaps: set[str] = set()  # why values or records of this page were left out
        self._read = read
        self._parsed: dict[str, list[Any]] = {}

    @cached_property
    def root(self) -> HtmlElement:
        return parse_html(self._read(self.dom) if self.dom else b"", self.visit.final_url)

    @cached_property
    def spans(self) -> TableSpans:
        return TableSpans(self.root)

    @cached_property
    def structured(self) -> "StructuredData":
        from graph_explorer.extract.structured.data import StructuredData  # its libraries are slow to load

        return StructuredData(self.root)

    @property
    def language(self) -> str | None:
        return self.root.get("lang") or None

    def json_bodies(self, pattern: str | None) -> Iterator[tuple[Capture, Any]]:
        """The JSON responses whose address matches, in order; with no pattern, the page itself if it is JSON."""
        served = [each for each in self.visit.captures if each.kind in ("response", "file")]
        if pattern is not None:
            served = [each for each in served if address_matches(pattern, each.url)]
        for capture in {each.sha256: each for each in (served if pattern else served[:1])}.values():
            yield from ((capture, data) for data in self._json(capture))

    def _json(self, capture: Capture) -> list[Any]:
        if capture.sha256 not in self._parsed:
            text = decode(self._read(capture)).text
            try:
                self._parsed[capture.sha256] = [] if text.lstrip().startswith("<") else [embedded_json(text)]
            except ValueError:
                self._parsed[capture.sha256] = []
        return self._parsed[capture.sha256]
