"""The middleware that judges whether a visit brought the page that was asked for."""

import asyncio
from dataclasses import replace
from http import HTTPStatus
from urllib.parse import urlsplit

from graph_explorer.browser.page.errors import MissingProofError
from graph_explorer.extract.walls import Wall, find_wall
from graph_explorer.extract.walls.undrawn import brought_records
from graph_explorer.messages import joined, message
from graph_explorer.model.captures import Part, RawVisit
from graph_explorer.model.clock import now
from graph_explorer.model.headers import password_prompt
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.requests import MISSING_STATUSES, HttpRequest, PageRequest
from graph_explorer.runs.fetching.middleware import FetchAttempt, FetchFailure, FetchResult, Middleware, Send
from graph_explorer.runs.fetching.resources import FetchResources

_REFUSALS = frozenset({403, 451, 999})


class WallDetection(Middleware):
    """Marks error statuses, challenges, login walls and empty pages as failures."""

    async def process(self, attempt: FetchAttempt, send: Send) -> FetchResult:
        try:
            visit = (await send(attempt)).visit
        except MissingProofError as error:
            return await asyncio.to_thread(_without_login_selector, attempt, error.dom)
        request = attempt.request
        if isinstance(request, HttpRequest):
            if not attempt.is_judged or (not request.follow_redirects and "location" in visit.headers):
                return FetchResult(visit)
            if request.judge == "service":  # other statuses have a meaning that only the service's enricher knows
                failed = visit.status == 429 or (visit.status or 0) >= 500
                return FetchResult(visit, _by_status(visit, "") if failed else None)
        elif not (attempt.is_judged or logged_in_urls(self.resources, attempt, visit)):
            return FetchResult(visit)
        return FetchResult(visit, await asyncio.to_thread(_judge, attempt, visit))


def logged_in_urls(resources: FetchResources, attempt: FetchAttempt, visit: RawVisit) -> list[str]:
    """The first and last address of a visit, where the profile has an account at stake."""
    urls = [url for url in (attempt.url, visit.final_url) if resources.profiles.has_login(attempt.profile, url)]
    return urls or ([attempt.url] if attempt.login_selector else [])


def _without_login_selector(attempt: FetchAttempt, dom: bytes) -> FetchResult:
    """The page shows a logout, unless it is a challenge, which lacks `logged_in_if` too. Neither page is stored."""
    url = attempt.url
    visit = RawVisit(url=url, final_url=url, status=200, captured_at=now(), rendered=True, parts=())
    failure = _judge(attempt, replace(visit, parts=(Part(kind="dom", url=url, data=dom, media_type="text/html"),)))
    if failure is None or not failure.is_bot_defence:
        cause = message("wall.login_selector_missing", url=url, selector=attempt.login_selector)
        failure = FetchFailure(Outcome.LOGIN_REQUIRED, cause, message("wall.log_in", profile=attempt.profile, url=url))
    return FetchResult(visit, failure)


def _judge(attempt: FetchAttempt, visit: RawVisit) -> FetchFailure | None:
    request = attempt.request
    failure = _find_failure(visit, attempt.profile, isinstance(request, PageRequest) and request.may_be_missing)
    if failure is None:
        return None
    is_blank = failure.outcome in (Outcome.TIMEOUT, Outcome.FAILED) and (visit.status or 200) < 300
    if is_blank and isinstance(request, PageRequest) and brought_records(visit, request):
        return None
    return replace(failure, cause=joined(visit.declined, failure.cause))


def _find_failure(visit: RawVisit, profile: str, may_be_missing: bool) -> FetchFailure | None:
    url = visit.url
    if visit.status == 401 and (scheme := password_prompt(visit.headers)):
        return FetchFailure(Outcome.LOGIN_REQUIRED, message("wall.password_prompt", url=url, scheme=scheme), "")
    dom = visit.part("dom")
    wall = find_wall(visit, dom.data if dom else None)
    if visit.declined and wall and wall.kind in ("blank", "shell"):
        step = message("wall.answer_dialog", profile=profile, url=url)
        return FetchFailure(Outcome.FAILED, message("wall.blank_after_dialog", url=url), step)
    if wall is not None and wall.kind in ("challenge", "login"):
        return _needs_a_person(url, wall, profile)
    says_missing = wall is not None and wall.kind == "missing" and (visit.status or 200) < 300
    if may_be_missing and (says_missing or visit.status in MISSING_STATUSES):
        return None
    if visit.status is not None and visit.status >= 300 and visit.status != 304:
        return _by_status(visit, profile)
    if wall is None and (file := visit.part("file")) is not None and not file.data:
        return FetchFailure(Outcome.FAILED, message("fetch.no_content", url=url), message("fetch.check_address"))
    return None if wall is None else _nothing_to_read(visit, wall)


def _needs_a_person(url: str, wall: Wall, profile: str) -> FetchFailure:
    if wall.kind == "login":
        step = message("wall.log_in" if profile else "wall.log_in_for_browser", profile=profile or "default", url=url)
        return FetchFailure(Outcome.LOGIN_REQUIRED, wall.cause, step)
    step = message("wall.answer_challenge", profile=profile, url=url)
    if not profile:  # many sites challenge only plain requests
        step = joined(message("wall.use_browser", url=url), message("wall.answer_too", profile="default", url=url))
    return FetchFailure(Outcome.BLOCKED, wall.cause, step, is_bot_defence=True, is_final=True)


def _by_status(visit: RawVisit, profile: str) -> FetchFailure:
    url, status = visit.url, visit.status or 0
    answer = next((f"{status} {each.phrase}" for each in HTTPStatus if each == status), str(status))
    code = "fetch.status" if visit.final_url == url else "fetch.status_after_redirect"
    cause = message(code, url=url, final_url=visit.final_url, status=status, answer=answer)
    if status == 429:
        step = message("fetch.slow_down", host=urlsplit(visit.final_url).hostname)
        return FetchFailure(Outcome.BLOCKED, cause, step, is_bot_defence=True)
    if status in _REFUSALS:
        step = message("wall.look_at_refusal" if profile else "wall.use_browser", profile=profile, url=url)
        return FetchFailure(Outcome.BLOCKED, cause, step)
    return FetchFailure(Outcome.FAILED, cause, message("fetch.site_fault" if status >= 500 else "fetch.check_address"))


def _nothing_to_read(visit: RawVisit, wall: Wall) -> FetchFailure:
    url, use_browser = visit.url, message("wall.use_browser", url=visit.url)
    if wall.kind == "missing":
        return FetchFailure(Outcome.FAILED, wall.cause, message("fetch.check_address"))
    if not visit.rendered and wall.kind == "shell":
        return FetchFailure(Outcome.NEEDS_BROWSER, wall.cause, use_browser)
    if visit.cut_short:
        code = "wall.blank_while_waiting" if visit.rendered else "wall.blank_at_deadline"
        return FetchFailure(Outcome.TIMEOUT, message(code, url=url), visit.cut_short if visit.rendered else "")
    if not visit.rendered:
        return FetchFailure(Outcome.FAILED, wall.cause, use_browser)
    return FetchFailure(Outcome.FAILED, message("wall.blank_in_browser", url=url), message("wall.wait_or_watch"))
