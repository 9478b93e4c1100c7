"""Types for well-known sites, shipped as pieces of types.yaml.

Before a released starter changes, its text is copied to `starters/earlier/NAME@VERSION.yaml`, and the `starter` key of
its types gets the next version. The earlier text shows which parts of a project's copy the user has edited.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from graph_explorer.messages import joined, message
from graph_explorer.model.errors import InputError, suggestion
from graph_explorer.recipes.language.entries import YamlEntry


@dataclass(frozen=True)
class StarterVersion:
    name: str
    number: int

    @property
    def text(self) -> str:
        return _texts("starters/earlier").get(f"{self.name}@{self.number}") or starter_type(self.name)

    @property
    def is_outdated(self) -> bool:
        return f"{self.name}@{self.number}" in _texts("starters/earlier")


def starter_types() -> dict[str, str]:
    """Each starter's text, by its name. Its first line is a comment that says what it reads."""
    return dict(_texts("starters"))


def starter_type(name: str) -> str:
    starters = starter_types()
    if name.lower() not in starters:
        hint = suggestion(name, starters) or message("types.they_are", names=starters)
        raise InputError(joined(message("types.unknown_starter", name=name), hint))
    return starters[name.lower()]


def origin_of(declared: Mapping[str, YamlEntry]) -> StarterVersion | None:
    """The starter that a type was copied from. A first version has no `starter` key, and is known by its name."""
    if "starter" not in declared:
        return _first_versions().get(declared["name"].text())
    if (text := declared["starter"].text()) == "none":
        return None
    if not (found := re.fullmatch(r"([a-z]+)@([0-9]{1,4})", text)):
        declared["starter"].fail(message("types.invalid_starter"))
    return StarterVersion(found[1], int(found[2]))


def newer_starter_notice(name: str) -> str:
    return message("types.newer_starter", name=name)


@cache
def _first_versions() -> dict[str, StarterVersion]:
    versions = (StarterVersion(name, 1) for name in _texts("starters"))
    return {name: each for each in versions for name in re.findall(r"(?m)^- name: (\w+)", each.text)}


@cache
def _texts(folder: str) -> dict[str, str]:
    found = sorted(files(__package__).joinpath(folder).iterdir(), key=lambda file: file.name)
    return {file.name.removesuffix(".yaml"): file.read_text(encoding="utf-8") for file in found if file.is_file()}
