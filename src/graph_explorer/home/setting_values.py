"""Where a setting's value comes from. A variable wins over a stored value, which wins over a line of config.toml."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from graph_explorer.home.atomic import write_atomically
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError

Origin = Literal["variable", "stored", "config.toml"]
STORED_FILE = "stored_settings.json"


@dataclass(frozen=True)
class Key:
    """The key that one address may receive. `is_withheld` means that the only key is one for another address."""

    value: str = field(default="", repr=False)
    origin: Origin | None = None
    is_withheld: bool = False


def address_name(key_name: str) -> str:
    """The name of the setting that says where a key goes."""
    return f"{key_name.removesuffix('_api_key')}_url"


class SettingValues:
    """The stored values are read at each use, so a running explorer sees a key that a command has just stored."""

    def __init__(self, file: Path | None = None, configured: Mapping[str, str] | None = None) -> None:
        self._file, self._configured = file, configured or {}

    def value(self, name: str) -> str:
        """Use `key` for a key."""
        return next(iter(self._candidates(name).values()), "")

    def origin(self, name: str) -> Origin | None:
        return next(iter(self._candidates(name)), None)

    def key(self, name: str, url: str, default_url: str, variables: Sequence[str] | None = None) -> Key:
        """Finds the key that may be sent to `url`, so that entering an address is no way to obtain a key.

        A stored key goes only to the server for which it was typed. A key in a variable or in config.toml goes only to
        the server that one of those two places names, or else to that of `default_url`.
        """
        from graph_explorer.model.requests import origin_of

        addresses = (each for origin, each in self._candidates(address_name(name)).items() if origin != "stored")
        configured_url, candidates = next(addresses, default_url), self._candidates(name, variables)
        for origin, value in candidates.items():
            meant_for = self.stored().get(_typed_for(name), url) if origin == "stored" else configured_url
            if origin_of(meant_for if "://" in meant_for else f"{origin_of(url)[0]}://{meant_for}") == origin_of(url):
                return Key(value, origin)
        return Key(origin=next(iter(candidates), None), is_withheld=bool(candidates))

    def store(self, name: str, value: str | None, *, typed_for: str | None = None) -> None:
        """None removes the value. `typed_for` is a key's address. Only the owner can read the file."""
        from filelock import FileLock

        assert self._file is not None
        with FileLock(self._file.with_suffix(".lock")):
            values = self.stored() | {name: value, _typed_for(name): typed_for}
            kept = {each: text for each, text in values.items() if text}
            write_atomically(self._file, json.dumps(kept, indent=2).encode(), mode=0o600)

    def stored(self) -> dict[str, str]:
        try:
            values = json.loads(self._file.read_bytes()) if self._file and self._file.exists() else {}
            return {name: value.strip() for name, value in values.items()}
        except (ValueError, AttributeError):
            raise InputError(message("setting.damaged_file", file=self._file)) from None

    def _candidates(self, name: str, variables: Sequence[str] | None = None) -> dict[Origin, str]:
        """The values that there are, with the winner first."""
        names = [f"GX_{name.upper()}"] if variables is None else variables
        found: dict[Origin, str] = {
            "variable": next(filter(None, (os.environ.get(each, "").strip() for each in names)), ""),
            "stored": self.stored().get(name, ""),
            "config.toml": self._configured.get(name, "").strip(),
        }
        return {origin: value for origin, value in found.items() if value}


def _typed_for(name: str) -> str:
    return f"{name}.typed_for"
