"""The login window. It records nothing but the profile."""

import asyncio

from graph_explorer.browser.interactive.interactive_session import (
    InteractiveSession,
    SessionOptions,
    interactive_session,
)
from graph_explorer.browser.live.viewer import Viewer
from graph_explorer.browser.profiles.open_profile import BrowserServices
from graph_explorer.home.cool_downs import end_cool_downs
from graph_explorer.messages import message
from graph_explorer.model.context import SavedLogin
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.net.dialer import Router
from graph_explorer.net.policy import AddressPolicy, endpoint_of


async def log_in(
    services: BrowserServices,
    name: str,
    url: str,
    *,
    timeout_s: float,
    stealth: bool,
    policy: AddressPolicy,
    viewer: Viewer | None = None,
) -> SavedLogin:
    await _check_allowed(policy.through(services.profiles.limits(name).proxy), url)
    options = SessionOptions(
        purpose=message("profile.for_a_login"), policy=policy, stealth=stealth, login_url=url, viewer=viewer
    )
    opened: InteractiveSession | None = None
    try:
        async with interactive_session(services, name, options) as session:
            if viewer is None:
                services.notify(message("window.how_to_log_in", path=services.profiles.path(name)))
            try:
                await session.go(url, timeout_s)
            except BaseException:
                session.logins.nothing_opened()
                raise
            opened = session
            await session.until_closed()
    except asyncio.CancelledError:
        if opened is not None:
            services.notify(_finish(services, opened, url).message)
        raise
    return _finish(services, session, url)


async def _check_allowed(policy: AddressPolicy, url: str) -> None:
    """No window opens for an address that would be refused. The window itself reports other failures."""
    try:
        await Router().route(policy, *endpoint_of(url))
    except TaskError as error:
        if error.outcome is Outcome.REFUSED:
            raise


def _finish(services: BrowserServices, session: InteractiveSession, url: str) -> SavedLogin:
    end_cool_downs(services.profiles.home, url)
    name, state = session.opened.name, session.opened.state
    count = len(state.live_cookies())
    code = "profile.saved"
    if not session.logins.has_seen_a_login:
        code = "profile.saved_without_login"
    elif session.logins.ended_at_a_checkpoint:
        code = "profile.saved_at_checkpoint"
    elif session.logins.ended_at_the_form:
        code = "profile.saved_at_form"
    summary = message(code, profile=name, count=count)
    return SavedLogin(profile=name, cookie_count=count, last_url=state.last_url, message=summary)
