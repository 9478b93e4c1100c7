"""Tar archives, and files that are compressed with gzip, bzip2 or xz."""

import bz2
import gzip
import lzma
import re
import tarfile
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from typing import IO, Any

from graph_explorer.ingest.content import FileContent, UnreadableError
from graph_explorer.ingest.recognition import TAR_START
from graph_explorer.ingest.source import SourceFile
from graph_explorer.ingest.unpacking import Unpacker
from graph_explorer.messages import message

_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    "application/gzip": gzip.open,
    "application/x-bzip2": bz2.open,
    "application/x-xz": lzma.open,
}


def read_tar(source: SourceFile, content: FileContent) -> None:
    with source.open() as file:
        _unpack(source, content, file)


def read_compressed(source: SourceFile, content: FileContent) -> None:
    with source.open() as file, _DECOMPRESSORS[content.media_type](file) as stream:
        is_tar = re.match(TAR_START, stream.read(tarfile.BLOCKSIZE), re.DOTALL)
        stream.seek(0)
        if is_tar:
            _unpack(source, content, stream)
        else:
            name = re.sub(r"(?i)\.(gz|bz2|xz)$", "", source.name.rpartition("/")[2])
            Unpacker(source, content).add_stream(name or "content", lambda: stream)


def _unpack(source: SourceFile, content: FileContent, file: IO[bytes]) -> None:
    unpacker = Unpacker(source, content)
    with tarfile.open(fileobj=file, mode="r:", encoding="utf-8", errors="replace") as archive:
        for entry in archive:
            unpacker.check_size(entry.size)  # even to pass over it, it would have to be expanded
            if entry.isreg():  # a link or a device has no bytes of its own
                opener = partial(archive.extractfile, entry)
                unpacker.add_stream(entry.name.removeprefix("./"), opener, _modified(entry), entry.size)
        file.seek(archive.offset)
        if set(file.read(tarfile.BLOCKSIZE)) != {0}:  # the library takes a damaged header for the end
            raise UnreadableError("damaged", message("reading.cut_short"))


def _modified(entry: tarfile.TarInfo) -> str | None:
    try:
        return datetime.fromtimestamp(entry.mtime, UTC).isoformat(timespec="seconds") if entry.mtime else None
    except (OverflowError, OSError, ValueError):
        return None
