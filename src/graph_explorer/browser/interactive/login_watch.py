"""Noticing where a person logs in, so that those sites count as logins and the rest as mere browsing."""

import asyncio
from contextlib import suppress

from playwright.async_api import BrowserContext, Error, Frame, Page, Request

from graph_explorer.browser.finishing import within
from graph_explorer.browser.profiles.stub_page import origin_of
from graph_explorer.browser.scripts import script
from graph_explorer.extract.documents import parse_html
from graph_explorer.extract.walls.checkpoints import is_checkpoint, is_checkpoint_address
from graph_explorer.extract.walls.outline import Outline
from graph_explorer.home.profile_state import ProfileState, without_secrets
from graph_explorer.model.domains import site_of

_INSPECT_TIMEOUT_S = 2
# A checkpoint has little text, so a long page need not be copied out of the browser.
_SHORT_PAGE = "() => (document.body?.innerText.length < 6000 ? document.documentElement.outerHTML : '')"


def _shows_checkpoint(markup: str, url: str) -> bool:
    if not markup:
        return is_checkpoint_address(url)
    return is_checkpoint(Outline(parse_html(markup.encode(errors="replace"), url)), url, moved=True)


class LoginWatch:
    def __init__(self, context: BrowserContext, state: ProfileState, login_url: str | None) -> None:
        """A window opened at `login_url` is there to log in, so every site that it shows and that leaves something
        counts. Elsewhere only a site that was given a password does.
        """
        self._state, self._login_url = state, login_url
        self._latest: dict[str, str] = {site_of(login_url): without_secrets(login_url)} if login_url else {}
        self._asking: set[str] = set()  # sites whose latest page shows a password field
        self._at_checkpoint: set[str] = set()  # sites whose latest page asks the person to confirm who they are
        self._given_password: set[str] = set()
        self._recorded: dict[str, tuple[str, bool]] = {}
        self._first_tab: Page | None = None
        self.moved = asyncio.Event()
        context.on("page", self._follow)
        context.on("request", self._note_request)

    @property
    def has_seen_a_login(self) -> bool:
        return bool(self._recorded)

    @property
    def ended_at_the_form(self) -> bool:
        return self._first_tab is not None and site_of(self._first_tab.url) in self._asking

    @property
    def ended_at_a_checkpoint(self) -> bool:
        return self._first_tab is not None and site_of(self._first_tab.url) in self._at_checkpoint

    def nothing_opened(self) -> None:
        """What the profile held before must not pass for a new login."""
        self._latest.clear()

    async def inspect(self, page: Page) -> None:
        url = page.url
        if origin_of(url) is None:
            return
        with suppress(Error, TimeoutError):
            field = await within(page.evaluate(script("find_password_field")), _INSPECT_TIMEOUT_S)
            if page.url == url:
                (self._asking.discard if field == "none" else self._asking.add)(site_of(url))
                if field == "filled":
                    self._given_password.add(site_of(url))
            markup = await within(page.evaluate(_SHORT_PAGE), _INSPECT_TIMEOUT_S)
            found = _shows_checkpoint(markup, url)  # not in a thread: none can start once Python is exiting
            if page.url == url:
                (self._at_checkpoint.add if found else self._at_checkpoint.discard)(site_of(url))

    def record(self, *, again: bool = False) -> None:
        """Puts the logins seen so far into the state; `again` dates all of them now."""
        for site, url in self._latest.items():
            is_unfinished = self.ended_at_the_form or self.ended_at_a_checkpoint
            seen = (url, site not in self._asking | self._at_checkpoint and not is_unfinished)
            counts = self._login_url is not None or site in self._given_password
            if counts and (again or self._recorded.get(site) != seen) and self._state.holds_anything_of(site):
                if self._login_url is None and site in self._recorded and self._recorded[site][1]:
                    continue  # where the person went afterwards, a logout page perhaps, is no address to check
                self._state.add_login(url, "window", confirmed=seen[1])
                self._recorded[site] = seen

    def _follow(self, page: Page) -> None:
        self._first_tab = self._first_tab or page
        self._note_navigation(page.main_frame)
        page.on("framenavigated", self._note_navigation)
        page.on("domcontentloaded", lambda _: self.moved.set())
        page.on("close", lambda _: self.moved.set())

    def _note_navigation(self, frame: Frame) -> None:
        if frame.parent_frame is None and origin_of(frame.url):
            site = site_of(frame.url)
            self._latest[site] = self._state.last_url = without_secrets(frame.url)
            self._asking.discard(site)
            (self._at_checkpoint.add if is_checkpoint_address(frame.url) else self._at_checkpoint.discard)(site)
            self.moved.set()

    def _note_request(self, request: Request) -> None:
        """A password manager fills and submits between two looks."""
        if request.method == "POST" and request.is_navigation_request() and site_of(request.url) in self._asking:
            self._given_password.add(site_of(request.url))
