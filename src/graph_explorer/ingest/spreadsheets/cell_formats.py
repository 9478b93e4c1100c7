"""The number format of each cell of a workbook, which the library that reads the values does not give."""

import io
import posixpath
import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile, is_zipfile

from lxml import etree

from graph_explorer.ingest.spreadsheets.number_formats import changes_values

Formats = dict[int, dict[int, str]]  # by column, then by row, both from 0
_Cell = tuple[str, int, int, str]  # sheet, row, column and format
_BUILT_IN = {2: "0.00", 4: "#,##0.00", 9: "0%", 10: "0.00%", 17: "mmm-yy"}  # the rest add nothing to a value
_SAFE: dict[str, Any] = {"resolve_entities": False, "no_network": True}
# The numbers of records in an .xlsb file, from the specification MS-XLSB.
_ROW, _LAST_CELL, _FORMAT, _STYLE, _SHEET, _BEGIN_CELL_STYLES = 0, 11, 44, 47, 156, 617
_MOST_REPEATS = 100_000


class FormatsError(Exception):
    """The values of the workbook can be read, but its formats cannot."""


def cell_formats(file: Path | bytes) -> dict[str, Formats]:
    """By the sheet's name. Formats that show a value as it is are left out."""
    found: defaultdict[str, Formats] = defaultdict(lambda: defaultdict(dict))
    try:
        for sheet, row, column, code in _cells(file):
            found[sheet][column][row] = code
    except (etree.XMLSyntaxError, struct.error, LookupError, ValueError) as error:
        raise FormatsError(error) from error
    return found


def column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters[:4])))


def _cells(file: Path | bytes) -> Iterator[_Cell]:
    with io.BytesIO(file) if isinstance(file, bytes) else file.open("rb") as opened:
        if opened.read(2) != b"PK" or not is_zipfile(opened):
            yield from _xls_cells(file)
            return
        with ZipFile(opened) as archive:
            names = archive.namelist()
            read = _ods_cells if "content.xml" in names else _xlsb_cells if "xl/workbook.bin" in names else _xlsx_cells
            yield from read(archive)


def _formats_by_style(format_ids: list[int], declared: dict[int, str]) -> dict[int, str]:
    """The formats that change values, by the number of the style that has them."""
    codes = map((_BUILT_IN | declared).get, format_ids)
    return {style: code for style, code in enumerate(codes) if code and changes_values(code)}


def _root(archive: ZipFile, member: str) -> Any:
    return etree.fromstring(archive.read(member), etree.XMLParser(**_SAFE))


def _members(archive: ZipFile, workbook: str) -> dict[str, str]:
    related = _root(archive, f"xl/_rels/{workbook}.rels")
    return {each.get("Id"): posixpath.join("xl", each.get("Target", "")).lstrip("/") for each in related}


def _xml_rows(stream: IO[bytes], tag: str) -> Iterator[Any]:
    events: Any = etree.iterparse(stream, tag=f"{{*}}{tag}", **_SAFE)
    for _, row in events:
        yield row
        row.clear()
        while row.getprevious() is not None:
            del row.getparent()[0]


def _attributes(element: Any) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def _xlsx_cells(archive: ZipFile) -> Iterator[_Cell]:
    if "xl/styles.xml" not in archive.namelist():
        return
    styles = _root(archive, "xl/styles.xml")
    declared = {int(each.get("numFmtId", 0)): each.get("formatCode") for each in styles.iterfind("{*}numFmts/*")}
    codes = _formats_by_style([int(each.get("numFmtId", 0)) for each in styles.iterfind("{*}cellXfs/{*}xf")], declared)
    members = _members(archive, "workbook.xml")
    for sheet in map(_attributes, _root(archive, "xl/workbook.xml").iterfind("{*}sheets/*")) if codes else ():
        with archive.open(members[sheet["id"]]) as stream:
            line = 0
            for row in _xml_rows(stream, "row"):
                line, column = int(row.get("r") or line + 1), 0
                for cell in row:
                    column = column_number(cell.get("r", "").rstrip("0123456789")) or column + 1
                    if len(cell) and (code := codes.get(int(cell.get("s") or 0))):
                        yield sheet["name"], line - 1, column - 1, code


