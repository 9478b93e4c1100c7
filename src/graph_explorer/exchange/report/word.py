"""A report as a Word file that an editor can comment on and change. It uses named styles throughout."""

from collections.abc import Callable
from datetime import UTC, datetime
from io import BytesIO
from itertools import count, groupby
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from graph_explorer.exchange.report.document import (
    Block,
    Diagram,
    Document,
    Heading,
    Line,
    Paragraph,
    Screenshot,
    Span,
    Table,
)
from graph_explorer.exchange.report.wording import is_right_to_left, printable, shortened

_WIDTH_MM, _MARGIN_MM = 174, 18
_SCREENSHOT_MM = 130, 105
_TWIPS_PER_MM = 56.7
_INK, _GREY = "1B232C", "5B6672"
# The font, size, colour, and space before and after of each paragraph style.
_PARAGRAPHS = {
    "Normal": ("Arial", 9.5, _INK, 0, 4),
    "Title": ("Georgia", 22, _INK, 0, 8),
    "Heading 1": ("Georgia", 15, _INK, 18, 5),
    "Heading 2": ("Georgia", 12.5, _INK, 14, 3),
    "Heading 3": ("Arial", 10.5, _INK, 11, 3),
    "Caption": ("Arial", 8.5, _GREY, 2, 10),
    "Footer": ("Arial", 7.5, _GREY, 0, 0),
    "Prose": ("Georgia", 10.5, _INK, 7, 7),
    "Claim": ("Arial", 10, _INK, 8, 6),
    "Step": ("Arial", 9.5, _INK, 1, 2),
    "Lead": ("Arial", 9.5, _GREY, 2, 5),
    "Notice": ("Arial", 9.5, "8A4B08", 6, 6),
    "Cell": ("Arial", 9, _INK, 1, 1),
}
_CHARACTERS: dict[str, dict[str, Any]] = {
    "Strong": {"bold": True},
    "Emphasis": {"italic": True},
    "Faint": {"color": _GREY},
    "Alarm": {"color": "B42318"},
    "Cite": {"color": "1D4F91", "size": Pt(8)},
    "Code": {"name": "Courier New", "size": Pt(7.5)},
}

Draw = Callable[[Diagram], bytes | str]  # gives a PNG, or the sentence that stands in for it


def to_docx(document: Document, draw: Draw) -> bytes:
    writer = _Writer(document, draw)
    for section in document.sections:
        first, *rest = section.blocks
        assert isinstance(first, Heading)
        opening = writer.heading(first)
        opening.paragraph_format.page_break_before = section.starts_page or None
        writer.bookmark(opening._p, section.anchor)
        for block in rest:
            writer.add(block)
    writer.file.save(saved := BytesIO())
    return saved.getvalue()


def _add(parent: Any, tag: str, **attributes: object) -> Any:
    parent.append(child := OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(it) for name, it in attributes.items()}))
    return child


