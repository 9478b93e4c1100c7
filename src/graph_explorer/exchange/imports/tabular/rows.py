"""From the rows of a table to nodes and links."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from graph_explorer.exchange.imports.items import ImportedLink, ImportedNode, ImportNotes, Item, RejectedRow, shortened
from graph_explorer.exchange.imports.tabular import headings
from graph_explorer.exchange.imports.tabular.cells import NOTHING
from graph_explorer.exchange.imports.tabular.columns import OWNED, OWNER, TableColumn
from graph_explorer.exchange.imports.tabular.layout import Layout
from graph_explorer.exchange.imports.tabular.namesakes import RowNamesakes
from graph_explorer.exchange.imports.tabular.ownership_rows import OwnershipRows
from graph_explorer.exchange.imports.tabular.standard_fields import families_with, standard_cell, standard_fields
from graph_explorer.exchange.imports.tabular.values import (
    is_company_name,
    natural_identity,
    split_names,
    split_values,
    type_named,
)
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.identity import Identity
from graph_explorer.model.normalise import MAX_VALUE_CHARS
from graph_explorer.model.recognise import recognise
from graph_explorer.model.types import NodeType, Types
from graph_explorer.resolution.jurisdictions import is_placeholder
from graph_explorer.resolution.periods import date_role
from graph_explorer.store.facts import NOTE, TAG
from graph_explorer.store.writing.observation import link_key

_HAS_PASSWORD = re.compile(r"//[^/\s]*:[^/\s]*@")
_REMARK = re.compile(r"^\*|:(\s|$)")
_REMEMBERED = 5_000
_LINES_SHOWN = 10


class RowReader:
    def __init__(self, layout: Layout, types: Types, namesakes: RowNamesakes, remarks: ImportNotes) -> None:
        self._layout, self._types, self._namesakes, self._remarks = layout, types, namesakes, remarks
        self._sheet = layout.table.sheet.name
        columns = layout.table.columns
        self._fields = [each for each in columns if each.read_as in ("field", "number", "date", "tags", "notes")]
        on_link = ((each, headings.ON_THE_LINK.get(each.name) or date_role(each.name)) for each in columns)
        self._on_link = [(each, name) for each, name in on_link if name]
        self._first_dates: dict[tuple[str, ...], dict[str, Any]] = {}
        self._standard_fields = standard_fields(layout)
        self._type_column, self._relation_column = layout.with_role("type"), layout.with_role("relation")
        self._platform_column = layout.table.column("platform")
        self._bare_names = {each for each in layout.nodes if headings.suggested(each.heading) == "name"}
        self._platforms = {each: set(headings.words_of(each.heading)) & headings.PLATFORMS for each in layout.nodes}
        self._places = {each: f", column {each.heading}" if len(columns) > 1 else "" for each in columns}
        self._relations = {each: layout.relation(each) or "related_to" for each in layout.nodes}
        self._is_wide = sum(bool(each.samples) for each in columns) > 1
        self._doubts: dict[str, list[int]] = {}
        self._known: dict[tuple[str, str, str], Identity] = {}
        held = layout.ownership
        self._ownership = OwnershipRows(layout.table, held, remarks, self._doubt) if held else None

    def rows(self) -> Iterator[list[Item]]:
        """Yields the nodes and links of each row."""
        start = "line" if self._layout.table.sheet.is_list else f"sheet {self._sheet}, row" if self._sheet else "row"
        read: Callable[..., list[Item]] = self._edge_row if self._layout.is_edge_list else self._subject_row
        read = self._ownership_row if self._ownership else read
        for line, cells in self._ownership.rows() if self._ownership else self._layout.table.rows(self._remarks):
            if max(map(len, cells)) > MAX_VALUE_CHARS:
                self._remarks.leave_out(line, message("table.long_cell", limit=MAX_VALUE_CHARS), self._sheet)
                continue
            refused: list[tuple[TableColumn, str, str]] = []
            row = f"{start} {line}"
            named = {each: self._entities(each, cells, row, refused) for each in self._layout.nodes}
            items = read(named, cells, row, line)
            if len(items) == 1 and self._is_wide and self._is_remark(items[0], cells, line):
                self._remarks.leave_out(line, message("table.remark_row"), self._sheet)
                continue
            for column, value, problem in refused:
                shown = None if _HAS_PASSWORD.search(value) else value
                where: dict[str, Any] = {"sheet": self._sheet, "column": column.heading, "value": shown and shown[:200]}
                self._remarks.bad(RejectedRow(line=line, **where, problem=shortened(problem), left_out=not items))
                if items and shown and isinstance(items[0], ImportedNode):
                    items[0].fields.append((f"{column.name}_as_typed", value, row + self._places[column]))
            if not items and not refused:
                needed = [each.heading for each in self._layout.nodes[:5]]
                self._remarks.leave_out(line, message("table.no_value", columns=needed), self._sheet)
            yield items
        self._warn_of_doubts()

    def _is_remark(self, item: Item, cells: list[str], line: int) -> bool:
        """Of a name that is alone in its row, as `Source: own calls` below a table is."""
        text, *others = filter(None, cells)
        if others or not isinstance(item, ImportedNode) or not item.identity.key.startswith("in:"):
            return False
        if text.isupper() and not _REMARK.search(text):
            self._doubt(message("table.capitals_alone"), line)
        return bool(_REMARK.search(text))

    def _doubt(self, doubt: str, line: int) -> None:
        if len(lines := self._doubts.setdefault(doubt, [])) <= _LINES_SHOWN:
            lines.append(line)

    def _warn_of_doubts(self) -> None:
        for doubt, lines in self._doubts.items():
            shown, has_more = lines[:_LINES_SHOWN], len(lines) > _LINES_SHOWN
            place = message("table.lines_and_more" if has_more else "table.lines", lines=shown)
            place = message("table.in_sheet", sheet=self._sheet, lines=place) if self._sheet else place
            self._remarks.warn(message("table.doubtful_rows", doubt=doubt, place=place))

    def _subject_row(
        self, named: dict[TableColumn, list[ImportedNode]], cells: list[str], row: str, line: int
    ) -> list[Item]:
        entities = [entity for each in named.values() for entity in each]
        if not entities:
            return []
        subject = entities[0]
        items: list[Item] = [*entities]
        for column in self._fields:
            if text := cells[column.index]:
                owner = (named[column.owner][:1] if column.owner else None) or (subject,)
                locator = row + self._places[column]
                if column not in self._standard_fields or not self._fill_standard_field(named, column, text, locator):
                    self._describe(owner[0], column, text, locator)
        if subject.fields and not named[first := self._layout.nodes[0]]:
            self._doubt(message("table.no_subject", column=first.heading), line)
        stated = headings.field_name(cells[self._relation_column.index]) if self._relation_column else ""
        for column, targets in named.items():
            source = ((named[column.owner][:1] if column.owner else None) or (subject,))[0]
            for target in targets:
                if target.identity.key != source.identity.key or target.identity.family != source.identity.family:
                    relation = stated or self._relations[column]
                    fields, key = self._job_fields(source, relation, target, cells) if self._on_link else ({}, "")
                    items.append(ImportedLink(source, relation, target, fields, row, line, key))
        return items

    def _ownership_row(
        self, named: dict[TableColumn, list[ImportedNode]], cells: list[str], row: str, line: int
    ) -> list[Item]:
        assert self._ownership is not None
        for column in self._fields:
            if column.owner and len(named[column.owner]) == 1 and (text := cells[column.index]):
                locator = row + self._places[column]
                if column not in self._standard_fields or not self._fill_standard_field(named, column, text, locator):
                    self._describe(named[column.owner][0], column, text, locator)
        others = [
            ImportedLink(source, self._relations[column], target, {}, row, line, "")
            for column, targets in named.items()
            for source in (named[column.owner][:1] if column.owner else ())
            for target in targets
        ]
        entities = [entity for each in named.values() for entity in each]
        return [*entities, *self._ownership.links(named, cells, row, line), *others]

    def _fill_standard_field(
        self, named: dict[TableColumn, list[ImportedNode]], column: TableColumn, text: str, locator: str
    ) -> bool:
        """Returns whether that is all. A column with another name, such as `AKA`, also fills a field of that name."""
        field, owner = self._standard_fields[column]
        entities = [each for each in named[owner][:1] if each.identity.family in families_with(field)]
        for entity in entities if not is_placeholder(text) else ():
            entity.fields.append((field, standard_cell(field, column, text), locator))
        return bool(entities) and column.name == field

    def _job_fields(
        self, source: ImportedNode, relation: str, target: ImportedNode, cells: list[str]
    ) -> tuple[dict[str, Any], str]:
        """Returns the link's fields and its key.

        Release 0.1.0 knew only the headings of `ON_THE_LINK`. The first link keeps the key that those give.
        """
        is_job = {source.identity.family, target.identity.family} == {"Person", "Organization"}
        given = [(each, name) for each, name in self._on_link if is_job and cells[each.index]]
        keyed = {name: each.value(cells[each.index]) for each, name in given if each.name in headings.ON_THE_LINK}
        fields, key = {name: each.value(cells[each.index]) for each, name in given} | keyed, link_key(keyed)
        if any(each.name not in headings.ON_THE_LINK for each, _ in self._on_link):
            first = self._first_dates.setdefault((source.identity.key, relation, target.identity.key, key), fields)
            key = key if first == fields else f"{link_key(fields)}+"
        return fields, key

    def _edge_row(
        self, named: dict[TableColumn, list[ImportedNode]], cells: list[str], row: str, line: int
    ) -> list[Item]:
        sources, targets = named.values()
        if bool(sources) != bool(targets):
            self._doubt(message("table.one_end"), line)
        fields = {each.name: each.value(cells[each.index]) for each in self._fields if cells[each.index]}
        stated = headings.field_name(cells[self._relation_column.index]) if self._relation_column else ""
        relation = stated or self._relations[self._layout.nodes[1]]
        links = [
            ImportedLink(one, relation, other, fields, row, line, link_key(fields))
            for one in sources
            for other in targets
        ]
        return [*sources, *targets, *links]

    def _describe(self, entity: ImportedNode, column: TableColumn, text: str, locator: str) -> None:
        if column.read_as == "tags":
            entity.fields.append((TAG, [tag for each in re.split(r"[,;|\n]", text) if (tag := each.strip())], locator))
        elif column.read_as == "notes":
            entity.fields.append((NOTE, [text], locator))
        else:
            name = f"{column.name}_as_typed" if column.name in entity.identity.fields else column.name
            entity.fields.append((name, column.value(text), locator))

    def _entities(self, column: TableColumn, cells: list[str], row: str, refused: list[Any]) -> list[ImportedNode]:
        parts = self._layout.name_parts.get(column)
        text = " ".join(filter(None, (cells[each.index] for each in parts))) if parts else cells[column.index]
        if not text or (len(text) < 8 and text.casefold() in NOTHING):
            return []
        node_type, entities = self._type_of(column, text, cells), []
        is_subject = column is self._layout.nodes[0] and not self._ownership
        are_names = node_type.natural_key is None and ";" in text and not is_subject
        for value in split_names(text) if are_names else split_values(text, node_type):
            if self._ownership and column.read_as in (OWNER, OWNED):
                node_type = self._types[self._ownership.type_of(column, value, cells)]
            try:
                identity = self._identity(column, value, node_type, cells)
            except InputError as error:
                refused.append((column, value, str(error)))
            else:
                entities.append(ImportedNode(identity, row + self._places[column], chosen=column.mapped))
        return entities

    def _type_of(self, column: TableColumn, text: str, cells: list[str]) -> NodeType:
        is_subject = column is self._layout.nodes[0]
        if is_subject and self._type_column and (stated := type_named(cells[self._type_column.index], self._types)):
            return stated
        if column.read_as in (OWNER, OWNED):
            return self._types["Organization"]  # until each name in the cell is looked at
        if column.type is None:
            recognised = recognise(text)
            return self._types["Concept" if recognised == "text" and self._layout.is_edge_list else recognised]
        if column in self._bare_names and column.read_as == "Person" and not column.mapped and is_company_name(text):
            return self._types["Organization"]
        return column.type

    def _identity(self, column: TableColumn, value: str, node_type: NodeType, cells: list[str]) -> Identity:
        if node_type.natural_key is None or (self._layout.is_edge_list and node_type.name == "Concept"):
            return self._namesakes.identify(self._layout, column, value, node_type, cells)
        platform = ""
        if node_type.natural_key == "account":
            stated = cells[self._platform_column.index].lower() if self._platform_column else ""
            platform = next(iter(self._platforms[column]), stated)
        if (identity := self._known.get((node_type.name, value, platform))) is None:
            if len(self._known) == _REMEMBERED:
                self._known.clear()
            identity = self._known[node_type.name, value, platform] = natural_identity(value, node_type, platform)
        return identity
