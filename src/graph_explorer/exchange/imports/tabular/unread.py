"""Warning of a workbook's hyperlinks, errors and comments, since only the values of its cells are read."""

import html
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from zipfile import ZipFile

from graph_explorer.exchange.imports.input_file import InputFile
from graph_explorer.exchange.imports.tabular.sheets import Sheet
from graph_explorer.ingest.spreadsheets.cell_formats import FormatsError, open_xls
from graph_explorer.messages import message

_HYPERLINK = re.compile(
    rb'(?: Target="| xlink:href="|HYPERLINK\((?:"|&quot;))((?:https?|mailto):(?:(?!&quot;)[^"<]){1,2000})'
)
# An error, or a formula that no spreadsheet has worked out. One that gives empty text is marked "str".
_NO_VALUE = re.compile(rb'<c r="(\w+)"(?:[^<>]* t="e"|(?![^<>]* t="str")[^<>]*><f[^<]*</f>(?:<v ?/>|<v></v>)?</c>)')
_AROUND_ADDRESS = re.compile(r"^(?:https?://|mailto:)?(?:www\.)?|/$")


def sheet_chunks(archive: ZipFile, member: str) -> Iterator[bytes]:
    with archive.open(member) as sheet:
        while chunk := sheet.read(1 << 22):
            yield chunk


@dataclass
class _Unread:
    links: set[str] = field(default_factory=set)
    valueless: list[str] = field(default_factory=list)  # the cells' addresses, where the format makes them plain
    has_comments: bool = False


def _in_archive(archive: ZipFile) -> _Unread:
    names = archive.namelist()
    unread = _Unread(has_comments=any(re.match(r"(?i)xl/(threaded)?comments", name) for name in names))
    for member in (name for name in names if name.startswith("xl/worksheets/") or name == "content.xml"):
        for chunk in sheet_chunks(archive, member):
            if member.endswith(".rels") or b"HYPERLINK(" in chunk or b"<text:a " in chunk:
                unread.links |= {html.unescape(each.decode(errors="replace")) for each in _HYPERLINK.findall(chunk)}
            if b"</f>" in chunk or b't="e"' in chunk:
                unread.valueless += map(bytes.decode, _NO_VALUE.findall(chunk))
            if member == "content.xml":
                unread.valueless += [""] * chunk.count(b'value-type="error"')
                unread.has_comments |= b"<office:annotation" in chunk
    return unread


def _in_xls(file: InputFile) -> _Unread:
    from xlrd import XL_CELL_ERROR, cellname

    unread = _Unread()
    with suppress(FormatsError):  # which was reported when the formats were read
        for sheet in open_xls(file.path).sheets():
            unread.links |= {each.url_or_path for each in sheet.hyperlink_list if each.type == "url"}
            unread.has_comments |= bool(sheet.cell_note_map)
            for row in range(sheet.nrows):
                kinds = enumerate(sheet.row_types(row))
                unread.valueless += [cellname(row, column) for column, kind in kinds if kind == XL_CELL_ERROR]
    return unread


def unread_parts(file: InputFile, sheets: Iterable[Sheet]) -> Iterator[str]:
    """Yields a warning for each kind of content that was not read."""
    if file.head.startswith(b"PK"):
        with ZipFile(file.path) as archive:
            unread = _in_archive(archive)
    else:
        unread = _in_xls(file)
    links, valueless = set(map(_bare, unread.links)), unread.valueless
    for text in (text for sheet in sheets for _, cells in sheet.rows() for text in cells) if links else ():
        links.discard(_bare(text))
    if links:
        yield (message("table.hyperlinks", count=len(links)))
    if valueless:
        count = f"{len(valueless):,}"
        cells = message("table.first_cell", count=count, cell=valueless[0]) if valueless[0] else count
        yield message("table.error_cells", cells=cells)
    if unread.has_comments:
        yield message("table.comments")


def _bare(address: str) -> str:
    return _AROUND_ADDRESS.sub("", address.strip().lower())
