"""The text and the metadata of a downloaded file, from the readers that local files go through."""

from dataclasses import replace
from functools import cache
from urllib.parse import unquote, urlsplit

from graph_explorer.ingest.content import FileContent, FileMetadata
from graph_explorer.ingest.limits import ReadLimits
from graph_explorer.ingest.ocr.options import OcrOptions
from graph_explorer.ingest.pdf.lock import PDFIUM_LOCK as PDFIUM_LOCK
from graph_explorer.ingest.pool import ReaderPool
from graph_explorer.ingest.reading import read_source
from graph_explorer.ingest.recognition import COMPOUND, PDF, TEXT_READER, ZIP, recognise
from graph_explorer.ingest.source import ReadOptions, SourceFile
from graph_explorer.messages import message

LIMITS = ReadLimits()


def read_file(
    data: bytes, media_type: str, name: str = "", *, charset: str | None = None, with_ocr: bool = True
) -> FileContent:
    """`name` is a file name or an address. The text of attachments and archive members follows the file's own."""
    ocr = OcrOptions.from_settings()
    options = ReadOptions(limits=LIMITS, ocr=replace(ocr, is_on=ocr.is_on and with_ocr))
    source = SourceFile(data, unquote(urlsplit(name).path) if "://" in name else name, media_type, charset, options)
    is_plain = recognise(source).reader in (TEXT_READER, None)  # nothing can crash, so no process need start
    content = read_source(source) if is_plain else _shared_pool().read_source(source)
    if unread := [(each.name, each.problem) for each in content.members if each.problem]:
        first, problem = unread[0]
        content.add_problem(
            problem.kind, message("reading.unread_members", count=len(unread), name=first, cause=problem.message)
        )
    return content


def file_metadata(data: bytes, media_type: str, name: str) -> FileMetadata:
    """The properties of a PDF or an office file, without the work of reading its text."""
    source = SourceFile(data, name, media_type, options=ReadOptions(with_text=False))
    return read_source(source).metadata if recognise(source) in (PDF, ZIP, COMPOUND) else FileMetadata()


@cache
def _shared_pool() -> ReaderPool:
    """Its processes end with this one, when their input closes."""
    return ReaderPool(scratch=None)
