"""Reading the pages of one file by OCR, several at a time, and reporting those that could not be read."""

import os
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Self

from filelock import FileLock, Timeout

from graph_explorer.ingest.content import FileContent, ProblemKind, TextPage
from graph_explorer.ingest.ocr.hocr import Recognition
from graph_explorer.ingest.ocr.merging import merged
from graph_explorer.ingest.ocr.options import short_code
from graph_explorer.ingest.ocr.tesseract import Tesseract, TesseractError, find_tesseract
from graph_explorer.ingest.source import SourceFile
from graph_explorer.messages import joined, message

if TYPE_CHECKING:
    from PIL.Image import Image

_CORES = os.cpu_count() or 1
_PAGES_AT_ONCE = min(_CORES, 8)
_UNSURE = 0.7


class OcrPages:
    """Use it in a `with` block. The pages in `content` are complete once the block ends."""

    def __init__(self, source: SourceFile, content: FileContent) -> None:
        self._source, self._content, self._options = source, content, source.options.ocr
        self._threads = ThreadPoolExecutor(_PAGES_AT_ONCE)
        self._pending: deque[tuple[int, bool, Future[Recognition | None]]] = deque()
        self._problems: dict[tuple[ProblemKind, str], list[int | None]] = defaultdict(list)
        self._warnings: dict[str, list[int | None]] = defaultdict(list)
        self._garbled: list[int | None] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while self._pending:
            self._finish_oldest()
        self._threads.shutdown()
        for (kind, cause), numbers in self._problems.items():
            self._content.add_problem(kind, joined(message("ocr.not_read", where=_where(numbers)), cause))
        if self._garbled:
            self._content.add_problem("damaged", message("ocr.still_garbled", where=_where(self._garbled)))
        for code, numbers in self._warnings.items():
            self._content.warning = joined(self._content.warning, message(code, where=_where(numbers)))

    def read(self, index: int, draw: "Callable[[], Image]", *, is_garbled: bool = False) -> None:
        """Adds what `draw` shows to the text of `content.pages[index]`, or replaces that text if it is garbled."""
        number = self._content.pages[index].number
        if not self._options.is_on:
            self._problems["unavailable", message("ocr.turned_off")].append(number)
        elif self._tesseract is None:
            self._content.needs_ocr_program = True
            self._problems["unavailable", message("ocr.not_installed")].append(number)
        else:
            if len(self._pending) > _PAGES_AT_ONCE:
                self._finish_oldest()
            self._pending.append((index, is_garbled, self._threads.submit(self._recognise, draw(), self._tesseract)))

    @cached_property
    def _tesseract(self) -> Tesseract | None:
        return find_tesseract(self._options)

    def _recognise(self, image: "Image", tesseract: Tesseract) -> Recognition | None:
        from graph_explorer.ingest.ocr.recognising import recognise

        with self._free_core():
            return recognise(image, tesseract, self._options.languages)

    @contextmanager
    def _free_core(self) -> Iterator[None]:
        """All readers share one lock for each core, so that many long scans do not start a program for each page."""
        while True:
            for core in range(_CORES):
                with suppress(Timeout), FileLock(self._options.home / "components" / f"ocr-{core}.lock", timeout=0):
                    yield
                    return
            time.sleep(0.05)

    def _finish_oldest(self) -> None:
        index, is_garbled, future = self._pending.popleft()
        page = self._content.pages[index]
        self._source.report_progress()
        while not wait([future], timeout=1).done:
            self._source.report_progress()  # each run of the program has its own time limit
        try:
            found = future.result()
        except TesseractError as error:
            self._problems["crashed", message("ocr.failed", cause=str(error))].append(page.number)
            return
        if found and found.words:
            if (text := merged(page.text, found, is_garbled)) != page.text:
                confidence = round(found.confidence, 2)
                self._content.pages[index] = TextPage(text, page.number, short_code(found.language), confidence)
                self._note_doubts(found, page.number)
        elif is_garbled:
            self._garbled.append(page.number)
        elif found and page.number and not page.text.strip():
            self._warnings["ocr.no_words"].append(page.number)

    def _note_doubts(self, found: Recognition, number: int | None) -> None:
        if found.missing_languages:
            self._content.needs_ocr_program = True  # the app's own copy has every language
            self._warnings["ocr.other_language"].append(number)
        elif found.confidence < _UNSURE:
            self._warnings["ocr.unsure"].append(number)


def _where(numbers: list[int | None]) -> str:
    """Such as "pages 1-3, 7"."""
    if not (known := sorted(filter(None, numbers))):
        return message("ocr.the_image")
    runs = ([number for _, number in run] for _, run in groupby(enumerate(known), lambda each: each[1] - each[0]))
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return message("ocr.pages" if len(known) > 1 else "ocr.page", numbers=ranges)
