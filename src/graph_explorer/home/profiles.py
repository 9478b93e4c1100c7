"""The profiles of an app folder: their files, their limits, and what is known of their logins."""

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from graph_explorer.home.atomic import once_free, remove_partial_copies, write_atomically
from graph_explorer.home.database import Database
from graph_explorer.home.folder import Home
from graph_explorer.home.operations_db import open_operations_db
from graph_explorer.home.profile_limits import ProfileLimits
from graph_explorer.home.profile_state import (
    STORAGE_KINDS,
    DamagedProfileError,
    ProfileState,
    host_of,
    parse_state,
)
from graph_explorer.messages import joined, message
from graph_explorer.model.clock import now, stamp
from graph_explorer.model.errors import GxError, InputError, suggestion

__all__ = ["LoginCheck", "ProfileLimits", "Profiles"]

MAX_PROFILE_BYTES = 512 * 2**20
_NAME = re.compile(r"\w(?:[\w .@+-]{0,58}\w)?")
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")
_SHORTEST_SECRET = 8  # shorter values, such as "true" or "en-US", are ordinary words


@dataclass(frozen=True)
class LoginCheck:
    """What a visit showed about a login."""

    valid: bool
    why: str
    at: str
    url: str


class Profiles:
    """Any process may read a profile. Only the holder of a profile's lock may `take`, `write` or `delete` it."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self._seen: dict[str, tuple[tuple[int, int, int], ProfileState]] = {}

    @cached_property
    def database(self) -> Database:
        return open_operations_db(self.home)

    @staticmethod
    def check_name(name: str) -> None:
        if not _NAME.fullmatch(name) or ".." in name or _WINDOWS_DEVICE.fullmatch(name) or name.endswith(".json"):
            raise InputError(message("profile.bad_name", name=name))

    def stored_name(self, name: str) -> str:
        """Capitals do not tell profiles apart. Where an earlier release stored two spellings, each keeps its own."""
        self.check_name(name)
        alike = [each for each in self.names() if each.lower() == name.lower()]
        if name in alike:
            return name
        return alike[0] if alike else "default" if name.lower() == "default" else name

    def path(self, name: str) -> Path:
        return self.home.profiles / f"{self.stored_name(name)}.json"

    def names(self) -> list[str]:
        found = (file.stem for file in self.home.profiles.glob("*.json"))
        return sorted(name for name in found if self._is_name(name))

    def require(self, name: str) -> None:
        if not self.path(name).exists() and name.lower() != "default":
            raise InputError(joined(message("profile.unknown", profile=name), suggestion(name, self.names())))

    def unknown_name_hint(self, name: str) -> str | None:
        if name.lower() == "default":
            return None
        if not self.path(name).exists():
            return joined(message("profile.starts_empty", profile=name), suggestion(name, self.names()))
        state = self.last_saved(name)
        if state.cookies or state.origins:
            return None
        nearest = suggestion(name, (other for other in self.names() if self.last_saved(other).logins))
        return joined(message("profile.empty", profile=name), nearest) if nearest else None

    def read(self, name: str) -> ProfileState:
        """Raises DamagedProfileError, and leaves the file where it is."""
        path = self.path(name)
        try:
            details = path.stat()
            if details.st_size > MAX_PROFILE_BYTES:
                raise InputError(message("profile.file_too_large", limit=MAX_PROFILE_BYTES >> 20))
            # Windows also denies opening a file while another process replaces it.
            data = once_free(path.read_bytes) if sys.platform == "win32" else path.read_bytes()
            return parse_state(data, stamp(datetime.fromtimestamp(details.st_mtime, UTC)))
        except FileNotFoundError:
            return ProfileState()
        except InputError as error:
            raise InputError(message("profile.file_refused", path=path, cause=error)) from None
        except OSError as error:
            raise GxError(message("profile.file_unreadable", path=path, cause=error.strerror)) from error

    def last_saved(self, name: str) -> ProfileState:
        """Returns the last saved state, which must not be changed. An unusable file reads as empty."""
        path = self.path(name)
        try:
            details = path.stat()
            version = (details.st_ino, details.st_mtime_ns, details.st_size)
            if name not in self._seen or self._seen[name][0] != version:
                self._seen[name] = (version, self.read(name))
        except (OSError, DamagedProfileError, GxError):
            return ProfileState()
        return self._seen[name][1]

    def take(self, name: str) -> tuple[ProfileState, str | None]:
        """Returns the state to work on, and a warning if a damaged file had to be set aside."""
        try:
            return self.read(name), None
        except DamagedProfileError as damage:
            path = self.path(name)
            aside = path.with_name(f"{path.name}.damaged-{re.sub(r'[-:.]', '', now())}")
            once_free(lambda: path.rename(aside))
            aside.chmod(0o600)
            return ProfileState(), (message("profile.damaged", profile=name, cause=damage, copy=aside))

    def write(self, name: str, data: bytes) -> None:
        path = self.path(name)
        try:
            remove_partial_copies(path)  # they can hold cookies that this state has dropped
            write_atomically(path, data, mode=0o600)
        except OSError as error:
            raise GxError(message("profile.not_saved", path=path, cause=error.strerror)) from error

    def delete(self, name: str) -> None:
        path, spellings = self.path(name), [self.stored_name(name), *self._spellings_with_limits(name)]
        for file in (path, *path.parent.glob(f"{path.name}.damaged-*")):
            file.unlink(missing_ok=True)
        remove_partial_copies(path)
        with self.database.transaction():
            for each in spellings:
                self.database.execute("DELETE FROM profile_limits WHERE profile = ?", each)
                self.database.execute("DELETE FROM profile_checks WHERE profile = ?", each)

    def limits(self, name: str) -> ProfileLimits:
        key = next(iter(self._spellings_with_limits(name)), name)
        written = json.loads(self.database.value("SELECT limits FROM profile_limits WHERE profile = ?", key) or "{}")
        return ProfileLimits(**written | {"sites": tuple(written.get("sites", ()))})

    def set_limits(self, name: str, limits: ProfileLimits) -> None:
        sql = "REPLACE INTO profile_limits VALUES (?, ?)"
        self.database.execute(sql, self.stored_name(name), json.dumps(asdict(limits)))

    def has_login(self, name: str, url: str) -> bool:
        """Whether a person logged this profile in to the site of `url`, even if that has since expired."""
        return self.last_saved(name).login_site(host_of(url)) is not None

    def with_login_for(self, url: str) -> list[str]:
        return [name for name in self.names() if self.has_login(name, url) and not self.is_expired(name, url)]

    def mark(self, name: str, url: str, valid: bool, why: str) -> None:
        """Records what a visit showed. A site where the profile has no login leaves no mark."""
        if site := self.last_saved(name).login_site(host_of(url)):
            sql = "REPLACE INTO profile_checks (profile, site, valid, why, checked_at, url) VALUES (?, ?, ?, ?, ?, ?)"
            self.database.execute(sql, self.stored_name(name), site, valid, why, now(), url)

    def last_check(self, name: str, site: str) -> LoginCheck | None:
        """Returns the latest check since the person last logged in there."""
        login = self.last_saved(name).logins.get(site)
        sql = (
            "SELECT valid, why, checked_at, url FROM profile_checks WHERE profile = ? AND site = ? AND checked_at >= ?"
        )
        rows = self.database.rows(sql, self.stored_name(name), site, login.at) if login else []
        return next((LoginCheck(bool(valid), *rest) for valid, *rest in rows), None)

    def is_expired(self, name: str, url: str) -> bool:
        check = self.last_check(name, self.last_saved(name).login_site(host_of(url)) or "")
        return check is not None and not check.valid

    def secrets(self, name: str) -> set[str]:
        """The values in cookies and storage that are long enough to be a token."""
        state = self.last_saved(name)
        values = {cookie["value"].strip('"') for cookie in state.cookies}
        for origin, storage in state.origins.items():
            if state.login_site(host_of(origin)):
                values.update(_stored_values([storage.get(kind, []) for kind in STORAGE_KINDS]))
        return {value for value in values if len(value) >= _SHORTEST_SECRET}

    def _spellings_with_limits(self, name: str) -> list[str]:
        """The stored name comes first. On macOS and Windows, an earlier release kept limits under any spelling."""
        stored = self.stored_name(name)
        keys = (key for (key,) in self.database.rows("SELECT profile FROM profile_limits"))
        own = [key for key in keys if key.lower() == stored.lower() and self.stored_name(key) == stored]
        return sorted(own, key=lambda key: key != stored)

    def _is_name(self, name: str) -> bool:
        try:
            self.check_name(name)
        except InputError:
            return False
        return True


def _stored_values(data: Any, inside_value: bool = False) -> Iterator[str]:
    if isinstance(data, dict):
        for key, each in data.items():
            yield from _stored_values(each, key != "k" and (inside_value or key in ("value", "valueEncoded")))
    elif isinstance(data, list):
        for each in data:
            yield from _stored_values(each, inside_value)
    elif inside_value and isinstance(data, str):
        yield data
