"""The owners of many companies at a glance."""

from typing import Annotated

from pydantic import Field

from graph_explorer.operations.graph.naming import NodeOrName, named_node
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.ownership.owners import OnDate, owners_of
from graph_explorer.operations.ownership.views import Owner, Owners, OwnerSummary, RelatedParty
from graph_explorer.operations.running import enriching as shared
from graph_explorer.operations.running.targets import Selection, resolve_targets
from graph_explorer.operations.screening.freshness import Freshness
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.queries.graph import NodeRow


@operation(Effect.READ)
def summarise_owners(
    workspace: Workspace,
    /,
    ids: Annotated[list[NodeOrName] | None, Field(description="The companies")] = None,
    *,
    all: shared.AllOfType = None,
    found_by: shared.FoundBy = None,
    tag: shared.Tagged = None,
    on: OnDate = None,
) -> OwnerSummary:
    """For each company, the last known owners and any owner with a watchlist hit. Companies with hits come first."""
    named = [f"n{named_node(workspace, each, 'Organization').id}" for each in ids or ()]
    selection, freshness = Selection(targets=named, all=all, found_by=found_by, tag=tag), Freshness(workspace)
    picked = resolve_targets(workspace, selection, "owners", ["Organization"]).items
    companies = {each.id: each for each in picked if isinstance(each, NodeRow)}
    found = [
        _shortened(owners_of(workspace.store, freshness, each, on, with_chains=False)) for each in companies.values()
    ]
    return OwnerSummary(
        companies=sorted(found, key=lambda each: (not _has(each, "listed"), not _has(each, "candidate")))
    )


def _shortened(result: Owners) -> Owners:
    result.owners = [each for each in result.owners if each.ultimate or each.list_hits] or result.owners
    return result


def _has(result: Owners, status: str) -> bool:
    parties: list[Owner | RelatedParty] = [*result.owners, *result.related]
    return result.list_status == status or any(each.list_status == status for each in parties)
