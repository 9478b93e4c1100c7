"""The login window. It records nothing but the profile."""

import asyncio

from graph_explorer.browser.interactive.interactive_session import (
    InteractiveSession,
    SessionOptions,
    interactive_session,
)
from graph_explorer.browser.profiles.open_profile import BrowserServices
from graph_explorer.home.cool_downs import end_cool_downs
from graph_explorer.messages.shell import quote
from graph_explorer.model.context import SavedLogin
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.net.dialer import Router
from graph_explorer.net.policy import AddressPolicy, endpoint_of


async def log_in(
    around: BrowserServices, name: str, url: str, *, timeout_s: float, stealth: bool, policy: AddressPolicy
) -> SavedLogin:
    await _check_allowed(policy.through(around.profiles.limits(name).proxy), url)
    visitor = SessionOptions(purpose="a login window", policy=policy, stealth=stealth, login_url=url)
    opened: InteractiveSession | None = None
    try:
        async with interactive_session(around, name, visitor) as sitting:
            around.notify(
                f"Log in in the window, then close it. The login is kept in {around.profiles.path(name)}. "
                "That file is as good as a password: do not share it."
            )
            try:
                await sitting.go(url, timeout_s)
            except BaseException:
                sitting.logins.nothing_opened()
                raise
            opened = sitting
            await sitting.until_closed()
    except asyncio.CancelledError:
        if opened is not None:
            around.notify(_finish(around, opened, url).message)
        raise
    return _finish(around, sitting, url)


async def _check_allowed(policy: AddressPolicy, url: str) -> None:
    """No window opens for an address that would be refused. The window itself reports other failures."""
    try:
        await Router().route(policy, *endpoint_of(url))
    except TaskError as error:
        if error.outcome is Outcome.REFUSED:
            raise


def _finish(around: BrowserServices, sitting: InteractiveSession, url: str) -> SavedLogin:
    end_cool_downs(around.profiles.home, url)
    name, state = sitting.opened.name, sitting.opened.state
    count = len(state.live_cookies())
    message = f"session {name} saved, {count} cookie{'' if count == 1 else 's'}"
    if not sitting.logins.has_seen_a_login:
        message += ". The site left nothing to keep, so there is no login"
    elif sitting.logins.ended_at_a_checkpoint:
        message += ". The last page still asked you to confirm who you are, so the login is not finished"
    elif sitting.logins.ended_at_the_form:
        message += (
            f". The last page still asked for a password: `gx profile status {quote(name)} --check` tests the login"
        )
    return SavedLogin(profile=name, cookie_count=count, last_url=state.last_url, message=message)
