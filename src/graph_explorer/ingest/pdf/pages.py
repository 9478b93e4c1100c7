"""The text of each page."""

from typing import Any

from graph_explorer.ingest.pdf.direction import RIGHT_TO_LEFT, in_logical_order
from graph_explorer.ingest.pdf.forms import filled_in
from graph_explorer.ingest.pdf.hyphens import join_broken_words


def page_texts(document: Any) -> list[str]:
    """Takes an open `pypdfium2.PdfDocument` none of whose pages has been loaded."""
    document.init_forms()
    drawn, filled = [], []
    for page in document:
        textpage = page.get_textpage()
        text = textpage.get_text_bounded()
        drawn.append((in_logical_order(textpage) if RIGHT_TO_LEFT.search(text) else text).replace("\r\n", "\n"))
        filled.append(list(filled_in(page, document.formenv)))
        page.close()
    return ["\n".join([text, *values]) for text, values in zip(join_broken_words(drawn), filled, strict=True)]
