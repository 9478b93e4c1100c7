"""Rewriting a project's copy of a starter as its newest version, with the user's edits and comments kept."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from io import StringIO
from itertools import takewhile
from textwrap import dedent, indent
from typing import Any

from ruamel.yaml import YAML

from graph_explorer.model.errors import InputError
from graph_explorer.recipes.language.editing import appended, comments_in, declared_types, last_line, with_rewritten
from graph_explorer.recipes.language.entries import YamlEntry, read_documents
from graph_explorer.recipes.language.merging import edited_parts, merged_type
from graph_explorer.recipes.starter_types import StarterVersion, origin_of, starter_type


@dataclass
class UpdatedText:
    text: str
    types: list[str] = field(default_factory=list)  # those that were rewritten or added
    kept_edits: list[str] = field(default_factory=list)  # as Type.field


def copies_in(text: str) -> dict[str, StarterVersion]:
    """The types that were copied from a starter."""
    origins = {name: origin_of(entry.mapping()) for name, entry in declared_types(text).items()}
    return {name: origin for name, origin in origins.items() if origin}


def with_newest_starter(text: str, starter: str, *, combine: bool = True) -> UpdatedText:
    newest, stored, updated = starter_type(starter), declared_types(text), UpdatedText(text)
    outdated = {name: each for name, each in copies_in(text).items() if each.name == starter and each.is_outdated}
    new_types, rewritten = declared_types(newest), {}
    for name, origin in outdated.items():
        bases, own = declared_types(origin.text), stored[name].data()
        # A copy that was renamed is of the type with which it shares the most.
        original = name if name in bases else min(bases, key=lambda each: len(edited_parts(bases[each].data(), own)))
        base, new = bases[original].data(), new_types[original]
        merged = merged_type(base, own, new.data(), combine=combine) | {"starter": new.data()["starter"]}
        rewritten[name] = _written(merged, [new, stored[name]], comments_in(stored[name]), origin.text)
        updated.types.append(name)
        updated.kept_edits += [f"{name}.{part}" for part in edited_parts(base, own)]
    for name, entry in stored.items():  # the anchors that another type refers to may be gone
        if rewritten and name not in rewritten and _own_text(entry, entry.data()) is None:
            rewritten[name] = _written(entry.data(), [entry], comments_in(entry), "")
    updated.text = with_rewritten(text, rewritten)
    for origin in set(outdated.values()):
        updated.text = updated.text.replace(_heading(origin.text, text), _heading(newest, text))
    known = {name for origin in outdated.values() for name in declared_types(origin.text)}
    for name in (name for name in new_types if outdated and name not in known and name not in stored):
        updated.text = appended(updated.text, _written(new_types[name].data(), [new_types[name]], [], ""))
        updated.types.append(name)
    return updated


def _heading(starter: str, like: str) -> str:
    lines = takewhile(lambda line: line.startswith("#"), starter.splitlines())
    return ("\r\n" if "\r\n" in like else "\n").join(lines)


def _written(data: dict[str, Any], sources: list[YamlEntry], comments: list[str], base_text: str) -> str:
    """Writes one type with no indentation. A user's comment whose line was replaced goes under the type's name."""
    first, *rest = _block(data, sources).splitlines()
    displaced = [
        each for each in comments if each not in base_text and not any(each in line for line in (first, *rest))
    ]
    return "\n".join([f"- {first}", *(f"  {line}" for line in (*displaced, *rest))])


def _block(data: dict[str, Any], sources: list[YamlEntry]) -> str:
    """Writes each key as one of `sources` spells it, the user's first, so that its layout and comments stay."""
    pieces = []
    for key, value in data.items():
        entries = [each.mapping()[key] for each in reversed(sources) if each.is_mapping and key in each.mapping()]
        if key == "selectors" and value:
            pieces.append("selectors:\n" + indent(_block(value, entries[::-1]), "  "))
        else:
            spelled = (_own_text(each, {key: value}) for each in entries)
            pieces.append(next(filter(None, spelled), None) or _dumped({key: value}))
    return "\n".join(pieces)


def _own_text(entry: YamlEntry, data: Any) -> str | None:
    """The entry's lines with the comments just above them, if they say `data` when they stand alone."""
    lines, start = entry.source.lines, entry.line - 1
    above = list(takewhile(lambda line: re.match(r"\s+#", line), reversed(lines[:start])))
    own = dedent(
        "\n".join(
            [
                lines[start].replace("- ", "  ", lines[start].lstrip().startswith("- ")),
                *lines[start + 1 : last_line(entry) + 1],
            ]
        )
    )
    with suppress(InputError):
        if [each.data() for each in read_documents(own, "")] == [data]:
            return "\n".join([*(line.strip() for line in reversed(above)), own])
    return None


def _dumped(data: dict[str, Any]) -> str:
    yaml, stream = YAML(), StringIO()
    yaml.width = 10_000
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.representer.ignore_aliases = lambda _: True
    yaml.dump(data, stream)
    return stream.getvalue().rstrip("\n")
