"""The file that a reader is given, and the options for reading it."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from graph_explorer.ingest.content import UnreadableError
from graph_explorer.ingest.limits import Nesting, ReadLimits
from graph_explorer.ingest.ocr.options import OcrOptions
from graph_explorer.messages import message


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    passwords: tuple[str, ...] = field(default=(), repr=False)  # each is tried on each encrypted file
    limits: ReadLimits = field(default_factory=ReadLimits)
    with_text: bool = True  # without it, a reader may stop once it has the metadata
    ocr: OcrOptions = field(default_factory=OcrOptions.from_settings)


def _do_nothing() -> None:
    pass


@dataclass
class SourceFile:
    origin: Path | bytes
    name: str = ""  # only a hint, as are the next two
    declared_type: str = ""
    charset: str | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    nesting: Nesting = field(default_factory=Nesting)
    member_folder: Path | None = None  # where members are unpacked; without it, their text joins this file's
    # A reader calls this after each page or member, so that a long file is not taken for a hang.
    report_progress: Callable[[], None] = _do_nothing

    def open(self) -> BinaryIO:
        return io.BytesIO(self.origin) if isinstance(self.origin, bytes) else self.origin.open("rb")

    @cached_property
    def size(self) -> int:
        return len(self.origin) if isinstance(self.origin, bytes) else self.origin.stat().st_size

    @cached_property
    def data(self) -> bytes:
        if self.size > (limit := self.options.limits.file_bytes):
            raise UnreadableError("too_large", message("reading.too_large", megabytes=limit // 1_000_000))
        return self.origin if isinstance(self.origin, bytes) else self.origin.read_bytes()

    def password_error(self) -> UnreadableError:
        cause = message("reading.wrong_password") if self.options.passwords else message("reading.needs_password")
        return UnreadableError("encrypted", cause)
