"""What the graph says about each node, statement by statement."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from graph_explorer.exchange.report.citations import Cited
from graph_explorer.exchange.report.material import Material
from graph_explorer.exchange.report.wording import display_text, words
from graph_explorer.model.recipe import ABOUT
from graph_explorer.store.facts import LABEL, NOTE, encode
from graph_explorer.store.queries.conflicts import conflicts_of
from graph_explorer.store.queries.graph import LinkRow, NodeRow
from graph_explorer.store.queries.sources import SourceRow

MAX_CARDS = 120
MAX_ITEMS = 50  # of one list on a card
MAX_BRIEF_ITEMS = 8
_BRIEF_CHARACTERS = 300
_TYPE_ORDER = ("Person", "Organization", "Account", "Email", "Phone", "Location", "Identifier", "Domain")


@dataclass(frozen=True)
class CitedItem:
    text: str
    cited: Cited
    node: int | None = None  # the other end of a link
    detail: str = ""
    disagrees: bool = False


@dataclass(frozen=True)
class Statement:
    name: str
    items: list[CitedItem]
    more: int


@dataclass(frozen=True)
class Finding:
    id: int
    label: str
    cited: Cited
    tags: list[str]
    statements: list[Statement]


@dataclass
class Chapter:
    """The nodes of one type: the most telling as cards, the rest as rows of a table."""

    type: str
    colour: str
    cards: list[Finding] = field(default_factory=list)
    rows: list[Finding] = field(default_factory=list)


def notes_of(material: Material) -> list[tuple[int, CitedItem]]:
    stated, cite = material.sources_of_node, material.bibliography.cite
    return [
        (node.id, CitedItem(material.outgoing.text(note), cite(_rows_stating(stated[node.id], NOTE, note))))
        for node in material.nodes.values()
        for note in node.notes
    ]


def chapters_of(material: Material) -> list[Chapter]:
    nodes = sorted(material.nodes.values(), key=material.interest)
    rich = [node for node in nodes if node.notes or 2 * len(_fields(node)) + len(material.links_of[node.id]) > 2]
    carded = {node.id for node in rich[:MAX_CARDS]}
    by_type = defaultdict(list)
    for node in nodes:
        by_type[node.type].append(node)
    chapters = []
    for name in sorted(by_type, key=lambda name: _place_of(material, name)):
        chapter = Chapter(name, material.colour(name))
        chapter.cards = [
            _FindingBuilder(material, node, brief=False).read() for node in by_type[name] if node.id in carded
        ]
        rest = sorted((node for node in by_type[name] if node.id not in carded), key=lambda node: node.label.casefold())
        chapter.rows = [_FindingBuilder(material, node, brief=True).read() for node in rest]
        chapters.append(chapter)
    return chapters


def _place_of(material: Material, name: str) -> tuple[int, bool, str]:
    """People and companies first, then pages, and bare addresses last."""
    places = (at for at, each in enumerate(_TYPE_ORDER) if material.types.is_a(name, each))
    return next(places, len(_TYPE_ORDER)), name in ("Url", "text"), name


def _fields(node: NodeRow) -> dict[str, Any]:
    """Without those that only repeat the label, say that a fetch went as usual, or are meant for machines."""
    usual = {"status": 200, "final_url": node.metadata.get("url")}
    return {
        name: value
        for name, value in node.metadata.items()
        if value not in (None, "", [], node.label) and usual.get(name) != value and name != "structured_data"
    }


def _rows_stating(rows: list[SourceRow], name: str, value: Any) -> Iterator[SourceRow]:
    return (row for row in rows if row.field == name and row.value == value)


class _FindingBuilder:
    def __init__(self, material: Material, node: NodeRow, *, brief: bool) -> None:
        self._material, self._node, self._brief = material, node, brief
        self._cap = MAX_BRIEF_ITEMS if brief else MAX_ITEMS
        self._cite, self._rows = material.bibliography.cite, material.sources_of_node[node.id]
        self._conflicts = conflicts_of(node, self._rows)

    def read(self) -> Finding:
        node, types = self._node, self._material.types
        naming = (types[node.type].value_field if node.type in types else "name", LABEL, "@type")
        cited = self._cite(row for row in self._rows if row.field in naming or row.value == node.label)
        others = self._material.nodes
        linked = [(link.relation, others[link.target].label) for link in self._material.links_of[node.id]]
        fields = {
            name: value
            for name, value in _fields(node).items()
            if (name, value) not in linked and not self._is_stated_by_links(value)
        } | {name: node.metadata[name] for name in self._conflicts}
        statements = [
            # A page's address is vouched for by its capture, whoever first typed it.
            Statement(name, [CitedItem(self._display_text(value), cited)], 0)
            if name == naming[0] == "url"
            else self._field(name, value)
            for name, value in fields.items()
        ]
        tags = self._material.outgoing.value(node.tags)
        return Finding(node.id, self._material.labels[node.id], cited, tags, [*statements, *self._links()])

    def _is_stated_by_links(self, value: Any) -> bool:
        """Whether these are records, such as jobs, each of which became a link that says the same."""
        if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
            return False
        material = self._material
        own = [link for link in material.links_of[self._node.id] if link.source == self._node.id]
        described = [link.target for link in own if link.relation == ABOUT]
        links = [*own, *(link for each in described for link in material.links_of[each] if link.source == each)]
        stated = [[*link.fields.values(), *material.nodes[link.target].metadata.values(), None] for link in links]
        return all(any(all(each in values for each in record.values()) for values in stated) for record in value)

    def _field(self, name: str, value: Any) -> Statement:
        """A source is cited only for the value that it gave."""
        rows_by_value: dict[str, list[SourceRow]] = defaultdict(list)
        for row in self._rows:
            if row.field == name:
                rows_by_value[encode(row.value)].append(row)
        values = value if isinstance(value, list) else [value]
        whole = rows_by_value.pop(encode(value), [])
        items = [
            CitedItem(self._display_text(each, name), self._cite(whole + rows_by_value.get(encode(each), [])))
            for each in values[: self._cap]
        ]
        items += [
            CitedItem(self._display_text(each.value, name), self._cite(each.sources), disagrees=True)
            for each in self._conflicts.get(name, ())
            if not each.shown
        ]
        return Statement(words(self._material.outgoing.text(name)), items, max(0, len(values) - self._cap))

    def _links(self) -> Iterator[Statement]:
        groups: dict[tuple[bool, str], list[LinkRow]] = defaultdict(list)
        for link in self._material.links_of[self._node.id]:
            groups[link.source != self._node.id, link.relation].append(link)
        for (is_incoming, relation), links in sorted(groups.items(), key=lambda group: group[0]):
            name = words(self._material.outgoing.text(relation))
            items = [self._link(link, link.source if is_incoming else link.target) for link in links[: self._cap]]
            yield Statement(f"← {name}" if is_incoming else f"{name} →", items, len(links) - len(items))

    def _link(self, link: LinkRow, other: int) -> CitedItem:
        return CitedItem(
            self._material.labels[other],
            self._material.cite_link(link),
            other,
            self._display_text(self._material.fields_of(link)),
        )

    def _display_text(self, value: Any, name: str | None = None) -> str:
        masked = self._material.outgoing.value(
            self._material.shorten_paths(value, name), name
        )  # before it is shortened, which could cut a secret in two
        return display_text(masked, _BRIEF_CHARACTERS) if self._brief else display_text(masked)


def count_by_type(material: Material) -> list[tuple[str, str, int]]:
    counts = Counter(node.type for node in material.nodes.values())
    return [(name, material.colour(name), count) for name, count in counts.most_common()]
