"""`open_session`: a profile's browser, driven from synchronous Python."""

import atexit
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self, cast, get_args
from urllib.parse import urldefrag

from playwright.async_api import Error

from graph_explorer.browser.interactive.interactive_session import InteractiveSession, SessionOptions
from graph_explorer.browser.interactive.session_page import SessionPage
from graph_explorer.browser.interactive.session_thread import SessionThread
from graph_explorer.browser.page.open_page import full_screenshot, goto, serialise_dom
from graph_explorer.home.folder import Home
from graph_explorer.home.profile_state import address_of, has_expired
from graph_explorer.home.profiles import Profiles
from graph_explorer.messages import joined, message
from graph_explorer.model.errors import InputError, TaskError, suggestion
from graph_explorer.model.normalise import absolute_url, normalise_url
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.requests import Screenshot, Wait
from graph_explorer.net.policy import policy_for

_BLANK = "about:blank"


def open_session(
    profile: str = "default",
    *,
    headless: bool = True,
    user_agent: str | None = None,
    stealth: bool = False,
    timeout_s: float = 30,
) -> "BrowserSession":
    """Opens a profile in a browser, and holds it until `close()`. `timeout_s` limits each call."""
    if user_agent is not None and not (user_agent.strip() and user_agent.isprintable()):
        raise InputError(message("session.bad_user_agent"))
    if not timeout_s > 0:
        raise InputError(message("session.bad_timeout"))
    profiles = Profiles(Home())
    profile = profiles.stored_name(profile)
    if profiles.names() and (hint := profiles.unknown_name_hint(profile)):
        print(hint, file=sys.stderr)
    policy = policy_for(profiles.home.settings)
    options = SessionOptions(
        purpose="open_session", policy=policy, headless=headless, stealth=stealth, user_agent=user_agent
    )
    return BrowserSession(profiles, profile, SessionThread(profiles.home, profile, options), timeout_s)


class BrowserSession:
    """Made by `open_session`. It saves its profile as it goes, when it is closed, and when Python exits."""

    def __init__(self, profiles: Profiles, profile: str, thread: SessionThread, timeout_s: float) -> None:
        self.profile = profile
        self._limits = profiles.limits(profile)
        self._thread, self._timeout_s = thread, timeout_s
        self._page = SessionPage(thread, timeout_s)
        atexit.register(self.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def goto(self, url: str, wait: Wait = "load") -> SessionPage:
        """`wait` is "load", "domcontentloaded", "networkidle" or "settled". An error status raises nothing."""
        if wait not in get_args(Wait):
            raise InputError(
                joined(message("session.bad_wait", choices=get_args(Wait)), suggestion(wait, get_args(Wait)))
            )
        if url != _BLANK:
            normalise_url(url)
            url = absolute_url(url)
            if not self._limits.allows(url):
                raise TaskError(Outcome.REFUSED, message("session.outside_sites", url=url, profile=self.profile))
        self._thread.call(lambda session: session.opened.storage.read_tab(session.tab, leaving=True))
        self._page._do(f"open {url}", lambda session: self._open(session, url, wait))
        return self._page

    def html(self) -> str:
        """The document as it is now, with its shadow roots and frames."""
        return self._page._do("read the page", lambda session: serialise_dom(session.tab))

    def screenshot(self, path: str | os.PathLike[str], full_page: bool = True) -> list[Path]:
        """Writes a PNG. A page taller than 16,000 px goes on in NAME-2.png and so on. Returns the files."""
        wanted = Screenshot(full_page=full_page)
        tiles = self._page._do(
            "take a screenshot", lambda session: full_screenshot(session.tab, wanted, self._timeout_s)
        )
        first = Path(path)
        first.parent.mkdir(parents=True, exist_ok=True)
        files = [first, *(first.with_stem(f"{first.stem}-{number}") for number in range(2, len(tiles) + 1))]
        for file, tile in zip(files, tiles, strict=True):
            file.write_bytes(tile)
        return files

    def evaluate(self, js: str, arg: Any = None) -> Any:
        """The value of an expression, or of a function that is called with `arg`."""
        return self._page._do("evaluate the script", lambda session: session.tab.evaluate(js, arg))

    def cookies(self) -> list[dict[str, Any]]:
        async def read(session: InteractiveSession) -> list[dict[str, Any]]:
            await session.opened.collect_cookies()
            return [dict(cookie) for cookie in session.opened.state.live_cookies()]

        return self._thread.call(read)

    def set_cookies(self, cookies: Iterable[Mapping[str, Any]]) -> None:
        """Takes Playwright's cookie dicts. Their sites count as logins from now on."""
        if isinstance(cookies, str | Mapping):
            raise InputError(message("session.cookies_not_a_list"))
        given = [dict(cookie) for cookie in cookies]
        self._thread.call(lambda session: _add_cookies(session, given))

    def close(self) -> None:
        atexit.unregister(self.close)
        self._thread.stop()

    async def _open(self, session: InteractiveSession, url: str, wait: Wait) -> None:
        opened, tab = session.opened, session.tab
        if url == _BLANK or ("#" in url and urldefrag(normalise_url(url)).url == urldefrag(tab.url).url):
            await tab.goto(_BLANK)  # a change of fragment alone would load nothing
        if url == _BLANK:
            return
        opened.proxy.policy = opened.proxy.policy.granting(url)
        await opened.prepare(tab, url)
        await tab.bring_to_front()
        try:
            response = await goto(tab, url, wait, self._timeout_s)
        except Error as error:
            raise session.why_not_opened(url, error) from None
        session.raise_if_refused(response)


async def _add_cookies(session: InteractiveSession, cookies: list[dict[str, Any]]) -> None:
    opened = session.opened
    try:
        await opened.context.add_cookies(cast(Any, cookies))
    except Error as error:
        cause = error.message.partition("\n")[0].removeprefix("BrowserContext.add_cookies: ")
        raise InputError(message("session.bad_cookies", cause=cause)) from None
    for url in dict.fromkeys(each.get("url") or address_of(each) for each in cookies if not has_expired(each)):
        opened.state.add_login(url, "cookies")
    if cookies:
        session.keep_identity(only_if_chosen=True)
    await opened.save()
