"""The files that were inserted into an office document."""

import io
import re
import struct
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

import olefile

from graph_explorer.ingest.content import FileContent
from graph_explorer.ingest.formats.office.pictures import unpack_pictures
from graph_explorer.ingest.source import SourceFile
from graph_explorer.ingest.unpacking import Unpacker
from graph_explorer.messages import message

_DOCUMENT_STREAMS = ("WordDocument", "Workbook", "Book", "PowerPoint Document", "__properties_version1.0")
_PACKAGED = re.compile(rb"....\x02\0([^\0]*)\0[^\0]*\0....", re.DOTALL)  # a size, the file's name and its path


def unpack_parts(source: SourceFile, content: FileContent, archive: ZipFile, objects: str, pictures: str) -> None:
    """Takes patterns of names."""
    unpack_pictures(source, content, _parts(archive, pictures))
    for name, data in _parts(archive, objects):
        ole = olefile.OleFileIO(io.BytesIO(data)) if data.startswith(olefile.MAGIC) else None
        if ole is None or any(map(ole.exists, _DOCUMENT_STREAMS)):
            Unpacker(source, content).add_bytes(name, data)
        else:
            unpack_objects(source, content, ole)


def _parts(archive: ZipFile, pattern: str) -> Iterator[tuple[str, bytes]]:
    for name in archive.namelist():
        if re.fullmatch(pattern, name, re.IGNORECASE) and not name.endswith((".rels", "/")):
            yield name.rpartition("/")[2], archive.read(name)


def unpack_objects(source: SourceFile, content: FileContent, ole: Any) -> None:
    """Unpacks the objects that are whole files, and warns of those that an old format has taken apart."""
    for *folders, stream in ole.listdir():
        if stream in ("\x01Ole10Native", "Package", "CONTENTS"):
            data = ole.openstream([*folders, stream]).read()
            if packaged := _PACKAGED.match(data):
                start = packaged.end() + 4 + struct.unpack_from("<I", data, packaged.end())[0]  # after another path
                size = int.from_bytes(data[start : start + 4], "little")
                name = packaged[1].decode("cp1252", "replace") or "embedded"
                Unpacker(source, content).add_bytes(name, data[start + 4 : start + 4 + size])
            elif data.startswith((b"%PDF", b"PK")):
                Unpacker(source, content).add_bytes("embedded.pdf" if data[0] == ord("%") else "embedded", data)
        elif folders and stream in _DOCUMENT_STREAMS:
            content.add_problem("unknown", message("reading.embedded_objects"))
