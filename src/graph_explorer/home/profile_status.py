"""Whether a profile's logins still work, as far as anything shows without asking the sites."""

from dataclasses import dataclass
from typing import Literal

from graph_explorer.home.profile_state import Login, ProfileState
from graph_explorer.home.profiles import Profiles
from graph_explorer.messages import joined, message

Status = Literal["valid", "expired", "unknown", "empty"]


@dataclass(frozen=True)
class LoginVerdict:
    status: Status
    why: str
    seen: bool = False  # by a visit, which outweighs what the file alone suggests


def judge_logins(profiles: Profiles, name: str, state: ProfileState) -> dict[str, LoginVerdict]:
    held = state.logins_with_something_left()
    return {site: _judge_login(profiles, name, site, login, site in held) for site, login in state.logins.items()}


def judge_profile(state: ProfileState, logins: dict[str, LoginVerdict]) -> LoginVerdict:
    """A login that a site refused decides the status. One that only expired counts when no other is left."""
    if not logins:
        if state.live_cookies() or state.origins:
            return LoginVerdict("unknown", message("profile.status_no_login"))
        if state.cookies:
            return LoginVerdict("expired", message("profile.status_all_expired"))
        return LoginVerdict("empty", message("profile.status_empty"))

    def weight(site: str) -> tuple[bool, int, str]:
        verdict = logins[site]
        turned_away = verdict.status == "expired" and verdict.seen
        return turned_away, ("expired", "unknown", "valid").index(verdict.status), state.logins[site].at

    site = max(logins, key=weight)
    return LoginVerdict(logins[site].status, joined(message("profile.status_of_site", site=site), logins[site].why))


def _judge_login(profiles: Profiles, name: str, site: str, login: Login, has_something_left: bool) -> LoginVerdict:
    check = profiles.last_check(name, site)
    if check and not check.valid:
        return LoginVerdict(
            "expired", message("profile.status_checked", why=check.why.rstrip("."), at=check.at), seen=True
        )
    if not has_something_left:
        return LoginVerdict("expired", message("profile.status_expired"))
    if check:
        return LoginVerdict(
            "valid", message("profile.status_checked", why=check.why.rstrip("."), at=check.at), seen=True
        )
    if login.confirmed:
        return LoginVerdict("valid", message("profile.status_logged_in", at=login.at))
    return LoginVerdict("unknown", message("profile.status_untried", profile=name))
