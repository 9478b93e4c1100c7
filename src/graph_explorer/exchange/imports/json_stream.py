"""Reading a large JSON file one value at a time, however it is laid out."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn, TextIO

from graph_explorer.exchange.imports.input_file import InputFile
from graph_explorer.model.decoding import is_wide_or_binary
from graph_explorer.model.errors import InputError

MAX_RECORD_CHARS = 300_000_000
_CHUNK = 1 << 18
_SPACE = re.compile(r"[\s\ufeff]*")


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is no JSON value")


def _finite(text: str) -> float:
    return number if abs(number := float(text)) != float("inf") else _refuse(text)


DECODER = json.JSONDecoder(parse_constant=_refuse, parse_float=_finite)


class JsonStream:
    def __init__(self, text: TextIO, name: str) -> None:
        self._text, self._name = text, name
        self._buffer, self._at, self._counted, self._line = "", 0, 0, 1

    @property
    def line(self) -> int:
        self._line += self._buffer.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line

    def peek(self) -> str:
        """The next character that is not space; nothing at the end."""
        while True:
            self._at = _SPACE.match(self._buffer, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._buffer) or not self._read_more():
                return self._buffer[self._at : self._at + 1]

    def take(self, allowed: str) -> str:
        if not (found := self.peek()) or found not in allowed:
            self.fail(f"expecting {' or '.join(allowed)}" if found else "it ends too early")
        self._at += 1
        return found

    def value(self) -> tuple[Any, str]:
        """The next value, and its text."""
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._buffer, self._at)
                if end < len(self._buffer) or not self._read_more():
                    text, self._at = self._buffer[self._at : end], end
                    return value, text
            except json.JSONDecodeError as error:
                may_go_on = error.msg.startswith("Unterminated") or error.pos > len(self._buffer) - 10
                if not may_go_on or not self._read_more():
                    self._at = self._at if may_go_on else error.pos
                    self.fail("it ends too early" if may_go_on else error.msg.lower())
            except (ValueError, RecursionError) as error:
                self.fail("it is nested too deeply" if isinstance(error, RecursionError) else str(error))

    def members(self, brackets: str) -> Iterator[int]:
        """Stops before each member of a list ("[]") or an object ("{}"), which the caller reads; gives its line."""
        self.take(brackets[0])
        if self.peek() == brackets[1]:
            self.take(brackets[1])
            return
        while True:
            self.peek()
            yield self.line
            if self.take(f",{brackets[1]}") != ",":
                return

    def fail(self, why: str) -> NoReturn:
        raise InputError(
            f"{self._name}, line {self.line}: This is not valid JSON: {why}. Export or copy the file again."
        )

    def _read_more(self) -> bool:
        held = len(self._buffer) - self._at
        if held > MAX_RECORD_CHARS:
            raise InputError(f"{self._name} has a record past the limit of {MAX_RECORD_CHARS:,} characters.")
        if more := self._text.read(max(_CHUNK, held)):
            self._line = self.line
            self._buffer, self._at, self._counted = self._buffer[self._at :] + more, 0, 0
        return bool(more)


@contextmanager
def json_stream(file: InputFile) -> Iterator[JsonStream]:
    if not file.chosen_encoding:  # JSON is Unicode, so no older encoding is guessed
        file.chosen_encoding = file.encoding if is_wide_or_binary(file.head) else "utf-8-sig"
    try:
        with file.path.open(encoding=file.encoding) as text:
            yield JsonStream(text, file.name)
    except UnicodeDecodeError as error:
        raise file.undecodable() from error
