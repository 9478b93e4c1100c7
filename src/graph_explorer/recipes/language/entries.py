"""YAML values that remember their line. Scalars stay as typed, so `no` and `007` are text."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count
from typing import Any, NoReturn

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.reader import ReaderError

from graph_explorer.messages import joined, message
from graph_explorer.model.decoding import decode_unicode
from graph_explorer.model.errors import InputError, suggestion

MAX_BYTES = 1_000_000
_MAX_ENTRIES = 200_000  # aliases can multiply a small file
_MAX_DEPTH = 40
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class YamlSource:
    name: str
    lines: list[str]
    entries_made: "count[int]"


@dataclass(frozen=True)
class YamlEntry:
    """A YAML value, with its key and its line."""

    source: YamlSource
    node: Node
    key: str
    line: int  # of the key, from 1
    depth: int = 0

    def fail(self, problem: str, hint: str | None = None) -> NoReturn:
        raise mistake(self.source.name, self.line, problem, hint)

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, SequenceNode)

    @property
    def is_bracketed(self) -> bool:
        return isinstance(self.node, SequenceNode | MappingNode) and bool(self.node.flow_style)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, MappingNode)

    @property
    def is_empty(self) -> bool:
        return self.is_unquoted and self.node.value in ("", "~", "null")

    @property
    def is_unquoted(self) -> bool:
        return isinstance(self.node, ScalarNode) and not self.node.style

    def text(self) -> str:
        if not isinstance(self.node, ScalarNode):
            self.fail(message("yaml.not_text", key=self.key))
        if self.is_empty or not self.node.value.strip():
            if comment := re.search(r"[:-]\s+(#\S.*)", self.source.lines[self.line - 1]):
                self.fail(message("yaml.value_is_comment", text=comment[1].strip()))
            self.fail(message("yaml.no_value", key=self.key))
        return str(self.node.value)

    def selector(self) -> str:
        """The value as text, refusing a comment that was probably meant as part of a selector."""
        text, end = self.text().strip(), self.node.end_mark
        if self.is_unquoted and (lost := re.match(r"\s+(#[\w-]\S*)", self.source.lines[end.line][end.column :])):
            self.fail(message("yaml.selector_has_comment", text=lost[1]))
        return text

    def flag(self) -> bool:
        if (truth := _TRUTH.get(self.text().lower())) is None:
            self.fail(message("yaml.not_boolean", key=self.key, text=self.text()))
        return truth

    def number(self, most: int) -> int:
        digits = self.text().replace("_", "")
        if not re.fullmatch(r"[0-9]{1,12}", digits) or not 1 <= int(digits) <= most:
            self.fail(message("yaml.not_number", key=self.key, most=most, text=self.text()))
        return int(digits)

    def choice(self, options: Collection[str]) -> str:
        if (text := self.text()) not in options:
            self.fail(message("yaml.not_a_choice", key=self.key, choices=options, text=text), suggestion(text, options))
        return text

    def items(self) -> list["YamlEntry"]:
        """The items of a list. Any other value is a list of one."""
        if not self.is_list:
            return [self]
        return [self._child(item, self.key, item) for item in self.node.value]

    def mapping(self, allowed: Collection[str] | None = None) -> dict[str, "YamlEntry"]:
        if not self.is_mapping:
            self.fail(message("yaml.not_mapping", key=self.key))
        merged: dict[str, YamlEntry] = {}
        own: dict[str, YamlEntry] = {}
        for key_node, value_node in self.node.value:
            key = self._child(key_node, "a key", key_node).text()
            entry = self._child(value_node, key, key_node)
            if key == "<<":
                for base in entry.items():
                    merged = base.mapping(allowed) | merged
            elif key in own:
                entry.fail(message("yaml.repeated_key", key=key, line=own[key].line))
            elif allowed is not None and key not in allowed:
                hint = suggestion(key, allowed) or message("yaml.known_keys", keys=allowed)
                entry.fail(message("yaml.unknown_key", key=key), hint)
            else:
                own[key] = entry
        return merged | own

    def data(self) -> Any:
        """The value as JSON data."""
        if self.is_mapping:
            return {key: each.data() for key, each in self.mapping().items()}
        if self.is_list:
            return [each.data() for each in self.items()]
        if self.is_unquoted and re.fullmatch(r"true|false|[1-9][0-9]{0,11}", self.node.value):
            return json.loads(self.node.value)
        return None if self.is_empty else self.node.value

    def _child(self, node: Node, key: str, place: Node) -> "YamlEntry":
        if self.depth > _MAX_DEPTH or next(self.source.entries_made) > _MAX_ENTRIES:
            self.fail(message("yaml.too_complex"))
        return YamlEntry(self.source, node, key, min(place.start_mark.line + 1, len(self.source.lines)), self.depth + 1)


def mistake(file: str, line: int, problem: str, hint: str | None = None) -> InputError:
    return InputError(joined(message("yaml.at_line", file=file, line=line), problem, hint))


def decode(data: bytes, name: str) -> str:
    if len(data) > MAX_BYTES:
        raise InputError(message("yaml.too_large", file=name, limit=MAX_BYTES))
    return decode_unicode(data, name)


def read_documents(text: str, name: str) -> list[YamlEntry]:
    """The root of each YAML document in the text."""
    source = YamlSource(name, re.split(r"\r\n|\r|\n", text), count())
    for number, line in enumerate(source.lines, 1):
        if re.match(r" *(- *)?([\w-]+: *)?\xa0", line):  # as after copying from a web page
            raise mistake(name, number, message("yaml.no_break_space"))
    try:
        documents = _composed("\n".join(source.lines))
    except MarkedYAMLError as error:
        raise _syntax_error(source, error) from error
    except ReaderError as error:
        number = "\n".join(source.lines).count("\n", 0, error.position) + 1
        raise mistake(name, number, message("yaml.control_character")) from error
    except RecursionError as error:
        raise mistake(name, 1, message("yaml.too_deep")) from error
    return [YamlEntry(source, node, "the file", node.start_mark.line + 1) for node in documents]


@lru_cache(maxsize=32)  # the built-in types and the starters are read again and again
def _composed(text: str) -> tuple[Node, ...]:
    return tuple(YAML(typ="safe", pure=True).compose_all(text))


def read_entries(text: str, name: str) -> list[YamlEntry]:
    """The types of the file's list. Files that were joined with `---` between them are one list."""
    entries = []
    for root in read_documents(text, name):
        if root.is_list:
            entries += replace(root, key="a type").items()
        elif not root.is_empty:
            root.fail(message("types.not_a_list"))
    return entries


def _syntax_error(source: YamlSource, error: MarkedYAMLError) -> InputError:
    # An open quote or bracket is noticed lines later; the mistake is where it opened.
    left_open = any(word in (error.context or "") for word in ("flow", "quoted", "simple key"))
    mark = (error.context_mark if left_open else error.problem_mark) or error.context_mark or error.problem_mark
    number = min(mark.line, len(source.lines) - 1)
    line = source.lines[number]
    if "\t" in line:
        hint = message("yaml.tabs")
    elif re.search(r"[:,\[]\s+#\S", line):
        hint = message("yaml.quote_hash")
    elif line.startswith("```"):
        hint = message("yaml.code_fence")
    elif "escape" in (error.problem or ""):
        hint = message("yaml.backslashes")
    else:
        hint = message("yaml.check_syntax")
    return mistake(source.name, number + 1, message("yaml.invalid", reason=error.problem or error.context), hint)
