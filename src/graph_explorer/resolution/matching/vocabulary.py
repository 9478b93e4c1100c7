"""Loading the word lists of vocabulary.toml."""

import tomllib
from functools import cache, reduce
from operator import getitem
from pathlib import Path
from typing import Any


@cache
def groups(name: str) -> list[list[str]]:
    """The entries of a list such as `legal_forms.stock`, each as the spellings that mean the same."""
    written: Any = reduce(getitem, name.split("."), _lists())
    return [entry.replace("_", " ").split("=") for entry in written.split()]


@cache
def standard_forms(name: str) -> dict[str, str]:
    """Maps each spelling in a list to the first one of its entry."""
    return {spelling: group[0] for group in groups(name) for spelling in group}


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))
