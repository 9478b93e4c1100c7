"""A mailbox in one file, in which each message begins with a line `From sender date`."""

import io
import re
from collections.abc import Iterator
from typing import IO

from graph_explorer.ingest.content import FileContent
from graph_explorer.ingest.formats.mail.eml import read_message
from graph_explorer.ingest.recognition import HEAD_BYTES
from graph_explorer.ingest.source import SourceFile
from graph_explorer.ingest.unpacking import Unpacker

_HEADER = re.compile(rb">?[!-9;-~]+:")
_DATED = re.compile(rb"From (.*\d:\d\d|\S*\s*$)")
_ESCAPED = re.compile(rb">+From ")


def read_mbox(source: SourceFile, content: FileContent) -> None:
    unpacker = Unpacker(source, content)
    with source.open() as file:
        is_old_mac = b"\n" not in file.read(HEAD_BYTES)
        file.seek(0)
        lines = io.BytesIO(source.data.replace(b"\r", b"\n")) if is_old_mac else file
        for number, (data, is_last) in enumerate(_messages(lines), 1):
            if number == 1 and is_last and not source.name.lower().endswith("mbox"):
                content.media_type = "message/rfc822"  # a saved message often keeps that first line
                read_message(source, content, data)
            else:
                unpacker.add_bytes(f"message-{number}.eml", data)


def _messages(file: IO[bytes]) -> Iterator[tuple[bytes, bool]]:
    """The standard library would also split at a sentence that begins with "From", which some programs leave as is."""
    next(line for line in file if line.strip())
    lines: list[bytes] = []
    for line in file:
        if lines and lines[-1].startswith(b"From ") and _DATED.match(lines[-1]) and _HEADER.match(line):
            yield _joined(lines[:-1]), False
            lines = []
        lines.append(line)
    yield _joined(lines), True


def _joined(lines: list[bytes]) -> bytes:
    if lines and not lines[-1].strip():
        lines = lines[:-1]  # the empty line belongs to the mailbox
    return b"".join(line[1:] if _ESCAPED.match(line) else line for line in lines)
