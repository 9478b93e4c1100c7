"""The parts of a Word, Excel or PowerPoint file, and the references between them."""

import posixpath
import re
from typing import Any
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

from lxml import etree

from graph_explorer.ingest.content import FileContent
from graph_explorer.ingest.formats.office.markup import parse_xml
from graph_explorer.ingest.formats.office.ooxml_text import part_text
from graph_explorer.ingest.formats.office.sheets import header_text

# The kinds of part that hold text, in the order in which they follow the part that refers to them.
_TEXT_PARTS = ("drawing", "diagramData", "chart", "footnotes", "endnotes", "header", "footer", "notesSlide", "comments")
_SHEET_HEADERS = re.compile(rb"<(?:\w+:)?(?:odd|even|first)(?:Header|Footer)[^<>/]*>([^<]+)")


class OfficePackage:
    def __init__(self, archive: ZipFile, content: FileContent) -> None:
        self._archive, self._content = archive, content
        self._names = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        self._seen: set[str] = set()
        self.authors: dict[str, str] = {}

    def root(self, name: str) -> Any:
        """A damaged part is reported, and does not cost the others."""
        try:
            return parse_xml(self._archive.read(self._names[name]))
        except (KeyError, BadZipFile, etree.XMLSyntaxError) as error:
            self._content.add_damage(error)
            return etree.Element("missing")

    def named(self, pattern: str) -> list[str]:
        return sorted((name for name in self._names if re.fullmatch(pattern, name)), key=lambda name: (len(name), name))

    def related(self, name: str, kind: str) -> list[str]:
        return [target for each, target in self._relationships(name).values() if each == kind]

    def listed(self, name: str, tag: str) -> list[tuple[Any, str]]:
        """The slides or sheets in their order, each with the name of its part."""
        targets = self._relationships(name)
        ids = (
            (each, value) for each in self.root(name).iter(f"{{*}}{tag}") for key, value in each.items() if "}id" in key
        )
        return [(each, targets[value][1]) for each, value in ids if value in targets]

    def text(self, name: str) -> str:
        if name in self._seen:
            return ""
        self._seen.add(name)
        return "\n".join(filter(None, [part_text(self.root(name), self.authors), *self._related_texts(name)]))

    def sheet_remarks(self, name: str) -> list[str]:
        """What a sheet holds besides its cells. Its XML is searched, since parsing it again would be slow."""
        data = self._archive.read(self._names[name]) if name in self._names else b""
        headers = _SHEET_HEADERS.findall(data, max(0, data.rfind(b"sheetData")))
        return [*self._related_texts(name), *(header_text(parse_xml(b"<a>%b</a>" % each).text) for each in headers)]

    def _related_texts(self, name: str) -> list[str]:
        related = [each for each in self._relationships(name).values() if each[0] in _TEXT_PARTS]
        related.sort(key=lambda each: (_TEXT_PARTS.index(each[0]), each[1]))
        return list(dict.fromkeys(self.text(target) for _, target in related if target in self._names))

    def _relationships(self, name: str) -> dict[str, tuple[str, str]]:
        """The kind and the part for each id. Those that point outside the file are left out."""
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        found = {}
        for each in self.root(listing) if listing in self._names else ():
            if each.get("TargetMode") != "External":
                target = posixpath.join("/", folder, unquote(each.get("Target", "")).replace("\\", "/"))
                found[each.get("Id")] = (
                    each.get("Type", "").rpartition("/")[2],
                    posixpath.normpath(target).lstrip("/").lower(),
                )
        return found
