"""What running an enricher would open, use or send out."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from graph_explorer.home.profiles import Profiles
from graph_explorer.mcp.approvals.concern import Concern
from graph_explorer.mcp.approvals.given import Given
from graph_explorer.mcp.approvals.provenance import Provenance
from graph_explorer.mcp.replies import as_text
from graph_explorer.model.domains import site_of
from graph_explorer.model.enricher import Enricher
from graph_explorer.model.identity import Identity
from graph_explorer.model.normalise import absolute_url, normalise_url
from graph_explorer.model.params import BrowserParams
from graph_explorer.net.policy import unapproved_login
from graph_explorer.store.queries.graph import NodeRow

# Params that never leave the machine, or that can only pick from a short list.
_HARMLESS = frozenset(
    {"browser_profile", "wait", "wait_for", "selector", "consent", "engine", "language", "region", "since", "until"}
)
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{[^{}]+\}")
_RESULTS_A_PAGE = 10


@dataclass(frozen=True)
class Work:
    """One task that is about to be done."""

    enricher: Enricher
    params: dict[str, Any]  # with their defaults
    target: NodeRow | Identity
    params_by_model: bool = True
    last_message: str = ""  # of a task that is being resumed

    @property
    def pages(self) -> int:
        return math.ceil(self.params.get("limit", 1) / _RESULTS_A_PAGE) if "query" in self.params else 1

    @property
    def visits_target(self) -> bool:
        return self.enricher.exposure == "target" and self.address is not None

    @property
    def address(self) -> str | None:
        fields = self.target.fields if isinstance(self.target, Identity) else self.target.metadata
        url = self.params.get("url") or fields.get("url")
        return absolute_url(url) if isinstance(url, str) else None


def of_work(work: Work, provenance: Provenance, given: Given, profiles: Profiles) -> Iterator[Concern]:
    enricher, target = work.enricher, work.target
    if enricher.exposure == "offline" or (enricher.id, target.family) == ("extract_text_entities", "text"):
        return
    if enricher.id == "browser_login":
        yield from of_login(work.params["browser_profile"], work.address or target.label, given)
        return
    if logins := logins_within_reach(work, profiles):
        profile = work.params["browser_profile"]
        if work.visits_target:
            yield _use_of(profile, _site(str(work.address)))
        else:
            yield _use_of(profile, f"the sites that {enricher.id} asks or is sent to (logins: {', '.join(logins)})")
        yield from (use for site, use in logins.items() if str(unapproved_login(site)) in work.last_message)
    made_up = provenance.of_new(target) if isinstance(target, Identity) else provenance.of_node(target.id)
    for value in [*made_up, *(_composed_params(work, given) if work.params_by_model else ())]:
        yield _composed(value, enricher.id)


def logins_within_reach(work: Work, profiles: Profiles) -> dict[str, Concern]:
    """By site, the approval that each of the profile's logins needs, should the task's page lead there."""
    if work.enricher.id == "browser_login" or not issubclass(work.enricher.params, BrowserParams):
        return {}  # in a login window, the person decides where to go
    profile = work.params["browser_profile"]
    return {site: _use_of(profile, _site(login.url)) for site, login in profiles.look(profile).logins.items()}


def of_login(profile: str, url: str, given: Given) -> Iterator[Concern]:
    warning = "" if given.has_address(url) else " You did not write that address: check it before typing a password."
    message = f"Open a login window at {url}, and keep the login in the profile {profile!r}.{warning}"
    yield Concern(kind="login_window", subject=url, message=message)
    if "://" in url:
        yield _use_of(profile, _site(url))


def _site(url: str) -> str:
    return site_of(normalise_url(url))


def _use_of(profile: str, site: str) -> Concern:
    message = f"Use the logged-in profile {profile!r} on {site}, which can see whose account it is."
    return Concern(kind="logged_in_profile", subject=f"{profile} on {site}", message=message)


def _composed(value: str, enricher: str) -> Concern:
    verb = "Fetch an address" if re.match(r"(?i)https?://", value) else "Send out a value"
    message = f"{verb} that the model composed, with {enricher}. You did not give it and no page did: {value}"
    return Concern(kind="composed", subject=value, message=message)


def _composed_params(work: Work, given: Given) -> Iterator[str]:
    """Any param of a plug-in may end up in a request, so all text counts but what is known not to."""
    schemas = work.enricher.params.model_json_schema().get("properties", {})
    for name, value in work.params.items():
        schema = schemas.get(name, {})
        if name in _HARMLESS or "enum" in schema or value == schema.get("default"):
            continue
        if isinstance(value, str):
            words = _PLACEHOLDER.sub(" ", value) if name == "query" else value
            if not given.has_address(value) and (name == "url" or not given.has_words(words)):
                yield value
        elif isinstance(value, list | dict) and value:
            yield as_text(value)
