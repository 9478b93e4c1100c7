"""Reads files in separate processes, so that a reader that crashes or hangs costs only its own file."""

import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Self

from graph_explorer.ingest.content import FileContent
from graph_explorer.ingest.limits import Nesting, Unpacked
from graph_explorer.ingest.ocr.first_need import read_with_ocr
from graph_explorer.ingest.process import ReaderProcess
from graph_explorer.ingest.source import ReadOptions, SourceFile

_WATCH_SECONDS = 0.5


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _to_stderr(notice: str) -> None:
    print(notice, file=sys.stderr)


class ReaderPool:
    """Call `read` from up to `size` threads at once. A process starts when one is first needed.

    Members are unpacked into a new folder inside `scratch`, which closing the pool removes. Without `scratch` nothing
    is written, and the text of the members is added to that of their container. `notify` is told when the OCR program
    is downloaded.
    """

    def __init__(
        self,
        scratch: Path | None,
        options: ReadOptions | None = None,
        size: int | None = None,
        notify: Callable[[str], None] = _to_stderr,
    ) -> None:
        self._notify = notify
        self.options, self.size = options or ReadOptions(), size or core_count()
        if scratch:
            scratch.mkdir(parents=True, exist_ok=True)
        self._member_folder = Path(tempfile.mkdtemp(prefix="unpacked-", dir=scratch)) if scratch else None
        self._slots, self._lock, self._closed = threading.Semaphore(self.size), threading.Lock(), threading.Event()
        self._idle: list[ReaderProcess] = []
        self._busy: set[ReaderProcess] = set()
        threading.Thread(target=self._watch, name="reader-watchdog", daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def read(self, origin: Path | bytes, name: str = "", nesting: Nesting | None = None) -> FileContent:
        """Waits for the result. A file's faults become its `problem`. Give a member's `nesting` to read that member."""
        return self.read_source(SourceFile(origin, name, options=self.options, nesting=nesting or Nesting()))

    def read_source(self, source: SourceFile) -> FileContent:
        """Like `read`, for a file with options of its own."""
        before = replace(source.nesting.unpacked)
        sent = replace(source, nesting=Nesting(source.nesting.depth, before), member_folder=self._member_folder)
        content = read_with_ocr(lambda: self._read(sent), source.options.ocr, self._notify)
        return self._count_members(content, source.nesting, before)

    def _read(self, source: SourceFile) -> FileContent:
        with self._slots:
            process = self._take_process()
            try:
                content = process.read(source)
            except BaseException:
                process.close()  # its reply would be taken for that of the next file
                raise
            finally:
                self._give_back(process)
        if self._closed.is_set():
            raise RuntimeError("The pool was closed while it read the file.")
        return content

    def close(self) -> None:
        """Ends the readers at once. A `read` that is under way raises RuntimeError."""
        with self._lock:
            self._closed.set()
            for process in self._busy:
                process.kill()
            while self._idle:
                self._idle.pop().close()
        if self._member_folder:
            shutil.rmtree(self._member_folder, ignore_errors=True)

    def _take_process(self) -> ReaderProcess:
        with self._lock:
            if self._closed.is_set():
                raise RuntimeError("The pool is closed.")
            while self._idle and not self._idle[-1].is_alive:
                self._idle.pop().close()
            process = self._idle.pop() if self._idle else ReaderProcess()
            self._busy.add(process)
            return process

    def _give_back(self, process: ReaderProcess) -> None:
        with self._lock:
            self._busy.remove(process)
            if process.is_alive and not self._closed.is_set():
                self._idle.append(process)
            else:
                process.close()

    def _count_members(self, content: FileContent, nesting: Nesting, before: Unpacked) -> FileContent:
        """The reader worked on a copy of the totals, so they are added up here and shared with the members."""
        if content.members:
            inner = Nesting(nesting.depth + 1, nesting.unpacked)
            after = content.members[0].nesting.unpacked
            with self._lock:
                inner.unpacked.outer_bytes = after.outer_bytes
                inner.unpacked.members += after.members - before.members
                inner.unpacked.bytes += after.bytes - before.bytes
            content.members = [replace(member, nesting=inner) for member in content.members]
        return content

    def _watch(self) -> None:
        while not self._closed.wait(_WATCH_SECONDS):
            with self._lock:
                busy = list(self._busy)
            for process in busy:
                process.enforce_limits()
