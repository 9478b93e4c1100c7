"""Whether a visit brought the page that was asked for, and what to tell the person if it did not."""

from dataclasses import dataclass, replace
from http import HTTPStatus
from urllib.parse import urlsplit

from graph_explorer.extract.walls import Wall, find_wall
from graph_explorer.messages.shell import quote
from graph_explorer.model.captures import RawVisit
from graph_explorer.model.headers import password_prompt
from graph_explorer.model.outcomes import Outcome

_TURNED_AWAY = frozenset({403, 451, 999})


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    cause: str
    next_step: str
    is_rebuff: bool = False  # a challenge or a 429: the site has noticed us
    is_final: bool = False  # no other try, whatever the status

    def __str__(self) -> str:
        return f"{self.cause} {self.next_step}"


def login_command(profile: str, url: str) -> str:
    return f"`gx profile login {quote(profile)} {quote(url)}`"


def judge_page(visit: RawVisit, profile: str | None) -> Verdict | None:
    """None for the real page. `profile` is None over plain HTTP."""
    verdict = _verdict(visit, profile)
    return replace(verdict, cause=f"{visit.declined} {verdict.cause}") if verdict and visit.declined else verdict


def _verdict(visit: RawVisit, profile: str | None) -> Verdict | None:
    if visit.status == 401 and (scheme := password_prompt(visit.headers)):
        cause = f"{visit.url} answered 401 Unauthorized, and prompts for a password with HTTP {scheme} authentication."
        step = "A profile cannot keep that kind of login. Open the page in your own browser, and save it there."
        return Verdict(Outcome.LOGIN_REQUIRED, cause, step)
    dom = visit.part("dom")
    wall = find_wall(visit, dom.data if dom else None)
    if visit.declined and wall and wall.kind in ("blank", "shell"):
        step = f"To answer it yourself, run `gx browse {quote(profile or 'default')} {quote(visit.url)}`."
        return Verdict(Outcome.FAILED, f"{visit.url} then showed nothing.", step)
    if wall is not None and wall.kind in ("challenge", "login"):
        return _needs_a_person(visit, wall, profile)
    if visit.status is not None and visit.status >= 300 and visit.status != 304:
        return _by_status(visit, profile)
    if wall is None and (file := visit.part("file")) is not None and not file.data:
        return Verdict(Outcome.FAILED, f"{visit.url} answered with no content.", "Check it, then run `gx resume`.")
    return None if wall is None else _nothing_to_read(visit, wall)


def judge_service(visit: RawVisit) -> Verdict | None:
    """Other statuses mean something in a service's own terms, which its enricher knows."""
    return _by_status(visit, None) if visit.status == 429 or (visit.status or 0) >= 500 else None


def _in_browser(url: str) -> str:
    return f"`gx run fetch_webpage_browser {quote(url)}`"


def _needs_a_person(visit: RawVisit, wall: Wall, profile: str | None) -> Verdict:
    cause, login = f"{visit.url} {wall.sign}.", login_command(profile or "default", visit.url)
    if wall.kind == "login":
        then = "`gx resume`" if profile else _in_browser(visit.url)
        return Verdict(Outcome.LOGIN_REQUIRED, cause, f"Log in with {login}, then run {then}.")
    step = f"Answer it yourself with {login}, then run `gx resume`."
    if profile is None:
        step = f"Try {_in_browser(visit.url)}; if it is challenged too, answer it yourself with {login}."
    return Verdict(Outcome.BLOCKED, cause, step, is_rebuff=True, is_final=True)


def _by_status(visit: RawVisit, profile: str | None) -> Verdict:
    status = visit.status or 0
    phrase = next((f" {each.phrase}" for each in HTTPStatus if each == status), "")
    where = visit.url if visit.final_url == visit.url else f"{visit.url} leads to {visit.final_url}, which"
    cause = f"{where} answered {status}{phrase}."
    if status == 429:
        step = f"Leave {urlsplit(visit.final_url).hostname} alone for a while, then run `gx resume`."
        return Verdict(Outcome.BLOCKED, cause, f"{step} `gx run --delay SECONDS` asks more slowly.", is_rebuff=True)
    if status in _TURNED_AWAY:
        look = f"See what it wants with {login_command(profile or 'default', visit.url)}, then run `gx resume`."
        return Verdict(Outcome.BLOCKED, cause, look if profile else f"Try {_in_browser(visit.url)}.")
    if status in (404, 410):
        return Verdict(Outcome.FAILED, cause, "Check the address; `gx resume` tries it again.")
    step = "The fault is the site's: run `gx resume` later." if status >= 500 else "Check it, then run `gx resume`."
    return Verdict(Outcome.FAILED, cause, step)


def _nothing_to_read(visit: RawVisit, wall: Wall) -> Verdict:
    if wall.kind == "missing":
        return Verdict(Outcome.FAILED, f"{visit.url} {wall.sign}.", "Check the address; `gx resume` tries it again.")
    if not visit.rendered and wall.kind == "shell":
        return Verdict(Outcome.NEEDS_BROWSER, f"{visit.url} {wall.sign}.", f"Run {_in_browser(visit.url)}.")
    if visit.cut_short and visit.rendered:
        return Verdict(Outcome.TIMEOUT, f"{visit.url} showed nothing to read while it was waited for.", visit.cut_short)
    if visit.cut_short:
        return Verdict(Outcome.TIMEOUT, f"{visit.url} still showed nothing at the deadline.", "Run `gx resume` later.")
    if not visit.rendered:
        return Verdict(Outcome.FAILED, f"{visit.url} {wall.sign}.", f"Try {_in_browser(visit.url)}.")
    return Verdict(
        Outcome.FAILED,
        f"{visit.url} stayed empty in the browser.",
        "Run it again with `-p wait_for=SELECTOR` to wait for its content, or with `-p headless=false` to watch it.",
    )
