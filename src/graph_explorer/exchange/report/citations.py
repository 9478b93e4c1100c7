"""Numbering the sources of a report, and citing them."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from graph_explorer.exchange.report.document import Line, Span, separated
from graph_explorer.exchange.report.wording import Wording
from graph_explorer.model.captures import Capture, Visit
from graph_explorer.model.errors import GxError
from graph_explorer.model.pages import split_pages
from graph_explorer.store.queries.evidence_queries import visits_behind
from graph_explorer.store.queries.parts import GraphPart
from graph_explorer.store.queries.sources import SourceRow

MAX_CITATIONS = 5  # for one statement; a much-mentioned node would otherwise cite every page
_MAX_PLACES = 3
_ROW = re.compile(r"(?:sheet (?P<sheet>.+), )?(?P<unit>row|line) (?P<number>\d+)(?:, (?:column|entity) .*)?", re.DOTALL)


@dataclass
class ReportSource:
    """One visit or file; or, with no `visit`, what one author stated on one day without evidence."""

    number: int
    times: list[str]
    visit: Visit | None = None
    origin: str = ""
    enricher: str | None = None
    is_from_other_project: bool = False
    captures: list[Capture] = field(default_factory=list)
    pages: set[int] = field(default_factory=set)


class Citations:
    """Sources are numbered in the order in which they are first cited."""

    def __init__(self, part: GraphPart, words: Wording) -> None:
        self._store, self._words = part.store, words
        self._visits = {capture: visit for visit in visits_behind(part) for capture in visit.captures}
        self._sources: dict[object, ReportSource] = {}
        self._page_starts = cache(self._read_page_starts)
        self._is_import = cache(lambda run: self._store.runs.run(run).kind == "import")

    @property
    def sources(self) -> list[ReportSource]:
        return list(self._sources.values())

    def cite(self, rows: Iterable[SourceRow], also: Iterable[SourceRow] = ()) -> Line:
        """Someone's word is cited only where there is no evidence, unless it is in `also`."""
        rows = list(rows)
        by_source: dict[object, list[SourceRow]] = defaultdict(list)
        for row in [*also, *([each for each in rows if each.capture] or rows)]:
            by_source[self._key_of(row)].append(row)
        marks = sorted(self._mark(key, each) for key, each in list(by_source.items())[:MAX_CITATIONS])
        return self._brackets(marks, len(by_source) - len(marks))

    def cite_capture(self, capture: Capture, locator: str = "") -> Line:
        source = self._source_of(capture)
        return self._brackets([(source.number, self._place(source, capture, locator))], 0)

    def _brackets(self, marks: list[tuple[int, str]], more: int) -> Line:
        if not marks:
            return [Span(f" [{self._words.say('no_source')}]", "alarm")]
        cited = [[Span(f"{number}{place and ', '}{place}", "cite", f"s{number}")] for number, place in marks]
        cited += [[Span(self._words.say("more", count=more))]] if more else []
        inner = separated(cited, "; " if any(place for _, place in marks) else ", ")
        return [each._replace(style="cite") for each in (Span("\u00a0["), *inner, Span("]"))]

    def _key_of(self, row: SourceRow) -> object:
        if row.capture is None:
            return row.origin, row.enricher, self._is_import(row.run), row.observed_at[:10]
        visit = self._visit_of(row.capture)
        return visit.url, visit.captured_at

    def _mark(self, key: object, rows: list[SourceRow]) -> tuple[int, str]:
        first = rows[0]
        if first.capture is None:
            new = ReportSource(len(self._sources) + 1, [], None, first.origin, first.enricher)
            source = self._sources.setdefault(key, new)
            source.is_from_other_project = self._is_import(first.run)
            source.times += [row.observed_at for row in rows]
            return source.number, ""
        cited = [(row.capture, row.locator) for row in rows if row.capture]
        places = dict.fromkeys(self._place(self._source_of(capture), capture, locator) for capture, locator in cited)
        shown = list(filter(None, places))
        return self._sources[key].number, ", ".join(shown[:_MAX_PLACES]) + "…" * (len(shown) > _MAX_PLACES)

    def _place(self, source: ReportSource, capture: Capture, locator: str) -> str:
        """The page of a document or the row of a table. A selector would tell an editor nothing."""
        words = self._words
        if row := _ROW.fullmatch(locator):
            sheet = f"{words.text(row['sheet'], 40)} " if row["sheet"] else ""
            return f"{sheet}{words.say(row['unit'], number=row['number'])}"
        page = 0
        if found := re.fullmatch(r"page (\d+)", locator):
            page = int(found[1])
        elif capture.kind == "text" and (found := re.match(r"chars (\d+)-", locator)):
            starts = self._page_starts(capture.sha256)
            page = starts[bisect_right(starts, int(found[1]), key=lambda each: each[0]) - 1][1]
        if not page:
            return ""
        source.pages.add(page)
        return words.say("page", number=page)

    def _read_page_starts(self, sha256: str) -> list[tuple[int, int]]:
        try:
            text = self._store.evidence.read(sha256).decode(errors="replace")
        except GxError:  # the list of sources says that the file is damaged
            text = ""
        return [(start, number or 0) for number, start, _ in split_pages(text)]

    def _source_of(self, capture: Capture) -> ReportSource:
        visit = self._visit_of(capture)
        new = ReportSource(len(self._sources) + 1, [visit.captured_at], visit)
        source = self._sources.setdefault((visit.url, visit.captured_at), new)
        if capture not in source.captures:
            source.captures.append(capture)
        return source

    def _visit_of(self, capture: Capture) -> Visit:
        url, time = capture.url, capture.captured_at
        return self._visits.get(capture) or Visit(
            url=url, final_url=url, status=None, captured_at=time, logged_in=capture.logged_in, captures=(capture,)
        )
