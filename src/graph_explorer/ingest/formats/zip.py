"""ZIP archives, and the office formats that are ZIP archives inside."""

import re
import zipfile
import zlib
from datetime import datetime
from functools import partial
from typing import IO, Any

from graph_explorer.ingest.content import FileContent, UnreadableError
from graph_explorer.ingest.source import SourceFile
from graph_explorer.ingest.unpacking import Unpacker
from graph_explorer.messages import message
from graph_explorer.model.decoding import decode

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_OFFICE_PART = re.compile(r"(word.document|xl.workbook|ppt.presentation|ppt.slides.slide)\d*\.(xml|bin)")
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)


def read_zip(source: SourceFile, content: FileContent) -> None:
    with source.open() as file:
        try:
            archive = zipfile.ZipFile(file)
        except zipfile.BadZipFile:
            raise UnreadableError("damaged", message("reading.zip_cut_short")) from None
        names = set(archive.namelist())
        if any(map(_OFFICE_PART.fullmatch, names)):
            from graph_explorer.ingest.formats.office.ooxml import read_ooxml

            _check_markup_size(source, content, archive)
            read_ooxml(source, content, archive)
        elif names & {"mimetype", "META-INF/manifest.xml"} and names & {"content.xml", "encrypted-package"}:
            from graph_explorer.ingest.formats.office.opendocument import read_opendocument

            _check_markup_size(source, content, archive)
            read_opendocument(source, content, archive)
        elif source.options.with_text:
            _unpack(source, content, file, archive)


def _check_markup_size(source: SourceFile, content: FileContent, archive: zipfile.ZipFile) -> None:
    Unpacker(source, content).check_size(sum(each.file_size for each in archive.infolist()))


def _unpack(source: SourceFile, content: FileContent, file: IO[bytes], archive: Any) -> None:
    if any(each.flag_bits & _ENCRYPTED for each in archive.infolist()):
        import pyzipper  # the standard library lacks AES

        archive = pyzipper.AESZipFile(file)
    entries = [each for each in archive.infolist() if not each.is_dir() and not is_finder_data(each.filename)]
    unpacker = Unpacker(source, content)
    unpacker.check_count(len(entries))
    for entry in entries:
        # Many programs write UTF-8 names without saying so.
        name = entry.filename if entry.flag_bits & _UTF8_NAME else decode(entry.filename.encode("cp437"), "cp850").text
        unpacker.add_stream(name, partial(_open, source, archive, entry), _modified(entry), entry.file_size)


def is_finder_data(name: str) -> bool:
    """macOS adds such a twin to each file that it packs, with the file's icon and labels."""
    return name.startswith("__MACOSX/") and name.rpartition("/")[2].startswith("._")


def _open(source: SourceFile, archive: Any, entry: Any) -> Any:
    if entry.compress_type not in _METHODS:
        raise UnreadableError("unknown", message("reading.unknown_compression"))
    if not entry.flag_bits & _ENCRYPTED:
        return archive.open(entry)
    from pyzipper import BadZipFile

    # ZIP does not say how a password is encoded.
    spellings = [each.encode(codec, "replace") for each in source.options.passwords for codec in ("utf-8", "cp850")]
    candidates = list(dict.fromkeys(spellings))
    for password in candidates:
        try:
            with archive.open(entry, pwd=password) as trial:
                while trial.read(1 << 20):  # one wrong password in 256 passes the check at the start
                    source.report_progress()
        except (RuntimeError, BadZipFile, zlib.error):
            continue
        return archive.open(entry, pwd=password)
    raise source.password_error()


def _modified(entry: Any) -> str | None:
    try:
        return datetime(*entry.date_time).isoformat()  # noqa: DTZ001 (ZIP keeps local time)
    except ValueError:
        return None
