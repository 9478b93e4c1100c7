"""PDF: opening it, its properties and its attachments. The package `ingest.pdf` reads the pages."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

import pypdfium2
from pypdfium2 import raw

from graph_explorer.ingest.content import FileContent, UnreadableError
from graph_explorer.ingest.formats.times import iso_time
from graph_explorer.ingest.pdf.lock import PDFIUM_LOCK
from graph_explorer.ingest.pdf.pages import add_pages
from graph_explorer.ingest.source import SourceFile
from graph_explorer.ingest.unpacking import Unpacker
from graph_explorer.messages import message

_TIME = re.compile(r"(?:D:)?(\d{8})(\d{6})?(Z|[+-]\d\d(?:'?\d\d)?)?")


def read_pdf(source: SourceFile, content: FileContent) -> None:
    with PDFIUM_LOCK, _opened(source) as document:
        metadata = content.metadata
        metadata.title, metadata.author = _property(document, "Title"), _property(document, "Author")
        metadata.created, metadata.modified = (_time(_property(document, key)) for key in ("CreationDate", "ModDate"))
        if not source.options.with_text:
            return
        add_pages(source, content, document)
        if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
            content.add_problem("unknown", message("content.xfa_form"))
        for attachment in _attachments(document, source.data):
            with suppress(pypdfium2.PdfiumError):  # it is empty, or only names a file elsewhere
                Unpacker(source, content).add_bytes(attachment.get_name(), bytes(attachment.get_data()))


def _opened(source: SourceFile) -> Any:
    for password in (None, *source.options.passwords):
        try:
            return pypdfium2.PdfDocument(source.data, password)
        except pypdfium2.PdfiumError as error:
            if error.err_code == raw.FPDF_ERR_SECURITY:
                raise UnreadableError("encrypted", message("reading.unknown_encryption")) from None
            if error.err_code != raw.FPDF_ERR_PASSWORD:
                raise
    raise source.password_error()


def _attachments(document: Any, data: bytes) -> Iterator[Any]:
    """Those of the whole document, then those that are pinned to a page."""
    yield from map(document.get_attachment, range(document.count_attachments()))
    # Loading each page again is slow. A file's bytes are a stream, whose dictionary is never compressed or encrypted.
    for page in document if b"/EmbeddedFile" in data or b"/FileAttachment" in data else ():
        with closing(page):
            for index in range(raw.FPDFPage_GetAnnotCount(page)):
                annotation = raw.FPDFPage_GetAnnot(page, index)
                if pinned := raw.FPDFAnnot_GetFileAttachment(annotation):
                    yield pypdfium2.PdfAttachment(pinned, document)
                raw.FPDFPage_CloseAnnot(annotation)


def _property(document: Any, key: str) -> str:
    try:
        return str(document.get_metadata_value(key))
    except UnicodeDecodeError:
        return ""


def _time(text: str) -> str | None:
    found = _TIME.match(text)
    return found and iso_time(f"{found[1]}T{found[2]}{found[3] or ''}".replace("'", "") if found[2] else found[1])
