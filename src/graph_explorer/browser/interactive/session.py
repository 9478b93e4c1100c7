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
from graph_explorer.model.errors import InputError, TaskError, did_you_mean
from graph_explorer.model.normalise import absolute_url, normalise_url
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.requests import Screenshot, Wait
from graph_explorer.net.policy import policy_for
from graph_explorer.net.proxy import ERROR_HEADER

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
        raise InputError("user_agent must be one line of text.")
    if not timeout_s > 0:
        raise InputError("timeout_s must be more than 0.")
    profiles = Profiles(Home())
    profiles.check_name(profile)
    if profiles.names() and (hint := profiles.unknown_name_hint(profile)):
        print(hint, file=sys.stderr)
    policy = policy_for(profiles.home.settings)
    visitor = SessionOptions(
        purpose="open_session", policy=policy, headless=headless, stealth=stealth, user_agent=user_agent
    )
    return BrowserSession(profiles, profile, SessionThread(profiles.home, profile, visitor), timeout_s)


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
            raise InputError(f"wait is one of {', '.join(get_args(Wait))}.{did_you_mean(wait, get_args(Wait))}")
        if url != _BLANK:
            normalise_url(url)
            url = absolute_url(url)
            if not self._limits.allows(url):
                raise TaskError(
                    Outcome.REFUSED,
                    f"{url} is outside the sites of the profile {self.profile!r}. `gx profile set` changes them.",
                )
        self._thread.call(lambda sitting: sitting.opened.storage.read_tab(sitting.tab, leaving=True))
        self._page._do(f"open {url}", lambda sitting: self._open(sitting, url, wait))
        return self._page

    def html(self) -> str:
        """The document as it is now, with its shadow roots and frames."""
        return self._page._do("read the page", lambda sitting: serialise_dom(sitting.tab))

    def screenshot(self, path: str | os.PathLike[str], full_page: bool = True) -> list[Path]:
        """Writes a PNG. A page taller than 16,000 px goes on in NAME-2.png and so on. Returns the files."""
        wanted = Screenshot(full_page=full_page)
        tiles = self._page._do(
            "take a screenshot", lambda sitting: full_screenshot(sitting.tab, wanted, self._timeout_s)
        )
        first = Path(path)
        first.parent.mkdir(parents=True, exist_ok=True)
        files = [first, *(first.with_stem(f"{first.stem}-{number}") for number in range(2, len(tiles) + 1))]
        for file, tile in zip(files, tiles, strict=True):
            file.write_bytes(tile)
        return files

    def evaluate(self, js: str, arg: Any = None) -> Any:
        """The value of an expression, or of a function that is called with `arg`."""
        return self._page._do("evaluate the script", lambda sitting: sitting.tab.evaluate(js, arg))

    def cookies(self) -> list[dict[str, Any]]:
        async def read(sitting: InteractiveSession) -> list[dict[str, Any]]:
            await sitting.opened.collect_cookies()
            return [dict(cookie) for cookie in sitting.opened.state.live_cookies()]

        return self._thread.call(read)

    def set_cookies(self, cookies: Iterable[Mapping[str, Any]]) -> None:
        """Takes Playwright's cookie dicts. Their sites count as logins from now on."""
        if isinstance(cookies, str | Mapping):
            raise InputError("set_cookies takes a list of cookies, such as [{'name': ..., 'value': ..., 'url': ...}].")
        given = [dict(cookie) for cookie in cookies]
        self._thread.call(lambda sitting: _add_cookies(sitting, given))

    def close(self) -> None:
        atexit.unregister(self.close)
        self._thread.stop()

    async def _open(self, sitting: InteractiveSession, url: str, wait: Wait) -> None:
        opened, tab = sitting.opened, sitting.tab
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
            raise sitting.why_not_opened(url, error) from None
        if response and ERROR_HEADER in response.headers and (failure := opened.proxy.failure_for(response.url)):
            raise failure


async def _add_cookies(sitting: InteractiveSession, cookies: list[dict[str, Any]]) -> None:
    opened = sitting.opened
    try:
        await opened.context.add_cookies(cast(Any, cookies))
    except Error as error:
        cause = error.message.partition("\n")[0].removeprefix("BrowserContext.add_cookies: ")
        raise InputError(f"These cookies cannot be set: {cause}") from None
    for url in dict.fromkeys(each.get("url") or address_of(each) for each in cookies if not has_expired(each)):
        opened.state.add_login(url, "cookies")
    if cookies:
        sitting.keep_identity(only_if_chosen=True)
    await opened.save()
