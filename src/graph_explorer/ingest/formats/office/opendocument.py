"""OpenDocument texts, spreadsheets, presentations and drawings."""

from base64 import b64decode
from typing import Any
from zipfile import ZipFile

from lxml import etree

from graph_explorer.ingest.content import FileContent, UnreadableError, remark
from graph_explorer.ingest.formats.office.embedded import unpack_parts
from graph_explorer.ingest.formats.office.markup import parse_xml, take_paragraphs
from graph_explorer.ingest.formats.office.pictures import numbered, unpack_pictures
from graph_explorer.ingest.formats.office.sheets import add_sheets
from graph_explorer.ingest.formats.times import iso_time
from graph_explorer.ingest.source import SourceFile
from graph_explorer.messages import message

_NAMESPACE = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}"
_CHARACTERS = {"{*}tab": "\t", "{*}s": " ", "{*}line-break": "\n"}
_REMARKS = {"annotation": "Comment", "deletion": "Deleted"}


def read_opendocument(source: SourceFile, content: FileContent, archive: ZipFile) -> None:
    names = archive.namelist()
    if "mimetype" in names:
        content.media_type = archive.read("mimetype").decode("ascii", "ignore").strip()[:100]
    manifest = archive.read("META-INF/manifest.xml") if "META-INF/manifest.xml" in names else b""
    if "encrypted-package" in names or b"encryption-data" in manifest:
        raise UnreadableError("encrypted", message("reading.unknown_encryption"))
    if "meta.xml" in names:
        _read_properties(content, parse_xml(archive.read("meta.xml")))
    if not source.options.with_text:
        return
    body = parse_xml(archive.read("content.xml"))
    margins = _margin_text(parse_xml(archive.read("styles.xml"))) if "styles.xml" in names else ""
    if tables := body.findall("{*}body/{*}spreadsheet/{*}table"):
        remarks = {each.get(_NAMESPACE % "table" + "name"): _sheet_remarks(each) for each in tables}
        add_sheets(source, content, remarks)
        content.add_text(margins)
    else:
        _add_body(content, body, margins)
    objects = [name for name in names if name.endswith("/content.xml")]  # such as a chart or a table in a text
    content.add_text(*(_text(parse_xml(archive.read(name))) for name in objects))
    unpack_parts(source, content, archive, r"Object \d+", r"Pictures/.+")


def read_flat_opendocument(source: SourceFile, content: FileContent) -> None:
    root = parse_xml(source.data)
    content.media_type = root.get(_NAMESPACE % "office" + "mimetype", content.media_type)
    _read_properties(content, root)
    files = [b64decode(each.text or "") for each in root.iterfind(".//{*}image/{*}binary-data")]
    _add_body(content, root, _margin_text(root))
    unpack_pictures(source, content, numbered(files))


def _read_properties(content: FileContent, root: Any) -> None:
    found = {etree.QName(each).localname: each.text for each in root.iterfind("{*}meta/*")}
    metadata = content.metadata
    metadata.title, metadata.author = found.get("title"), found.get("initial-creator") or found.get("creator")
    metadata.created, metadata.modified = iso_time(found.get("creation-date")), iso_time(found.get("date"))


def _add_body(content: FileContent, root: Any, margins: str) -> None:
    for number, page in enumerate(root.findall("{*}body/*/{*}page"), 1):
        content.add_text(_text(page), number=number)
    declared = [each.text for each in root.iter("{*}header-decl", "{*}footer-decl")]
    content.add_text(*map(_text, root.findall("{*}body") or [root]), margins, *declared)


def _margin_text(root: Any) -> str:
    """The headers and footers, less the page numbers and dates that a program fills in."""
    tags = [f"{{*}}{place}{pages}" for place in ("header", "footer") for pages in ("", "-left", "-first")]
    margins = [each for each in root.iter(*tags) if each.get(_NAMESPACE % "style" + "display") != "false"]
    for each in margins:
        etree.strip_elements(each, "{*}sheet-name", "{*}page-number", "{*}page-count", with_tail=False)
    return "\n".join(filter(None, dict.fromkeys(map(_text, margins))))


def _sheet_remarks(table: Any) -> list[str]:
    shapes = list(table.iter("{*}annotation", "{*}frame", "{*}custom-shape"))
    return list(map(_text, shapes))


def _text(root: Any) -> str:
    """Comments, deletions and footnotes stand inside a sentence, so they are moved after the text."""
    etree.strip_elements(root, "{*}note-citation", "{*}binary-data", with_tail=False)
    for tag, character in _CHARACTERS.items():
        for element in root.iter(tag):
            element.text = character
    after = []
    for element in list(root.iter("{*}annotation", "{*}deletion", "{*}note")):
        kind, author = _REMARKS.get(etree.QName(element).localname), element.findtext(".//{*}creator")
        text = _paragraphs(element)
        after.append(remark(kind, author, text) if kind else text)
        element.clear(keep_tail=True)
    return "\n".join(filter(None, [_paragraphs(root), *after]))


def _paragraphs(root: Any) -> str:
    return take_paragraphs(root, lambda paragraph: "".join(paragraph.itertext()), ("{*}p", "{*}h"))
