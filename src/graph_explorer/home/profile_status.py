"""Whether a profile's logins still work, as far as anything shows without asking the sites."""

from dataclasses import dataclass
from typing import Literal

from graph_explorer.home.profile_state import Login, ProfileState
from graph_explorer.home.profiles import Profiles
from graph_explorer.messages.shell import quote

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
    """A login that a site turned away is the news. One that merely ran out matters only when no other is left."""
    if not logins:
        if state.live_cookies() or state.origins:
            return LoginVerdict("unknown", "It holds only what browsing collected, and no login.")
        if state.cookies:
            return LoginVerdict("expired", "All its cookies have expired.")
        return LoginVerdict("empty", "It holds nothing.")

    def weight(site: str) -> tuple[bool, int, str]:
        verdict = logins[site]
        turned_away = verdict.status == "expired" and verdict.seen
        return turned_away, ("expired", "unknown", "valid").index(verdict.status), state.logins[site].at

    site = max(logins, key=weight)
    return LoginVerdict(logins[site].status, f"{site}: {logins[site].why}")


def _judge_login(profiles: Profiles, name: str, site: str, login: Login, has_something_left: bool) -> LoginVerdict:
    check = profiles.last_check(name, site)
    if check and not check.valid:
        return LoginVerdict("expired", f"{check.why.rstrip('.')} ({check.at}).", seen=True)
    if not has_something_left:
        return LoginVerdict("expired", "Its cookies have expired, or the site removed them.")
    if check:
        return LoginVerdict("valid", f"{check.why.rstrip('.')} ({check.at}).", seen=True)
    if login.confirmed:
        return LoginVerdict("valid", f"Logged in at {login.at}.")
    return LoginVerdict("unknown", f"No visit has tried it yet. `gx profile status {quote(name)} --check` does.")
