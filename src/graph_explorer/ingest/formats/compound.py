"""Microsoft's compound files: old Word, Excel and PowerPoint, Outlook messages, and encrypted Office files."""

import io
from dataclasses import replace
from functools import partial
from typing import Any

import olefile

from graph_explorer.ingest.content import FileContent, UnreadableError
from graph_explorer.ingest.formats.code_pages import codec_of
from graph_explorer.ingest.source import SourceFile
from graph_explorer.messages import message

_EXCEL_DEFAULT_PASSWORD = "VelvetSweatshop"  # Excel encrypts a write-protected workbook with it, and asks nobody


def read_compound_file(source: SourceFile, content: FileContent) -> None:
    ole = olefile.OleFileIO(io.BytesIO(source.data))
    if ole.exists("EncryptedPackage"):
        from graph_explorer.ingest.formats.zip import read_zip

        read_zip(_decrypted(source), content)
    elif ole.exists("__properties_version1.0"):
        from graph_explorer.ingest.formats.mail.msg import read_msg

        content.media_type = "application/vnd.ms-outlook"
        read_msg(source, content, ole)
    else:
        _read_office_file(source, content, ole)


def _read_office_file(source: SourceFile, content: FileContent, ole: Any) -> None:
    from graph_explorer.ingest.formats.office import doc, embedded, pictures, ppt, xls

    kinds = {"WordDocument": doc, "PowerPoint Document": ppt, "Workbook": xls, "Book": xls}
    reader = next((module for stream, module in kinds.items() if ole.exists(stream)), None)
    if reader is None:
        raise UnreadableError("unknown", message("reading.unknown"))
    content.media_type = reader.MEDIA_TYPE
    read = reader.read
    if reader.is_encrypted(ole):
        source, read = _decrypted(source), partial(ppt.read, encrypted=ole) if reader is ppt else read
        ole = olefile.OleFileIO(io.BytesIO(source.data))
    _read_properties(content, ole)
    if source.options.with_text:
        read(source, content, ole)
        pictures.unpack_pictures(source, content, pictures.numbered(pictures.compound_pictures(ole)))
        embedded.unpack_objects(source, content, ole)


def _read_properties(content: FileContent, ole: Any) -> None:
    try:
        found = ole.getproperties("\x05SummaryInformation", convert_time=True)
    except Exception:  # the text does not depend on them
        return
    metadata, codec = content.metadata, codec_of(found.get(1))
    texts = [each.decode(codec, "replace") if isinstance(each, bytes) else each for each in map(found.get, (2, 4))]
    metadata.title, metadata.author = (each if isinstance(each, str) else None for each in texts)
    metadata.created, metadata.modified = (
        each.isoformat(timespec="seconds") + "+00:00" if getattr(each, "year", 0) > 1970 else None
        for each in map(found.get, (12, 13))
    )


def _decrypted(source: SourceFile) -> SourceFile:
    import msoffcrypto
    from msoffcrypto.exceptions import InvalidKeyError

    for password in (*source.options.passwords, _EXCEL_DEFAULT_PASSWORD):
        try:
            file = msoffcrypto.OfficeFile(io.BytesIO(source.data))
            # `verify_password` refuses the right password of an Office 2010 file. Decrypting notices a wrong one.
            file.load_key(password=password)
            file.decrypt(plain := io.BytesIO())
        except InvalidKeyError:
            source.report_progress()
        except Exception:
            raise UnreadableError("encrypted", message("reading.unknown_encryption")) from None
        else:
            return replace(source, origin=plain.getvalue())
    raise source.password_error()
