"""Asks an engine in the full browser, and shows its challenges to the person."""

from dataclasses import dataclass

from graph_explorer import Click, PageRequest, Step, WindowRequest, message
from graph_explorer.enrichers._searching.engine_client import EngineClient, EngineReply, Query
from graph_explorer.parsers import NETWORK_CHALLENGES, is_past_challenge, search_address, site_of, xpath_union

_WAIT_FOR_MARK_S = 8.0  # for a loaded page to show any known mark


@dataclass(frozen=True)
class BrowserClient(EngineClient):
    profile: str
    offer_window: bool

    async def _ask(self, query: Query) -> EngineReply:
        request = self._page_request(query)
        answer = await self._read(await self.ctx.render(request))
        if self.offer_window and answer.page.kind in ("blocked", "consent"):
            if answer.page.kind == "blocked":
                self._start_cool_down(answer.page.why)  # other processes must not ask while the person is waited for
            if await self.ctx.offer_window(self._window_request(request.url)):
                await self._wait_turn("queries", 0)
                await self._wait_turn("queries", self.engine.delay_s)  # the window has just made this search too
                answer = await self._read(await self.ctx.render(request))
        return answer

    def _window_request(self, url: str) -> WindowRequest:
        """The search is opened, not the challenge that it led to, whose address can be good for one visit only."""
        return WindowRequest(
            url=url,
            notice=message("search.window_notice", engine=self.engine.name),
            is_passed=lambda dom, shown_url, status: is_past_challenge(self.engine, dom, shown_url, status),
        )

    def _blocked_message(self, why: str) -> str:
        url = search_address(self.engine.url, "news", {})
        return message("search.blocked_in_browser", why=why, profile=self.profile, url=url)

    def _page_request(self, query: Query) -> PageRequest:
        engine = self.engine
        known_marks = (*engine.link, *engine.empty, *engine.blocked, *engine.consent, *NETWORK_CHALLENGES)
        steps: list[Step] = []
        if engine.consent_reject:
            steps += [Click(selector=self._reject_button, optional=True, submit=True)]
        if engine.more:
            steps += [Click(selector=xpath_union(*engine.more), optional=True)] * query.more
        return PageRequest(
            search_address(engine.url, query.text, query.params),
            wait="domcontentloaded",
            wait_for=xpath_union(*known_marks),
            patience_s=_WAIT_FOR_MARK_S,
            consent="leave",
            steps=tuple(steps),
            screenshot=None,
            resources=False,
            judge=False,
            full_browser=True,
            cookies=query.cookies,
        )

    @property
    def _reject_button(self) -> str:
        buttons = xpath_union(*self.engine.consent_reject)
        if site_of(self.engine.url) == self.engine.usual_site:
            return buttons
        # A moved engine's page can still hold a form that posts to the usual host.
        host = "substring-before(concat(substring-after(substring-before(concat(@action, '?'), '?'), '//'), '/'), '/')"
        return f"{buttons}[not(ancestor::form[contains({host}, '{self.engine.usual_site}')])]"
