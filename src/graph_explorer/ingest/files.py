"""The text and the properties of a downloaded file."""

import io
import mimetypes
import re
import threading
import zipfile
import zlib
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from lxml import etree

from graph_explorer.messages import message
from graph_explorer.model.decoding import decode, decode_served

MAX_TEXT_CHARS = 20_000_000
_MAX_UNPACKED_BYTES = 100_000_000
PDFIUM_LOCK = threading.Lock()  # the library crashes when two threads enter it

_TEXT_TYPES = re.compile(r"text/.*|message/.*|application/(.*[+-])?(json|ndjson|xml|yaml|javascript|sql|csv|toml)")
_SPREADSHEET_TYPES = re.compile(r".*(spreadsheet|ms-excel).*")
_OFFICE_TYPES = re.compile(r".*(officedocument|opendocument|msword|ms-powerpoint).*")
_OFFICE_BODY = re.compile(r"word/document|ppt/slides/")
_OFFICE_TEXT = re.compile(
    r"word/(document|footnotes|endnotes|comments|header\d*|footer\d*)\.xml|ppt/(slides/s|notesSlides/notesS)lide\d+\.xml"
    r"|content\.xml"
)


@dataclass(frozen=True, kw_only=True)
class FileContent:
    text: str = ""
    title: str | None = None
    author: str | None = None
    date: str | None = None
    problem: str | None = None  # why there is no text, or not all of it
    warning: str | None = None  # why the text may be wrong


def read_file(
    data: bytes, media_type: str, name: str = "", *, with_text: bool = True, charset: str | None = None
) -> FileContent:
    """`name` is a file name or an address; it tells the kind of a file that was served as mere bytes."""
    content = _content(data, media_type, name, with_text, charset)
    if len(content.text) <= MAX_TEXT_CHARS:
        return content
    problem = message("content.too_long", limit=MAX_TEXT_CHARS)
    return replace(content, text=content.text[:MAX_TEXT_CHARS], problem=problem)


def _content(data: bytes, media_type: str, name: str, with_text: bool, charset: str | None) -> FileContent:
    if media_type in ("", "application/octet-stream", "binary/octet-stream", "application/force-download"):
        media_type = mimetypes.guess_type(urlsplit(name).path)[0] or media_type
    if data.lstrip().startswith(b"%PDF-") or media_type == "application/pdf":
        return _pdf(data, with_text)
    if not with_text:
        return FileContent()
    if media_type == "message/rfc822":
        return _mail(data)
    is_packed = data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))
    if is_packed and _SPREADSHEET_TYPES.fullmatch(media_type):
        return _spreadsheet(data)
    if is_packed or _OFFICE_TYPES.fullmatch(media_type):
        return _office_document(data)
    if media_type.endswith("octet-stream") or _TEXT_TYPES.fullmatch(media_type) or "excel" in media_type:
        decoded = decode(data, charset) if charset else decode_served(data)
        if decoded.encoding is not None:
            return FileContent(text=decoded.text, warning=decoded.doubt)
        if not media_type.endswith("octet-stream"):
            return FileContent(problem=message("content.undecodable"))
    return FileContent()


def _pdf(data: bytes, with_text: bool) -> FileContent:
    import pypdfium2

    from graph_explorer.ingest.pdf.pages import page_texts

    with PDFIUM_LOCK:
        try:
            with pypdfium2.PdfDocument(data) as document:
                properties = document.get_metadata_dict(skip_empty=True)
                is_xfa = document.get_formtype() == pypdfium2.raw.FORMTYPE_XFA_FULL
                pages = page_texts(document) if with_text else []
        except (pypdfium2.PdfiumError, UnicodeDecodeError) as error:
            return FileContent(problem=message("content.broken_pdf", error=error))
    created = re.match(r"(?:D:)?(\d{4})(\d\d)(\d\d)", properties.get("CreationDate", ""))
    text = "\n\n".join(pages).strip()
    return FileContent(
        text=text,
        problem=message("content.pdf_without_text") if with_text and not text else None,
        warning=message("content.xfa_form") if is_xfa else None,
        title=properties.get("Title"),
        author=properties.get("Author"),
        date="-".join(created.groups()) if created else None,
    )


def _spreadsheet(data: bytes) -> FileContent:
    from python_calamine import CalamineError, CalamineWorkbook

    from graph_explorer.ingest.spreadsheets.cell_formats import FormatsError, cell_formats
    from graph_explorer.ingest.spreadsheets.shown_rows import shown_rows

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {name: book.get_sheet_by_name(name) for name in book.sheet_names}
    except CalamineError as error:
        return FileContent(problem=message("content.broken_spreadsheet", error=error))
    try:
        formats, warning = cell_formats(data), None
    except (FormatsError, zipfile.BadZipFile, zlib.error) as error:
        formats, warning = {}, message("table.unreadable_formats", reason=error)
    rows = (row for name, sheet in sheets.items() for row in shown_rows(sheet, formats.get(name, {})))
    return FileContent(text="\n".join(filter(None, ("\t".join(row).strip() for row in rows))), warning=warning)


def _mail(data: bytes) -> FileContent:
    from graph_explorer.ingest.mail import mail_text

    text, unread = mail_text(data)
    return FileContent(text=text, warning=message("content.unread_attachments", names=unread) if unread else None)


def _office_document(data: bytes) -> FileContent:
    """Word, PowerPoint and OpenDocument files are zipped XML whose paragraphs are all named p or h."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [each for each in archive.infolist() if _OFFICE_TEXT.fullmatch(each.filename)]
            if sum(each.file_size for each in members) > _MAX_UNPACKED_BYTES:
                return FileContent(problem=message("content.too_large"))
            members.sort(key=lambda each: (not _OFFICE_BODY.match(each.filename), len(each.filename), each.filename))
            trees = [etree.fromstring(archive.read(each), parser) for each in members]
    except (zipfile.BadZipFile, etree.XMLSyntaxError, RuntimeError, OSError):
        return FileContent(problem=message("content.unreadable"))
    if not trees:  # an archive of other files, or an old Word file with a zipped theme inside
        return FileContent(problem=message("content.archive" if data.startswith(b"PK") else "content.unreadable"))
    for gap in (each for tree in trees for each in tree.iter("{*}tab", "{*}br", "{*}s", "{*}line-break")):
        gap.text = " "
    paragraphs = (each.xpath("string()") for tree in trees for each in tree.iter("{*}p", "{*}h"))
    return FileContent(text="\n".join(filter(None, map(str, paragraphs))))
