"""Putting the sections of a report in order."""

from collections.abc import Iterator, Sequence

from graph_explorer.exchange.archive.package import SOFTWARE
from graph_explorer.exchange.report import caveats
from graph_explorer.exchange.report.appendix import node_blocks
from graph_explorer.exchange.report.boxes import MAX_BOXES
from graph_explorer.exchange.report.citations import ReportSource
from graph_explorer.exchange.report.data import ReportData
from graph_explorer.exchange.report.document import Block, Document, Paragraph, Section, Span, heading, lead, separated
from graph_explorer.exchange.report.findings import Finding, automatic_findings, finding_blocks, links_shown
from graph_explorer.exchange.report.gaps import gaps_of
from graph_explorer.exchange.report.picture import picture_blocks
from graph_explorer.exchange.report.screenshots import Screenshots
from graph_explorer.exchange.report.sources import SourceList
from graph_explorer.exchange.report.ties import rare_ties, tie_blocks
from graph_explorer.exchange.report.wording import moment
from graph_explorer.messages import message
from graph_explorer.model.clock import now

_MAX_TIES, _MAX_TIES_IN_APPENDIX = 8, 200


class Composer:
    """Sections are built in their order, because sources are numbered as they are cited.

    If the `draft` has no findings, some are chosen automatically. `list_warnings` are messages about screenings.
    """

    def __init__(
        self, data: ReportData, draft: Sequence[Finding], title: str, author: str, list_warnings: Sequence[str]
    ) -> None:
        self.data, self._say, self._list_warnings = data, data.say, list_warnings
        self._is_drafted = any(each.is_finding for each in draft)
        self._title, self._author = data.words.text(title), data.words.text(author)
        self.findings = draft if self._is_drafted else [*draft, *automatic_findings(data)]
        self.finding_count = sum(each.is_finding for each in self.findings)
        self._chosen = list(dict.fromkeys(node for each in self.findings for node in each.nodes))
        self._ties = rare_ties(data)
        self._waiting = data.store.candidates.select()
        self.conflicts, self.candidates = caveats.conflicts(data), caveats.candidates(data, self._waiting)
        self.gaps, self.source_list = gaps_of(data), SourceList(data, self._author)

    @property
    def warnings(self) -> list[str]:
        damaged = len(self.source_list.damaged_files)
        return [message("report.damaged_evidence", count=damaged)] if damaged else []

    def compose(self, screenshots: Screenshots | None) -> Document:
        """With no `screenshots`, there is no appendix."""
        data, rest = self.data, "in_appendix" if screenshots else "not_listed"
        sections = [Section("findings", list(self._findings()))]
        if not self._is_drafted:
            sections.append(Section("ties", list(tie_blocks(data, self._ties, _MAX_TIES, 2))))
        sections.append(Section("graph", list(self._picture())))
        sections.append(Section("doubts", list(self._doubts(rest))))
        sections.append(Section("gaps", list(self._unchecked(rest))))
        cited = len(data.citations.sources)
        appendix = [Section("appendix", list(self._appendix()), starts_page=True)] if screenshots else []
        sources = data.citations.sources
        listed: list[Block] = [heading(1, self._say("sources")), lead(self._say("sources_lead"))]
        sections.append(Section("sources", [*listed, self.source_list.table(sources[:cited])] if cited else []))
        if sources[cited:]:
            further: list[Block] = [heading(2, self._say("more_sources")), self.source_list.table(sources[cited:])]
            appendix.append(Section("more_sources", further))
        if screenshots:
            appendix.append(Section("pictures", self._screenshots(screenshots, sources)))
        every = [Section("top", list(self._opening(sources, cited))), *sections, *appendix]
        return Document(self._title, self._author, data.words.language, [each for each in every if each.blocks])

    def _opening(self, sources: list[ReportSource], cited: int) -> Iterator[Block]:
        say, visits = self._say, [each.visit for each in sources if each.visit]
        days = sorted(each.captured_at[:10] for each in visits)
        about = [say("byline", author=self._author)] * bool(self._author)
        about.append(say("made", time=moment(now()), software=SOFTWARE))
        about += [say("period", period=" – ".join(dict.fromkeys(days[:1] + days[-1:])))] * bool(days)
        yield heading(0, self._title)
        yield lead(" ".join(about))
        counts = [
            ("findings", "findings", self.finding_count),
            ("sources", "sources", cited),
            ("doubts", "conflicts", len(self.conflicts.caveats)),
            ("doubts", "candidates", len(self.candidates.caveats)),
            ("gaps", "gaps", sum(len(each.caveats) for each in self.gaps.unchecked) + len(self._list_warnings)),
        ]
        summary = [[Span(say(f"count_{code}", count=count), "strong", anchor)] for anchor, code, count in counts]
        yield Paragraph(separated(summary, "  ·  "))
        notices = [say("damaged", count=count)] if (count := len(self.source_list.damaged_files)) else []
        if self.data.outgoing.redaction:
            notices.append(say("redacted"))
        elif logged_in := sum(each.logged_in for each in visits):
            notices.append(say("shows_account", count=logged_in))
        yield from (Paragraph([Span(each)], "notice") for each in notices)

    def _findings(self) -> Iterator[Block]:
        data = self.data
        yield heading(1, self._say("findings"))
        if not self._is_drafted:
            scope = data.words.message(data.part.description)
            yield lead(self._say("automatic" if data.nodes else "no_nodes", scope=scope, count=len(data.nodes)))
        yield from finding_blocks(data, self.findings)

    def _picture(self) -> Iterator[Block]:
        data, chosen = self.data, self._chosen
        nodes = [each.nodes[0] for each in self.findings if each.kind == "node" and each.nodes]
        links = [link for node in nodes for link in links_shown(data, node, set(chosen))]
        if not self._is_drafted:
            tied = [link for tie in self._ties[:_MAX_TIES] for link in tie.links]
            ends = [end for link in tied for end in (link.source, link.target)]
            chosen = list(data.nodes) if len(data.nodes) <= MAX_BOXES else [*chosen, *ends]
        if len(chosen) > 1 or links:
            yield heading(1, self._say("picture"))
            yield from picture_blocks(data, chosen, (end for link in links for end in (link.source, link.target)))

    def _doubts(self, rest: str) -> Iterator[Block]:
        yield heading(1, self._say("doubts"))
        groups = {"no_conflicts": self.conflicts, "no_candidates": self.candidates}
        remarks = [self._say(code) for code, group in groups.items() if not group.caveats]
        if elsewhere := len(self._waiting) - len(self.candidates.caveats):
            remarks.append(self._say("candidates_elsewhere", count=elsewhere))
        yield from [lead(" ".join(remarks))] if remarks else []
        yield from self._groups(list(groups.values()), slice(caveats.MAX_LISTED), rest)

    def _unchecked(self, rest: str) -> Iterator[Block]:
        gaps = self.gaps
        yield heading(1, self._say("gaps"))
        remarks = [self._say("gaps_lead" if any(each.caveats for each in gaps.unchecked) else "no_gaps")]
        counts = {"made_good": gaps.made_good, "gaps_elsewhere": gaps.elsewhere}
        yield lead(" ".join(remarks + [self._say(code, count=count) for code, count in counts.items() if count]))
        yield from self._groups(gaps.unchecked, slice(caveats.MAX_LISTED), rest)
        if self._list_warnings:
            yield heading(3, self._say("lists"))
            yield from (Paragraph([Span(self.data.words.message(each))]) for each in self._list_warnings)
        yield from self._groups([gaps.empty], slice(caveats.MAX_LISTED), rest)

    def _groups(self, groups: list[caveats.CaveatGroup], part: slice, rest: str = "") -> Iterator[Block]:
        return caveats.group_blocks(self.data, groups, set(self._chosen), part, rest)

    def _appendix(self) -> Iterator[Block]:
        data = self.data
        yield heading(1, self._say("appendix"))
        scope = data.words.message(data.part.description)
        yield lead(self._say("appendix_lead", scope=scope, nodes=len(data.nodes), links=len(data.links)))
        yield from node_blocks(data)
        yield from tie_blocks(data, self._ties[0 if self._is_drafted else _MAX_TIES :], _MAX_TIES_IN_APPENDIX, 2)
        groups = [self.conflicts, self.candidates, *self.gaps.unchecked, self.gaps.empty]
        if blocks := list(self._groups(groups, slice(caveats.MAX_LISTED, None))):
            yield from (heading(2, self._say("more_caveats")), *blocks)

    def _screenshots(self, screenshots: Screenshots, sources: list[ReportSource]) -> list[Block]:
        titles = self.source_list.titles
        blocks = [
            screenshots.of(it.visit, it.pages, [Span(f"[{it.number}] {titles[it.number]}.", "strong", f"s{it.number}")])
            for it in sources
            if it.visit and it.number in titles
        ]
        return [heading(2, self._say("screenshots")), *filter(None, blocks)] if any(blocks) else []
