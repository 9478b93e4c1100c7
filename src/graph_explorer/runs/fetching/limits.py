"""The middlewares that refuse a request before it waits for anything."""

from dataclasses import replace

from graph_explorer.home.database import Database
from graph_explorer.home.page_counts import count_page, pages_today
from graph_explorer.messages import message
from graph_explorer.model.domains import site_of
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.net.targets import as_dialled
from graph_explorer.runs.fetching.middleware import FetchAttempt, FetchResult, Middleware, Send


class AddressCheck(Middleware):
    """Refuses what is not a web address, and warns of a page that went round the user's proxy.

    Private addresses are refused by the egress proxy, since only it sees redirects and a page's own requests.
    """

    async def process(self, attempt: FetchAttempt, send: Send) -> FetchResult:
        as_dialled(attempt.url)
        result = await send(attempt)
        visit, policy = result.visit, self.resources.policy.through(attempt.limits.proxy)
        if result.failure:
            return result
        unproxied = filter(None, map(policy.proxy_warning, dict.fromkeys((attempt.url, visit.final_url))))
        return FetchResult(replace(visit, warnings=(*visit.warnings, *unproxied)))


class AccountLimits(Middleware):
    """Keeps a profile to its sites and to its pages per day."""

    async def process(self, attempt: FetchAttempt, send: Send) -> FetchResult:
        url, sites = attempt.url, attempt.limits.sites
        if not attempt.limits.allows(url):
            wider = "sites=" + ",".join([*sites, site_of(url)])
            refusal = message("account.other_site", profile=attempt.profile, sites=sites, url=url, setting=wider)
            raise TaskError(Outcome.REFUSED, refusal)
        if attempt.profile:
            check_daily_limit(self.resources.profiles.database, attempt)
        return await send(attempt)


def check_daily_limit(database: Database, attempt: FetchAttempt, *, count: bool = False) -> None:
    """With `count`, the page is counted in the same step, since other processes share the limit."""
    profile, limit = attempt.profile, attempt.limits.max_pages_per_day
    if not (count_page(database, profile, limit) if count else limit is None or pages_today(database, profile) < limit):
        raise TaskError(Outcome.REFUSED, message("account.daily_limit", profile=profile, limit=limit))
