"""Word 6 to 2003, after the specification MS-DOC.

One run of text holds the body, then the footnotes, headers, comments, endnotes and text boxes.
"""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from graph_explorer.ingest.content import FileContent, UnreadableError, remark
from graph_explorer.ingest.source import SourceFile
from graph_explorer.messages import message
from graph_explorer.model.decoding import decode

MEDIA_TYPE = "application/msword"
_WORD_97 = 106  # the lowest version number of the newer layout
_FAST_SAVED, _ENCRYPTED, _SECOND_TABLE, _WIDE_TEXT = 0x4, 0x100, 0x200, 0x1000
_CHARACTER_PAGES, _PIECES, _PIECES_OF_WORD_6 = 0xFA, 0x1A2, 0x160  # where the header says that these tables are
_ONE_BYTE_TEXT = 0x40000000
_DELETED = 0x0800
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, 0, 3)  # by a property's top three bits; 0 where the operand states its size
_CONTROLS = {**dict.fromkeys(range(32)), **dict.fromkeys(b"\n\r\x0b\x0c\x0e", "\n"), 7: "\t", 9: "\t", 0x1E: "-"}

_Range = tuple[int, int]


def is_encrypted(ole: Any) -> bool:
    return bool(struct.unpack("<10xH", ole.openstream("WordDocument").read(12))[0] & _ENCRYPTED)


def read(source: SourceFile, content: FileContent, ole: Any) -> None:
    stream = ole.openstream("WordDocument").read()
    version, flags, start, end = struct.unpack_from("<2xH6xH12xII", stream)
    if version < _WORD_97:
        width = 2 if flags & _WIDE_TEXT else 1
        whole = [(start, (end - start) // width)]
        pieces = _pieces(_table(stream, stream, _PIECES_OF_WORD_6)) if flags & _FAST_SAVED else whole
        data = b"".join(stream[offset : offset + length * width] for offset, length in pieces)
        text = _shown(data.decode("utf-16-le" if width == 2 else "latin-1", "replace"))
        decoded = decode(text.encode("utf-8" if width == 2 else "latin-1"))  # the file does not name its encoding
        content.add_text(decoded.text)
        content.warning = decoded.doubt
        return
    tables = ole.openstream("1Table" if flags & _SECOND_TABLE else "0Table").read()
    deleted = sorted(_deleted_ranges(stream, _table(stream, tables, _CHARACTER_PAGES)))
    kept, removed = [], []
    for text, is_deleted in _runs(stream, _pieces(_table(stream, tables, _PIECES)), deleted):
        kept.append("" if is_deleted else text)
        removed.append(text if is_deleted else "\0" * bool(text))
    deletions = (remark("Deleted", None, _shown(each)) for each in "".join(removed).split("\0"))
    content.add_text(_shown("".join(kept)), *deletions)


def _table(header: bytes, tables: bytes, place: int) -> bytes:
    offset, size = struct.unpack_from("<II", header, place)
    return tables[offset : offset + size]


def _pieces(table: bytes) -> list[_Range]:
    """The offset and the number of characters of each piece of the text, in reading order."""
    start = 0
    while table[start] == 1:  # formatting comes first
        start += 3 + struct.unpack_from("<H", table, start + 1)[0]
    count = (struct.unpack_from("<I", table, start + 1)[0] - 4) // 12
    positions = struct.unpack_from(f"<{count + 1}I", table, start + 5)
    offsets = struct.unpack_from("<" + "2xI2x" * count, table, start + 9 + 4 * count)
    return [(offset, end - begin) for offset, (begin, end) in zip(offsets, pairwise(positions), strict=True)]


def _runs(stream: bytes, pieces: list[_Range], deleted: list[_Range]) -> Iterator[tuple[str, bool]]:
    edges = [edge for each in deleted for edge in each]
    for offset, length in pieces:
        is_narrow = offset & _ONE_BYTE_TEXT
        start = (offset ^ _ONE_BYTE_TEXT) // 2 if is_narrow else offset
        end = start + length * (1 if is_narrow else 2)
        first = bisect_right(edges, start)
        for index, (left, right) in enumerate(pairwise([start, *edges[first : bisect_right(edges, end)], end]), first):
            yield stream[left:right].decode("cp1252" if is_narrow else "utf-16-le", "replace"), index % 2 == 1
        if end > len(stream):
            raise UnreadableError("damaged", message("reading.cut_short"))


def _deleted_ranges(stream: bytes, table: bytes) -> Iterator[_Range]:
    """The bytes of the text that a tracked change deleted."""
    count = len(table) // 8
    for (number,) in struct.iter_unpack("<I", table[len(table) - 4 * count :]):
        page = stream[number * 512 : number * 512 + 512]
        runs = page[511] if len(page) == 512 and page[511] < 102 else 0
        for run in range(runs):
            at = 2 * page[4 * runs + 4 + run]
            if at and _marks_deletion(page[at + 1 : at + 1 + page[at]]):
                yield struct.unpack_from("<II", page, 4 * run)


def _marks_deletion(properties: bytes) -> bool:
    at = 0
    while at + 2 < len(properties):
        kind, operand = struct.unpack_from("<HB", properties, at)
        if kind == _DELETED:
            return bool(operand & 1)
        at += 2 + (_OPERAND_BYTES[kind >> 13] or operand + 1)
    return False


def _shown(text: str) -> str:
    """Drops the instructions of fields, which stand between the characters 19 and 20, and keeps their results."""
    shown, fields = [], list[bool]()
    for piece in re.split("([\x13-\x15])", text):
        if piece == "\x13":
            fields.append(False)
        elif piece in ("\x14", "\x15"):
            fields[-1:] = [True] if piece == "\x14" else []
        elif all(fields):
            shown.append(piece)
    lines = "".join(shown).replace("\x07\x07", "\n").translate(_CONTROLS).split("\n")
    return "\n".join(filter(None, (line.strip(" \t") for line in lines)))
