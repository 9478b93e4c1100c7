"""The values and links of a node, each with the sources that state it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from graph_explorer.exchange.report.data import ReportData
from graph_explorer.exchange.report.document import Line, Span, faint
from graph_explorer.model.recipe import ABOUT
from graph_explorer.resolution.field_values import as_list, comparison_key
from graph_explorer.resolution.link_fields import telling_fields
from graph_explorer.resolution.periods import date_role, dates_in, period_of
from graph_explorer.resolution.register_numbers import JURISDICTION
from graph_explorer.store.facts import EDITORS, LABEL, NOTE, encode
from graph_explorer.store.queries.events import POST_TEXT_FIELDS
from graph_explorer.store.queries.graph import LinkRow, NodeRow
from graph_explorer.store.queries.sources import SourceRow

Statement = tuple[str, list[Line]]  # a field or a relation, and a line for each of its values
MAX_ITEMS, MAX_BRIEF_ITEMS = 50, 6
_CHARACTERS = {MAX_ITEMS: 1200, MAX_BRIEF_ITEMS: 300}
_OF_THE_COPY = frozenset({"sha256", "media_type", "size", "paths", "file_modified", "message_id", "consent"})


def cite_name(data: ReportData, node: NodeRow) -> Line:
    """Cites what named the node, or else what says anything of it."""
    naming = (data.types[node.type].value_field if node.type in data.types else "name", LABEL, "@type")
    rows = data.sources_of_node[node.id]
    named = [row for row in rows if row.field in naming or row.value == node.label]
    linking = (row for link in data.links_of[node.id] for row in data.sources_of_link[link.id])
    return data.citations.cite(named or [row for row in rows if not row.field.startswith("@")] or linking)


def field_statements(data: ReportData, node: NodeRow, most: int) -> list[Statement]:
    """Leaves out what only repeats the label or a link, says that a fetch went as usual, or is meant for machines."""
    usual = {"status": 200, "final_url": node.metadata.get("url")}
    linked = [(link.relation, data.nodes[link.target].label) for link in data.links_of[node.id]]
    for_the_appendix = {"schema", *(_OF_THE_COPY if node.family == "Url" else ())} if most == MAX_BRIEF_ITEMS else ()
    names = [
        name
        for name, value in node.metadata.items()
        if name in data.conflicts_of(node.id)
        or not (
            value in (None, "", [], node.label, usual.get(name))
            or name in ("structured_data", *for_the_appendix)
            or (name, value) in linked
            or _is_stated_by_links(data, node, value)
        )
    ]
    notes = [_note(data, node, each) for each in node.notes]
    return [field_statement(data, node, name, most) for name in names] + [(data.say("note"), notes)] * bool(notes)


def field_statement(data: ReportData, node: NodeRow, name: str, most: int) -> Statement:
    """A source is cited only for the value that it gave."""

    def shown(value: Any) -> Span:
        return Span(data.words.value(data.shorten_paths(value, name), name, _CHARACTERS[most]))

    values, rivals = as_list(node.metadata[name]), data.conflicts_of(node.id).get(name, [])
    if name == "url" and node.family == "Url":  # its capture vouches for it, whoever first typed it
        return data.words.term(name), [[shown(node.metadata[name]), *cite_name(data, node)]]
    lines = [
        [*(_post(data, each, most) or [shown(each)]), *data.citations.cite(rows_stating(data, node, name, each))]
        for each in values[:most]
    ]
    lines += more(data, len(values) - most)
    lines += [
        [Span(f"{data.say('rival')} ", "alarm"), shown(each.value), *data.citations.cite(each.sources)]
        for each in rivals
        if not each.shown
    ]
    return data.words.term(name), lines


def _post(data: ReportData, record: Any, most: int) -> Line:
    """A record with words is set as a quotation. Only the appendix gives its other values, such as its id."""
    fields = dict(record) if isinstance(record, dict) else {}
    said = next((name for name in POST_TEXT_FIELDS if isinstance(fields.get(name), str) and fields[name]), None)
    if said is None:
        return []
    text = data.words.value(fields.pop(said), said, _CHARACTERS[most])
    who = ", ".join(
        data.words.value(each, name, 100) for name in ("author", "date") if (each := fields.pop(name, None))
    )
    rest = data.words.value(fields) if most == MAX_ITEMS else ""
    return [*(faint(f"{who}: ") if who else []), Span(f"“{text}”"), *(faint(f" ({rest})") if rest else [])]


def rows_stating(data: ReportData, node: NodeRow, name: str, value: Any) -> list[SourceRow]:
    """Those that spell it so, or else another way. A derived field, such as `merged_names`, repeats other fields."""
    every, place, wanted = data.sources_of_node[node.id], node.metadata.get(JURISDICTION), encode(value)
    own = [(row, each) for row in every if row.field == name for each in as_list(row.value)]
    return (
        [row for row, each in own if encode(each) == wanted]
        or [row for row, each in own if comparison_key(name, each, place) == comparison_key(name, value, place)]
        or [row for row in every if row.value == value and not own]
    )


def link_statements(data: ReportData, node: NodeRow, links: Iterable[LinkRow], most: int) -> list[Statement]:
    groups: dict[tuple[bool, str], list[LinkRow]] = defaultdict(list)
    for link in links:
        groups[link.source != node.id, link.relation].append(link)
    statements: list[Statement] = []
    incoming: list[Line] = []
    for (is_incoming, relation), group in sorted(groups.items(), key=lambda each: each[0]):
        rest = more(data, len(group) - most)
        if is_incoming and most == MAX_ITEMS:
            incoming += _by_source(data, group)
        elif is_incoming:
            incoming += [link_sentence(data, link) for link in group[:most]] + rest
        else:
            lines = [[*data.name(link.target), *link_details(data, link)] for link in group[:most]]
            statements.append((data.words.term(relation), lines + rest))
    return statements + [(data.say("linked_from"), incoming)] * bool(incoming)


def _by_source(data: ReportData, links: list[LinkRow]) -> list[Line]:
    """Several links from one node are counted, since the appendix spells each out under that node."""
    groups: dict[int, list[LinkRow]] = defaultdict(list)
    for link in links:
        groups[link.source].append(link)
    lines = []
    for first, *others in list(groups.values())[:MAX_ITEMS]:
        if others:
            cited = data.citations.cite(row for link in (first, *others) for row in data.sources_of_link[link.id])
            lines.append([*_ends(data, first), *faint(f" ×{1 + len(others)}"), *cited])
        else:
            lines.append(link_sentence(data, first))
    return lines + more(data, len(groups) - MAX_ITEMS)


def link_sentence(data: ReportData, link: LinkRow) -> Line:
    return [*_ends(data, link), *link_details(data, link)]


def _ends(data: ReportData, link: LinkRow) -> Line:
    """A link that was read from a page is named after its field, such as "job", which is seldom a verb."""
    relation = data.words.term(link.relation)
    between = f", {relation}: " if link.relation in data.taught_fields else f" {relation} "
    return [*data.name(link.source), Span(between), *data.name(link.target)]


def link_details(data: ReportData, link: LinkRow) -> Line:
    """Its fields and dates, without what its ends already show, and then its sources."""
    source, target, period = data.nodes[link.source], data.nodes[link.target], period_of(link.fields)
    dates = [name for name, value in link.fields.items() if period and date_role(name) and _is_plain_date(value)]
    told = telling_fields(link.relation, link.fields, [source.label, target.label, target.metadata.get("url")])
    fields = {name: value for name, value in told.items() if name not in dates}
    details = [data.words.value(fields, limit=300), data.words.period(period) if period and dates else ""]
    text = "; ".join(filter(None, details))
    return [*(faint(f" ({text})") if text else []), *cite_link(data, link)]


def cite_link(data: ReportData, link: LinkRow) -> Line:
    """A share or a date that somebody typed onto a link is not passed off as part of the link's evidence."""
    rows = data.sources_of_link[link.id]
    proven = {encode(pair) for row in rows if row.capture for pair in row.value.items()}
    unproven = {encode(pair) for pair in link.fields.items()} - proven
    typed = [row for row in rows if row.origin in EDITORS and unproven & set(map(encode, row.value.items()))]
    return data.citations.cite(rows, also=typed)


def more(data: ReportData, count: int) -> list[Line]:
    return [faint(data.say("more", count=count))] if count > 0 else []


def _is_plain_date(value: Any) -> bool:
    """Whether the period says all that this does, which is not so for "about 2019"."""
    return value == "now" or dates_in(str(value)) == [str(value)]


def _note(data: ReportData, node: NodeRow, note: str) -> Line:
    rows = (row for row in data.sources_of_node[node.id] if row.field == NOTE and note in as_list(row.value))
    return [Span(data.words.text(note), "emphasis"), *data.citations.cite(rows)]


def _is_stated_by_links(data: ReportData, node: NodeRow, value: Any) -> bool:
    """Whether these are records, such as jobs, each of which became a link that says the same."""
    if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
        return False
    own = [link for link in data.links_of[node.id] if link.source == node.id]
    described = [link.target for link in own if link.relation == ABOUT]
    links = [*own, *(link for each in described for link in data.links_of[each] if link.source == each)]
    stated = [[*link.fields.values(), *data.nodes[link.target].metadata.values(), None] for link in links]
    return all(any(all(each in values for each in record.values()) for values in stated) for record in value)
