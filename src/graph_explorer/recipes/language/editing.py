"""Changing one type in the text of types.yaml. Lines that are not concerned, and all comments, stay as they are."""

import json
import re
from collections.abc import Iterator
from typing import Any

from graph_explorer.recipes.language.entries import YamlEntry, read_documents, read_entries

_FILE = "types.yaml"
_WIDTH = 100


def declared_types(text: str, file_name: str = _FILE) -> dict[str, YamlEntry]:
    entries = read_entries(text, file_name)
    return {each.mapping()["name"].text(): each for each in entries if "name" in each.mapping()}


def appended(text: str, more: str) -> str:
    """Adds the unindented types of `more`, indented like the file's own list."""
    text = _as_block_list(text)
    lines = [] if not text.strip() else [*re.split(r"\r\n|\r|\n", text.rstrip()), ""]
    lines = [line for line in lines if line.strip() != "[]" or line.startswith(" ")]
    last = read_entries(text, _FILE)[-1:]
    indent = _indentation(last[0]) if last else ""
    return _joined([*lines, *(indent + line if line else "" for line in more.splitlines()), ""], text)


def with_type(text: str, name: str, keys: dict[str, Any], selectors: dict[str, Any]) -> str:
    """Sets the type's `keys` and `selectors`, declaring it if need be. None removes one."""
    text = _as_block_list(text)
    if name not in declared_types(text):
        text = appended(text, f"- name: {_scalar(name, bare=True)}")
    entry = declared_types(text)[name]
    if entry.is_bracketed:
        first, *rest = _block(entry.data(), f"{_indentation(entry)}  ")
        text = _replaced(text, entry, [f"{_indentation(entry)}- {first.lstrip()}", *rest])
    for key, value in keys.items():
        text = _with_key(text, declared_types(text)[name], key, value)
    for field, value in selectors.items():
        entry = declared_types(text)[name]
        stored = entry.mapping().get("selectors")
        if (
            stored is not None
            and stored.is_mapping
            and not stored.is_bracketed
            and stored.line < stored.node.start_mark.line + 1
        ):
            text = _with_key(text, stored, field, value)
        else:
            merged = ((stored.data() if stored else None) or {}) | {field: value}
            text = _with_key(text, entry, "selectors", {key: each for key, each in merged.items() if each is not None})
    return text


def with_fallback(text: str, name: str, path: list[str], rules: list[Any], *, first: bool) -> str | None:
    """Adds rules to a field that is written as a block, and keeps its lines. None if it is written another way."""
    entry = declared_types(text).get(name)
    for key in path:
        entry = entry.mapping().get(key) if entry is not None and entry.is_mapping and not entry.is_bracketed else None
    if entry is None or entry.is_bracketed or not (entry.is_list or entry.is_mapping):
        return None
    lines, start, end = entry.source.lines, entry.line, last_line(entry) + 1
    while end < len(lines) and re.match(r"\s+- \*", lines[end]):  # an alias has the line of its anchor
        end += 1
    own = lines[start:end]
    content = next((line for line in own if line.strip() and not line.lstrip().startswith("#")), None)
    if content is None or re.search(r":\s+[&*]", lines[start - 1]):
        return None
    indent = content[: len(content) - len(content.lstrip())]
    if entry.is_mapping:
        at = own.index(content)
        own = [*own[:at], f"{indent}- {content.lstrip()}", *(line and f"  {line}" for line in own[at + 1 :])]
    added = _items(rules, indent)
    return _joined([*lines[:start], *(added + own if first else own + added), *lines[end:]], text)


def with_rewritten(text: str, types: dict[str, str]) -> str:
    """Replaces whole types, each by a text that has no indentation."""
    lines = re.split(r"\r\n|\r|\n", text)
    for name, entry in reversed(declared_types(text).items()):
        if name in types:
            lines[entry.line - 1 : last_line(entry) + 1] = [
                _indentation(entry) + each for each in types[name].splitlines()
            ]
    return _joined(lines, text)


def _as_block_list(text: str) -> str:
    """A file that is one list in brackets, as JSON is, has no lines of its own for each type."""
    for root in reversed(list(read_documents(text, _FILE))):
        if root.is_list and root.is_bracketed and (types := root.data()):
            text = _replaced(text, root, _items(types, ""))
    return text


