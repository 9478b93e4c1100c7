"""Word, Excel and PowerPoint files since 2007: ZIP archives of XML parts that refer to one another."""

from typing import Any
from zipfile import ZipFile

from graph_explorer.ingest.content import FileContent
from graph_explorer.ingest.formats.office.embedded import unpack_parts
from graph_explorer.ingest.formats.office.ooxml_package import OfficePackage
from graph_explorer.ingest.formats.office.sheets import add_sheets
from graph_explorer.ingest.formats.times import iso_time
from graph_explorer.ingest.source import SourceFile

_MEDIA_TYPE = "application/vnd.openxmlformats-officedocument."
# A file that a script wrote, or that is damaged, may not list its parts. These are their usual names.
_MAIN_PART = r"(word/document|xl/workbook|ppt/presentation|ppt/slides/slide)\d*\.(xml|bin)"
_WORD_PARTS = r"word/(footnotes|endnotes|header|footer|comments)\d*\.xml"
_SLIDES, _SLIDE_REMARKS = r"ppt/slides/slide\d+\.xml", r"ppt/(notesslides|comments)/[^/]+\.xml"


def read_ooxml(source: SourceFile, content: FileContent, archive: ZipFile) -> None:
    package = OfficePackage(archive, content)
    main = (package.related("", "officeDocument") or package.named(_MAIN_PART))[0]
    for name in package.related("", "core-properties") or package.named(r"docprops/core\.xml"):
        _read_properties(content, package.root(name))
    folder = main.partition("/")[0]
    kind = {"xl": "spreadsheetml.sheet", "ppt": "presentationml.presentation"}.get(folder, "wordprocessingml.document")
    content.media_type = _MEDIA_TYPE + kind
    if not source.options.with_text:
        return
    if folder == "xl":
        sheets = (
            {} if main.endswith(".bin") else {each.get("name"): name for each, name in package.listed(main, "sheet")}
        )
        add_sheets(source, content, {title: package.sheet_remarks(name) for title, name in sheets.items()})
    elif folder == "ppt":
        for name in package.related(main, "commentAuthors") + package.related(main, "authors"):
            package.authors |= {each.get("id"): each.get("name") for each in package.root(name)}
        slides = [name for _, name in package.listed(main, "sldId")] or package.named(_SLIDES)
        for number, name in enumerate(slides, 1):
            content.add_text(package.text(name), number=number)
            source.report_progress()
        masters = package.related(main, "slideMaster")
        layouts = [each for master in masters for each in package.related(master, "slideLayout")]
        content.add_text(*dict.fromkeys(map(package.text, masters + layouts + package.named(_SLIDE_REMARKS))))
    else:
        content.add_text(*map(package.text, [main, *package.named(_WORD_PARTS)]))
    unpack_parts(source, content, archive, r".*/embeddings/.+|word/a(lt|f)chunk[^/]*", r".*/media/.+")


def _read_properties(content: FileContent, root: Any) -> None:
    metadata = content.metadata
    metadata.title, metadata.author = root.findtext("{*}title"), root.findtext("{*}creator")
    metadata.created, metadata.modified = iso_time(root.findtext("{*}created")), iso_time(root.findtext("{*}modified"))
