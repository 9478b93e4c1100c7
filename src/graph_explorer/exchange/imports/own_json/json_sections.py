"""Splitting our JSON export into its sections, so that each can be read after those that it depends on."""

import base64
import binascii
import hashlib
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from graph_explorer.exchange.formats import JSON_FORMAT, JSON_VERSION
from graph_explorer.exchange.imports.input_file import InputFile
from graph_explorer.exchange.imports.json_stream import JsonStream
from graph_explorer.exchange.imports.own_json.records import EvidenceRecord
from graph_explorer.messages import message, rewritten
from graph_explorer.model.errors import InputError

_LISTS = ("nodes", "hidden_nodes", "links", "hidden_links", "captures", "observations", "facts", "evidence")
T = TypeVar("T")


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def holds_entities(file: InputFile) -> bool:
    """Aleph also gives FollowTheMoney files the extension .json."""
    stream = JsonStream(file)
    if next((kind for kind, _ in stream.events if kind != "start_array"), None) == "start_map":
        for name, event in stream.members():
            if name in ("schema", "properties", "format", *_LISTS):
                return name in ("schema", "properties")
            stream.value(event)
    return False


class Sections:
    """Each list is set aside in a file of its own, beside the copy of the input."""

    def __init__(self, file: InputFile) -> None:
        self._file, self._folder = file, file.path.parent
        self.head: dict[str, Any] = {}
        self._split()
        if self.head.get("format") != JSON_FORMAT:
            raise InputError(message("import.unknown_json", file=file.name))
        if self.head.get("version") != JSON_VERSION:
            raise InputError(message("import.newer_release", file=file.name))
        if absent := [name for name in _LISTS if not (self._folder / name).exists()]:
            raise InputError(message("import.missing_section", file=file.name, section=absent[0]))

    def records(self, name: str, shape: type[T]) -> Iterator[tuple[int, T]]:
        """Yields each record of a section with its line."""
        validate = _adapter(shape).validator.validate_python
        with (self._folder / name).open("rb") as section:
            while section.peek(1):
                line, record = pickle.load(section)
                try:
                    yield line, validate(record)
                except ValidationError as error:
                    raise self.broken(line, error) from None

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
                    raise ValueError(message("import.evidence_changed", sha256=record["sha256"]))
            (self._folder / record["sha256"]).write_bytes(data)

    def evidence(self, sha256: str) -> Path | None:
        return path if (path := self._folder / sha256).exists() else None

    def broken(self, line: int, error: ValueError) -> InputError:
        why = rewritten(str(error), lambda text: text.rstrip("."))
        if isinstance(error, ValidationError):
            problem = error.errors()[0]
            why = f"{'.'.join(map(str, problem['loc'][:2])) or 'record'}: {problem['msg']}"
        return InputError(message("import.broken_record", file=self._file.name, line=line, reason=why))

    def _split(self) -> None:
        stream = JsonStream(self._file)
        if next(stream.events, ("", None))[0] != "start_map":
            return
        for name, event in stream.members():
            if name not in _LISTS or event[0] != "start_array":
                self.head[name] = stream.value(event)
                continue
            with (self._folder / name).open("wb") as section:
                for item in stream.items():
                    pickle.dump(item, section)
        if next(stream.events, None):
            raise stream.invalid(message("import.json_trailing_text"))
