"""Which profile to offer first, wherever one is chosen."""

from collections import Counter
from contextlib import suppress
from typing import Annotated

from pydantic import Field

from graph_explorer.home.profile_state import host_of
from graph_explorer.home.profile_status import Status, judge_logins
from graph_explorer.home.profiles import Profiles
from graph_explorer.model.errors import InputError
from graph_explorer.model.ids import is_id, parse_id
from graph_explorer.model.normalise import normalise_url
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace

_BEST_FIRST: tuple[Status | None, ...] = ("valid", "unknown", "expired", None)


class SuggestedProfile(View):
    name: str
    site: str | None = Field(description="The targets' site that it has a login for, if any")
    status: Status | None = Field(description="Of that login")


class SuggestedProfiles(View):
    profiles: list[SuggestedProfile]


@operation(Effect.READ)
def suggest_profiles(
    workspace: Workspace, /, targets: Annotated[list[str], Field(description="Nodes' ids, or addresses")]
) -> SuggestedProfiles:
    """Lists the profiles, beginning with the one whose login fits the targets' sites best."""
    profiles, hosts = Profiles(workspace.home), _hosts(workspace, targets)
    ranked = []
    for name in profiles.names():
        state = profiles.last_saved(name)
        sites = Counter(filter(None, map(state.login_site, hosts)))
        site = max(sites, key=sites.__getitem__, default=None)
        status = judge_logins(profiles, name, state)[site].status if site else None
        rank = (status in ("expired", None), -sites.total(), _BEST_FIRST.index(status))
        ranked.append((rank, name, SuggestedProfile(name=name, site=site, status=status)))
    return SuggestedProfiles(profiles=[each for *_, each in sorted(ranked)])


def _hosts(workspace: Workspace, targets: list[str]) -> list[str]:
    nodes = workspace.store.graph.visible([parse_id("n", each) for each in targets if is_id("n", each)])
    addresses = [each for each in targets if not is_id("n", each)]
    addresses += (node.key if node.family == "Domain" else str(node.metadata.get("url", "")) for node in nodes)
    hosts = []
    for address in addresses:
        with suppress(InputError):  # a node with no address, or an address that is still being typed
            hosts.append(host_of(normalise_url(address)))
    return hosts
