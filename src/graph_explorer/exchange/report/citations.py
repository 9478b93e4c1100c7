"""The numbered sources of a report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from graph_explorer.model.captures import Capture, Visit
from graph_explorer.store.queries.sources import SourceRow

MAX_CITATIONS = 5  # for one statement; a much-mentioned node would otherwise cite every page
_WITHOUT_EVIDENCE = {
    "person": "Entered by the researcher",
    "model": "Entered by a language model",
    "import": "Imported from a file",
}


@dataclass
class ReportSource:
    """One visit or imported file; or, with no `visit`, what was stated on one day without evidence."""

    number: int
    title: str
    time: str
    visit: Visit | None = None
    cited: list[Capture] = field(default_factory=list)

    @property
    def is_import(self) -> bool:
        return self.visit is not None and self.visit.url.startswith("file:") and not self.visit.filename


@dataclass(frozen=True)
class Cited:
    marks: tuple[tuple[int, str], ...] = ()  # a source's number, and the row of an imported file
    more: int = 0


class Bibliography:
    """Sources are numbered in the order in which they are first cited."""

    def __init__(self, visits: Sequence[Visit]) -> None:
        self._visits = {capture: visit for visit in visits for capture in visit.captures}
        self._sources: dict[tuple[str, str], ReportSource] = {}

    @property
    def sources(self) -> list[ReportSource]:
        return list(self._sources.values())

    def cite(self, rows: Iterable[SourceRow]) -> Cited:
        """Someone's word is cited only where there is no evidence."""
        rows = list(rows)
        distinct: dict[tuple[str, str], SourceRow] = {}
        for row in [each for each in rows if each.capture] or rows:
            distinct.setdefault(self._key_of(row), row)
        marks = sorted(self._mark(row) for row in list(distinct.values())[:MAX_CITATIONS])
        return Cited(tuple(marks), len(distinct) - len(marks))

    def cite_capture(self, capture: Capture) -> Cited:
        return Cited(((self._source_of(capture).number, ""),))

    def _key_of(self, row: SourceRow) -> tuple[str, str]:
        if row.capture is None:
            return _WITHOUT_EVIDENCE.get(row.origin) or f"Worked out by {row.enricher}", row.observed_at[:10]
        visit = self._visit_of(row.capture)
        return visit.url, visit.captured_at

    def _mark(self, row: SourceRow) -> tuple[int, str]:
        if row.capture is None:
            title, day = key = self._key_of(row)
            return self._sources.setdefault(key, ReportSource(len(self._sources) + 1, title, day)).number, ""
        source = self._source_of(row.capture)
        return source.number, row.locator.partition(", column")[0] if source.is_import else ""

    def _source_of(self, capture: Capture) -> ReportSource:
        visit = self._visit_of(capture)
        new = ReportSource(len(self._sources) + 1, visit.url, visit.captured_at, visit)
        source = self._sources.setdefault((visit.url, visit.captured_at), new)
        if capture not in source.cited:
            source.cited.append(capture)
        return source

    def _visit_of(self, capture: Capture) -> Visit:
        url, time = capture.url, capture.captured_at
        return self._visits.get(capture) or Visit(
            url=url, final_url=url, status=None, captured_at=time, logged_in=capture.logged_in, captures=(capture,)
        )
