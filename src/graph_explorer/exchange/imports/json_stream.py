"""Reading a large JSON file one value at a time with ijson, and keeping track of the line for citations and errors."""

import math
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, takewhile
from typing import Any

import ijson

from graph_explorer.exchange.imports.input_file import InputFile
from graph_explorer.messages import message
from graph_explorer.model.decoding import is_wide_or_binary
from graph_explorer.model.errors import InputError

MAX_RECORD_CHARS = 300_000_000
MAX_DEPTH = 200
_CHUNK = 1 << 20
# ijson refuses or garbles half of a surrogate pair. The six characters beside it show that it has no other half.
_LONE_SURROGATE = re.compile(r"(?is)(?<!\\)\\ud(?:[89ab]..(?=.{6})(?!\\ud[c-f])|(?<=.{9})(?<!\\ud[89ab]..\\ud)[c-f]..)")
Event = tuple[str, Any]


class JsonStream:
    """`events` gives ijson's events, and `line` is the line of the latest one. A file may hold several values."""

    def __init__(self, file: InputFile) -> None:
        if not file.chosen_encoding:  # JSON is Unicode, so no older encoding is guessed
            file.chosen_encoding = file.encoding if is_wide_or_binary(file.head) else "utf-8-sig"
        self._file, self._record_chars, self.line = file, 0, 0
        self.events: Iterator[Event] = chain.from_iterable(self._events_by_line())

    def value(self, first: Event) -> Any:
        """Reads the rest of the value that starts with this event."""
        builder, depth = ijson.ObjectBuilder(), 0
        for kind, value in chain([first], self.events):
            if kind in ("start_map", "start_array"):
                if (depth := depth + 1) > MAX_DEPTH:
                    raise self.invalid(message("import.json_too_deep"))
            elif kind in ("end_map", "end_array"):
                depth -= 1
            elif type(value) is Decimal and math.isinf(value := float(value)):
                raise self.invalid(message("import.json_huge_number"))
            builder.event(kind, value)
            if not depth:
                break
        self._record_chars = 0
        return builder.value

    def items(self) -> Iterator[tuple[int, Any]]:
        """Yields each item of the list that has just started, with its first line."""
        for event in takewhile(lambda each: each[0] != "end_array", self.events):
            yield self.line, self.value(event)

    def members(self) -> Iterator[tuple[str, Event]]:
        """Yields each key of the object just started, and the first event of its value, which the caller reads."""
        for _, key in takewhile(lambda each: each[0] != "end_map", self.events):
            yield key, next(self.events)

    def invalid(self, reason: str) -> InputError:
        return InputError(message("import.invalid_json", file=self._file.name, line=self.line, reason=reason))

    def _events_by_line(self) -> Iterator[list[Event]]:
        events = ijson.sendable_list()
        parser, line_ended = ijson.basic_parse_coro(events, multiple_values=True), True
        try:
            with self._file.path.open(encoding=self._file.encoding) as text:
                # The parser scans an unfinished string again with each chunk, so the chunks grow with the record.
                while chunk := text.readline(max(_CHUNK, self._record_chars)):
                    self.line += line_ended
                    chunk = chunk.removeprefix("\ufeff") if line_ended else chunk
                    line_ended, self._record_chars = chunk.endswith("\n"), self._record_chars + len(chunk)
                    if self._record_chars > MAX_RECORD_CHARS:
                        raise InputError(message("import.long_record", file=self._file.name, limit=MAX_RECORD_CHARS))
                    parser.send((_LONE_SURROGATE.sub("?", chunk) if "\\u" in chunk else chunk).encode() or b" ")
                    yield events
                    events.clear()
            parser.close()
        except UnicodeDecodeError as error:
            raise self._file.undecodable() from error
        except (ArithmeticError, SystemError):  # ijson gives the latter for an integer of thousands of digits
            raise self.invalid(message("import.json_huge_number")) from None
        except ijson.JSONError as error:
            detail = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
            reason = detail.partition("\n")[0].rpartition("error: ")[2].rstrip(".")
            raise self.invalid(message("import.json_ends_early") if "premature EOF" in reason else reason) from None
        yield events
