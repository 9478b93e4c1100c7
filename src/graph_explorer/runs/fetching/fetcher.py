"""All that a run asks of the network. Each policy has its own file; this one puts them together."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from graph_explorer.browser.launching.display import has_display
from graph_explorer.home import cool_downs
from graph_explorer.home.folder import Home
from graph_explorer.home.profiles import Profiles
from graph_explorer.home.turns import take_turn
from graph_explorer.model.captures import RawVisit
from graph_explorer.model.context import CoolDown, SavedLogin
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.params import BrowserParams
from graph_explorer.model.requests import HttpRequest, PageRequest, WindowRequest
from graph_explorer.net.dns import RawDnsAnswer, query
from graph_explorer.net.policy import AddressPolicy
from graph_explorer.net.targets import as_dialled
from graph_explorer.runs.fetching.accounts import Accounts
from graph_explorer.runs.fetching.api_keys import fetch_with_key
from graph_explorer.runs.fetching.attempts import Answer, Errand, Lanes
from graph_explorer.runs.fetching.errors import FetchError
from graph_explorer.runs.fetching.judging import judge_page, judge_service
from graph_explorer.runs.fetching.limits import Allowance
from graph_explorer.runs.fetching.pacing import Lane, Pace, Rate
from graph_explorer.runs.fetching.rates import anonymous_rate, logged_in_rate, shared_pause
from graph_explorer.runs.fetching.rendering import Rendering

if TYPE_CHECKING:
    from graph_explorer.browser.pool import BrowserPool
    from graph_explorer.net.http_client import HttpClient

__all__ = ["FetchError", "Fetcher", "Pace", "RawDnsAnswer"]


class Fetcher:
    """One for each run. A deadline covers one try at a page, not the wait for its turn."""

    def __init__(
        self,
        home: Home,
        browsers: Callable[[], "BrowserPool"],
        policy: AddressPolicy,
        pace: Pace,
        notify: Callable[[str], None],
        make_lane: Callable[[str], Lane] = lambda name: Lane(),
    ) -> None:
        self.policy = policy
        self._home, self._browsers, self._pace, self._notify = home, browsers, pace, notify
        self._nobody_answers = False
        self._profiles = Profiles(home)
        self._accounts = Accounts(self._profiles, notify)
        self._lanes = Lanes(notify, make_lane)
        self._pool: BrowserPool | None = None
        self._client: HttpClient | None = None
        self._client_starting = asyncio.Lock()

    async def fetch(self, request: HttpRequest) -> RawVisit:
        as_dialled(request.url)

        async def ask() -> Answer:
            if request.turn is not None:
                await self.wait_turn(*request.turn)
            visit = await fetch_with_key((await self._http()).fetch, request, self._home.settings)
            if request.judge == "none" or (not request.follow_redirects and "location" in visit.headers):
                return visit, None
            if request.judge == "service":
                return visit, judge_service(visit)
            return visit, await asyncio.to_thread(judge_page, visit, None)

        judged = request.judge != "none"
        rate = anonymous_rate(self._home.settings, self._pace, self_paced=not judged)
        errand = Errand(url=request.url, ask=ask, rate=rate, timeout_s=request.timeout_s, retry=judged)
        notices = self._accounts.notices(None, request.url) if request.judge == "page" else ()
        return await self._run(errand, self.policy, notices)

    async def render(self, request: PageRequest, params: BrowserParams) -> RawVisit:
        url, profile, settings = request.url, params.browser_profile, self._home.settings
        as_dialled(url)
        self._profiles.check_name(profile)
        limits, logged_in = self._profiles.limits(profile), self._profiles.has_login(profile, url)
        pause_s = shared_pause(settings, self._pace, limits, logged_in=logged_in)
        allowance = Allowance(self._profiles.database, profile, limits, url, pause_s)
        allowance.check()
        rendering = Rendering(
            request=request,
            params=params,
            pool=self._browser_pool(),
            policy=lambda: self.policy,
            profiles=self._profiles,
            accounts=self._accounts,
            lanes=self._lanes,
            allowance=allowance,
            logged_in=logged_in,
            proof=self._accounts.proof(profile, url, limits.logged_in_if) if request.judge else None,
        )
        self_paced = not request.judge or limits.delay_s is not None
        errand = Errand(
            url=url,
            ask=rendering.ask,
            rate=logged_in_rate(self._pace)
            if logged_in
            else anonymous_rate(settings, self._pace, self_paced=self_paced),
            timeout_s=params.timeout_s,
            retry=request.judge,
            logged_in=logged_in,
            check=allowance.check,
        )
        return await self._run(errand, self.policy.through(limits.proxy), self._accounts.notices(profile, url))

    async def login(self, url: str, params: BrowserParams) -> SavedLogin:
        as_dialled(url)
        return await self._browser_pool().login(
            params.browser_profile, url, timeout_s=params.timeout_s, stealth=params.stealth, policy=self.policy
        )

    async def offer_window(self, request: WindowRequest, params: BrowserParams) -> bool:
        """Once an offer has gone unanswered, the run makes no other, so it waits at most once for nobody."""
        wait_s = self._home.settings.challenge_wait_s
        if self._nobody_answers or not wait_s or not has_display():
            return False
        self._notify(f"{request.notice} The run waits up to {wait_s:g} s for you, and then goes on in that window.")
        try:
            answered = await self._browser_pool().offer_window(params.browser_profile, request, wait_s, self.policy)
            trouble = "Nobody answered in the window, so the run goes on without it."
        except TaskError as error:
            answered, trouble = False, f"The window could not be opened, so the run goes on without it. {error}"
        if answered:
            cool_downs.end_cool_downs(self._home, request.url)
            self._lanes.resume_asking(request.url)
        else:
            self._nobody_answers = True
            self._notify(trouble)
        return answered

    async def resolve(self, name: str, record_type: str) -> RawDnsAnswer:
        if self.policy.proxy is not None:
            raise TaskError(
                Outcome.REFUSED,
                "DNS questions cannot go through a proxy, and asking directly would show your own address. "
                "To ask anyway, unset GX_PROXY (or the system's proxy variables) and run `gx resume`.",
            )
        return await query(name, record_type, self.policy.dns_server or self._home.settings.dns_server)

    async def wait_turn(self, key: str, delay_s: float) -> None:
        # The lane spans the machines of a cluster; the database spans the processes of this one.
        async with self._lanes.named(f"turn {key}").turn(Rate(1, delay_s), lambda: None):
            while (wait := take_turn(self._profiles.database, key, delay_s)) > 0:
                await asyncio.sleep(wait)

    def cool_down(self, url: str, scope: str = "") -> CoolDown | None:
        return cool_downs.cool_down(self._home, url, scope)

    def start_cool_down(self, url: str, seconds: float, reason: str, scope: str = "") -> CoolDown:
        return cool_downs.start_cool_down(self._home, url, seconds, reason, scope)

    async def aclose(self) -> None:
        """Saves and lets go of profiles. The browser stays warm."""
        try:
            if self._pool is not None:
                await self._pool.release()
        finally:
            if self._client is not None:
                await self._client.aclose()
            self._profiles.database.close()

    async def _run(self, errand: Errand, policy: AddressPolicy, notices: tuple[str, ...]) -> RawVisit:
        try:
            visit = await self._lanes.run(errand)
        except FetchError as error:
            raise FetchError(error.outcome, " ".join((str(error), *notices)), error.visit) from None
        unproxied = filter(None, map(policy.proxy_warning, dict.fromkeys((errand.url, visit.final_url))))
        return replace(visit, warnings=(*visit.warnings, *notices, *unproxied))

    def _browser_pool(self) -> "BrowserPool":
        self._pool = self._pool or self._browsers()
        return self._pool

    async def _http(self) -> "HttpClient":
        from graph_explorer.net.http_client import HttpClient

        async with self._client_starting:
            self._client = self._client or await HttpClient.start(self.policy)
        if self._client.proxy.policy is not self.policy:
            self._client.proxy.policy = self.policy
        return self._client
