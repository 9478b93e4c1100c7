"""A sheet with its header found and its columns understood."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from statistics import median_low

from graph_explorer.exchange import flat
from graph_explorer.exchange.imports.input_file import InputFile
from graph_explorer.exchange.imports.items import ImportNotes, ImportOptions, RejectedRow
from graph_explorer.exchange.imports.tabular.cells import NOTHING, clean
from graph_explorer.exchange.imports.tabular.columns import ANY, TableColumn, map_column, recognise_column
from graph_explorer.exchange.imports.tabular.header import ROWS_TO_SEARCH, find_header
from graph_explorer.exchange.imports.tabular.headings import field_name, is_known, suggested
from graph_explorer.exchange.imports.tabular.sheets import Row, Sheet, text_sheet
from graph_explorer.messages import joined, message
from graph_explorer.model.errors import InputError, suggestion
from graph_explorer.model.recognise import recognise
from graph_explorer.model.types import Types

MAX_COLUMNS = 2_000
_SAMPLES = 200
_TOTALS = frozenset({"total", "totals", "grand total", "subtotal", "sum", "suma", "summe", "gesamt", "totale"})


@dataclass
class ParsedTable:
    sheet: Sheet
    header_line: int  # 0 when there is no header
    columns: list[TableColumn]
    written: list[str]  # the header's cells
    usual_length: int  # of a row, with any empty cells that the program adds at its end

    @property
    def is_ours(self) -> bool:
        return {flat.KEY, "id", "type", "label"} <= {each.heading for each in self.columns}

    def raw_rows(self) -> Iterator[Row]:
        return (row for row in self.sheet.rows() if row[0] > self.header_line)

    def rows(self, remarks: ImportNotes | None = None) -> Iterator[Row]:
        """Yields cleaned rows as wide as the header. Rows that hold no data are left out and noted in `remarks`."""
        width, first, last_line, second_table = len(self.columns), True, self.header_line, 0
        heading_cells = [each.casefold() for each in self.written]
        for line, raw in self.raw_rows():
            cells = list(map(clean, raw))
            problem = _not_data(cells, width, first and self.header_line > 0)
            cells, first = cells if len(cells) == width else cells[:width] + [""] * (width - len(cells)), False
            follows_gap, last_line = line > last_line + 1, line
            if cells[0].casefold() in ("", heading_cells[0]) and _repeats(cells, heading_cells):
                second_table = 0
                continue
            if follows_gap and self.header_line and _is_header(cells):
                second_table = line
            if second_table:
                problem = message("table.second_table", line=second_table)
            if problem is None and (doubt := self._wrong_length(raw)):
                if self._has_shifted(cells):
                    problem = doubt
                elif remarks is not None:
                    remarks.bad(RejectedRow(line=line, problem=doubt, left_out=False))
            if remarks is not None:
                remarks.rows += 1
            if problem is None:
                yield line, cells
            elif remarks is not None:
                remarks.leave_out(line, problem, self.sheet.name)

    def _wrong_length(self, raw: list[str]) -> str | None:
        """Text does not say which cell a row lacks, or has too many, so any of its values may have moved."""
        if not self.header_line or self.sheet.name is not None or len(raw) == len(self.written):
            return None
        named = max((at for at, heading in enumerate(self.written, 1) if heading), default=0)
        if named <= len(raw) <= max(len(self.written), self.usual_length):
            return None
        if len(raw) < named and recognise(raw[-1][:2000]) == suggested(self.columns[len(raw) - 1].heading):
            return None  # its last value is in the right column, so only empty cells are missing
        return message("table.wrong_length", count=len(raw), expected=named)

    def _has_shifted(self, cells: list[str]) -> bool:
        """Whether an address or a phone number stands outside the column that its heading gives to such values."""
        meant = [suggested(each.heading) for each in self.columns]
        kinds = [recognise(cell[:2000]) for cell in cells]
        misplaced = {kind for kind, heading in zip(kinds, meant, strict=True) if kind != heading and heading}
        return any(heading in misplaced and kind != heading for kind, heading in zip(kinds, meant, strict=True))

    def column(self, name: str) -> TableColumn | None:
        """By its heading in any letter case, or by its number. In a workbook, `Sheet!Heading` names one sheet's."""
        if self.sheet.name is not None:
            name = name.removeprefix(f"{self.sheet.name}!")
        wanted = field_name(name)
        exact = (each for each in self.columns if each.heading == name.strip())
        near = (each for each in self.columns if wanted and wanted in (field_name(each.heading), each.name))
        numbered = (each for each in self.columns if str(each.index + 1) == wanted)
        return next(exact, None) or next(near, None) or next(numbered, None)


def read_tables(
    file: InputFile, format: str, types: Types, choices: ImportOptions, remarks: ImportNotes
) -> list[ParsedTable]:
    """The content decides between a workbook and text, since programs save either under the other's extension."""
    if file.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from graph_explorer.exchange.imports.tabular.workbooks import workbook_sheets

        sheets = workbook_sheets(file, choices.sheet, remarks)
    else:
        _check_is_text(file, format, choices)
        sheets = [text_sheet(file, maybe_list=format == "list")]
        if not file.encoding.startswith("utf") and not file.chosen_encoding:
            remarks.warn(message("table.not_utf8", encoding=file.encoding, example=file.example()))
    tables = [_with_header(sheet, choices, remarks) for sheet in sheets]
    if ours := [table for table in tables if table.is_ours]:
        if choices.mapping or choices.type or choices.subject or choices.link:
            raise InputError(message("table.own_export", file=file.name, column=flat.KEY))
        return ours
    for name in [*choices.mapping, *filter(None, [choices.subject]), *(choices.link or ())]:
        if not any(table.column(name) for table in tables):
            known = [each.heading for table in tables for each in table.columns]
            raise InputError(
                joined(
                    message("table.unknown_column", file=file.name, column=name, known=known), suggestion(name, known)
                )
            )
    for table in tables:
        _recognise_columns(table, types, choices, remarks)
    return tables


