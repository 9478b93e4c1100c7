"""The text of each page."""

from collections.abc import Callable
from contextlib import closing
from typing import Any

from graph_explorer.ingest.content import FileContent, TextPage
from graph_explorer.ingest.pdf.direction import RIGHT_TO_LEFT, in_logical_order
from graph_explorer.ingest.pdf.forms import filled_in
from graph_explorer.ingest.pdf.hyphens import join_broken_words
from graph_explorer.ingest.pdf.scans import PageScan
from graph_explorer.ingest.source import SourceFile


def add_pages(source: SourceFile, content: FileContent, document: Any) -> None:
    """Adds each page of an open `pypdfium2.PdfDocument` with its own text, and with OCR's where that is lacking."""
    scanned = []

    def inspect(index: int, page: Any, textpage: Any, text: str) -> None:
        if PageScan(page, textpage, text).needs_ocr:
            scanned.append(index)
        source.report_progress()

    first = len(content.pages)
    content.pages += [TextPage(text, number) for number, text in enumerate(page_texts(document, inspect), 1)]
    if not scanned:
        return
    from graph_explorer.ingest.ocr.pages import OcrPages

    with OcrPages(source, content) as ocr:
        for index in scanned:
            with closing(document[index]) as page:
                textpage = page.get_textpage()
                scan = PageScan(page, textpage, textpage.get_text_bounded())
                ocr.read(first + index, scan.draw, is_garbled=scan.is_garbled)


def page_texts(document: Any, inspect: Callable[[int, Any, Any, str], None] = lambda *_: None) -> list[str]:
    """Takes a document none of whose pages has been loaded. `inspect` sees each page while it is open."""
    document.init_forms()
    drawn, filled = [], []
    for index, page in enumerate(document):
        textpage = page.get_textpage()
        text = textpage.get_text_bounded()
        drawn.append((in_logical_order(textpage) if RIGHT_TO_LEFT.search(text) else text).replace("\r\n", "\n"))
        filled.append(list(filled_in(page, document.formenv)))
        inspect(index, page, textpage, text)
        page.close()
    return ["\n".join([text, *values]) for text, values in zip(join_broken_words(drawn), filled, strict=True)]
