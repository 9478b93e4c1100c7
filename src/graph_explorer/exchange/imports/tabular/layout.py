"""How the columns of a table relate: which node a row is about, and what each other column describes."""

from dataclasses import dataclass, field

from graph_explorer.exchange.imports.items import ImportOptions
from graph_explorer.exchange.imports.tabular import headings
from graph_explorer.exchange.imports.tabular.columns import ANY, OWNED, OWNER, TableColumn
from graph_explorer.exchange.imports.tabular.ownership_columns import OwnershipColumns, find_ownership
from graph_explorer.exchange.imports.tabular.table import ParsedTable
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.types import Types
from graph_explorer.resolution.shares import OWNS, SHARE

_SUBJECTS = ("Person", "Organization", ANY, "Domain", "Url", "Account", "Email", "Phone", "IPAddress")
_PERSONAL = ("Email", "Account", "Phone", "Identifier")  # in the order in which they tell namesakes apart
_ENDS = (("source", "target"), ("from", "to"), ("origen", "destino"))


@dataclass(eq=False)
class Layout:
    table: ParsedTable
    nodes: list[TableColumn]  # the subject first, then the others that could stand in for it
    name_parts: dict[TableColumn, list[TableColumn]] = field(default_factory=dict)
    is_edge_list: bool = False  # each row is a link from the first of `nodes` to the second
    ownership: OwnershipColumns | None = None  # in an edge list of owners, which can have further columns of nodes

    def with_role(self, role: str) -> TableColumn | None:
        return next((each for each in self.table.columns if each.read_as == role), None)

    def personal(self, person: TableColumn) -> list[TableColumn]:
        """The columns whose values are this person's own."""
        own = [each for each in self.nodes if (each.owner or self.nodes[0]) is person and each.type is not None]
        return [each for family in _PERSONAL for each in own if each.type and each.type.family == family]

    def relation(self, column: TableColumn) -> str | None:
        """The relation of the links to this column's nodes."""
        if not column.makes_nodes or column is self.nodes[0]:
            return None
        if self.ownership:
            return OWNS if column in self.ownership.parties else column.relation or _relation(column, self.nodes[0])
        return column.relation or (
            "related_to" if self.is_edge_list else _relation(column, column.owner or self.nodes[0])
        )

    def owner_heading(self, column: TableColumn) -> str | None:
        """None for the subject itself, and for a field that goes on the row's link."""
        if self.ownership and column is not self.ownership.owned:
            return column.owner.heading if column.owner else None
        if column is self.nodes[0] or column.read_as == "skip" or (self.is_edge_list and not column.makes_nodes):
            return None
        return (column.owner or self.nodes[0]).heading

    def about(self, names: set[str]) -> "Layout":
        """With the column that has one of these names as its subject."""
        if not self.is_edge_list:
            self.nodes.sort(key=lambda each: each.name not in names)
            self.nodes[0].owner = None
        return self


def lay_out(table: ParsedTable, types: Types, choices: ImportOptions) -> Layout:
    layout = Layout(table, [])
    chosen = table.column(choices.subject) if choices.subject else None
    ends = [column for name in choices.link or () if (column := table.column(name))]
    if not choices.subject and len(ends) < 2 and (ownership := find_ownership(table, types)):
        others = [each for each in table.columns if each.makes_nodes and each.samples and each not in ownership.parties]
        return Layout(table, [*ownership.parties, *others], is_edge_list=True, ownership=ownership)
    for column in table.columns:
        if plain := {OWNER: "Person", OWNED: "Organization", SHARE: "field"}.get(column.read_as):
            column.become(plain, types)
    if len(ends) == 2 or (chosen is None and (ends := _edge_ends(table))):
        layout.nodes, layout.is_edge_list = _as_edge_list(table, ends, types), True
        return layout
    _join_names(layout, types)
    _find_values(layout, types, choices)
    layout.nodes = sorted((each for each in table.columns if each.makes_nodes and each.samples), key=_rank)
    if not layout.nodes:
        return layout
    _find_owners(layout)
    if chosen is not None and not chosen.makes_nodes:
        raise InputError(message("table.subject_without_nodes", column=chosen.heading))
    subject = chosen if chosen is not None and chosen.samples else _subject(layout)
    layout.about({subject.name})
    for column in table.columns:
        if column.read_as == "type" and not (subject.read_as == ANY or headings.suggested(subject.heading) == "name"):
            column.read_as = "field"
        if column.read_as == "relation" and len(layout.nodes) != 2:
            column.read_as = "field"
    return layout


def _edge_ends(table: ParsedTable) -> list[TableColumn]:
    named = {each.name: each for each in table.columns}
    for pair in _ENDS:
        ends = [named[name] for name in pair if name in named]
        others = [each for each in table.columns if each not in ends and each.type and not each.type.natural_key]
        if len(ends) == 2 and not others and all(_is_an_end(each, pair) for each in ends):
            return ends
    return []