def _check_is_text(file: InputFile, format: str, choices: ImportOptions) -> None:
    start = next(file.lines(), "").lstrip().lower()
    if start.startswith(("<!doctype", "<html", "<?xml", "<table", "%pdf-")):
        raise InputError(message("table.not_a_table", file=file.name))
    if start.startswith(("# netscape http cookie file", "# http cookie file")):
        raise InputError(message("table.holds_cookies", file=file.name))
    if format == "xlsx" and file.name.lower().endswith("x"):
        raise InputError(message("table.not_a_workbook", file=file.name))
    if choices.sheet is not None:
        raise InputError(message("table.no_sheets", file=file.name))


def _with_header(sheet: Sheet, choices: ImportOptions, remarks: ImportNotes) -> ParsedTable:
    top = list(islice(sheet.rows(), max(ROWS_TO_SEARCH, choices.header or 0)))
    if choices.header is not None:
        found = next((index for index, row in enumerate(top) if row[0] == choices.header), None)
        if found is None and choices.header:
            raise InputError(message("table.empty_header", line=choices.header))
    elif top and flat.KEY in top[0][1]:
        found = 0
    else:
        found = find_header(top, {field_name(name) for name in choices.mapping}, is_list=sheet.is_list)
    if found:
        header = message("table.header_of_sheet", sheet=sheet.name) if sheet.name else message("table.header")
        remarks.warn(message("table.above_header", header=header, line=top[found][0]))
    if found is None:
        written = [""] * max((len(cells) for _, cells in top), default=0)
    else:
        written = top[found][1] if flat.KEY in top[found][1] else [" ".join(clean(c).split()) for c in top[found][1]]
    if len(written) > MAX_COLUMNS and any(written[MAX_COLUMNS:]):
        raise InputError(message("table.too_many_columns", limit=MAX_COLUMNS))
    written, lengths = written[:MAX_COLUMNS], [len(cells) for _, cells in top[(found or 0) + 1 :]]
    columns = _columns(written, remarks)
    return ParsedTable(sheet, 0 if found is None else top[found][0], columns, written, median_low(lengths or [0]))


def _columns(written: list[str], remarks: ImportNotes) -> list[TableColumn]:
    """Each gets a heading of its own, since a mapping names a column by that."""
    columns: dict[str, TableColumn] = {}
    for index, heading in enumerate(written):
        name = base = field_name(heading) or f"column_{index + 1}"
        repeat = 1
        while name in columns:
            name = f"{base}_{(repeat := repeat + 1)}"
        own = f"{heading} ({repeat})" if heading and heading in written[:index] else heading
        if own != heading:
            remarks.warn(message("table.repeated_heading", number=index + 1, heading=heading, name=own))
        columns[name] = TableColumn(index, own or f"column {index + 1}", name)
    return list(columns.values())


def _recognise_columns(table: ParsedTable, types: Types, choices: ImportOptions, remarks: ImportNotes) -> None:
    unsampled = list(table.columns)
    for _, cells in table.rows():
        for column in unsampled:
            if (text := cells[column.index]) and text.casefold() not in NOTHING:
                column.samples.append(text)
        if not (unsampled := [each for each in unsampled if len(each.samples) < _SAMPLES]):
            break
    mapped = {table.column(name): choice for name, choice in choices.mapping.items()}
    for column in table.columns:
        if column in mapped:
            map_column(column, mapped[column], types, remarks, table.sheet.writes_decimal_point)
        else:
            recognise_column(column, types, remarks, table.sheet.writes_decimal_point)
    _one_field_each(table.columns)
    used = [each for each in table.columns if each.samples]
    if len(used) == 1 and not used[0].mapped and (not table.header_line or suggested(used[0].heading) == ANY):
        used[0].become(ANY, types)


def _one_field_each(columns: list[TableColumn]) -> None:
    """Two headings can mean one field, as `CIF` and `LEI` do. The later column must not overwrite the earlier."""
    filled = [each for each in columns if each.samples and not each.mapped]
    for at, column in enumerate(filled):
        if any(earlier.name == column.name for earlier in filled[:at]):
            column.name = field_name(column.heading)


def _not_data(cells: list[str], width: int, is_first: bool) -> str | None:
    if len(cells) > width and any(cells[width:]):
        return message("table.extra_cells", count=len(cells), expected=width)
    start = next(filter(None, cells), "")
    if width > 1 and start.lower().rstrip(":") in _TOTALS:
        rest = "".join(cells).removeprefix(start)
        if not any(map(str.isalpha, rest)):
            return message("table.totals_row")
    if is_first and start and all(each[0] + each[-1] in ("()", "[]") for each in cells if each):
        return message("table.units_row")
    return None


def _is_header(cells: list[str]) -> bool:
    known = [is_known(each) for each in cells if each]
    return len(known) > 1 and known[0] and sum(known) >= 0.75 * len(known)


def _repeats(cells: list[str], heading_cells: list[str]) -> bool:
    """Files that were joined, or printed in pages, have their header again further down."""
    return all(not cell or cell.casefold() == heading for cell, heading in zip(cells, heading_cells, strict=True))
