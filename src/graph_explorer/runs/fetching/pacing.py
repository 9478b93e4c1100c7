"""The middlewares that decide when a request may go out."""

import asyncio
from dataclasses import replace

from graph_explorer.home.turns import restart_pause, seconds_until_turn, take_turn
from graph_explorer.model.domains import site_of
from graph_explorer.model.requests import HttpRequest, PageRequest
from graph_explorer.runs.fetching.limits import check_daily_limit
from graph_explorer.runs.fetching.middleware import FetchAttempt, FetchResult, Middleware, Send
from graph_explorer.runs.fetching.resources import FetchResources
from graph_explorer.runs.fetching.throttle import Rate, host_key


class Pacing(Middleware):
    """Waits for the host's turn, and keeps it until the result is judged, so that the next request knows of it."""

    async def process(self, attempt: FetchAttempt, send: Send) -> FetchResult:
        throttles, request = self.resources.throttles, attempt.request
        throttle = throttles.of(attempt.url, whole_site=attempt.logged_in)
        site, waiting, ticket = throttles.of(attempt.url, whole_site=True), self.resources.waiting_pages, object()
        async with throttle.turn(self._rate(attempt), site) as tell_throttle:

            def note_waiting(connections: int | None) -> None:
                waiting.pop(ticket, None)
                if connections is not None:
                    waiting[ticket] = host_key(attempt.url)
                if not (attempt.logged_in or self._is_per_host_chosen):
                    tell_throttle(connections)

            if isinstance(request, HttpRequest) and request.turn is not None:
                await wait_for_turn(self.resources, *request.turn)
            try:
                return await send(replace(attempt, note_waiting=note_waiting))
            finally:
                waiting.pop(ticket, None)

    @property
    def _is_per_host_chosen(self) -> bool:
        """A number that the user gave counts every open page, also one that only waits."""
        return bool(self.resources.pace.per_host) or "per_host" in self.resources.home.settings.model_fields_set

    def _rate(self, attempt: FetchAttempt) -> Rate:
        """The run's options come before the settings. A pause that the enricher or `ProfileLease` keeps is enough."""
        settings, pace = self.resources.home.settings, self.resources.pace
        if attempt.logged_in:
            return Rate(pace.per_host or 1, 0)
        default_s = settings.delay_s if attempt.is_judged and attempt.limits.delay_s is None else 0
        return Rate(pace.per_host or settings.per_host, default_s if pace.delay_s is None else pace.delay_s)


class ProfileLease(Middleware):
    """Keeps the pause between a profile's pages, which all processes share, and holds the profile for one visit."""

    async def process(self, attempt: FetchAttempt, send: Send) -> FetchResult:
        request, params, resources = attempt.request, attempt.params, self.resources
        if not isinstance(request, PageRequest):
            return await send(attempt)
        database, pause_s = resources.profiles.database, self._pause_s(attempt)
        key = f"profile:{attempt.profile}:{site_of(attempt.url)}"
        while True:
            check_daily_limit(database, attempt)  # it may have been reached during the wait
            if pause_s:  # waited out without the profile, so that another process can have it meanwhile
                await asyncio.sleep(seconds_until_turn(database, key, pause_s))
            async with resources.browser_pool().lease(
                attempt.profile,
                headless=params.headless,
                stealth=params.stealth,
                policy=resources.policy,
                full=request.full_browser,
            ) as lease:
                resources.throttles.of(attempt.url, whole_site=True).check_open()
                if pause_s and take_turn(database, key, pause_s) > 0:
                    continue
                check_daily_limit(database, attempt, count=True)
                try:
                    return await send(replace(attempt, lease=lease))
                except Exception:
                    if not await lease.was_closed_by_person():
                        raise
                finally:
                    if pause_s:
                        restart_pause(database, key)

    def _pause_s(self, attempt: FetchAttempt) -> float:
        """A profile's `delay_s` is a limit, so the run's own delay can lengthen it but not shorten it."""
        if not attempt.logged_in:
            return attempt.limits.delay_s or 0
        given = [each for each in (self.resources.pace.delay_s, attempt.limits.delay_s) if each is not None]
        return max(given, default=self.resources.home.settings.login_delay_s)


async def wait_for_turn(resources: FetchResources, key: str, delay_s: float) -> None:
    """The throttle spans the machines of a cluster, and the database spans the processes of this one."""
    async with resources.throttles.named(f"turn {key}").turn(Rate(1, delay_s)):
        while (wait := take_turn(resources.profiles.database, key, delay_s)) > 0:
            await asyncio.sleep(wait)
