"""What running an enricher would open, use or send out."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from graph_explorer.home.profiles import Profiles
from graph_explorer.mcp.approvals.concern import Concern
from graph_explorer.mcp.approvals.provenance import Provenance
from graph_explorer.mcp.approvals.user_input import UserInput
from graph_explorer.mcp.replies import as_text
from graph_explorer.messages import joined, message
from graph_explorer.model.domains import site_of
from graph_explorer.model.enricher import Enricher
from graph_explorer.model.identity import Identity
from graph_explorer.model.lookup import Lookup
from graph_explorer.model.normalise import absolute_url, normalise_url
from graph_explorer.model.params import BrowserParams
from graph_explorer.model.types import Types
from graph_explorer.store.queries.graph import NodeRow

# Params that never leave the machine, or that can only pick from a short list.
_HARMLESS = frozenset(
    {"browser_profile", "wait", "wait_for", "selector", "consent", "engine", "language", "region", "since", "until"}
)
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{[^{}]+\}")
_RESULTS_A_PAGE = 10


@dataclass(frozen=True)
class PlannedTask:
    """One task that is about to be done."""

    enricher: Enricher
    params: dict[str, Any]  # with their defaults
    target: NodeRow | Identity
    params_by_model: bool = True
    last_message: str = ""  # of a task that is being resumed
    lookups: tuple[Lookup, ...] = ()  # the ways in which lookup_site may ask about the target

    @property
    def pages(self) -> int:
        if self.enricher.id == "crawl_site":
            return int(self.params["max_pages"] + self.params["max_files"])
        return math.ceil(self.params.get("limit", 1) / _RESULTS_A_PAGE) if "query" in self.params else 1

    @property
    def first_addresses(self) -> list[str]:
        """The addresses at which the task starts, where they are known beforehand."""
        own = [self.address] if self.enricher.exposure == "target" and self.address else []
        return own + [each.url.filled(lambda _: "") for each in self.lookups]

    @property
    def address(self) -> str | None:
        fields = self.target.fields if isinstance(self.target, Identity) else self.target.metadata
        url = self.params.get("url") or fields.get("url")
        return absolute_url(url) if isinstance(url, str) else None


def with_lookup(work: PlannedTask, types: Types) -> PlannedTask:
    """Every way of the site counts, since the node may gain a field before its task begins."""
    if work.enricher.id != "lookup_site":
        return work
    ways = (each for site in types if work.params["site"] in (None, "", site.name) for each in site.recipe.lookups)
    return replace(work, lookups=tuple(each for each in ways if types.is_a(work.target.type, *each.node_types)))


def task_concerns(work: PlannedTask, provenance: Provenance, given: UserInput, profiles: Profiles) -> Iterator[Concern]:
    enricher, target = work.enricher, work.target
    if enricher.exposure == "offline" or (enricher.id, target.family) == ("extract_text_entities", "text"):
        return
    if enricher.id == "browser_login":
        yield from login_concerns(work.params["browser_profile"], work.address or target.label, given)
        return
    if logins := logins_within_reach(work, profiles):
        profile = work.params["browser_profile"]
        if work.first_addresses:
            yield from (_profile_concern(profile, _site(url)) for url in work.first_addresses)
        else:
            yield _profile_concern(profile, message("approval.sites_of_enricher", enricher=enricher.id, logins=logins))
        yield from (use for site, use in logins.items() if _was_stopped_at(site, work))
    yield from (_form_concern(each) for each in work.lookups if each.form)
    made_up = provenance.of_new(target) if isinstance(target, Identity) else provenance.of_node(target.id)
    for value in [*made_up, *(_composed_params(work, given) if work.params_by_model else ())]:
        yield _composed(value, enricher.id)


def _was_stopped_at(site: str, work: PlannedTask) -> bool:
    return message("network.unapproved_login", site=site) in work.last_message


def logins_within_reach(work: PlannedTask, profiles: Profiles) -> dict[str, Concern]:
    """By site, the approval that each of the profile's logins needs, should the task's page lead there."""
    if work.enricher.id == "browser_login" or not issubclass(work.enricher.params, BrowserParams):
        return {}  # in a login window, the person decides where to go
    profile = work.params["browser_profile"]
    return {
        site: _profile_concern(profile, _site(login.url)) for site, login in profiles.last_saved(profile).logins.items()
    }


def login_concerns(profile: str, url: str, given: UserInput) -> Iterator[Concern]:
    warning = None if given.has_address(url) else message("approval.address_not_given")
    text = joined(message("approval.login_window", url=url, profile=profile), warning)
    yield Concern(kind="login_window", subject=url, message=text)
    if "://" in url:
        yield _profile_concern(profile, _site(url))


def _site(url: str) -> str:
    return site_of(normalise_url(url))


def _profile_concern(profile: str, site: str) -> Concern:
    text = message("approval.use_profile", profile=profile, site=site)
    return Concern(kind="logged_in_profile", subject=f"{profile} on {site}", message=text)


def _form_concern(lookup: Lookup) -> Concern:
    text = message("site.approve_form", url=lookup.url.text, fields=lookup.fields)
    return Concern(kind="form", subject=f"{lookup.url.text} with {', '.join(lookup.fields)}", message=text)


def _composed(value: str, enricher: str) -> Concern:
    code = "approval.composed_address" if re.match(r"(?i)https?://", value) else "approval.composed_value"
    return Concern(kind="composed", subject=value, message=message(code, enricher=enricher, value=value))


def _composed_params(work: PlannedTask, given: UserInput) -> Iterator[str]:
    """Any param of a plug-in may end up in a request, so all text counts but what is known not to."""
    schemas = work.enricher.params.model_json_schema().get("properties", {})
    for name, value in work.params.items():
        schema = schemas.get(name, {})
        if name in _HARMLESS or (name == "site" and work.lookups) or "enum" in schema or value == schema.get("default"):
            continue
        if isinstance(value, str):
            words = _PLACEHOLDER.sub(" ", value) if name == "query" else value
            if not given.has_address(value) and (name == "url" or not given.has_words(words)):
                yield value
        elif isinstance(value, list | dict) and value:
            yield as_text(value)
