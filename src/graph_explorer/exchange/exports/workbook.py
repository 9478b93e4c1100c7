"""Excel: a sheet for each type, one for each field that holds records, and one for the links."""

import re
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from graph_explorer.exchange import flat
from graph_explorer.exchange.exports.job import ExportJob, Values, as_text, node_header
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.store.sql import batched

MAX_CELL_CHARS = 32_767
_MAX_ROWS, _MAX_COLUMNS = 1_048_576, 16_384
_NARROW = ("id", "type", "source", "target", "node")


class _Book:
    def __init__(self, path: Path, scratch: str) -> None:
        self.workbook = xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        self.bold = self.workbook.add_format({"bold": True})
        self.cut_cells = 0
        self._names = {"history"}  # which Excel keeps for itself

    def add_sheet(self, title: str) -> Any:
        base = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", "_", title)[:26]
        names = (base if number == 1 else f"{base} {number}" for number in range(1, len(self._names) + 2))
        name = next(each for each in names if each.lower() not in self._names)
        self._names.add(name.lower())
        return self.workbook.add_worksheet(name)


class _Sheet:
    """Text is always written as text, so no cell is a formula. A full sheet goes on in another."""

    def __init__(self, book: _Book, title: str, header: list[str]) -> None:
        if len(header) > _MAX_COLUMNS:
            raise InputError(message("export.too_many_fields", sheet=title))
        self._book, self._title, self._columns = book, title, {name: at for at, name in enumerate(header)}
        self._start()

    def add(self, values: Values) -> None:
        if self._row == _MAX_ROWS:
            self._start()
        for name, value in values.items():
            if isinstance(value, str):
                self._book.cut_cells += len(value) > MAX_CELL_CHARS
                self._sheet.write_string(self._row, self._columns[name], _inert(value))
            else:
                self._sheet.write_number(self._row, self._columns[name], value)
        self._row += 1

    def _start(self) -> None:
        self._sheet, self._row = self._book.add_sheet(self._title), 1
        self._sheet.freeze_panes(1, 0)
        for name, at in self._columns.items():
            self._sheet.set_column(at, at, 12 if name in _NARROW else 28)
            self._sheet.write_string(0, at, _inert(name), self._book.bold)


def write_workbook(job: ExportJob, path: Path) -> None:
    fields: defaultdict[str, dict[str, None]] = defaultdict(dict)
    record_fields: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for node in job.part.nodes():
        fields[node.type] |= dict.fromkeys(node.metadata)
        for name, value in node.metadata.items():
            for record in _records(value):
                record_fields[node.type, name] |= dict.fromkeys(map(_record_column, record))
    with tempfile.TemporaryDirectory(prefix="gx-export-") as scratch:
        book = _Book(path, scratch)
        sheets = {name: _Sheet(book, name, node_header(list(each))) for name, each in (fields or {"Nodes": {}}).items()}
        of_records = {
            key: _Sheet(book, ".".join(key), ["node", "node_label", *each, *flat.SOURCE_COLUMNS[:2]])
            for key, each in record_fields.items()
        }
        for node, values in job.nodes(for_table=True):
            sheets[node.type].add(_with_numbers(values))
            for name, value in node.metadata.items():
                for record in _records(value):
                    cells = {_record_column(key): each for key, each in job.masked_values(record).items()}
                    whose = {"node": values["id"], "node_label": values["label"]}
                    origin = {column: values.get(column) for column in flat.SOURCE_COLUMNS[:2]}
                    of_records[node.type, name].add(_display_cells(whose | cells | origin))
        _write_links(job, book)
        try:
            book.workbook.close()
        except FileCreateError as error:
            raise error.args[0] from error
    if book.cut_cells:
        job.warnings.append(message("export.cells_cut", limit=MAX_CELL_CHARS, count=book.cut_cells))


def _write_links(job: ExportJob, book: _Book) -> None:
    names = {flat.column_of(name, flat.LINK_COLUMNS): None for link in job.part.links() for name in link.fields}
    header = ["source", "source label", "relation", "target", "target label", *names, *flat.SOURCE_COLUMNS]
    sheet = _Sheet(book, "Links", list(dict.fromkeys(header)))
    for batch in batched(job.links()):
        labels = job.part.labels({end for link, _ in batch for end in (link.source, link.target)})
        for link, values in batch:
            shown = job.masked_values({"source label": labels[link.source], "target label": labels[link.target]})
            sheet.add(_display_cells({"source": f"n{link.source}", "target": f"n{link.target}", **shown, **values}))


def _records(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _record_column(name: str) -> str:
    return flat.column_of(name, frozenset({"node", "node_label", *flat.SOURCE_COLUMNS, flat.KEY}))


def _fits_a_cell(value: Any) -> bool:
    """A spreadsheet keeps 15 digits."""
    return type(value) in (int, float) and abs(value) < 1e15 and float(f"{value:.15g}") == value


def _with_numbers(values: Values) -> Values:
    return as_text(values, lambda _, value: flat.is_plain(value) and not _is_markup(value)) | {
        name: value for name, value in values.items() if _fits_a_cell(value)
    }


def _display_cells(values: Values) -> Values:
    """For the sheets that an import does not read back."""
    kept = ((name, value) for name, value in values.items() if value not in (None, ""))
    return {name: value if flat.is_plain(value) or _fits_a_cell(value) else flat.as_json(value) for name, value in kept}


def _is_markup(text: str) -> bool:
    """The library writes text of this form into the file without escaping it."""
    return text.startswith("<r>") and text[:MAX_CELL_CHARS].endswith("</r>")


def _inert(text: str) -> str:
    return f" {text}"[:MAX_CELL_CHARS] if _is_markup(text) else text[:MAX_CELL_CHARS]
