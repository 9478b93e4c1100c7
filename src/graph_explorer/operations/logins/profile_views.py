"""A profile as people and programs are shown it: never with a cookie's value."""

from dataclasses import asdict
from typing import Any

from pydantic import Field

from graph_explorer.home.profile_locks import ProfileLock
from graph_explorer.home.profile_state import DamagedProfileError, ProfileState, without_secrets
from graph_explorer.home.profile_status import LoginVerdict, Status, judge_logins, judge_profile
from graph_explorer.home.profiles import Profiles
from graph_explorer.messages import message, rewritten
from graph_explorer.model.errors import GxError
from graph_explorer.net.upstream import Upstream
from graph_explorer.operations.message_views import Text, ViewWithMessages


class SiteLogin(ViewWithMessages):
    site: str
    status: Status
    why: Text
    logged_in_at: str


class Profile(ViewWithMessages):
    name: str
    status: Status = Field(description="`unknown` when nothing shows either way")
    why: Text
    cookie_count: int
    last_url: str | None
    in_use: bool
    holder: Text | None = Field(description="The process that is using it")
    logins: list[SiteLogin]
    limits: dict[str, Any] = Field(description="The limits and the proxy that were set for the profile")
    message: Text = Field(default="", description="What the operation did")


class ProfileList(ViewWithMessages):
    profiles: list[Profile]
    warnings: list[Text] = Field(default_factory=list)


def describe(profiles: Profiles, name: str, outcome: str = "") -> Profile:
    name, state, problem = profiles.stored_name(name), ProfileState(), ""
    try:
        state = profiles.read(name)
    except DamagedProfileError as damage:
        problem = message("cookies.profile_damaged", file=profiles.path(name), problem=damage)
    except GxError as error:
        problem = str(error)
    logins = judge_logins(profiles, name, state)
    verdict = LoginVerdict("unknown", problem) if problem else judge_profile(state, logins)
    holder, secrets = ProfileLock(profiles, name).holder(), profiles.secrets(name)
    limits = {key: value for key, value in asdict(profiles.limits(name)).items() if value not in (None, ())}
    if "proxy" in limits:
        limits["proxy"] = str(Upstream.parse(limits["proxy"]))  # without its password

    def masked(text: str) -> str:
        """An address can carry the very token that the site then keeps in a cookie."""
        for word in text.split():
            if word.startswith(("http://", "https://")) and any(secret in word for secret in secrets):
                bare = without_secrets(word)
                text = text.replace(word, "/".join(bare.split("/")[:3]) if any(s in bare for s in secrets) else bare)
        return text

    return Profile(
        name=name,
        status=verdict.status,
        why=rewritten(verdict.why, masked),
        cookie_count=len(state.live_cookies()),
        last_url=state.last_url and masked(state.last_url),
        in_use=holder is not None,
        holder=str(holder) if holder else None,
        logins=[
            SiteLogin(
                site=site, status=each.status, why=rewritten(each.why, masked), logged_in_at=state.logins[site].at
            )
            for site, each in logins.items()
        ],
        limits=limits,
        message=outcome,
    )
