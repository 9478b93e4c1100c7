"""Browser profiles: logging in, checking, closing, limiting and deleting. They belong to the app folder."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

from pydantic import Field

from graph_explorer.home.grants import grant, granted
from graph_explorer.home.profile_locks import POLL_S, ProfileLock
from graph_explorer.home.profile_state import ProfileState, dump_state, host_of
from graph_explorer.home.profiles import Profiles
from graph_explorer.messages import joined, message
from graph_explorer.model.errors import GxError, InputError, TaskError, suggestion
from graph_explorer.model.normalise import absolute_url, normalise_url
from graph_explorer.model.outcomes import Outcome
from graph_explorer.net.policy import AddressPolicy, endpoint_of, policy_for
from graph_explorer.net.upstream import Upstream
from graph_explorer.operations.logins.profile_views import Profile, ProfileList, describe
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.workspace import Workspace

if TYPE_CHECKING:
    from graph_explorer.browser.live.viewer import Viewer
    from graph_explorer.model.context import SavedLogin

ProfileName = Annotated[str, Field(description="A browser profile's name, such as linkedin")]
OpeningTimeout = Annotated[float, Field(gt=0, description="The deadline for the first page, not for the person")]
CLOSE_WAIT_S = 120
MOST_SITES_CHECKED = 10


class DeletedProfile(ViewWithMessages):
    name: str
    message: Text


@operation(Effect.NETWORK)
def login_profile(
    workspace: Workspace, /, name: ProfileName, url: str, *, timeout_s: OpeningTimeout = 30, stealth: bool = False
) -> Profile:
    """Opens a window in which the person logs in by hand, and returns when they have closed it."""
    saved = workspace.background.call(login_window(workspace, name, url, timeout_s=timeout_s, stealth=stealth))
    return describe(Profiles(workspace.home), name, saved.message)


async def login_window(
    workspace: Workspace,
    name: str,
    url: str,
    *,
    timeout_s: float = 30,
    stealth: bool = False,
    viewer: "Viewer | None" = None,
) -> "SavedLogin":
    """For `workspace.background.submit`, where a caller cannot wait. Cancelling it saves and closes the window."""
    policy = window_policy(workspace, name, url)
    pool = workspace.background.browsers()
    return await pool.login(name, absolute_url(url), timeout_s=timeout_s, stealth=stealth, policy=policy, viewer=viewer)


def window_policy(workspace: Workspace, name: str, url: str | None) -> AddressPolicy:
    """Checks what a window is opened with, and points out a mistyped name."""
    profiles = Profiles(workspace.home)
    profiles.check_name(name)
    workspace.grant([normalise_url(url)] if url is not None else [])
    warn_if_mistyped(workspace, profiles, name)
    return policy_for(workspace.home.settings, granted(workspace.home, workspace.folder))


@operation(Effect.READ)
def profile_status(workspace: Workspace, /, name: ProfileName | None = None) -> ProfileList:
    """Lists profiles, or one: whether the login is valid and why, cookie count, last address and holder."""
    profiles = Profiles(workspace.home)
    return ProfileList(profiles=[describe(profiles, each) for each in _named_or_all(profiles, name)])


@operation(Effect.NETWORK)
def check_profiles(
    workspace: Workspace,
    /,
    name: ProfileName | None = None,
    url: Annotated[str | None, Field(description="A members-only page. Default: the last one visited")] = None,
) -> ProfileList:
    """Visits the sites that profiles are logged in to, and then gives their status."""
    profiles, warnings = Profiles(workspace.home), list[str]()
    names = _named_or_all(profiles, name)
    if url is not None:
        normalise_url(url)
        url = absolute_url(url)
        names = [each for each in names if profiles.has_login(each, url)]
        if not names:
            raise InputError(message("login_check.no_login", host=host_of(url)))
    for each in names:
        if url is not None and workspace.actor == "person":
            grant(workspace.home, profiles.path(each), [endpoint_of(url)])
        pages = [url] if url else _pages_to_check(profiles, each, granted(workspace.home, workspace.folder))
        if len(pages) > MOST_SITES_CHECKED:
            warnings.append(
                message("login_check.too_many_sites", profile=each, limit=MOST_SITES_CHECKED, count=len(pages))
            )
        warnings += workspace.background.call(_check_logins(workspace, profiles, each, pages[:MOST_SITES_CHECKED]))
    return ProfileList(profiles=[describe(profiles, each) for each in names], warnings=warnings)


@operation(Effect.WRITE)
def close_profile(workspace: Workspace, /, name: ProfileName) -> Profile:
    """Saves and closes a profile in whichever process holds it, a login window included."""
    profiles = Profiles(workspace.home)
    lock = ProfileLock(profiles, name)
    holder = lock.request_close()
    if holder is None:
        profiles.require(name)
        return describe(profiles, name, message("cookies.profile_not_open", profile=name))
    deadline = time.monotonic() + CLOSE_WAIT_S
    while lock.holder() == holder:
        if time.monotonic() > deadline:
            raise GxError(message("cookies.profile_not_closed", holder=holder, profile=name, seconds=CLOSE_WAIT_S))
        time.sleep(POLL_S)
    count = len(profiles.last_saved(name).live_cookies())
    return describe(profiles, name, message("cookies.session_saved", profile=name, count=count))


@operation(Effect.WRITE)
def set_profile(
    workspace: Workspace,
    /,
    name: ProfileName,
    values: Annotated[
        dict[str, str | int | float | list[str] | None],
        Field(description="Of sites, delay_s, max_pages_per_day, proxy and logged_in_if. An empty value removes one"),
    ],
) -> Profile:
    """Sets a profile's limits and route, which hold for every run and process."""
    profiles = Profiles(workspace.home)
    typed = {key: _as_text(key, value) for key, value in values.items()}
    if proxy := profiles.limits(name).changed(typed).proxy:
        Upstream.parse(proxy)
    if not profiles.path(name).exists():
        if hint := profiles.unknown_name_hint(name):
            workspace.notify(hint)
        with profile_locked(workspace, profiles, name, message("cookies.changing_settings")):
            if not profiles.path(name).exists():
                profiles.write(name, dump_state(ProfileState()))
    with profiles.database.transaction():
        profiles.set_limits(name, profiles.limits(name).changed(typed))
    return describe(profiles, name)


