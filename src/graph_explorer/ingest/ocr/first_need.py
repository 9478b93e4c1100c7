"""Installing the OCR program when a file turns out to need it. The readers themselves never use the network."""

from collections.abc import Callable

from graph_explorer.home.components.installing import install
from graph_explorer.home.folder import Home
from graph_explorer.ingest.content import FileContent
from graph_explorer.ingest.ocr.options import OcrOptions
from graph_explorer.ingest.ocr.tesseract import TESSERACT, find_tesseract, own_tesseract
from graph_explorer.messages import message
from graph_explorer.model.errors import ComponentError


def read_with_ocr(read: Callable[[], FileContent], options: OcrOptions, notify: Callable[[str], None]) -> FileContent:
    """Calls `read`, and once more after the installation if it needed OCR."""
    content = read()
    if not content.needs_ocr_program:
        return content
    if cause := _install(options, notify):
        content.add_problem("unavailable", cause)
        return content
    for member in content.members:
        if member.path:
            member.path.unlink(missing_ok=True)
    return read()


def _install(options: OcrOptions, notify: Callable[[str], None]) -> str | None:
    """Returns why there is still no program for these languages."""
    try:
        folder = install(TESSERACT, Home(options.home), notify)
    except ComponentError as error:
        return str(error)
    if find_tesseract(options):
        return None
    if (own := own_tesseract(options.home)) and own.languages:
        return message("ocr.missing_languages", languages=sorted(set(options.needed_languages) - own.languages))
    return message("ocr.does_not_start", folder=folder)
