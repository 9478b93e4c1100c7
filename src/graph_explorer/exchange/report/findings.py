"""The findings that open a report, with the text between them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from graph_explorer.exchange.report import statements
from graph_explorer.exchange.report.data import ReportData
from graph_explorer.exchange.report.document import (
    Block,
    Heading,
    Line,
    Paragraph,
    Row,
    Span,
    Table,
    faint,
    heading,
    separated,
)
from graph_explorer.exchange.report.statements import MAX_BRIEF_ITEMS, MAX_ITEMS, Statement, link_sentence
from graph_explorer.messages import rewritten
from graph_explorer.model.claims import Citation
from graph_explorer.store.drafts import PROSE, ItemKind
from graph_explorer.store.queries.graph import LinkRow

MAX_LINKS_SHOWN = 12
_MAX_MARKED, _MAX_CONNECTED = 20, 5


@dataclass(frozen=True)
class OwnerEntry:
    node: int
    share: str
    screening: list[tuple[str, Citation | None]]  # messages, each with the list that it cites
    chains: list[tuple[str, list[int]]]  # the share that is held through each, and its links from the owner down
    chain_count: int


@dataclass(frozen=True)
class Finding:
    """An item of the draft, as the project stands now. `nodes` starts with what it is about."""

    kind: ItemKind
    nodes: Sequence[int] = ()
    links: Sequence[int] = ()
    text: str = ""  # the author's words, the name of a field, or the date of the ownership
    by_model: bool = False
    is_missing: bool = False
    owners: list[OwnerEntry] = field(default_factory=list)
    warnings: Sequence[str] = ()

    @property
    def is_finding(self) -> bool:
        return self.kind not in PROSE


def automatic_findings(data: ReportData) -> list[Finding]:
    """Stands in for a draft: the nodes with a note or a tag, or else the most connected."""
    nodes = sorted(data.nodes.values(), key=data.interest)
    marked = [node for node in nodes[:_MAX_MARKED] if node.notes or node.tags]
    return [Finding("node", [node.id]) for node in marked or nodes[:_MAX_CONNECTED]]


def links_shown(data: ReportData, node: int, chosen: set[int]) -> list[LinkRow]:
    """A node's links to other findings come first, and those to pages last."""

    def rank(link: LinkRow) -> tuple[bool, bool]:
        other = data.nodes[link.source if link.target == node else link.target]
        return other.id not in chosen, other.family == "Url"

    return sorted(data.links_of[node], key=rank)[:MAX_LINKS_SHOWN]


def finding_blocks(data: ReportData, findings: Sequence[Finding]) -> Iterator[Block]:
    chosen, numbers = {node for each in findings for node in each.nodes}, count(1)
    for each in findings:
        by_model = faint(f" ({data.say('by_model')})") * each.by_model
        if each.kind == "heading":
            yield Heading(2, [Span(data.words.text(each.text)), *by_model])
        elif each.kind == "text":
            parts = filter(None, re.split(r"\n\s*\n", data.words.text(each.text).strip()))
            yield from (Paragraph([Span(part), *by_model], "prose") for part in parts)
        elif each.is_missing:
            yield Paragraph([Span(f"{next(numbers)}. {data.say('finding_missing')}")], "notice")
        else:
            number = Span(f"{next(numbers)}. ", "faint")
            title, *blocks = _finding(data, each, chosen)
            assert isinstance(title, Heading | Paragraph)
            line = [number, *title.line]
            yield Heading(3, line) if isinstance(title, Heading) else Paragraph(line, "claim")
            yield from blocks


def _finding(data: ReportData, finding: Finding, chosen: set[int]) -> Iterator[Block]:
    """The first block is a heading, or a paragraph if one sentence says it all."""
    node, labels = data.nodes[finding.nodes[0]], [data.labels[each] for each in finding.nodes]
    if finding.kind == "link":
        yield Paragraph(link_sentence(data, data.links[finding.links[0]]))
    elif finding.kind == "fact":
        name, lines = statements.field_statement(data, node, finding.text, MAX_ITEMS)
        yield Paragraph([*data.name(node.id), Span(f", {name}: "), *separated(lines, "; ")])
    elif finding.kind == "path":
        yield heading(3, data.say("path", first=labels[0], last=labels[-1]))
        yield from (Paragraph(link_sentence(data, data.links[each]), "step") for each in finding.links)
    elif finding.kind == "owners":
        yield from _owners(data, finding)
    else:
        kind = faint(f"  {data.words.term(node.type)}")
        yield Heading(3, [Span(labels[0], target=f"n{node.id}"), *statements.cite_name(data, node), *kind])
        links = links_shown(data, node.id, chosen)
        stated = statements.field_statements(data, node, MAX_BRIEF_ITEMS)
        stated += statements.link_statements(data, node, links, MAX_LINKS_SHOWN)
        if (rest := data.store.graph.degree(node.id) - len(links)) > 0:
            stated.append(("", [faint(data.say("more_links", count=rest))]))
        yield from [_table(stated)] if stated else []


def _table(stated: list[Statement]) -> Table:
    return Table([Row([[faint(name)], lines]) for name, lines in stated], (24, 76))


def _owners(data: ReportData, finding: Finding) -> Iterator[Block]:
    yield heading(3, data.say("owners", company=data.labels[finding.nodes[0]], date=finding.text))
    if finding.owners:
        rows = [_owner(data, each) for each in finding.owners]
        yield Table(rows, (30, 14, 56), [data.say("owner"), data.say("share"), data.say("held_through")])
    if finding.warnings:
        yield Paragraph([Span(" ".join(_warning(data, each) for each in finding.warnings))], "notice")


def _warning(data: ReportData, warning: str) -> str:
    """Ids mean nothing to a reader. A long name was cut before it could be masked, so it is made whole again."""
    long = {node.label[:60]: node.label for node in data.nodes.values() if len(node.label) > 60}

    def readable(text: str) -> str:
        for cut, whole in long.items():
            text = text.replace(cut, whole)
        return re.sub(r" \([nl]\d+(/l\d+)*\)", "", text)

    return data.words.message(rewritten(warning, readable))


def _owner(data: ReportData, owner: OwnerEntry) -> Row:
    status = [
        [Span(data.words.message(text), "alarm"), *data.citations.cite_capture(cited.capture, cited.locator)]
        if cited
        else faint(data.words.message(text))
        for text, cited in owner.screening
    ]
    chains: list[Line] = []
    for share, links in owner.chains:
        chains += [faint(data.say("chain", share=data.words.message(share)))] * (owner.chain_count > 1)
        chains += [link_sentence(data, data.links[each]) for each in links]
    if rest := owner.chain_count - len(owner.chains):
        chains.append(faint(data.say("more_chains", count=rest)))
    return Row([[data.name(owner.node), *status], [[Span(data.words.message(owner.share), "strong")]], chains])
