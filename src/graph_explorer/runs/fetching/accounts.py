"""The middlewares that look after a profile's logins."""

from dataclasses import replace

from graph_explorer.extract.walls.login_addresses import is_login_address
from graph_explorer.home.profile_state import host_of
from graph_explorer.home.profiles import LoginCheck
from graph_explorer.messages import joined, message
from graph_explorer.model.domains import site_of
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.runs.fetching.errors import FetchError
from graph_explorer.runs.fetching.middleware import FetchAttempt, FetchFailure, FetchResult, Middleware, Send
from graph_explorer.runs.fetching.resources import FetchResources
from graph_explorer.runs.fetching.throttle import site_key
from graph_explorer.runs.fetching.walls import logged_in_urls

_CHECKPOINT_IN_STORED_CHECK = "shows a checkpoint"  # operations.db keeps the English of `wall.checkpoint`


class LoginHints(Middleware):
    """Points out a mistyped profile, and a page that was read anonymously though a profile has a login for it."""

    def __init__(self, resources: FetchResources) -> None:
        super().__init__(resources)
        self._name_hints: dict[str, str | None] = {}
        self._logins: dict[str, list[str]] = {}  # by host, the profiles that have one

    async def process(self, attempt: FetchAttempt, send: Send) -> FetchResult:
        if attempt.logged_in or not (attempt.profile or attempt.request.judge == "page"):
            return await send(attempt)
        hints = list(filter(None, (attempt.profile and self._name_hint(attempt.profile), self._unused_login(attempt))))
        try:
            result = await send(attempt)
        except FetchError as error:
            raise FetchError(error.outcome, joined(str(error), *hints)) from None
        if failure := result.failure:
            return FetchResult(result.visit, replace(failure, next_step=joined(failure.next_step, *hints)))
        return FetchResult(replace(result.visit, warnings=(*result.visit.warnings, *hints)))

    def _name_hint(self, profile: str) -> str | None:
        """The answer is remembered, since the first page creates the profile."""
        if profile not in self._name_hints:
            hint = self._name_hints[profile] = self.resources.profiles.unknown_name_hint(profile)
            if hint:
                self.resources.notify(hint)
        return self._name_hints[profile]

    def _unused_login(self, attempt: FetchAttempt) -> str | None:
        host = host_of(attempt.url)
        if host not in self._logins:
            self._logins[host] = self.resources.profiles.with_login_for(attempt.url)
        code = "account.unused_login" if attempt.profile else "account.unused_login_plain"
        names = self._logins[host]
        return message(code, site=site_of(attempt.url), profile=names[0], url=attempt.url) if names else None


class AccountProtection(Middleware):
    """Records what each page shows about a login. A challenge, a 429 or a logout ends the run's requests to a site."""

    def __init__(self, resources: FetchResources) -> None:
        super().__init__(resources)
        self._confirmed: set[tuple[str, str]] = set()  # profiles and hosts, so that not every page costs a write

    async def process(self, attempt: FetchAttempt, send: Send) -> FetchResult:
        if not attempt.profile:
            return await send(attempt)
        self._refuse_after_checkpoint(attempt)
        result = await send(attempt)
        visit, failure = result.visit, result.failure
        if failure and failure.is_bot_defence and (urls := logged_in_urls(self.resources, attempt, visit)):
            failure = self._stop_after_challenge(attempt, urls, failure)
        if not attempt.is_judged:
            return FetchResult(visit)
        if failure is None:
            self._confirm_login(attempt)
        elif failure.outcome == Outcome.LOGIN_REQUIRED and attempt.logged_in and not is_login_address(attempt.url):
            failure = self._stop_after_logout(attempt, failure)
        return FetchResult(visit, failure)

    def _refuse_after_checkpoint(self, attempt: FetchAttempt) -> None:
        """Until the user logs in again, only the page that met the checkpoint is fetched, to see if it is gone."""
        last = self._last_check(attempt)
        if last and not last.valid and _CHECKPOINT_IN_STORED_CHECK in last.why and last.url != attempt.url:
            refusal = message("account.protected", profile=attempt.profile)
            step = message("wall.answer_challenge", profile=attempt.profile, url=last.url)
            raise TaskError(Outcome.BLOCKED, joined(refusal, message("wall.checkpoint", url=last.url), step))

    def _stop_after_challenge(self, attempt: FetchAttempt, urls: list[str], failure: FetchFailure) -> FetchFailure:
        if any(part.code == "wall.checkpoint" for part in failure.cause.parts):  # the others are not about the account
            self._mark_expired(attempt, failure)
        reason = joined(message("account.protected", profile=attempt.profile), failure.text)
        for url in urls:
            self.resources.throttles.of(url, whole_site=True).close(reason)
        stopped = message("account.site_stopped", site=site_key(urls[-1]))
        return replace(failure, cause=joined(failure.cause, stopped), is_final=True)

    def _stop_after_logout(self, attempt: FetchAttempt, failure: FetchFailure) -> FetchFailure:
        self._mark_expired(attempt, failure)
        login = {"profile": attempt.profile, "site": site_key(attempt.url)}
        reason = joined(message("account.skipped_after_expiry", **login), failure.next_step)
        self.resources.throttles.of(attempt.url, whole_site=True).close(reason)
        return replace(failure, cause=joined(message("account.expired", **login), failure.cause))

    def _mark_expired(self, attempt: FetchAttempt, failure: FetchFailure) -> None:
        self.resources.profiles.mark(attempt.profile, attempt.url, False, failure.cause)
        self._confirmed.discard((attempt.profile, host_of(attempt.url)))

    def _confirm_login(self, attempt: FetchAttempt) -> None:
        """A public page does not revive an expired login. `logged_in_if` does, and so does the page that met a wall."""
        key, proven = (attempt.profile, host_of(attempt.url)), attempt.login_selector is not None
        if not attempt.logged_in or key in self._confirmed:
            return
        last = self._last_check(attempt)
        if proven or last is None or last.valid or last.url == attempt.url:
            why = message("account.login_shown" if proven else "account.no_wall", url=attempt.url)
            self.resources.profiles.mark(attempt.profile, attempt.url, True, why)
            self._confirmed.add(key)

    def _last_check(self, attempt: FetchAttempt) -> LoginCheck | None:
        profiles = self.resources.profiles
        site = profiles.last_saved(attempt.profile).login_site(host_of(attempt.url))
        return profiles.last_check(attempt.profile, site) if site else None
