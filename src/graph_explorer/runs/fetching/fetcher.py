"""All that a run asks of the network, and the order of the middlewares that each request passes through."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from graph_explorer.browser.launching.display import has_display
from graph_explorer.home import cool_downs
from graph_explorer.home.folder import Home
from graph_explorer.messages import joined, message
from graph_explorer.model.captures import RawVisit
from graph_explorer.model.context import CoolDown, SavedLogin
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.params import BrowserParams
from graph_explorer.model.requests import HttpRequest, PageRequest, WindowRequest
from graph_explorer.net.dns import RawDnsAnswer, query
from graph_explorer.net.policy import AddressPolicy
from graph_explorer.net.targets import as_dialled
from graph_explorer.runs.fetching import accounts, limits, pacing, retries, secret_masking, walls
from graph_explorer.runs.fetching.errors import FetchError
from graph_explorer.runs.fetching.middleware import FetchAttempt, FetchResult, Middleware, Send
from graph_explorer.runs.fetching.resources import FetchResources
from graph_explorer.runs.fetching.throttle import Pace, Throttle, Throttles

if TYPE_CHECKING:
    from graph_explorer.browser.pool import BrowserPool

__all__ = ["Fetcher", "Pace"]

# A request goes down this list to the transport, and its result comes back up.
MIDDLEWARES: tuple[type[Middleware], ...] = (
    limits.AddressCheck,
    limits.AccountLimits,
    accounts.LoginHints,
    retries.Retry,  # all below runs once for each try
    pacing.Pacing,  # all below runs within the host's turn
    retries.RetryAfter,
    accounts.AccountProtection,
    walls.WallDetection,
    secret_masking.ApiKeyMasking,
    secret_masking.ProfileMasking,
    pacing.ProfileLease,
)


class Fetcher:
    """Each run has one. A deadline covers one try at a page, not the wait for its turn."""

    def __init__(
        self,
        home: Home,
        browsers: Callable[[], "BrowserPool"],
        policy: AddressPolicy,
        pace: Pace,
        notify: Callable[[str], None],
        make_throttle: Callable[[str], Throttle] = lambda name: Throttle(),
    ) -> None:
        self.home, self._policy, self.notify = home, policy, notify
        self._resources = FetchResources(home, browsers, policy, pace, notify, Throttles(make_throttle))
        self.waiting_pages = self._resources.waiting_pages
        self._window_unanswered = False
        self._chain: Send = self._transport
        for middleware in reversed(MIDDLEWARES):
            self._chain = partial(middleware(self._resources).process, send=self._chain)

    async def fetch(self, request: HttpRequest) -> RawVisit:
        return await self._send(FetchAttempt(request))

    async def render(self, request: PageRequest, params: BrowserParams) -> RawVisit:
        as_dialled(request.url)  # a profile's logins can be looked up only for a web address
        profiles = self._resources.profiles
        profile = profiles.stored_name(params.browser_profile)
        logged_in, profile_limits = profiles.has_login(profile, request.url), profiles.limits(profile)
        is_own_site = logged_in or not profiles.last_saved(profile).logins
        selector = profile_limits.logged_in_if if request.judge and is_own_site else None
        return await self._send(FetchAttempt(request, params, profile, profile_limits, logged_in, selector))

    async def _send(self, attempt: FetchAttempt) -> RawVisit:
        result = await self._chain(attempt)
        if failure := result.failure:
            evidence = None if failure.outcome == Outcome.LOGIN_REQUIRED else result.visit
            raise FetchError(failure.outcome, failure.text, evidence)
        return result.visit

    async def _transport(self, attempt: FetchAttempt) -> FetchResult:
        request = attempt.request
        if isinstance(request, HttpRequest):
            return FetchResult(await (await self._resources.http_client()).fetch(request))
        assert attempt.lease is not None
        visit = await attempt.lease.visit(
            request, attempt.params.timeout_s, attempt.logged_in, attempt.login_selector, attempt.note_waiting
        )
        return FetchResult(replace(visit, profile=attempt.profile))

    async def login(self, url: str, params: BrowserParams) -> SavedLogin:
        as_dialled(url)
        return await self._resources.browser_pool().login(
            params.browser_profile, url, timeout_s=params.timeout_s, stealth=params.stealth, policy=self._policy
        )

    async def offer_window(self, request: WindowRequest, params: BrowserParams) -> bool:
        """Lets the user answer a challenge. Once a window has gone unanswered, the run offers no other."""
        wait_s = self.home.settings.challenge_wait_s
        if self._window_unanswered or not wait_s or not has_display():
            return False
        self.notify(joined(request.notice, message("wall.window_offered", seconds=wait_s)))
        try:
            pool = self._resources.browser_pool()
            answered = await pool.offer_window(params.browser_profile, request, wait_s, self._policy)
            trouble = message("wall.window_unanswered")
        except TaskError as error:
            answered, trouble = False, joined(message("wall.window_failed"), str(error))
        if answered:
            cool_downs.end_cool_downs(self.home, request.url)
            self._resources.throttles.of(request.url, whole_site=True).reopen()
        else:
            self._window_unanswered = True
            self.notify(trouble)
        return answered

    async def resolve(self, name: str, record_type: str) -> RawDnsAnswer:
        if self._policy.proxy is not None:
            raise TaskError(Outcome.REFUSED, message("fetch.dns_behind_proxy"))
        return await query(name, record_type, self._policy.dns_server or self.home.settings.dns_server)

    async def wait_turn(self, key: str, delay_s: float) -> None:
        await pacing.wait_for_turn(self._resources, key, delay_s)

    def cool_down(self, url: str, scope: str = "") -> CoolDown | None:
        return cool_downs.cool_down(self.home, url, scope)

    def start_cool_down(self, url: str, seconds: float, reason: str, scope: str = "") -> CoolDown:
        return cool_downs.start_cool_down(self.home, url, seconds, reason, scope)

    async def aclose(self) -> None:
        """Saves and releases the profiles. The browser stays open for the next run."""
        await self._resources.aclose()
