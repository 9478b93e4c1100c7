"""Cookies into a profile from a file, and out of it. Not for remote callers: both name a path."""

import json
from pathlib import Path
from typing import Literal

from pydantic import Field

from graph_explorer.home.atomic import write_atomically
from graph_explorer.home.profile_cookies import (
    CookieFile,
    as_extension_cookie,
    merge_into,
    read_cookie_file,
    write_netscape,
)
from graph_explorer.home.profile_state import DamagedProfileError, ProfileState, dump_state
from graph_explorer.home.profiles import Profiles
from graph_explorer.model.decoding import decode
from graph_explorer.model.errors import GxError, InputError
from graph_explorer.operations.logins.profile_views import Profile, describe
from graph_explorer.operations.logins.profiles import ProfileName, holding
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace

MAX_FILE_BYTES = 100 * 2**20
CookieFormat = Literal["netscape", "playwright", "extension"]
_BY_SUFFIX: dict[str, CookieFormat] = {".txt": "netscape", ".json": "playwright"}


class ImportedCookies(Profile):
    imported: int
    skipped: int
    skipped_because: dict[str, int]
    origins: int = Field(description="Those whose storage was imported")


class ExportedCookies(View):
    name: str
    path: Path
    format: CookieFormat
    cookie_count: int
    warnings: list[str]


@operation(Effect.WRITE)
def import_cookies(workspace: Workspace, /, name: ProfileName, file: Path) -> ImportedCookies:
    """Merges a Netscape cookies.txt, a browser extension's JSON or a Playwright storage state into a profile."""
    profiles = Profiles(workspace.home)
    profiles.check_name(name)
    read = _read(file.expanduser())
    if not profiles.path(name).exists() and "Did you mean" in (hint := profiles.unknown_name_hint(name) or ""):
        workspace.notify(hint)
    with holding(workspace, profiles, name, "`gx profile import`"):
        state, damage = profiles.take(name)
        if damage:
            workspace.notify(damage)
        merge_into(state, read.state)
        profiles.write(name, dump_state(state))
    imported, origins, skipped = len(read.state.cookies), len(read.state.origins), read.skipped.total()
    message = f"Imported {imported:,} cookie{'' if imported == 1 else 's'}"
    if origins:
        message += f" and the storage of {origins:,} origin{'' if origins == 1 else 's'}"
    reasons = "; ".join(f"{reason}: {count:,}" for reason, count in read.skipped.most_common())
    message += f" into {name}" + (f", and skipped {skipped:,} ({reasons})." if skipped else ".")
    return ImportedCookies(
        **dict(describe(profiles, name, message)),
        imported=imported,
        skipped=skipped,
        skipped_because=dict(read.skipped),
        origins=origins,
    )


@operation(Effect.DESTRUCTIVE)
def export_cookies(
    workspace: Workspace, /, name: ProfileName, file: Path, format: CookieFormat | None = None
) -> ExportedCookies:
    """Writes a profile's secrets to a file, which it replaces: .txt for cookies.txt, .json for a storage state."""
    profiles, file = Profiles(workspace.home), file.expanduser().resolve()
    profiles.require(name)
    format = format or _BY_SUFFIX.get(file.suffix.lower())
    if format is None:
        raise InputError(f"End the name of {file.name} in .txt or .json, or give --format.")
    if file.is_relative_to(workspace.home.profiles) or (file.exists() and not file.is_file()):
        raise InputError(f"{file} cannot be exported to. Name an ordinary file outside the profiles' folder.")
    try:
        state = profiles.read(name)
    except DamagedProfileError as damage:
        raise GxError(f"{profiles.path(name)} is damaged: {damage}. Nothing was exported.") from None
    state.cookies = state.live_cookies()
    warnings = [f"{file} is as good as a password. Delete it when it has served."]
    if file.is_relative_to(workspace.folder):
        warnings.append("It is inside the project's folder, so it would travel with the project.")
    if format != "playwright" and state.origins:
        warnings.append("This format holds only cookies. A storage state (.json) holds the sites' storage too.")
    if format == "netscape" and (partitioned := [each for each in state.cookies if each.get("partitionKey")]):
        warnings.append(f"Partitioned cookies were left out ({len(partitioned)}): cookies.txt cannot hold them.")
        state.cookies = [each for each in state.cookies if not each.get("partitionKey")]
    try:
        write_atomically(file, _written_as(format, state), mode=0o600)
    except OSError as error:
        raise InputError(f"{file} cannot be written: {error.strerror}.") from error
    return ExportedCookies(name=name, path=file, format=format, cookie_count=len(state.cookies), warnings=warnings)


def _read(file: Path) -> CookieFile:
    try:
        with file.open("rb") as opened:
            data = opened.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"it is larger than {MAX_FILE_BYTES >> 20} MB")
        decoded = decode(data)
        if decoded.encoding is None:
            raise InputError("it is not text. Export the cookies with a browser extension, as cookies.txt or JSON")
        return read_cookie_file(decoded.text)
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from error
    except InputError as error:
        raise InputError(f"{file} cannot be imported: {error}.") from None


def _written_as(format: CookieFormat, state: ProfileState) -> bytes:
    if format == "netscape":
        return write_netscape(state.cookies)
    if format == "playwright":
        return dump_state(state)
    return json.dumps(list(map(as_extension_cookie, state.cookies)), indent=1).encode()
