"""Taking our JSON export apart, so that its sections can be read in the order that they depend on each other."""

import base64
import binascii
import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from graph_explorer.exchange.formats import JSON_FORMAT, JSON_VERSION
from graph_explorer.exchange.imports.input_file import InputFile
from graph_explorer.exchange.imports.json_stream import DECODER, json_stream
from graph_explorer.exchange.imports.own_json.records import EvidenceRecord
from graph_explorer.model.errors import InputError

_LISTS = ("nodes", "hidden_nodes", "links", "hidden_links", "captures", "observations", "facts", "evidence")
T = TypeVar("T")


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def holds_entities(file: InputFile) -> bool:
    """Aleph also gives FollowTheMoney files the extension .json."""
    with json_stream(file) as stream:
        if stream.peek() == "[":
            stream.take("[")
        for _ in stream.members("{}") if stream.peek() == "{" else ():
            if (name := stream.value()[0]) in ("schema", "properties", "format", *_LISTS):
                return name in ("schema", "properties")
            stream.take(":")
            stream.value()
    return False


class Sections:
    """Each list is set aside in a file of its own, beside the copy of the input."""

    def __init__(self, file: InputFile) -> None:
        self._file, self._folder = file, file.path.parent
        self.head: dict[str, Any] = {}
        self._split()
        if self.head.get("format") != JSON_FORMAT:
            raise InputError(
                f"{file.name} is JSON, but neither written by `gx export` nor FollowTheMoney. Convert it to CSV."
            )
        if self.head.get("version") != JSON_VERSION:
            raise InputError(f"{file.name} was written by a newer release. Upgrade graph_explorer to import it.")
        if absent := [name for name in _LISTS if not (self._folder / name).exists()]:
            raise InputError(f"{file.name} has no list of {absent[0]}. Export it again.")

    def records(self, name: str, shape: type[T]) -> Iterator[tuple[int, T]]:
        """Each with its line."""
        validate = _adapter(shape).validator.validate_python
        with (self._folder / name).open(encoding="utf-8", newline="\n") as section:
            for stored in section:
                line, _, text = stored.partition(" ")
                try:
                    yield int(line), validate(DECODER.raw_decode(text)[0])
                except ValidationError as error:
                    raise self.broken(int(line), error) from None

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        """Turns a ValueError into a message about that line."""
        try:
            yield
        except ValueError as error:
            raise self.broken(line, error) from None

    def unpack_evidence(self) -> None:
        for line, record in self.records("evidence", EvidenceRecord):
            with self.at(line):
                try:
                    data = base64.b64decode(record["base64"], validate=True)
                except binascii.Error:
                    data = None
                if data is None or hashlib.sha256(data).hexdigest() != record["sha256"]:
                    raise ValueError(f"the evidence {record['sha256']} was changed, and no longer has that hash")
            (self._folder / record["sha256"]).write_bytes(data)

    def evidence(self, sha256: str) -> Path | None:
        return path if (path := self._folder / sha256).exists() else None

    def broken(self, line: int, error: ValueError) -> InputError:
        why = str(error).rstrip(".")
        if isinstance(error, ValidationError):
            problem = error.errors()[0]
            why = f"{'.'.join(map(str, problem['loc'][:2])) or 'a record'}: {problem['msg']}"
        return InputError(f"{self._file.name}, line {line}: {why}. Nothing was imported. Export the file again.")

    def _split(self) -> None:
        with json_stream(self._file) as stream:
            for _ in stream.members("{}") if stream.peek() == "{" else ():
                name = str(stream.value()[0])
                stream.take(":")
                if name not in _LISTS:
                    self.head[name] = stream.value()[0]
                    continue
                with (self._folder / name).open("w", encoding="utf-8", newline="\n") as section:
                    for line in stream.members("[]"):
                        text = stream.value()[1].replace("\n", " ")
                        section.write(f"{line} {text}\n")
            if self.head and stream.peek():
                stream.fail("more text follows its end")
