"""Office files that are saved as a single XML file. Many programs export these, under the name of a doc file."""

import io
from base64 import b64decode
from zipfile import ZipFile

from lxml import etree

from graph_explorer.ingest.content import FileContent, remark
from graph_explorer.ingest.formats.office.markup import parse_xml
from graph_explorer.ingest.formats.office.ooxml import read_ooxml
from graph_explorer.ingest.formats.office.ooxml_text import part_text
from graph_explorer.ingest.formats.office.pictures import numbered, unpack_pictures
from graph_explorer.ingest.formats.times import iso_time
from graph_explorer.ingest.source import SourceFile
from graph_explorer.messages import message

_PACKAGE = "{http://schemas.microsoft.com/office/2006/xmlPackage}"
_WORD = "{http://schemas.microsoft.com/office/word/2003/wordml}"
_ANNOTATION = "{http://schemas.microsoft.com/aml/2001/core}"
_REMARKS = {"Word.Comment": "Comment", "Word.Deletion": "Deleted"}


def read_flat_package(source: SourceFile, content: FileContent) -> None:
    """Since 2007, the XML holds the same parts as the ZIP archive would."""
    with ZipFile(io.BytesIO(), "w") as archive:
        for part in parse_xml(source.data).iterfind(f"{_PACKAGE}part"):
            markup = part.find(f"{_PACKAGE}xmlData/*")
            data = b64decode(part.findtext(f"{_PACKAGE}binaryData", "")) if markup is None else etree.tostring(markup)
            archive.writestr(part.get(f"{_PACKAGE}name").lstrip("/"), data)
        read_ooxml(source, content, archive)
    content.media_type = "application/xml"


def read_word_2003(source: SourceFile, content: FileContent) -> None:
    root, metadata = parse_xml(source.data), content.metadata
    stated = {etree.QName(each).localname: each.text for each in root.iterfind("{*}DocumentProperties/*")}
    metadata.title, metadata.author = stated.get("Title"), stated.get("Author")
    metadata.created, metadata.modified = iso_time(stated.get("Created")), iso_time(stated.get("LastSaved"))
    pictures = [b64decode(each.text or "") for each in root.iter(f"{_WORD}binData")]
    if root.find(f"{_WORD}docOleData") is not None:
        content.add_problem("unknown", message("reading.embedded_objects"))
    remarks = []
    for each in list(root.iter(f"{_ANNOTATION}annotation")):
        if kind := _REMARKS.get(each.get(f"{_WORD}type")):
            each.tag = "p"  # a deletion lies within a paragraph, and has none of its own
            remarks.append(remark(kind, each.get(f"{_ANNOTATION}author"), part_text(each, {})))
    content.add_text(part_text(root, {}), *remarks)
    unpack_pictures(source, content, numbered(pictures))
