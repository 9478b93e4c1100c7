"""The owners of many companies at a glance."""

from typing import Annotated

from pydantic import Field

from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.ownership.owners import OnDate, owners_of
from graph_explorer.operations.ownership.views import Owners, OwnerSummary
from graph_explorer.operations.running import enriching as shared
from graph_explorer.operations.running.targets import Selection, resolve_targets
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.queries.graph import NodeRow


@operation(Effect.READ)
def summarise_owners(
    workspace: Workspace,
    /,
    ids: Annotated[list[Annotated[str, Field(pattern=r"^n[0-9]+$")]] | None, Field(description="The companies")] = None,
    *,
    all: shared.AllOfType = None,
    found_by: shared.FoundBy = None,
    tag: shared.Tagged = None,
    on: OnDate = None,
) -> OwnerSummary:
    """For each company, the last known owners and any owner with a watchlist hit. Companies with hits come first."""
    selection = Selection(targets=ids or (), all=all, found_by=found_by, tag=tag)
    picked = resolve_targets(workspace, selection, "owners", ["Organization"]).items
    companies = {each.id: each for each in picked if isinstance(each, NodeRow)}
    found = [_shortened(owners_of(workspace.store, each, on, with_chains=False)) for each in companies.values()]
    return OwnerSummary(
        companies=sorted(found, key=lambda each: (not _has(each, "listed"), not _has(each, "candidate")))
    )


def _shortened(result: Owners) -> Owners:
    result.owners = [each for each in result.owners if each.ultimate or each.list_hits] or result.owners
    return result


def _has(result: Owners, status: str) -> bool:
    return result.list_status == status or any(each.list_status == status for each in result.owners)
