"""Logging in, and the state of the profiles."""

import math
from typing import Annotated

from pydantic import Field

from graph_explorer.home.profiles import Profiles
from graph_explorer.mcp.logins import Window
from graph_explorer.mcp.replies import Cursor, Reply, cursor_offset, page_of
from graph_explorer.mcp.tool import Arguments, ToolCall, tool
from graph_explorer.messages import message
from graph_explorer.model.errors import GxError
from graph_explorer.model.normalise import absolute_url, normalise_url
from graph_explorer.operations.logins import profiles
from graph_explorer.operations.logins.profile_views import Profile, describe
from graph_explorer.operations.logins.profiles import ProfileName
from graph_explorer.operations.workspace import Workspace

WaitFor = Annotated[float, Field(ge=0, description="Wait up to this many seconds for it to end")]
_POLL_S = 0.25
_WAITING = message("echo.waiting_for_login")


def _resolve_login(workspace: Workspace, arguments: Arguments) -> Arguments:
    Profiles.check_name(arguments["profile"])
    normalise_url(arguments["url"])
    return arguments | {"url": absolute_url(arguments["url"])}


@tool(profiles.login_profile, resolve=_resolve_login)
def browser_login(
    call: ToolCall,
    /,
    profile: ProfileName,
    url: Annotated[str, Field(max_length=4000, description="The page to log in at")],
) -> Reply:
    """Opens a window on the person's screen, in which they log in by hand. Closing it saves the login in the profile.

    Name the profile after the site. If they are not done soon, `login` is "waiting": poll browser_session_status.
    """
    window = call.logins.open(profile, url)
    _wait_for(call, window)
    if window.ended.is_set():
        window.result.result()  # raises what went wrong, such as a missing display
    return {"profile": profile} | _profile(describe(Profiles(call.workspace.home), profile), window)


@tool(profiles.profile_status)
def browser_session_status(
    call: ToolCall,
    /,
    profile: Annotated[str | None, Field(description="Default: all of them")] = None,
    wait_s: Annotated[WaitFor, Field(description="Wait up to this many seconds for its login window to close")] = 0,
    cursor: Cursor = None,
) -> Reply:
    """Lists browser profiles: the sites they are logged in to, valid or expired, cookie count and last address.

    It also says how a window that browser_login opened is doing. It never shows a cookie.
    """
    windows, start = call.logins.latest(), cursor_offset(cursor)
    names = [name for name in windows if profile in (None, name)]
    if still_open := [windows[name] for name in names if not windows[name].ended.is_set()]:
        _wait_for(call, still_open[0], wait_s)
    listed = (
        {} if profile in windows else {p.name: p for p in profiles.profile_status(call.workspace, profile).profiles}
    )
    listed |= {name: describe(Profiles(call.workspace.home), name) for name in names}  # a new one has no file yet
    shown = [_profile(each, windows.get(name)) for name, each in listed.items()]
    advice = {} if shown else {"next": "There is no profile yet. browser_login makes one."}
    return page_of("profiles", shown[start:], start, len(shown)) | advice


@tool(profiles.close_profile)
def browser_close(call: ToolCall, /, profile: ProfileName) -> Reply:
    """Saves and closes a profile, in whichever process holds it. A login window is closed too."""
    call.status = message("echo.saving_profile", profile=profile)
    window = call.logins.latest().get(profile)
    if window is None or window.ended.is_set():
        return _profile(profiles.close_profile(call.workspace, profile), None)
    stored = Profiles(call.workspace.home)
    call.wait(lambda: describe(stored, profile).in_use or window.ended.wait(_POLL_S))  # it may still be opening
    closed = profiles.close_profile(call.workspace, profile)
    _wait_for(call, window)
    return _profile(closed, window)


def _wait_for(call: ToolCall, window: Window, seconds: float = math.inf) -> None:
    call.status = _WAITING
    call.wait(lambda: window.ended.wait(_POLL_S), seconds)


def _profile(profile: Profile, window: Window | None) -> Reply:
    shown = profile.model_dump(exclude={"limits": {"proxy"}, "messages": True, "logins": {"__all__": {"messages"}}})
    if not profile.message:
        del shown["message"]
    return shown | (_login(profile, window) if window else {})


def _login(profile: Profile, window: Window) -> Reply:
    name = profile.name
    if not window.ended.is_set():
        poll = f'Poll browser_session_status(profile="{name}", wait_s=20). browser_close ends it.'
        return {"login": "waiting", "message": _WAITING, "next": poll}
    try:
        saved = window.result.result()
    except GxError as error:
        return {"login": "failed", "message": str(error)}
    use = f'Give params={{"browser_profile": "{name}"}} to a browser enricher; resume_run if a run already named it.'
    works = profile.logins and profile.status != "expired"
    advice = use if works else "The profile holds no working login now. Say so; browser_login opens the window again."
    return {"login": "saved", "message": saved.message, "next": advice}
