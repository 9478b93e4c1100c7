"""PowerPoint 97 to 2003. The numbers are those of records in the specification MS-PPT."""

import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

from graph_explorer.ingest.content import FileContent, UnreadableError, remark
from graph_explorer.ingest.source import SourceFile
from graph_explorer.messages import message

MEDIA_TYPE = "application/vnd.ms-powerpoint"
_NOTES_ATOM, _SLIDE_REFERENCE, _WIDE_TEXT, _NARROW_TEXT, _STRING = 1009, 1011, 4000, 4008, 4026
_EMBEDDED, _HEADERS, _SLIDE_LIST, _USER_EDIT, _TAG_DATA, _COMMENT = 4044, 4057, 4080, 4085, 5003, 12000
_SLIDES, _MASTERS, _NOTES = 0, 1, 2  # the instances of the slide list
_TEXT_HEADER, _OTHER_TEXT = 3999, 4
_ENCRYPTED = b"\xdf\xc4\xd1\xf3"


class _Record(NamedTuple):
    kind: int
    instance: int
    is_container: bool
    data: memoryview


def is_encrypted(ole: Any) -> bool:
    return bool(ole.exists("Current User") and ole.openstream("Current User").read(16)[12:] == _ENCRYPTED)


def read(source: SourceFile, content: FileContent, ole: Any, encrypted: Any = None) -> None:
    """The directory of objects is never encrypted. It is read from the original, since decrypting can spoil it."""
    stream = _stream(ole, "PowerPoint Document")
    edits = _stream(encrypted, "PowerPoint Document") if encrypted else stream
    edit = int.from_bytes(_stream(encrypted or ole, "Current User")[16:20], "little")
    if edits[edit + 2 : edit + 4] != _USER_EDIT.to_bytes(2, "little"):
        raise UnreadableError("unknown", message("reading.old_powerpoint"))
    offsets = _current_offsets(edits, edit)
    objects = {key: next(_records(stream[offset:])) for key, offset in offsets.items() if offset + 8 <= len(stream)}
    document = list(_records(objects[struct.unpack_from("<I", edits, edit + 24)[0]].data))
    listed = _listed(document, _SLIDES, objects)
    slides = {slide_id: texts for slide_id, _, texts in listed}
    for _, notes, texts in _listed(document, _NOTES, objects):
        for atom in (each for each in _records(notes.data) if each.kind == _NOTES_ATOM):
            slides.get(struct.unpack_from("<I", atom.data)[0], []).extend(texts)
    for number, texts in enumerate(slides.values(), 1):
        content.add_text(*texts, number=number)
    footers = [text for each in document if each.kind == _HEADERS for text in _texts(each)]
    masters = [text for _, _, texts in _listed(document, _MASTERS, objects) for text in texts]
    content.add_text(*dict.fromkeys([*footers, *masters]))
    if any(slide.kind == _SLIDE_REFERENCE for _, slide, _ in listed):
        content.add_problem("damaged", message("reading.missing_slides"))
    if any(inner.kind == _EMBEDDED for each in document if each.is_container for inner in _records(each.data)):
        content.add_problem("unknown", message("reading.embedded_objects"))


def _stream(ole: Any, name: str) -> memoryview:
    """A file that was saved for both PowerPoint 95 and 97 has the newer streams in a folder."""
    path = next(filter(ole.exists, (f"PP97_DUALSTORAGE/{name}", name)), None)
    return memoryview(ole.openstream(path).read() if path else b"")


def _current_offsets(stream: memoryview, edit: int) -> dict[int, int]:
    """Each save appends the objects that changed, and a directory of them. The newest version of each counts."""
    offsets: dict[int, int] = {}
    seen = {0}
    while edit not in seen:
        seen.add(edit)
        edit, directory = struct.unpack_from("<II", stream, edit + 16)
        numbers = (number for (number,) in struct.iter_unpack("<I", next(_records(stream[directory:])).data))
        for entry in numbers:
            for index, offset in zip(range(entry >> 20), numbers, strict=False):
                offsets.setdefault((entry & 0xFFFFF) + index, offset)
    return offsets


def _listed(document: list[_Record], which: int, objects: dict[int, _Record]) -> list[tuple[int, _Record, list[str]]]:
    """The id, the record and the texts of each slide. Its outline is in the list, and the rest in its own record."""
    found: list[tuple[int, _Record, list[str]]] = []
    lists = (each for each in document if (each.kind, each.instance) == (_SLIDE_LIST, which))
    for record in (inner for each in lists for inner in _records(each.data)):
        if record.kind == _SLIDE_REFERENCE:
            key, slide_id = struct.unpack_from("<I8xI", record.data)
            found.append((slide_id, objects.get(key, record), []))
        elif found:
            found[-1][2].extend(_texts(record))
    return [(slide_id, slide, [*outline, *_texts(slide, which == _MASTERS)]) for slide_id, slide, outline in found]


def _texts(record: _Record, on_master: bool = False) -> Iterator[str]:
    if record.kind in (_WIDE_TEXT, _NARROW_TEXT):
        if (text := _decoded(record)) != "*":  # which stands for the slide's number or the date
            yield text
    elif record.kind in (_COMMENT, _HEADERS):
        strings = {each.instance: _decoded(each) for each in _records(record.data) if each.kind == _STRING}
        is_comment = record.kind == _COMMENT
        yield from [remark("Comment", strings.get(0), strings.get(1, ""))] if is_comment else strings.values()
    elif record.is_container or record.kind == _TAG_DATA:
        for inner in _records(record.data):
            if on_master and inner.kind == _TEXT_HEADER and inner.data[0] != _OTHER_TEXT:
                return  # a prompt such as "Click to edit the title"
            yield from _texts(inner, on_master)


def _decoded(record: _Record) -> str:
    text = str(record.data, "latin-1" if record.kind == _NARROW_TEXT else "utf-16-le", "replace")
    return text.replace("\r", "\n").replace("\x0b", "\n")


def _records(data: memoryview) -> Iterator[_Record]:
    offset = 0
    while offset + 8 <= len(data):
        options, kind, size = struct.unpack_from("<HHI", data, offset)
        yield _Record(kind, options >> 4, options & 15 == 15, data[offset + 8 : offset + 8 + size])
        offset += 8 + size