def _xlsb_cells(archive: ZipFile) -> Iterator[_Cell]:
    declared, format_ids = {}, list[int]()
    for kind, data in _records(archive, "xl/styles.bin"):
        if kind == _FORMAT:
            declared[struct.unpack_from("<H", data)[0]] = _wide_text(data, 2)[0]
        elif kind == _BEGIN_CELL_STYLES:
            format_ids.clear()  # those before it belong to named styles
        elif kind == _STYLE:
            format_ids.append(struct.unpack_from("<H", data, 2)[0])
    codes, members = _formats_by_style(format_ids, declared), _members(archive, "workbook.bin")
    for sheet in (data for kind, data in _records(archive, "xl/workbook.bin") if kind == _SHEET and codes):
        relation, end = _wide_text(sheet, 8)
        name, row = _wide_text(sheet, end)[0], 0
        for kind, data in _records(archive, members[relation]):
            if kind == _ROW:
                (row,) = struct.unpack_from("<I", data)
            elif 1 < kind <= _LAST_CELL:
                column, style = struct.unpack_from("<IH", data)
                if style in codes:
                    yield name, row, column, codes[style]


def _records(archive: ZipFile, member: str) -> Iterator[tuple[int, bytes]]:
    with archive.open(member) as stream:
        while (kind := _seven_bit_number(stream)) is not None:
            yield kind, stream.read(_seven_bit_number(stream) or 0)


def _seven_bit_number(stream: IO[bytes]) -> int | None:
    number = 0
    for shift in (0, 7, 14, 21):
        if not (byte := stream.read(1)):
            return None
        number |= (byte[0] & 0x7F) << shift
        if byte[0] < 0x80:
            break
    return number


def _wide_text(data: bytes, start: int) -> tuple[str, int]:
    end = start + 4 + 2 * struct.unpack_from("<I", data, start)[0]
    return data[start + 4 : end].decode("utf-16-le"), end


def open_xls(file: Path | bytes) -> Any:
    import xlrd

    source = {"file_contents" if isinstance(file, bytes) else "filename": file}
    try:
        return xlrd.open_workbook(
            **source, logfile=io.StringIO(), formatting_info=True, ragged_rows=True, use_mmap=False
        )
    except Exception as error:  # the library has no common class of error
        raise FormatsError(error) from error


def _xls_cells(file: Path | bytes) -> Iterator[_Cell]:
    book = open_xls(file)
    declared = {key: each.format_str for key, each in book.format_map.items()}
    codes = _formats_by_style([each.format_key for each in book.xf_list], declared)
    for sheet in book.sheets():
        for row, cells in enumerate(sheet.get_rows()):
            for column, cell in enumerate(cells):
                if cell.value != "" and cell.xf_index in codes:
                    yield sheet.name, row, column, codes[cell.xf_index]


def _ods_cells(archive: ZipFile) -> Iterator[_Cell]:
    lines: defaultdict[str, int] = defaultdict(int)
    with archive.open("content.xml") as stream:
        for row in _xml_rows(stream, "table-row"):
            sheet = _attributes(next(row.iterancestors("{*}table")))["name"]
            height, column = int(_attributes(row).get("number-rows-repeated", 1)), 0
            for cell in row:
                given = _attributes(cell)
                width = int(given.get("number-columns-repeated", 1))
                if code := _ods_format(given, "".join(text for p in cell.iterfind("{*}p") for text in p.itertext())):
                    for at in range(min(width * height, _MOST_REPEATS)):
                        yield sheet, lines[sheet] + at // width, column + at % width, code
                column += width
            lines[sheet] += height


def _ods_format(cell: dict[str, str], shown: str) -> str | None:
    """OpenDocument keeps the text that each cell shows, so the format is worked out from that."""
    value, year = cell.get("value", ""), cell.get("date-value", "")[:4]
    match cell.get("value-type"):
        case "percentage":
            return "0%"
        case "currency" if "currency" in cell:
            return f"0 [${cell['currency']}]"
        case "date" if re.fullmatch(rf"\D+({year}|{year[2:]})|\d\d?\D{year}|{year}\D\d\d?|{year}", shown):
            return "yyyy" if shown == year else "yyyy-mm"
        case "float" if shown != value and not re.search(r"\d[Ee][-+]\d", shown):
            if amount := re.fullmatch(
                r"-?([^\d(-]*)(?:[1-9]\d{0,2}(?:[.,'\s]\d{3})+|[1-9]\d*|0)(?:[.,]\d+)?(\D*)", shown
            ):
                is_whole = re.sub(r"\D", "", shown).startswith(value.lstrip("-").partition(".")[0])
                return f'"{amount[1]}"0"{amount[2]}"' if is_whole and any(amount.groups()) else None
            if re.sub(r"\D", "", shown).lstrip("0") == value.lstrip("0"):
                return "".join("0" if each.isdigit() else f"\\{each}" for each in shown)
    return None
