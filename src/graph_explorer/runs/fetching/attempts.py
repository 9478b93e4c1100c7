"""Asking for one address until it answers or the tries run out: queue, ask, judge, and wait to ask again."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cache

from graph_explorer.model.captures import RawVisit
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.runs.fetching.errors import FetchError
from graph_explorer.runs.fetching.judging import Verdict
from graph_explorer.runs.fetching.pacing import Lane, Rate, host_key, site_key
from graph_explorer.runs.fetching.retries import BACKOFF_S, longest_wait, may_pass, retry_after, was_dropped

Answer = tuple[RawVisit, Verdict | None]


@dataclass(frozen=True, kw_only=True)
class Errand:
    url: str
    ask: Callable[[], Awaitable[Answer]]
    rate: Rate
    timeout_s: float
    retry: bool
    logged_in: bool = False  # then the whole site shares one queue, whatever the host
    check: Callable[[], None] = lambda: None  # raises when waiting has become pointless


class Lanes:
    """The queues of one run."""

    def __init__(self, notify: Callable[[str], None], make_lane: Callable[[str], Lane]) -> None:
        self._notify = notify
        self.named = cache(make_lane)

    def _host(self, url: str) -> Lane:
        return self.named(f"host {host_key(url)}")

    def _site(self, url: str) -> Lane:
        return self.named(f"site {site_key(url)}")

    def stop_asking(self, url: str, why: str) -> None:
        """Ends this run's requests to the whole site of `url`."""
        self._site(url).close(why)

    def resume_asking(self, url: str) -> None:
        self._site(url).reopen()

    def check_open(self, url: str) -> None:
        self._site(url).check_open()

    async def run(self, errand: Errand) -> RawVisit:
        lane = self._site(errand.url) if errand.logged_in else self._host(errand.url)
        backoffs = list(BACKOFF_S) if errand.retry else []

        def check() -> None:
            self.check_open(errand.url)
            errand.check()

        while True:
            backoff = backoffs.pop(0) if backoffs else None
            async with lane.turn(errand.rate, check):  # judged inside the turn, so the next page knows the result
                try:
                    visit, verdict = await errand.ask()
                except TaskError as error:
                    if backoff is None or not was_dropped(error):
                        raise
                    pause = backoff
                else:
                    if verdict is None:
                        return visit
                    pause = self._pause_before_retry(errand, lane, visit, verdict, backoff)
            await asyncio.sleep(pause)

    def _pause_before_retry(
        self, errand: Errand, lane: Lane, visit: RawVisit, verdict: Verdict, backoff: float | None
    ) -> float:
        """Raises the verdict when there will be no other try."""
        if verdict.is_final or not may_pass(visit):
            raise _error(verdict, visit)
        host, asked = host_key(visit.final_url), retry_after(visit.headers)
        waiting = {lane, self._host(visit.final_url)}
        if asked is not None and asked > longest_wait(errand.timeout_s):
            until = f"{datetime.now(UTC) + timedelta(seconds=asked + 60):%Y-%m-%d %H:%M} UTC"
            step = f"{host} asked for a pause of {asked:.0f} s (Retry-After). Run `gx resume` after {until}."
            self._host(visit.final_url).close(f"Not asked: {step}")
            if errand.logged_in:
                lane.close(f"Not asked: {step}")
            raise _error(replace(verdict, next_step=step), visit)
        if asked is not None or visit.status == 429:
            for each in waiting:
                each.hold(backoff or BACKOFF_S[-1] if asked is None else asked)
        if backoff is None:
            raise _error(replace(verdict, cause=f"{verdict.cause} It was tried {len(BACKOFF_S) + 1} times."), visit)
        if asked is not None and asked >= 5:
            self._notify(f"{host} asked for a pause of {asked:.0f} s; waiting.")
        return backoff if asked is None else asked


def _error(verdict: Verdict, visit: RawVisit) -> FetchError:
    return FetchError(verdict.outcome, str(verdict), None if verdict.outcome == Outcome.LOGIN_REQUIRED else visit)
