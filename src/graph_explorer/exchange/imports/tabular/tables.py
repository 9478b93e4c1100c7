"""Importing the tables of a spreadsheet or a list."""

from collections.abc import Iterator

from graph_explorer.exchange.imports.items import Item
from graph_explorer.exchange.imports.reading import ImportContext
from graph_explorer.exchange.imports.tabular.columns import ANY
from graph_explorer.exchange.imports.tabular.layout import Layout, lay_out
from graph_explorer.exchange.imports.tabular.namesakes import RowNamesakes
from graph_explorer.exchange.imports.tabular.rows import RowReader
from graph_explorer.exchange.imports.tabular.table import ParsedTable, read_tables
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError

_ROWS_PREVIEWED = 3


def table_items(context: ImportContext) -> Iterator[Item]:
    types, choices, remarks, lineage = context.types, context.choices, context.remarks, context.lineage
    tables = read_tables(context.file, context.format, types, choices, remarks)
    if tables and tables[0].is_ours:
        context.is_ours = True
        for table in tables:
            yield from context.own_nodes.table_items(table)
        return
    layouts = _with_nodes([lay_out(table, types, choices) for table in tables], context)
    has_names = any(map(_has_names, layouts))
    scope = lineage.settle(row for layout in layouts for row in _row_texts(layout)) if has_names else ""
    if lineage.parent:  # a few more rows must not move the fields to another column
        subjects = set(lineage.parent.get("subjects", ()))
        layouts = [layout.about(subjects) if choices.subject is None else layout for layout in layouts]
    context.layouts = layouts
    namesakes = RowNamesakes(layouts, scope, context.earlier_keys if lineage.parent else None, choices.merge_names)
    for layout in sorted(layouts, key=lambda each: each.is_edge_list):
        for number, items in enumerate(filter(None, RowReader(layout, types, namesakes, remarks).rows())):
            if number < _ROWS_PREVIEWED:
                context.first_rows.append(items)
            yield from items
    if namesakes.kept_apart:
        remarks.warn(message("table.namesakes", names=namesakes.kept_apart))


def _has_names(layout: Layout) -> bool:
    named = any(each.type is not None and each.type.natural_key is None for each in layout.nodes)
    return named or layout.is_edge_list or layout.with_role("type") is not None


def _with_nodes(layouts: list[Layout], context: ImportContext) -> list[Layout]:
    """A sheet of notes beside the data is passed over."""
    usable = [each for each in layouts if each.nodes]
    usable = [each for each in usable if each.table.header_line or not _is_prose(each)] or usable
    context.passed_over = [each for each in layouts if each not in usable]
    if not usable:
        raise InputError(_why_no_nodes([each.table for each in layouts], context.file.name))
    for layout in context.passed_over:
        context.remarks.warn(message("table.sheet_without_nodes", sheet=layout.table.sheet.name))
    return usable


def _is_prose(layout: Layout) -> bool:
    return all(
        each.read_as == ANY and all(" " in text or "." not in text for text in each.samples) for each in layout.nodes
    )


def _why_no_nodes(tables: list[ParsedTable], name: str) -> str:
    used = [each for table in tables for each in table.columns if each.samples]
    if not used:
        return message("table.no_rows", file=name)
    wordy = next((each for each in used if any(map(str.isalpha, each.samples[0])) and not each.convert), used[0])
    return message("table.no_node_column", file=name, columns=[each.heading for each in used], example=wordy.heading)


def _row_texts(layout: Layout) -> Iterator[tuple[str, str]]:
    """Without figures, which each format spells in its own way."""
    columns = sorted(layout.table.columns, key=lambda each: each.name)
    named = [each.index for each in columns if each.makes_nodes or each.read_as == "last_name"]
    rest = [each.index for each in columns if each.read_as == "field"]
    for _, cells in layout.table.rows():
        yield "\t".join([cells[at] for at in named if cells[at]]), "\t".join([cells[at] for at in rest if cells[at]])
