"""A private copy of the file to read: it is read several times, and must be the very bytes that are kept."""

import codecs
import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from graph_explorer.messages import message
from graph_explorer.model.decoding import SAMPLE_BYTES, beyond_ascii, encoding_of, is_wide_or_binary
from graph_explorer.model.errors import InputError

MAX_FILE_BYTES = 4 * 1024**3
MAX_LINE_CHARS = 10_000_000
_CHUNK = 1 << 20


@dataclass
class InputFile:
    name: str
    path: Path
    sha256: str
    size: int
    chosen_encoding: str | None = None

    @cached_property
    def head(self) -> bytes:
        with self.path.open("rb") as file:
            return file.read(4096)

    @cached_property
    def encoding(self) -> str:
        if self.chosen_encoding:
            return self.chosen_encoding
        if (found := encoding_of(self._sample)) is None:
            raise InputError(message("import.not_text", file=self.name))
        return found

    def lines(self) -> Iterator[str]:
        """Yields the lines with their line endings."""
        try:
            with self.path.open(encoding=self.encoding, newline="") as file:
                line = file.readline(MAX_LINE_CHARS).removeprefix("\ufeff")
                while line:
                    if len(line) >= MAX_LINE_CHARS - 1:
                        raise InputError(message("import.long_line", file=self.name, limit=MAX_LINE_CHARS))
                    yield line
                    line = file.readline(MAX_LINE_CHARS)
        except UnicodeError as error:
            raise self.undecodable() from error

    def undecodable(self) -> InputError:
        return InputError(message("import.undecodable", file=self.name, encoding=self.encoding))

    def example(self) -> str:
        """Some of the text that depends on the encoding."""
        return ", ".join(dict.fromkeys(self._sample[:1000].decode(self.encoding, "replace").splitlines()))[:80]

    @cached_property
    def _sample(self) -> bytes:
        """The bytes from which the encoding is detected, since the file may be too large to read at once."""
        if is_wide_or_binary(self.head):
            return self.head
        sample = b""
        with self.path.open("rb") as file:
            while len(sample) < SAMPLE_BYTES and (chunk := file.read(_CHUNK) + file.readline(_CHUNK)):
                if not chunk.isascii():
                    sample += beyond_ascii(chunk)
        return sample


@contextmanager
def input_file(file: Path, name: str | None = None, encoding: str | None = None) -> Iterator[InputFile]:
    name = (name or file.name).encode(errors="replace").decode()
    try:
        chosen = encoding and codecs.lookup(encoding).name
        "".encode(chosen or "utf-8")
    except LookupError:
        raise InputError(message("import.unknown_encoding", encoding=encoding)) from None
    with tempfile.TemporaryDirectory(prefix="gx-import-") as folder:
        copy = Path(folder, "file")
        sha256, size = _copy(file.expanduser(), copy)
        yield InputFile(name, copy, sha256, size, chosen)


def _copy(file: Path, copy: Path) -> tuple[str, int]:
    hashed, size = hashlib.sha256(), 0
    try:
        source = file.open("rb")
    except OSError as error:
        raise InputError(message("file.unreadable", file=file, reason=error.strerror)) from error
    with source, copy.open("wb") as target:
        stated = file.stat().st_size
        while chunk := source.read(_CHUNK):
            size += len(chunk)
            if max(size, stated) > MAX_FILE_BYTES:
                raise InputError(message("import.too_large", file=file, limit=MAX_FILE_BYTES // 1024**3))
            hashed.update(chunk)
            target.write(chunk)
    if size == 0:
        raise InputError(message("import.empty_file", file=file))
    return hashed.hexdigest(), size
