"""Reading a run's targets from any file that an import reads."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from graph_explorer.exchange.formats import IMPORTS, format_of
from graph_explorer.exchange.imports.importer import TABLES, file_items
from graph_explorer.exchange.imports.input_file import input_file
from graph_explorer.exchange.imports.items import ImportedNode, ImportOptions
from graph_explorer.exchange.imports.lineage import Lineage
from graph_explorer.exchange.imports.own_json.json_sections import Sections, holds_entities
from graph_explorer.exchange.imports.own_json.records import NodeRecord
from graph_explorer.exchange.imports.reading import ImportContext
from graph_explorer.exchange.imports.tabular.cells import NOTHING
from graph_explorer.exchange.imports.tabular.columns import ANY, OWNED, OWNER, TableColumn
from graph_explorer.exchange.imports.tabular.layout import Layout, lay_out
from graph_explorer.exchange.imports.tabular.table import ParsedTable, read_tables
from graph_explorer.exchange.imports.tabular.values import natural_identity, split_values
from graph_explorer.messages import joined, message
from graph_explorer.model.errors import InputError
from graph_explorer.model.identity import Identity
from graph_explorer.model.ids import is_id
from graph_explorer.model.types import Types

# What else serves, when no column is of a type that the enricher applies to.
_STAND_INS = {"Url": ("Domain", "IPAddress"), "Account": ("Url",), "text": ("Person", "Organization", "Concept")}


def read_targets(
    file: Path,
    types: Types,
    applies_to: Sequence[str],
    chosen_type: str | None,
    notify: Callable[[str], None] = lambda notice: None,
) -> list[str]:
    """The values or node ids of a list, the column of a table that fits, or the nodes of a graph that fit."""
    wanted = [chosen_type] if chosen_type else applies_to
    families = list(dict.fromkeys(types[each].family for each in wanted if each in types))
    with input_file(file) as opened:
        format = "list"
        with suppress(InputError):
            format = format_of(opened.name, None, IMPORTS)
        format = "ftm" if format == "json" and holds_entities(opened) else format
        context = ImportContext(
            file=opened, format=format, types=types, choices=ImportOptions(), lineage=Lineage((), "", opened.sha256)
        )
        tables = read_tables(opened, format, types, context.choices, context.remarks) if format in TABLES else None
        if tables is None or (tables and tables[0].is_ours):
            values = _from_nodes(context, families)
        else:
            values = _from_tables(tables, context, families, notify)
    if not values and context.remarks.bad_rows:
        raise InputError(joined(message("target.none_in_file", file=file), context.remarks.bad_rows[0].located))
    if not values:
        raise InputError(message("target.no_such_values", file=file, types=" or ".join(families)))
    for bad in context.remarks.bad_rows:
        where = message("target.line_left_out" if bad.left_out else "target.line", file=opened.name, line=bad.line)
        notify(joined(where, bad.problem))
    return list(dict.fromkeys(values))


def _from_nodes(context: ImportContext, families: list[str]) -> list[str]:
    if context.format == "json":
        nodes = (each for _, each in Sections(context.file).records("nodes", NodeRecord))
        return [each["key" if each["family"] == "Url" else "label"] for each in nodes if each["family"] in families]
    identities = (each.identity for each in file_items(context) if isinstance(each, ImportedNode))
    return [_value(each) for each in identities if each.family in families]


def _value(identity: Identity) -> str:
    return identity.key if identity.family == "Account" else next(iter(identity.fields.values()))


def _from_tables(
    tables: list[ParsedTable], context: ImportContext, families: list[str], notify: Callable[[str], None]
) -> list[str]:
    layouts = [lay_out(table, context.types, context.choices) for table in tables]
    stand_ins = [each for family in families for each in _STAND_INS.get(family, ())]
    for wanted in (families, [ANY], stand_ins):
        found = [(layout, column) for layout in layouts if (column := _fitting(layout, wanted))]
        if found:
            break
    else:  # a table of one column is a list, whatever its heading
        used = [(layout, each) for layout in layouts for each in layout.table.columns if each.samples]
        found = used if len(used) == 1 else []
    for layout, column in found:
        if sum(bool(each.samples) for each in layout.table.columns) > 1:
            notify(message("target.from_column", column=column.heading, file=context.file.name))
    return [value for layout, column in found for value in _column_values(layout, column, context)]


def _fitting(layout: Layout, families: list[str]) -> TableColumn | None:
    def family(column: TableColumn) -> str:
        return column.type.family if column.type else {OWNED: "Organization", OWNER: "Person"}.get(column.read_as, ANY)

    fitting = [each for each in layout.nodes if family(each) in families]
    return max(fitting, key=lambda each: len(each.samples), default=None)


def _column_values(layout: Layout, column: TableColumn, context: ImportContext) -> Iterator[str]:
    parts = layout.name_parts.get(column, [column])
    for line, cells in layout.table.rows(context.remarks):
        text = " ".join(filter(None, (cells[each.index] for each in parts)))
        if not text or text.casefold() in NOTHING:
            continue
        if column.type is None or column.type.natural_key is None or is_id("n", text):
            yield text
            continue
        for value in split_values(text, column.type):
            try:
                yield _value(natural_identity(value, column.type))
            except InputError as error:
                context.remarks.leave_out(line, error)
