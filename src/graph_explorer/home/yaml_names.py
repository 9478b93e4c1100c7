"""The names that people and their editors give to a YAML file."""

import re
from pathlib import Path

from graph_explorer.messages import message

_ENDING = re.compile(r"(?i)(\.ya?ml)+(\.txt)?$")  # Windows hides extensions, so its editors add a second one


def yaml_stem(name: str) -> str | None:
    """The name without its YAML ending, or None when it has none."""
    stem, endings = _ENDING.subn("", name)
    return stem if endings else None


def yaml_files(folder: Path, stem: str) -> list[Path]:
    """The files that are meant to be `stem`.yaml. The first is the one to read and write, and need not exist."""
    usual = folder / f"{stem}.yaml"
    found = [each for each in sorted(folder.glob("*.*")) if (yaml_stem(each.name) or "").lower() == stem]
    return sorted(found, key=lambda each: each.name != usual.name) or [usual]


def passed_over(file: Path, read: Path) -> str:
    return message("app.file_passed_over", file=file, read=read.name)
