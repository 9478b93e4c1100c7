"""How a `text` capture holds pages: each one ends with a form feed, as in the output of pdftotext.

To make a file searchable, yield a `Reading` whose visit has the file's capture and:

- a `text` capture of `join_pages(pages)`, with the same `url` and `captured_at`;
- `ocr=ocr_facts(pages)`;
- `unread=` the message that says why, if all or part of the file could not be read.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

PAGE_END = "\f"


@dataclass(frozen=True)
class TextPage:
    text: str
    number: int | None = None  # of a page, slide or sheet, from 1; None where a text has no pages
    ocr_language: str | None = None  # set when the text, or part of it, came from OCR
    ocr_confidence: float | None = None  # from 0 to 1


def join_pages(pages: Iterable[TextPage]) -> str:
    """Returns the text of a capture. A page that is left out is empty, and text that is on no page comes last."""
    texts: dict[int, list[str]] = {}
    for page in pages:
        texts.setdefault(page.number or 0, []).append(page.text.replace(PAGE_END, "\n"))
    numbered = ("\n\n".join(texts.get(number, ())) + PAGE_END for number in range(1, max(texts, default=0) + 1))
    return "".join(numbered) + "\n\n".join(texts.get(0, ()))


def split_pages(text: str) -> Iterator[tuple[int | None, int, str]]:
    """Yields the number, the offset and the text of each page, and then of the text that is on no page."""
    *pages, rest = text.split(PAGE_END)
    start = 0
    for number, page in enumerate(pages, 1):
        yield number, start, page
        start += len(page) + len(PAGE_END)
    if rest or not pages:
        yield None, start, rest


def ocr_facts(pages: Iterable[TextPage]) -> dict[str, tuple[str, float | None]]:
    """Returns the value of `Visit.ocr`."""
    return {str(page.number or 0): (page.ocr_language, page.ocr_confidence) for page in pages if page.ocr_language}
