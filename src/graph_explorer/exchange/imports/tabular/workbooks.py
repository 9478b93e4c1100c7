"""Excel and OpenDocument workbooks, as numbered rows of text."""

import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from graph_explorer.exchange.imports.input_file import InputFile
from graph_explorer.exchange.imports.items import ImportNotes
from graph_explorer.exchange.imports.tabular.sheets import Row, Sheet
from graph_explorer.exchange.imports.tabular.unread import sheet_chunks, unread_parts
from graph_explorer.ingest.spreadsheets.cell_formats import Formats, FormatsError, cell_formats, column_number
from graph_explorer.ingest.spreadsheets.number_formats import currency_of
from graph_explorer.ingest.spreadsheets.opening import open_workbook
from graph_explorer.ingest.spreadsheets.shown_rows import shown_rows
from graph_explorer.messages import joined, message
from graph_explorer.model.errors import InputError, suggestion

MAX_UNPACKED_BYTES = 1024**3
MAX_CELLS = 30_000_000
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d{1,9})"[^>/]*>')


def workbook_sheets(file: InputFile, only: str | None, remarks: ImportNotes) -> list[Sheet]:
    try:
        if file.head.startswith(b"PK"):
            _check_size(file)
        with file.path.open("rb") as opened:
            book = open_workbook(opened)
        loaded = {name: book.get_sheet_by_name(name) for name in _wanted(book, only, file.name, remarks)}
        formats, sheets = _formats(file, remarks), []
        for name, each in loaded.items():
            rows = partial(_rows, each, _without_one_currency(formats.get(name, {}), name, remarks))
            sheets += [Sheet(rows, name, writes_decimal_point=True)] if each.start else []
        for warning in unread_parts(file, sheets):
            remarks.warn(warning)
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise InputError(message("table.unreadable_workbook", file=file.name, reason=error)) from error
    return sheets


def _wanted(book: CalamineWorkbook, only: str | None, name: str, remarks: ImportNotes) -> list[str]:
    sheets = {each.name: each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet}
    if only is not None:
        if not (named := [each for each in sheets if each.casefold() == only.casefold()]):
            raise InputError(
                joined(message("table.unknown_sheet", file=name, sheet=only, known=sheets), suggestion(only, sheets))
            )
        return named
    for each in sheets.values():
        if each.visible != SheetVisibleEnum.Visible:
            remarks.warn(message("table.hidden_sheet", sheet=each.name))
    return [each.name for each in sheets.values() if each.visible == SheetVisibleEnum.Visible]


def _check_size(file: InputFile) -> None:
    """A sheet is held as a full rectangle, so one stray cell far from the rest can ask for gigabytes."""
    with zipfile.ZipFile(file.path) as archive:
        if sum(each.file_size for each in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(message("table.workbook_too_large", file=file.name))
        for member in (name for name in archive.namelist() if "sheet" in name.lower()):
            width = height = 0
            for cells in map(_FILLED_CELL.findall, sheet_chunks(archive, member)):
                width = max(width, *map(column_number, {column.decode() for column, _ in cells}), 0)
                height = max(height, int(cells[-1][1]) if cells else 0)
            if width * height > MAX_CELLS:
                raise InputError(
                    message("table.sheet_too_large", file=file.name, rows=height, columns=width, limit=MAX_CELLS)
                )


def _formats(file: InputFile, remarks: ImportNotes) -> dict[str, Formats]:
    try:
        return cell_formats(file.path)
    except FormatsError as error:
        remarks.warn(message("table.unreadable_formats", reason=error))
        return {}


def _without_one_currency(formats: Formats, sheet: str, remarks: ImportNotes) -> Formats:
    """Sums of money stay numbers, unless their column mixes currencies."""
    kept = {}
    for column, codes in formats.items():
        currencies = set(map(currency_of, set(codes.values()))) - {""}
        if len(currencies) == 1:
            remarks.warn(message("table.currency", column=column + 1, sheet=sheet, currency=currencies.pop()))
            codes = {row: code for row, code in codes.items() if not currency_of(code)}
        kept[column] = codes
    return kept


def _rows(sheet: CalamineSheet, formats: Formats) -> Iterator[Row]:
    """Columns count from the first that is used. A cell merged downwards counts for each of its rows."""
    left = sheet.start[1] if sheet.start else 0
    merged: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        merged[top].append((column - left, bottom))
    carried: dict[int, tuple[int, str]] = {}
    for index, cells in enumerate(shown_rows(sheet, formats)):
        if not any(map(str.strip, cells)):
            continue
        for column, (bottom, text) in carried.items():
            if index <= bottom:
                cells[column] = text
        carried |= {at: (bottom, cells[at]) for at, bottom in merged.get(index, ()) if 0 <= at < len(cells)}
        yield index + 1, cells
