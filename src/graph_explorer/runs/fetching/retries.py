"""The middlewares that try a request again, and obey a site that asks for a pause."""

import asyncio
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from graph_explorer.messages import joined, message
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.requests import HttpRequest
from graph_explorer.net.targets import DroppedConnectionError
from graph_explorer.runs.fetching.middleware import FetchAttempt, FetchResult, Middleware, Send
from graph_explorer.runs.fetching.throttle import host_key

BACKOFF_S = (1.0, 2.0)  # before the second and the third try
_TEMPORARY_STATUSES = frozenset({408, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524})
_DROPPED_IN_BROWSER = re.compile(r"ERR_(EMPTY_RESPONSE|CONNECTION_(RESET|CLOSED)|NETWORK_CHANGED)")
_A_YEAR_S = 365 * 86_400


class Retry(Middleware):
    """Tries again after a dropped connection or a temporary error status."""

    async def process(self, attempt: FetchAttempt, send: Send) -> FetchResult:
        for backoff_s in BACKOFF_S if attempt.is_judged else ():
            try:
                result = await send(attempt)
            except TaskError as error:
                if not _was_dropped(error):
                    raise
                asked_s = None
            else:
                if not _is_temporary(result):
                    return result
                if (asked_s := retry_after(result.visit.headers)) is not None and asked_s >= 5:
                    host = host_key(result.visit.final_url)
                    self.resources.notify(message("fetch.pausing", host=host, seconds=asked_s))
            await asyncio.sleep(backoff_s if asked_s is None else asked_s)
            attempt = replace(attempt, retries=attempt.retries + 1)
        result = await send(attempt)
        if result.failure and _is_temporary(result):
            cause = joined(result.failure.cause, message("fetch.tries", count=attempt.retries + 1))
            return FetchResult(result.visit, replace(result.failure, cause=cause))
        return result


class RetryAfter(Middleware):
    """Makes the whole host wait after a 429 or a Retry-After header. A long pause leaves its pages for a resume."""

    async def process(self, attempt: FetchAttempt, send: Send) -> FetchResult:
        result = await send(attempt)
        if not (result.failure and _is_temporary(result)):
            return result
        visit, throttles, asked_s = result.visit, self.resources.throttles, retry_after(result.visit.headers)
        own, answering = throttles.of(attempt.url, whole_site=attempt.logged_in), throttles.of(visit.final_url)
        timeout_s = (attempt.request if isinstance(attempt.request, HttpRequest) else attempt.params).timeout_s
        if asked_s is not None and asked_s > 2 * timeout_s:  # by default, the common `Retry-After: 60` is waited out
            until = f"{datetime.now(UTC) + timedelta(seconds=asked_s + 60):%Y-%m-%d %H:%M} UTC"
            step = message("fetch.long_pause", host=host_key(visit.final_url), seconds=asked_s, until=until)
            for each in {answering, own} if attempt.logged_in else {answering}:
                each.close(joined(message("fetch.skipped"), step))
            return FetchResult(visit, replace(result.failure, next_step=step, is_final=True))
        if asked_s is not None or visit.status == 429:
            for each in {answering, own}:
                each.hold(BACKOFF_S[min(attempt.retries, len(BACKOFF_S) - 1)] if asked_s is None else asked_s)
        return result


def _is_temporary(result: FetchResult) -> bool:
    return result.failure is not None and not result.failure.is_final and result.visit.status in _TEMPORARY_STATUSES


def _was_dropped(error: TaskError) -> bool:
    in_browser = error.outcome == Outcome.FAILED and _DROPPED_IN_BROWSER.search(str(error))
    return isinstance(error, DroppedConnectionError) or bool(in_browser)


def retry_after(headers: dict[str, str]) -> float | None:
    """The pause that the server asks for, in seconds. A date is compared with the server's own clock."""
    asked = headers.get("retry-after", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", asked):
        return min(float(asked), _A_YEAR_S)
    if (until := _parse_date(asked)) is None:
        return None
    seconds = (until - (_parse_date(headers.get("date", "")) or datetime.now(UTC))).total_seconds()
    return min(max(seconds, 0), _A_YEAR_S)


def _parse_date(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