def _with_key(text: str, mapping: YamlEntry, key: str, value: Any) -> str:
    column = mapping.node.value[0][0].start_mark.column
    lines = [] if value is None else _block({key: value}, " " * column)
    stored = mapping.mapping().get(key)
    if stored is None:
        end = last_line(mapping) + 1
        return _joined([*mapping.source.lines[:end], *lines, *mapping.source.lines[end:]], text)
    if stored.data() == value:
        return text
    if (dash := mapping.source.lines[stored.line - 1][:column]).strip():  # the key that opens an item of the list
        lines = [dash + lines[0].lstrip(), *lines[1:]] if lines else [dash.rstrip()]
    return _replaced(text, stored, lines)


def _replaced(text: str, entry: YamlEntry, lines: list[str]) -> str:
    old, first, last = entry.source.lines, entry.line - 1, last_line(entry)
    comments = comments_in(entry)
    if lines and len(comments) == 1:
        lines = [f"{lines[0]}  {comments.pop()}", *lines[1:]]
    indent = old[first][: len(old[first]) - len(old[first].lstrip())]
    return _joined([*old[:first], *(indent + each for each in comments), *lines, *old[last + 1 :]], text)


def comments_in(entry: YamlEntry) -> list[str]:
    lines, ends = entry.source.lines, dict(sorted(_ends(entry)))
    numbers = range(entry.line - 1, last_line(entry) + 1)
    tails = (re.search(r"(^|\s)(#.*)", lines[number][ends.get(number, 0) :]) for number in numbers)
    return [tail[2] for tail in tails if tail]


def _ends(entry: YamlEntry) -> Iterator[tuple[int, int]]:
    """Where each value inside `entry` ends. A block's own end mark lies past the comments that follow it."""
    if entry.is_mapping or entry.is_list:
        for child in entry.mapping().values() if entry.is_mapping else entry.items():
            yield from _ends(child)
    end = entry.node.end_mark
    if entry.is_bracketed or not (entry.is_mapping or entry.is_list or entry.is_empty):
        yield (end.line, end.column) if end.column else (end.line - 1, len(entry.source.lines[end.line - 1]))
    yield entry.line - 1, 0


def last_line(entry: YamlEntry) -> int:
    return max(_ends(entry))[0]


def _indentation(entry: YamlEntry) -> str:
    line = entry.source.lines[entry.line - 1]
    return line.partition("-")[0] if line.lstrip().startswith("-") else ""


def _block(mapping: dict[str, Any], indent: str) -> list[str]:
    lines = []
    for key, value in mapping.items():
        start = f"{indent}{_scalar(key, bare=True)}:"
        inline = (
            f"{start} {_scalar(value, bare=True) if key in ('name', 'extends') and indent == '  ' else _flow(value)}"
        )
        if isinstance(value, dict) and value and (key == "selectors" or "fields" in value or len(inline) > _WIDTH):
            lines += [start, *_block(value, f"{indent}  ")]
        elif isinstance(value, list) and len(inline) > _WIDTH:
            lines += [start, *_items(value, f"{indent}  ")]
        else:
            lines.append(inline)
    return lines


def _items(values: list[Any], indent: str) -> list[str]:
    lines = []
    for value in values:
        is_long = isinstance(value, dict) and ("fields" in value or len(indent + _flow(value)) > _WIDTH)
        first, *rest = _block(value, f"{indent}  ") if is_long else [_flow(value)]
        lines += [f"{indent}- {first.lstrip()}", *rest]
    return lines


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_scalar(key, bare=True)}: {_flow(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_flow, value)) + "]"
    return _scalar(value)


def _scalar(value: Any, *, bare: bool = False) -> str:
    if bare and isinstance(value, str) and re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", value) and value != "null":
        return value
    quoted = json.dumps(value, ensure_ascii=False)
    return "".join(each if each.isprintable() else f"\\U{ord(each):08x}" for each in quoted)


def _joined(lines: list[str], like: str) -> str:
    return ("\r\n" if "\r\n" in like else "\n").join(lines)
