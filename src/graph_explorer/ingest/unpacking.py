"""Takes the members out of a container, within the limits of depth, count and expanded size."""

import errno
import io
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from graph_explorer.ingest.content import FileContent, Member, ReadProblem, UnreadableError
from graph_explorer.ingest.limits import Nesting
from graph_explorer.ingest.reading import read_source
from graph_explorer.ingest.source import SourceFile
from graph_explorer.messages import message

_CHUNK_BYTES = 1 << 20


class Unpacker:
    """Without a folder for members, it reads each of them at once and adds its text to that of the container."""

    def __init__(self, source: SourceFile, content: FileContent) -> None:
        self._source, self._content, self._limits = source, content, source.options.limits
        self._unpacked = source.nesting.unpacked
        self._unpacked.outer_bytes = self._unpacked.outer_bytes or source.size
        self._nesting = Nesting(source.nesting.depth + 1, self._unpacked)

    def check_count(self, count: int) -> None:
        """Refuses the container unless `count` more members are allowed."""
        if self._nesting.depth > self._limits.depth:
            raise UnreadableError("too_large", message("reading.too_deep", limit=self._limits.depth))
        if self._unpacked.members + count > (limit := self._limits.members_for(self._unpacked.outer_bytes)):
            raise UnreadableError("too_large", message("reading.too_many_members", limit=limit))

    def check_size(self, size: int) -> None:
        if self._unpacked.bytes + size > (limit := self._limits.expanded_bytes_for(self._unpacked.outer_bytes)):
            raise UnreadableError("too_large", message("reading.expands_too_far", megabytes=limit // 1_000_000))

    def add_bytes(self, name: str, data: bytes, modified: str | None = None) -> None:
        self.add_stream(name, lambda: io.BytesIO(data), modified, len(data))

    def add_stream(self, name: str, opener: Callable[[], Any], modified: str | None = None, size: int = 0) -> None:
        """`size` is what the container declares. A member that fails is listed with its problem."""
        self.check_count(1)
        output = self.new_output()
        try:
            self.check_size(size)
            with opener() as stream:
                while chunk := stream.read(_CHUNK_BYTES):
                    self.write(output, chunk)
        except Exception as error:
            self.discard(output)
            self.add_failure(name, problem_of(error), modified)
        else:
            self.add_output(name, output, modified)

    def new_output(self) -> IO[bytes]:
        """The name is ours, so no name in an archive can lead outside the folder."""
        if folder := self._source.member_folder:
            return tempfile.NamedTemporaryFile(dir=folder, delete=False)
        return io.BytesIO()

    def write(self, output: IO[bytes], chunk: bytes) -> None:
        self.check_size(len(chunk))  # a declared size can lie
        self._unpacked.bytes += len(chunk)
        output.write(chunk)
        self._source.report_progress()

    def discard(self, output: IO[bytes]) -> None:
        output.close()
        if self._source.member_folder:
            Path(output.name).unlink()

    def add_output(self, name: str, output: IO[bytes], modified: str | None) -> None:
        self._unpacked.members += 1
        name = name.encode(errors="replace").decode().replace("\0", "")
        if isinstance(output, io.BytesIO):
            self._add_text_of(name, output.getvalue())
        else:
            output.close()
            member = Member(name=name, path=Path(output.name), modified=modified, nesting=self._nesting)
            self._content.members.append(member)
        self._source.report_progress()

    def add_failure(self, name: str, problem: ReadProblem, modified: str | None = None) -> None:
        """The container has the problem too, since it alone holds the member's bytes."""
        self._unpacked.members += 1
        self._content.members.append(Member(name=name, modified=modified, problem=problem, nesting=self._nesting))
        if not self._content.problem or self._content.problem.kind != problem.kind:
            self._content.add_problem(problem.kind, problem.message)

    def _add_text_of(self, name: str, data: bytes) -> None:
        inner = replace(self._source, origin=data, name=name, declared_type="", charset=None, nesting=self._nesting)
        read = read_source(inner)
        self._content.add_text(name, read.text)
        self._content.needs_ocr_program |= read.needs_ocr_program
        self._content.warning = self._content.warning or read.warning
        self._content.members += read.members
        if read.problem:
            self._content.members.append(Member(name=name, problem=read.problem, nesting=self._nesting))


def problem_of(error: Exception) -> ReadProblem:
    if isinstance(error, UnreadableError):
        return error.problem
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return ReadProblem("unavailable", message("reading.disk_full"))
    return ReadProblem("damaged", message("reading.damaged_member", error=str(error)[:200] or type(error).__name__))
