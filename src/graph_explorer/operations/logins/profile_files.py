"""Importing and exporting a profile's cookies. Both take a path, so remote callers cannot use them."""

import json
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from graph_explorer.home.atomic import write_atomically
from graph_explorer.home.grants import grant
from graph_explorer.home.profile_cookies import (
    CookieFile,
    as_extension_cookie,
    merge_into,
    read_cookie_file,
    write_netscape,
)
from graph_explorer.home.profile_state import (
    DamagedProfileError,
    Login,
    ProfileState,
    dump_state,
    host_of,
    without_secrets,
)
from graph_explorer.home.profiles import Profiles
from graph_explorer.messages import message
from graph_explorer.model.clock import now
from graph_explorer.model.decoding import decode
from graph_explorer.model.domains import site_of
from graph_explorer.model.errors import GxError, InputError
from graph_explorer.model.normalise import normalise_url
from graph_explorer.net.policy import endpoint_of
from graph_explorer.operations.logins.profile_views import Profile, describe
from graph_explorer.operations.logins.profiles import ProfileName, profile_locked, warn_if_mistyped
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.workspace import Workspace

MAX_FILE_BYTES = 100 * 2**20
CookieFormat = Literal["netscape", "playwright", "extension"]
_BY_SUFFIX: dict[str, CookieFormat] = {".txt": "netscape", ".json": "playwright"}


class ImportedCookies(Profile):
    imported: int
    skipped: int
    skipped_because: dict[str, int]
    origins: int = Field(description="Those whose storage was imported")


class ExportedCookies(ViewWithMessages):
    name: str
    path: Path
    format: CookieFormat
    cookie_count: int
    warnings: list[Text]


@operation(Effect.WRITE)
def import_cookies(
    workspace: Workspace,
    /,
    name: ProfileName,
    file: Path,
    url: Annotated[str | None, Field(description="A members-only page, at which the login will be checked")] = None,
) -> ImportedCookies:
    """Merges a Netscape cookies.txt, a browser extension's JSON or a Playwright storage state into a profile."""
    profiles = Profiles(workspace.home)
    name = profiles.stored_name(name)
    read = _read(file.expanduser())
    page = None if url is None else without_secrets(normalise_url(url))
    if page and not read.state.holds_anything_of(site_of(page)):
        raise InputError(message("cookies.none_for_site", site=site_of(page)))
    warn_if_mistyped(workspace, profiles, name)
    with profile_locked(workspace, profiles, name, message("cookies.importing")):
        state, damage = profiles.take(name)
        if damage:
            workspace.notify(damage)
        merge_into(state, read)
        if page:
            state.logins[state.login_site(host_of(page)) or site_of(page)] = Login(url=page, at=now(), how="cookies")
        profiles.write(name, dump_state(state))
    if page and workspace.actor == "person":
        grant(workspace.home, profiles.path(name), [endpoint_of(page)])
    imported, origins, skipped = len(read.state.cookies), len(read.state.origins), read.skipped.total()
    what = message("cookies.count", count=imported)
    if origins:
        what = message("cookies.with_storage", cookies=what, count=origins)
    outcome = message("cookies.imported", what=what, profile=name)
    if skipped:
        reasons = [message("cookies.skip_reason", reason=why, count=count) for why, count in read.skipped.most_common()]
        outcome = message("cookies.imported_some", what=what, profile=name, skipped=skipped, reasons=reasons)
    return ImportedCookies(
        **dict(describe(profiles, name, outcome)),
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
        raise InputError(message("cookies.unknown_format", file=file.name))
    if file.is_relative_to(workspace.home.profiles) or (file.exists() and not file.is_file()):
        raise InputError(message("cookies.bad_destination", file=file))
    try:
        state = profiles.read(name)
    except DamagedProfileError as damage:
        raise GxError(message("cookies.export_damaged", file=profiles.path(name), problem=damage)) from None
    state.cookies = state.live_cookies()
    warnings = [message("cookies.like_password", file=file)]
    if file.is_relative_to(workspace.folder):
        warnings.append(message("cookies.inside_project"))
    if format != "playwright" and state.origins:
        warnings.append(message("cookies.no_storage"))
    if format == "netscape" and (partitioned := [each for each in state.cookies if each.get("partitionKey")]):
        warnings.append(message("cookies.partitioned_left_out", count=len(partitioned)))
        state.cookies = [each for each in state.cookies if not each.get("partitionKey")]
    try:
        write_atomically(file, _written_as(format, state), mode=0o600)
    except OSError as error:
        raise InputError(message("file.unwritable", file=file, reason=error.strerror)) from error
    return ExportedCookies(name=name, path=file, format=format, cookie_count=len(state.cookies), warnings=warnings)


def _read(file: Path) -> CookieFile:
    try:
        with file.open("rb") as opened:
            data = opened.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise InputError(message("cookies.file_too_large", megabytes=MAX_FILE_BYTES >> 20))
        decoded = decode(data)
        if decoded.encoding is None:
            raise InputError(message("cookies.file_not_text"))
        return read_cookie_file(decoded.text)
    except OSError as error:
        raise InputError(message("file.unreadable", file=file, reason=error.strerror)) from error
    except InputError as error:
        raise InputError(message("cookies.not_imported", file=file, reason=error)) from None


def _written_as(format: CookieFormat, state: ProfileState) -> bytes:
    if format == "netscape":
        return write_netscape(state.cookies)
    if format == "playwright":
        return dump_state(state)
    return json.dumps(list(map(as_extension_cookie, state.cookies)), indent=1).encode()
