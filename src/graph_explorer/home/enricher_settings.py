"""The values of enrichers' settings. A variable wins over a stored value, which wins over a line of config.toml."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from graph_explorer.home.atomic import write_atomically
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError

Origin = Literal["variable", "stored", "config.toml"]


class EnricherSettings:
    """The stored values are read at each use, so a running explorer sees a key that a command has just stored."""

    def __init__(self, file: Path, configured: Mapping[str, str]) -> None:
        self._file, self._configured = file, configured

    def value(self, name: str) -> str:
        return next(filter(None, self._candidates(name).values()), "")

    def origin(self, name: str) -> Origin | None:
        return next((origin for origin, value in self._candidates(name).items() if value), None)

    def store(self, name: str, value: str | None) -> None:
        """None removes the stored value. Only the owner can read the file, since it holds secrets."""
        from filelock import FileLock

        with FileLock(self._file.with_suffix(".lock")):
            values = {each: kept for each, kept in (self.stored() | {name: value}).items() if kept}
            write_atomically(self._file, json.dumps(values, indent=2).encode(), mode=0o600)

    def stored(self) -> dict[str, str]:
        try:
            values = json.loads(self._file.read_bytes()) if self._file.exists() else {}
            return {name: value.strip() for name, value in values.items()}
        except (ValueError, AttributeError):
            raise InputError(message("setting.damaged_file", file=self._file)) from None

    def _candidates(self, name: str) -> dict[Origin, str]:
        return {
            "variable": os.environ.get(f"GX_{name.upper()}", "").strip(),
            "stored": self.stored().get(name, ""),
            "config.toml": self._configured.get(name, "").strip(),
        }