@operation(Effect.DESTRUCTIVE)
def delete_profile(workspace: Workspace, /, name: ProfileName) -> DeletedProfile:
    """Deletes a profile's logins and limits for good. The sites are not told, so their sessions stay open."""
    profiles = Profiles(workspace.home)
    profiles.require(name)
    name = profiles.stored_name(name)
    with profile_locked(workspace, profiles, name, message("cookies.deleting_profile")):
        profiles.delete(name)
    return DeletedProfile(name=name, message=message("cookies.profile_deleted", profile=name))


def warn_if_mistyped(workspace: Workspace, profiles: Profiles, name: str) -> None:
    """A new profile is expected here, so the hint is shown only when another profile has a similar name."""
    if (
        not profiles.path(name).exists()
        and suggestion(name, profiles.names())
        and (hint := profiles.unknown_name_hint(name))
    ):
        workspace.notify(hint)


@contextmanager
def profile_locked(workspace: Workspace, profiles: Profiles, name: str, purpose: str) -> Iterator[None]:
    lock = ProfileLock(profiles, name)
    workspace.background.call(lock.acquire(purpose, workspace.notify))
    try:
        yield
    finally:
        lock.release()


def _as_text(key: str, value: str | float | list[str] | None) -> str:
    if not isinstance(value, list):
        return "" if value is None else str(value)
    if key != "sites":
        raise InputError(message("argument.one_value", name=key))
    return ",".join(value)


def _named_or_all(profiles: Profiles, name: str | None) -> list[str]:
    if name is None:
        return profiles.names()
    if ProfileLock(profiles, name).holder() is None:  # a new profile is held before it has a file
        profiles.require(name)
    return [name]


def _pages_to_check(profiles: Profiles, name: str, known: frozenset[tuple[str, int]]) -> list[str]:
    """For each login, the page likeliest to be for members only. Logins that have been used come first."""
    state = profiles.last_saved(name)
    last_site = state.last_url and state.login_site(host_of(state.last_url))
    used, unused = [], []
    for site, login in reversed(state.logins.items()):
        if check := profiles.last_check(name, site):
            used.append(check.url)
        elif login.how == "window":
            used.append(login.url)
        elif state.last_url and site == last_site:
            used.append(state.last_url)
        else:
            unused.append(_with_known_port(login.url, known))
    return used + unused


def _with_known_port(url: str, known: frozenset[tuple[str, int]]) -> str:
    """Most cookie files name no port. If the project knows the host at just one port, the site is there."""
    parts = urlsplit(url)
    ports = {port for host, port in known if host == endpoint_of(url)[0]}
    if parts.port is None and parts.path == "/" and len(ports) == 1 and ports.isdisjoint((80, 443)):
        return f"{parts.scheme}://{parts.netloc}:{ports.pop()}/"
    return url


async def _check_logins(workspace: Workspace, profiles: Profiles, name: str, pages: list[str]) -> list[str]:
    """Visits the pages, and the fetcher records whether each login works. Returns why some could not be checked."""
    from graph_explorer.browser.finishing import to_the_end
    from graph_explorer.model.params import BrowserParams
    from graph_explorer.model.requests import PageRequest
    from graph_explorer.runs.fetching.fetcher import Fetcher, Pace

    home, problems = workspace.home, list[str]()
    policy = policy_for(home.settings, granted(home, workspace.folder) | granted(home, profiles.path(name)))
    fetcher = Fetcher(home, workspace.background.browsers, policy, Pace(per_host=None, delay_s=None), workspace.notify)
    try:
        for url in pages:
            request = PageRequest(url, screenshot=None, resources=False, consent="leave")
            try:
                await fetcher.render(request, BrowserParams(browser_profile=name))
            except TaskError as error:
                if error.outcome is not Outcome.LOGIN_REQUIRED:
                    problems.append(joined(message("login_check.failed", profile=name, host=host_of(url)), str(error)))
                elif not profiles.is_expired(name, url):
                    problems.append(message("login_check.is_login_page", profile=name, url=url))
    finally:
        await to_the_end(fetcher.aclose())
    return problems
