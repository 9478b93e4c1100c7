"""Every dated thing in the graph, in order. Events follow from current values, so they are not stored."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple
from weakref import WeakKeyDictionary

from graph_explorer.extract.values.stored_dates import names_a_date, stored_date
from graph_explorer.home.database import Database
from graph_explorer.model.recipe import ABOUT
from graph_explorer.resolution.periods import Period, date_role, period_of

EventKind = Literal["fact", "link", "post", "mail"]
POST_TEXT_FIELDS = ("text", "body", "content", "message")
_MAIL_RELATIONS = ("sent_by", "sent_to")
_LAST_READ: WeakKeyDictionary[Database, tuple[int, "Events"]] = WeakKeyDictionary()


class Dated(NamedTuple):
    """A moment has the same `start` and `end`. A period can lack either."""

    start: str | None
    end: str | None
    is_period: bool
    fields: tuple[str, ...]
    written: str | None = None  # the value as it is stored, if that is not the date in ISO form


@dataclass(slots=True)
class EventRow:
    kind: EventKind
    dated: Dated
    nodes: tuple[int, ...]  # the first one holds the date
    links: tuple[int, ...] = ()
    item: tuple[str, Any] | None = None  # the field and its item, when the date is within a list or a record
    same_as_link: int | None = None  # a page's record, such as a job, that also became this link

    def overlaps(self, since: str, until: str) -> bool:
        """Whether it can fall between these dates. "~" sorts after any digit, so 2019~ is the end of that year."""
        start, end = self.dated[:2]
        return (start or "") <= until + "~" and (end is None or end + "~" >= since)

    def surely_overlaps(self, since: str, until: str) -> bool:
        """A year may lie outside a month of it, and a period that lacks an end may have stopped."""
        start, end = self.dated.start or self.dated.end or "", self.dated.end or self.dated.start or ""
        return start + "~" <= until + "~" and end >= since


class UnreadDate(NamedTuple):
    node: int
    link: int | None
    field: str
    value: str


@dataclass
class Events:
    rows: list[EventRow] = field(default_factory=list)
    unread: list[UnreadDate] = field(default_factory=list)
    undated_posts: Counter[int] = field(default_factory=Counter)  # by node
    dated_nodes: set[int] = field(default_factory=set)
    dated_links: set[int] = field(default_factory=set)

    def between(self, since: str, until: str) -> list[EventRow]:
        return [row for row in self.rows if row.overlaps(since, until)] if since or until else self.rows


def read_events(db: Database) -> Events:
    """The result is kept until the project changes."""
    with db.snapshot():
        revision = db.value("SELECT number FROM revision")
        if db not in _LAST_READ or _LAST_READ[db][0] != revision:
            _LAST_READ[db] = revision, _read(db)
        return _LAST_READ[db][1]


def _read(db: Database) -> Events:
    events, files = Events(), {}
    for node, family, stored in db.execute("SELECT id, family, metadata FROM nodes WHERE +visible"):
        metadata = json.loads(stored)
        metadata.pop("file_modified", None)  # mostly the day on which the file was copied or downloaded
        for dated in _dates(metadata, events, node):
            events.rows.append(row := EventRow("fact", dated, (node,)))
            if family == "Url" and "date" in dated.fields:
                files[node, dated.start] = row
        for name, value in metadata.items():
            if isinstance(value, list | dict):
                _read_items(events, node, name, value)
    sql = "SELECT id, from_node, relation, to_node, fields FROM visible_links WHERE fields != '{}'"
    for link, source, relation, target, stored in db.execute(sql):
        for dated in _dates(json.loads(stored), events, source, link):
            # The links of a mail or a photo repeat its date, and belong to its one event.
            if not dated.is_period and (own := files.get((source, dated.start))):
                own.kind = "mail" if relation in _MAIL_RELATIONS else own.kind
                own.nodes, own.links = (*own.nodes, target), (*own.links, link)
            else:
                events.rows.append(EventRow("link", dated, (source, target), (link,)))
    _mark_records_of_links(db, events.rows)
    events.rows.sort(key=lambda row: _in_utc(row.dated.start or row.dated.end or ""))
    events.dated_nodes = {node for row in events.rows for node in row.nodes}
    events.dated_links = {link for row in events.rows for link in row.links}
    return events


def _mark_records_of_links(db: Database, rows: list[EventRow]) -> None:
    """The link has the record's dates, starts at its page or the page's entity, and ends at a node that it names."""
    records = [(row, row.item[1]) for row in rows if row.kind == "fact" and row.item and isinstance(row.item[1], dict)]
    if not records:
        return
    about = db.rows("SELECT from_node, to_node FROM visible_links WHERE relation = ?", ABOUT)
    entities: dict[int, int] = dict(about)
    links = defaultdict(list)
    for row in rows:
        if row.kind == "link":
            links[row.nodes[0], row.dated[:2]].append(row)
    for row, record in records:
        for start in (row.nodes[0], entities.get(row.nodes[0], 0)):
            for link in links.get((start, row.dated[:2]), ()):
                if db.value("SELECT label FROM nodes WHERE id = ?", link.nodes[1]) in record.values():
                    row.same_as_link = link.links[0]


def _read_items(events: Events, node: int, name: str, value: Any) -> None:
    for item in value if isinstance(value, list) else [value]:
        for record in _records(item) if isinstance(item, list | dict) else [{name: item}]:
            is_post = record is item and any(isinstance(record.get(each), str) for each in POST_TEXT_FIELDS)
            found = _dates(record, events, node, may_last=True)
            events.rows += (EventRow("post" if is_post else "fact", each, (node,), (), (name, item)) for each in found)
            if is_post and not found:
                events.undated_posts[node] += 1


def _records(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for inner in value if isinstance(value, list) else ():
        yield from _records(inner)


def _dates(
    fields: dict[str, Any], events: Events, node: int, link: int | None = None, *, may_last: bool = False
) -> list[Dated]:
    """The period and the moments that these fields state. Notes in `events` the dates that cannot be read."""
    moments: dict[str, str] = {}
    unread = []
    for name, value in fields.items():
        is_expected = names_a_date(name)
        if isinstance(value, str) or (is_expected and type(value) is int):
            if date := stored_date(str(value), is_expected=is_expected):
                moments[name] = date
            elif is_expected and any(map(str.isdigit, str(value))):
                unread.append(name)
    found = []
    if bounds := tuple(name for name in (*moments, *unread) if date_role(name)):
        # Only on a link is a date picked out of other words: the `from` of a record can be bob2019@mail.example.
        stated = {name: fields[name] for name in bounds if link or name in moments or date_role(name) == "period"}
        period = period_of(stated if link else stated | {name: moments[name] for name in stated if name in moments})
        if period and not _is_possible(period):
            unread += [name for name in bounds if moments.pop(name, None)]
        elif period and (link or may_last or all(period) or "period" in map(date_role, stated)):
            found.append(Dated(*period, True, tuple(stated)))
            moments = {name: date for name, date in moments.items() if name not in stated}
            unread = [name for name in unread if name not in stated or not period_of({name: fields[name]})]
    events.unread += (UnreadDate(node, link, name, str(fields[name])[:100]) for name in unread)
    by_date = defaultdict(list)  # `dob` and `birth_date` are one event
    for name, date in moments.items():
        by_date[date].append(name)
    for date, names in by_date.items():
        written = str(fields[names[0]])
        found.append(Dated(date, date, False, tuple(names), None if written == date else written))
    return found


def _is_possible(period: Period) -> bool:
    return not period.is_reversed and all(stored_date(each, is_expected=True) for each in period if each)


def _in_utc(date: str) -> str:
    if len(date) > 10 and (moment := datetime.fromisoformat(date)).tzinfo:
        return moment.astimezone(UTC).isoformat()
    return date
