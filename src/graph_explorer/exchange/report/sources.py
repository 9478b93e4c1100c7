"""The list of sources. Each has its address, time and hashes, or says who typed it."""

from urllib.parse import unquote

from graph_explorer.exchange.report.citations import ReportSource
from graph_explorer.exchange.report.data import ReportData
from graph_explorer.exchange.report.document import Line, Row, Span, Table, faint
from graph_explorer.exchange.report.wording import moment, shortened
from graph_explorer.extract.documents import parse_html
from graph_explorer.model.captures import Capture, Visit


class SourceList:
    """Every cited file is hashed again as it is listed. `author` is masked already."""

    def __init__(self, data: ReportData, author: str) -> None:
        self._outgoing, self._words, self._say, self._author = data.outgoing, data.words, data.say, author
        self.damaged_files: set[str] = set()
        self.titles: dict[int, str] = {}  # of the sources whose files are all intact

    def table(self, sources: list[ReportSource]) -> Table:
        rows = [
            Row([[[Span(str(each.number), "strong")]], self._lines(each)], anchor=f"s{each.number}") for each in sources
        ]
        return Table(rows, (6, 94))

    def _lines(self, source: ReportSource) -> list[Line]:
        if (visit := source.visit) is None:
            times = " – ".join(dict.fromkeys(moment(each) for each in (min(source.times), max(source.times))))
            return [[Span(self._typist(source), "strong")], [Span(f"{times}. "), *faint(self._say("no_evidence"))]]
        files = list(dict.fromkeys(filter(None, [visit.capture("dom", "file", "response"), *source.captures])))
        stored = [*files, *filter(None, [visit.capture("screenshot")])]
        problems = {each: problem for each in stored if (problem := self._outgoing.evidence.problem_with(each.sha256))}
        self.damaged_files.update(each.sha256 for each in problems)
        is_local = visit.url.startswith("file:")
        address = self._words.text(unquote(visit.url.removeprefix("file:")) if is_local else visit.url)
        title = address if is_local else "" if problems else self._title(visit)
        if not problems:
            self.titles[source.number] = title or shortened(address, 200)
        lines: list[Line] = [[Span(title, "strong")]] * bool(title) + [[Span(address)]] * (not is_local)
        if visit.final_url != visit.url:
            lines.append([*faint(f"{self._say('led_to')} "), Span(self._words.text(visit.final_url))])
        time = self._say("file_added" if is_local else "captured", time=moment(visit.captured_at))
        lines.append([Span(time), *faint("".join(f" {each}" for each in self._remarks(visit, source.pages)))])
        lines += [
            [Span(self._say(f"file_{problem}", file=self._kind(it, visit)), "alarm")]
            for it, problem in problems.items()
        ]
        return lines + [line for each in dict.fromkeys(stored) for line in self._hashes(each, visit, each in problems)]

    def _typist(self, source: ReportSource) -> str:
        if source.origin == "enricher":
            return self._say("by_enricher", enricher=self._words.term(source.enricher or ""))
        if source.origin == "person" and source.is_from_other_project:
            return self._say("by_other_person")
        if source.origin == "person" and self._author:
            return self._say("by_author", author=self._author)
        return self._say(f"typed_by_{source.origin}")

    def _title(self, visit: Visit) -> str:
        page = visit.capture("dom")
        dom = self._outgoing.read(page.sha256) if page else None
        title = parse_html(dom).findtext(".//title") if dom else visit.filename
        return self._words.text(" ".join((title or "").split()), 200)

    def _remarks(self, visit: Visit, pages: set[int]) -> list[str]:
        remarks = {
            "pages": pages,
            "ocr": visit.ocr and (not pages or pages & set(map(int, visit.ocr))),
            "logged_in": visit.logged_in,
            "status": visit.status not in (None, 200),
            "cut_short": visit.cut_short or visit.unread,
        }
        return [self._say(code, pages=sorted(pages), status=visit.status) for code, holds in remarks.items() if holds]

    def _kind(self, capture: Capture, visit: Visit) -> str:
        is_as_served = capture.kind == "dom" and not visit.rendered and visit.status is not None
        return self._say("kind_page" if is_as_served else f"kind_{capture.kind}")

    def _hashes(self, capture: Capture, visit: Visit, is_damaged: bool) -> list[Line]:
        lines = [[Span(capture.sha256, "code"), *faint(f"  {self._kind(capture, visit)}")]]
        exported = capture.sha256 if is_damaged else self._outgoing.hash_of(capture.sha256)
        if exported is None:
            lines.append(faint(self._say("withheld")))
        elif exported != capture.sha256:
            lines.append([Span(exported, "code"), *faint(f"  {self._say('masked_copy')}")])
        return lines
