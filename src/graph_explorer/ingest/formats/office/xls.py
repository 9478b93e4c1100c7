"""Excel 5 to 2003. The numbers are those of records in the specification MS-XLS."""

import struct
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

from graph_explorer.ingest.content import FileContent
from graph_explorer.ingest.formats.office.sheets import add_sheets, header_text
from graph_explorer.ingest.source import SourceFile

MEDIA_TYPE = "application/vnd.ms-excel"
_HEADER, _FOOTER, _FILE_PASS, _CONTINUE, _SHEET, _TEXT_OBJECT = 0x14, 0x15, 0x2F, 0x3C, 0x85, 0x1B6
_DRAWING_GROUP, _END_OF_PART = 0xEB, 0x0A


def is_encrypted(ole: Any) -> bool:
    start = ole.openstream("Workbook" if ole.exists("Workbook") else "Book").read(200)
    return any(kind == _FILE_PASS for _, kind, _ in islice(_records(start), 4))


def read(source: SourceFile, content: FileContent, ole: Any) -> None:
    add_sheets(source, content, _remarks(ole.openstream("Workbook").read()) if ole.exists("Workbook") else {})


def drawings(stream: bytes) -> bytes:
    """The workbook's store of pictures, which is split over many records."""
    pieces: list[bytes] = []
    for _, kind, data in _records(stream):
        if kind == _DRAWING_GROUP or (pieces and kind == _CONTINUE):
            pieces.append(data)
        elif pieces or kind == _END_OF_PART:
            break
    return b"".join(pieces)


def _remarks(stream: bytes) -> dict[str, list[str]]:
    """The comments, text boxes, headers and footers, which the library that reads the cells leaves out."""
    remarks: defaultdict[str, list[str]] = defaultdict(list)
    starts: dict[int, str] = {}
    sheet, awaited = "", 0
    for offset, kind, data in _records(stream):
        sheet = starts.get(offset, sheet)
        if kind == _SHEET and len(data) > 7:
            starts[int.from_bytes(data[:4], "little")] = _characters(data[7:])[: data[6]]
        elif kind in (_HEADER, _FOOTER) and len(data) > 3:
            remarks[sheet].append(header_text(_characters(data[2:])))
        elif kind == _TEXT_OBJECT:
            awaited = int.from_bytes(data[10:12], "little")
            remarks[sheet].append("")
        elif kind == _CONTINUE and awaited and data:
            text = _characters(data)[:awaited]
            remarks[sheet][-1] += text
            awaited -= len(text)
    return remarks


def _records(stream: bytes) -> Iterator[tuple[int, int, bytes]]:
    offset = 0
    while offset + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, offset)
        yield offset, kind, stream[offset + 4 : offset + 4 + size]
        offset += 4 + size


def _characters(data: bytes) -> str:
    return data[1:].decode("utf-16-le" if data[0] & 1 else "latin-1", "replace")
