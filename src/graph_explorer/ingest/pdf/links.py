"""The clickable links of a PDF, which its text need not spell out."""

import ctypes
from collections.abc import Iterator
from typing import Any

import pypdfium2
from pypdfium2 import raw

from graph_explorer.extract.links import Anchor
from graph_explorer.ingest.pdf.lock import PDFIUM_LOCK


def pdf_anchors(data: bytes) -> list[Anchor]:
    """Nothing for a file that is no PDF or cannot be opened; it then has no text either, which is reported."""
    if not data.lstrip().startswith(b"%PDF-"):
        return []
    with PDFIUM_LOCK:
        try:
            with pypdfium2.PdfDocument(data) as document:
                return [each for number, page in enumerate(document, 1) for each in _of_page(document, page, number)]
        except pypdfium2.PdfiumError:
            return []


def _of_page(document: Any, page: Any, number: int) -> Iterator[Anchor]:
    text, position, link, box = page.get_textpage(), ctypes.c_int(0), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page, position, link):
        action = raw.FPDFLink_GetAction(link)
        if action and (size := raw.FPDFAction_GetURIPath(document, action, None, 0)):
            address = ctypes.create_string_buffer(size)
            raw.FPDFAction_GetURIPath(document, action, address, size)
            raw.FPDFLink_GetAnnotRect(link, box)
            words = text.get_text_bounded(box.left, box.bottom, box.right, box.top).split()
            yield Anchor(address.value.decode(errors="replace").strip(), " ".join(words), f"page {number}")