def _as_edge_list(table: ParsedTable, ends: list[TableColumn], types: Types) -> list[TableColumn]:
    """The other columns describe the link."""
    if ends[0] is ends[1]:
        raise InputError(message("table.link_to_itself", column=ends[0].heading))
    for column in table.columns:
        if column in ends and not column.makes_nodes:
            column.become(ANY, types)
        elif column not in ends and (column.makes_nodes or column.read_as in ("type", "tags", "notes")):
            column.become("field", types)
    label = next((each for each in table.columns if each.name == "label" and each not in ends), None)
    if label and not any(each.read_as == "relation" for each in table.columns):
        label.become("relation", types)
    return ends


def _is_an_end(column: TableColumn, pair: tuple[str, str]) -> bool:
    """`From` and `To` more often hold dates, while `Source` and `Target` may well hold numbers."""
    has_words = any(map(str.isalpha, "".join(column.samples[:20])))
    return column.read_as not in ("date", "skip") and (column.makes_nodes or has_words or pair == _ENDS[0])


def _join_names(layout: Layout, types: Types) -> None:
    columns = layout.table.columns
    firsts, lasts = ([each for each in columns if each.read_as == role] for role in ("first_name", "last_name"))
    bare = [each for each in columns if each.read_as == "Person" and headings.suggested(each.heading) == "name"]
    parts = [*(firsts or bare[:1]), *lasts] if lasts and not (firsts and bare) else []
    for column in (*firsts, *lasts):
        if column not in parts[1:]:
            column.become("field", types)
    if parts:
        parts[0].become("Person", types)
        layout.name_parts[parts[0]] = parts


def _find_values(layout: Layout, types: Types, choices: ImportOptions) -> None:
    """A column headed `value` or `label` holds the nodes when no other does. `--type` says what they are."""
    columns = [each for each in layout.table.columns if each.samples and not each.mapped]
    vague = [each for each in columns if headings.suggested(each.heading) in (ANY, "name")]
    is_needed = layout.with_role("type") or not any(each.makes_nodes for each in layout.table.columns)
    if vague and is_needed and not any(each.makes_nodes for each in vague):
        vague[0].become(ANY, types)
    if choices.type is not None:
        wanted = types[choices.type]
        kin = [each for each in columns if each.type and each.type.family == wanted.family]
        untyped = [each for each in columns if each.read_as == ANY]
        for column in (kin or vague or untyped or columns)[:1]:
            column.become(wanted.name, types)
            column.mapped = True


def _rank(column: TableColumn) -> tuple[bool, int, bool, str]:
    """Never by position, so that the order of the columns changes nothing."""
    family = column.type.family if column.type else ANY
    place = _SUBJECTS.index(family) if family in _SUBJECTS else 2 if column.type and not column.type.built_in else 9
    return headings.suggested(column.heading) not in ("name", "first_name"), place, len(column.name) > 12, column.name


def _find_owners(layout: Layout) -> None:
    """`Company phone` describes the node of the column `Company`."""
    stems = {headings.stem(each.heading): each for each in reversed(layout.nodes)}
    company = next((each for each in layout.nodes if each.type and each.type.registry_field), None)
    for column in layout.table.columns:
        words = headings.words_of(column.heading)
        owner = stems.get(words[0]) or stems.get(words[-1]) if len(words) > 1 else None
        is_named = owner is not None and owner.type is not None and owner.type.natural_key is None
        if column.name == "registry_number":
            column.owner = company
        elif owner is not column and (is_named or not column.makes_nodes):
            is_another = column.type is not None and column.type.natural_key is None
            column.owner = None if is_another else owner


def _subject(layout: Layout) -> TableColumn:
    """The best-ranked column whose values seldom repeat. A person under `Name`, or with an e-mail, always is."""
    first = layout.nodes[0]
    is_named = first in layout.name_parts or headings.suggested(first.heading) == "name"
    if first.type and first.type.family == "Person" and (is_named or layout.personal(first)):
        return first
    variety = {each: len(set(each.samples)) for each in layout.nodes}
    return next(each for each in layout.nodes if variety[each] >= 0.6 * max(variety.values()))


def _relation(column: TableColumn, owner: TableColumn) -> str:
    stem = headings.stem(column.heading)
    if owner.type and column.type and (owner.type.family, column.type.family) == ("Person", "Organization"):
        return "works_at" if stem == "employer" else "affiliated_with"
    if column.name.startswith("column_") or not stem or (column.type and column.type.natural_key and column.owner):
        stem = column.type.family.lower() if column.type else "value"
    return f"has_{stem}"
