"""The cells of a workbook in any format, with one page for each sheet."""

import io
import re
import zipfile
import zlib

from graph_explorer.ingest.content import FileContent
from graph_explorer.ingest.source import SourceFile
from graph_explorer.messages import message

_DEFAULT_NAME = re.compile(r"(Sheet|Hoja) ?\d+")
_HEADER_CODE = re.compile(r'&(?:"[^"]*"|K[0-9A-Fa-f+-]{6}|\d+|(.))')


def add_sheets(source: SourceFile, content: FileContent, remarks: dict[str, list[str]]) -> None:
    """`remarks` has the comments, text boxes, headers and footers, by the name of their sheet."""
    from python_calamine import CalamineError

    from graph_explorer.ingest.spreadsheets.cell_formats import FormatsError, cell_formats
    from graph_explorer.ingest.spreadsheets.opening import open_workbook
    from graph_explorer.ingest.spreadsheets.shown_rows import shown_rows

    book = open_workbook(io.BytesIO(source.data))
    try:
        formats = cell_formats(source.data)
    except (FormatsError, zipfile.BadZipFile, zlib.error) as error:
        formats, content.warning = {}, message("table.unreadable_formats", reason=error)
    for number, name in enumerate(book.sheet_names, 1):
        lines = []
        try:
            for row in shown_rows(book.get_sheet_by_name(name), formats.get(name, {})):
                lines.append("\t".join(row).strip())
                source.report_progress()
        except CalamineError as error:
            content.add_damage(error)
        title = None if _DEFAULT_NAME.fullmatch(name) or not any(lines) else name
        content.add_text(title, *lines, *dict.fromkeys(remarks.get(name, ())), number=number)


def header_text(coded: str) -> str:
    """Excel's headers and footers have codes for fonts, page numbers and their three sections."""
    replacements = {"&": "&", "L": " ", "C": " ", "R": " "}
    return _HEADER_CODE.sub(lambda code: replacements.get(code[1], ""), coded).strip()
