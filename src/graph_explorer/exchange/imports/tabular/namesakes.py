"""Which rows of a file mean the same person or company.

Two rows with one name are one person only if they also share an e-mail address or the like, or else all that they say.
A company is one node for each name within the file, unless a registry number or a place tells its rows apart.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from graph_explorer.exchange.imports.tabular import headings
from graph_explorer.exchange.imports.tabular.cells import NOTHING
from graph_explorer.exchange.imports.tabular.columns import TableColumn
from graph_explorer.exchange.imports.tabular.layout import Layout
from graph_explorer.exchange.imports.tabular.ownership_rows import party_name
from graph_explorer.exchange.imports.tabular.standard_fields import standard_fields
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.identity import Identity, identify_value
from graph_explorer.model.types import NodeType
from graph_explorer.resolution.register_numbers import JURISDICTION, registry_key
from graph_explorer.store.writing.observation import digest

_REMEMBERED = 20_000
_NO_NAME = re.compile(r"[\W_]+|ditto|(same )?as above")
_PLAIN_MARKS = str.maketrans("’‘`´–—“”", "''''--\"\"")


class _KeyColumns(NamedTuple):
    """The columns that tell apart the namesakes of one column."""

    personal: list[TableColumn]  # the first of these that has a value decides
    together: list[TableColumn]
    registry: TableColumn | None
    jurisdiction: TableColumn | None

    def marks(self, cells: list[str]) -> tuple[str, str | None]:
        """What this row says under them, and the key that its register number gives."""
        place = self.jurisdiction and cells[self.jurisdiction.index]
        number = registry_key(cells[self.registry.index], place) if self.registry else None
        for column in self.personal:
            if own := _folded(cells[column.index]):
                return own, number
        return "\n".join(filter(None, [_folded(cells[each.index]) for each in self.together])), number


class RowNamesakes:
    """`earlier_keys(family, prefix)` lists the keys that an earlier version of the file gave, if there was one."""

    def __init__(
        self,
        layouts: list[Layout],
        scope: str,
        earlier_keys: Callable[[str, str], list[str]] | None,
        merge_names: bool,
    ) -> None:
        self._layouts, self._scope, self._earlier_keys, self._merge_names = layouts, scope, earlier_keys, merge_names
        self._key_columns: dict[tuple[TableColumn, str], _KeyColumns] = {}
        self._referred_to: dict[tuple[TableColumn, str, str], Identity] = {}  # where the name alone decides
        self._seen: dict[str, str] = {}
        # For the ends in a sheet of links: what each name of the other sheets is. None for namesakes.
        self._named: dict[str, Identity | None] = {}
        self._keeps_names = len({each.is_edge_list for each in layouts}) == 2
        self.kept_apart: list[str] = []  # a few examples

    def identify(
        self, layout: Layout, column: TableColumn, name: str, node_type: NodeType, cells: list[str]
    ) -> Identity:
        """Sheets of links must be read last."""
        if known := self._referred_to.get((column, node_type.name, name)):
            return known
        folded = _folded(name)
        if _NO_NAME.fullmatch(folded):
            raise InputError(message("table.not_a_name", value=name))
        named = self._named.get(folded) if layout.is_edge_list else None
        if named and (column.type is None or named.family == node_type.family):
            return named
        key_name = party_name(name) if layout.ownership else folded
        identity = self._identity(layout, column, (name, key_name), node_type, cells)
        if self._keeps_names and not layout.is_edge_list:
            first = self._named.setdefault(folded, identity)
            if first and (first.family, first.key) != (identity.family, identity.key):
                self._named[folded] = None
        if not any(self._key_columns[column, node_type.name]):
            if len(self._referred_to) == _REMEMBERED:
                self._referred_to.clear()
            self._referred_to[column, node_type.name, name] = identity
        return identity

    def _identity(
        self, layout: Layout, column: TableColumn, names: tuple[str, str], node_type: NodeType, cells: list[str]
    ) -> Identity:
        if (key_columns := self._key_columns.get((column, node_type.name))) is None:
            key_columns = self._key_columns[column, node_type.name] = self._key_columns_for(layout, column, node_type)
        (name, folded), (mark, number) = names, key_columns.marks(cells)
        if not mark and not number and column is not layout.nodes[0] and node_type.family == "Organization":
            mark, number = self._listed_companies.get(folded) or (mark, number)
        if layout.ownership and not mark and not number:
            mark, number = self._party_marks.get(folded) or (mark, number)
        if len(self.kept_apart) < 5 and not number:
            self._note(name, folded, mark)
        keyless = replace(node_type, natural_key=None) if node_type.natural_key else node_type
        identity = identify_value(name, keyless, self._scope, f"{folded}|{digest(mark)[:12] if mark else ''}")
        if number:
            return replace(identity, key=number)
        if self._earlier_keys and self._name_counts[hash(folded)] <= 1:
            # The only bearer of a name, in both versions, is the same one even if an address was corrected.
            keys = self._earlier_keys(identity.family, identity.key.rpartition("|")[0] + "|")
            return replace(identity, key=keys[0]) if len(keys) == 1 else identity
        return identity

    def _note(self, name: str, folded: str, mark: str) -> None:
        if self._seen.get(folded, mark) != mark and name not in self.kept_apart:
            self.kept_apart.append(name)
        elif len(self._seen) < _REMEMBERED:
            self._seen[folded] = mark

    @cached_property
    def _name_counts(self) -> Counter[int]:
        return Counter(hash(_folded(name)) for layout in self._layouts for name in _names(layout))

    @cached_property
    def _listed_companies(self) -> dict[str, tuple[str, str | None] | None]:
        """Those that have a row of their own, to which another column or sheet may refer. None for namesakes."""
        listed: dict[str, tuple[str, str | None] | None] = {}
        for layout in self._layouts:
            subject = layout.nodes[0]
            if subject.type is not None and subject.type.family == "Organization":
                key_columns = self._key_columns_for(layout, subject, subject.type)
                for _, cells in layout.table.rows():
                    name, marks = _folded(cells[subject.index]), key_columns.marks(cells)
                    listed[name] = marks if listed.get(name, marks) == marks else None
        return listed

    @cached_property
    def _party_marks(self) -> dict[str, tuple[str, str | None] | None]:
        """A table of owners often gives a number or a birth date on one of a name's rows only. None for namesakes."""
        stated: dict[str, tuple[str, str | None] | None] = {}
        for layout in self._layouts:
            parties = (
                {each: _party_columns(layout, each) for each in layout.ownership.parties} if layout.ownership else {}
            )
            for _, cells in layout.table.rows() if parties else ():
                for column, key_columns in parties.items():
                    if any(marks := key_columns.marks(cells)):
                        name = party_name(cells[column.index])
                        stated[name] = marks if stated.get(name, marks) == marks else None
        return stated

    def _key_columns_for(self, layout: Layout, column: TableColumn, node_type: NodeType) -> _KeyColumns:
        if layout.ownership:
            return _party_columns(layout, column)
        is_subject = column is layout.nodes[0] and not layout.is_edge_list
        own = [each for each in layout.table.columns if each.owner is column or (is_subject and each.owner is None)]
        own = sorted((each for each in own if each is not column), key=lambda each: each.name)
        registry = next((each for each in own if each.name == node_type.registry_field), None)
        jurisdiction = registry and next(
            (each for each, to in standard_fields(layout).items() if to == (JURISDICTION, column)), None
        )
        if self._merge_names or layout.is_edge_list:
            return _KeyColumns([], [], registry, jurisdiction)
        if node_type.family != "Person":
            places = [each for each in own if headings.PLACES.intersection(headings.words_of(each.heading))]
            return _KeyColumns([], places if is_subject else [], registry, jurisdiction)
        described = [each for each in own if each.makes_nodes or each.read_as in ("field", "date")]
        return _KeyColumns(
            layout.personal(column), described if is_subject else layout.nodes[:1], registry, jurisdiction
        )


def _party_columns(layout: Layout, party: TableColumn) -> _KeyColumns:
    own = {each.name: each for each in layout.table.columns if each.owner is party}
    place = next((each for each, to in standard_fields(layout).items() if to == (JURISDICTION, party)), None)
    return _KeyColumns([], [own["birth_date"]] if "birth_date" in own else [], own.get("registry_number"), place)


def _names(layout: Layout) -> Iterator[str]:
    """Yields the names in the columns whose namesakes are kept apart."""
    columns = [each for each in layout.nodes if each is layout.nodes[0] or (each.type and each.type.family == "Person")]
    for _, cells in layout.table.rows():
        for column in columns:
            yield " ".join(cells[each.index] for each in layout.name_parts.get(column, [column]))


def _folded(text: str) -> str:
    folded = " ".join(text.casefold().split())
    return "" if folded in NOTHING else folded if folded.isascii() else folded.translate(_PLAIN_MARKS)