class _Writer:
    """Text is written as elements, since python-docx searches its styles and tables anew for each run and cell."""

    def __init__(self, document: Document, draw: Draw) -> None:
        self.file: Any = docx.Document()
        self._draw, self._anchors, self._bookmarks = draw, document.anchors, count()
        self._set_styles(document.language)
        self._set_page(document.title)
        self._set_properties(document)

    def add(self, block: Block) -> None:
        if isinstance(block, Heading):
            self.heading(block)
        elif isinstance(block, Paragraph):
            self._paragraph(block.line, block.style.title() or "Normal")
        elif isinstance(block, Table):
            self._table(block)
        elif isinstance(block, Screenshot):
            width = min(_SCREENSHOT_MM[0], _SCREENSHOT_MM[1] * block.size[0] / block.size[1])
            self._picture(block.jpeg, width, block.caption[0].text, block.caption)
        elif isinstance(drawn := self._draw(block), bytes):
            if (before := self.file.paragraphs[-1]).style.style_id == "Lead":  # the figure's legend
                before.paragraph_format.keep_with_next = True
            self._picture(drawn, _WIDTH_MM, block.description, block.caption)
        else:
            self._paragraph([Span(drawn)], "Notice")

    def heading(self, block: Heading) -> Any:
        return self._paragraph(block.line, f"Heading{block.level}" if block.level else "Title")

    def bookmark(self, paragraph: Any, anchor: str) -> None:
        number = next(self._bookmarks)
        _add(paragraph, "bookmarkStart", id=number, name=anchor)
        _add(paragraph, "bookmarkEnd", id=number)

    def _paragraph(self, line: Line, style: str) -> Any:
        paragraph = self.file.add_paragraph()
        self._fill(paragraph._p, line, style)
        return paragraph

    def _fill(self, paragraph: Any, line: Line, style: str) -> None:
        _add(_add(paragraph, "pPr"), "pStyle", val=style)
        for span in line:
            parent = _add(paragraph, "hyperlink", anchor=span.target) if span.target in self._anchors else paragraph
            for text, is_reversed in _directional_runs(printable(span.text)):
                properties = _add(run := _add(parent, "r"), "rPr")
                if span.style:
                    _add(properties, "rStyle", val=span.style.title())
                if is_reversed:
                    _add(properties, "rtl")
                run.text = text

    def _table(self, block: Table) -> None:
        table = self.file.add_table(0, len(block.widths))
        table.autofit = False
        for column, share in zip(table.columns, block.widths, strict=True):
            column.width = Mm(_WIDTH_MM * share / 100)
        table._tbl.tblPr.find(qn("w:tblLayout")).addprevious(borders := OxmlElement("w:tblBorders"))
        for edge in ("bottom", "insideH"):
            _add(borders, edge, val="single", sz=4, color="DDE2E8")
        if block.headers:
            self._row(table, [[[Span(each, "faint")]] for each in block.headers], block.widths, "tblHeader")
        for row in block.rows:
            first = self._row(table, row.cells, block.widths, None if row.is_long else "cantSplit")
            if row.anchor:
                self.bookmark(first, row.anchor)

    def _row(self, table: Any, cells: Any, widths: tuple[int, ...], flag: str | None) -> Any:
        """Returns its first paragraph."""
        row = _add(table._tbl, "tr")
        if flag:
            _add(_add(row, "trPr"), flag)
        for lines, share in zip(cells, widths, strict=True):
            cell = _add(row, "tc")
            _add(_add(cell, "tcPr"), "tcW", w=round(_WIDTH_MM * share / 100 * _TWIPS_PER_MM), type="dxa")
            for line in lines or [[]]:  # Word refuses a cell with no paragraph
                self._fill(_add(cell, "p"), line, "Cell")
        return next(row.iter(qn("w:p")))

    def _picture(self, data: bytes, width_mm: float, description: str, caption: Line) -> None:
        paragraph = self.file.add_paragraph()
        shape = paragraph.add_run().add_picture(BytesIO(data), width=Mm(width_mm))
        shape._inline.docPr.set("descr", printable(description))
        if caption:
            paragraph.paragraph_format.keep_with_next = True
            self._paragraph(caption, "Caption")

    def _set_styles(self, language: str) -> None:
        styles = self.file.styles
        for name, (font, size, colour, before, after) in _PARAGRAPHS.items():
            style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            style.element._remove_rPr()  # the template's theme fonts would outrank ours
            style.font.name, style.font.size, style.font.color.rgb = font, Pt(size), RGBColor.from_string(colour)
            style.font.bold = style.font.cs_bold = name.startswith(("Title", "Heading")) or None
            style.element.rPr.find(qn("w:sz")).addnext(OxmlElement("w:szCs", {qn("w:val"): str(round(size * 2))}))
            spacing = style.paragraph_format
            spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.1
        styles["Step"].paragraph_format.left_indent = Mm(4)
        for name, settings in _CHARACTERS.items():
            style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.CHARACTER)
            for setting, value in settings.items():
                if setting == "color":
                    style.font.color.rgb = RGBColor.from_string(value)
                else:
                    setattr(style.font, setting, value)
        for spelling in styles.element.xpath("w:docDefaults//w:lang"):
            spelling.set(qn("w:val"), {"en": "en-GB", "es": "es-ES"}[language])

    def _set_page(self, title: str) -> None:
        page = self.file.sections[0]
        page.page_width, page.page_height = Mm(210), Mm(297)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(_MARGIN_MM)
        page.footer_distance = Mm(9)
        footer = page.footer.paragraphs[0]
        footer.add_run(f"{printable(shortened(title, 80))}  ·  ")
        _add(_add(footer._p, "fldSimple", instr="PAGE"), "r").text = "1"

    def _set_properties(self, document: Document) -> None:
        """Replaces all that the template says of itself, and drops its thumbnail."""
        properties, package = self.file.core_properties, self.file.part.package
        properties.title, properties.author = (
            printable(shortened(it, 255)) for it in (document.title, document.author)
        )
        properties.comments = properties.last_modified_by = ""
        properties.language = document.language
        properties.created = properties.modified = datetime.now(UTC)
        for name in [name for name, each in package.rels.items() if each.reltype == RELATIONSHIP_TYPE.THUMBNAIL]:
            del package.rels[name]


def _directional_runs(text: str) -> list[tuple[str, bool]]:
    """Word needs right-to-left words marked as such. The mark after them keeps a citation in its place."""
    if not is_right_to_left(text):
        return [(text, False)]
    runs = [(" ".join(words), kind) for kind, words in groupby(text.split(" "), is_right_to_left)]
    spaced = [each for run in runs for each in (run, ("\u200e ", False))]
    return [*spaced[:-1], ("\u200e", False)]
