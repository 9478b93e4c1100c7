"""Tracing a company's owners."""

from graph_explorer.mcp.replies import Cursor, Reply, cursor_offset, page_of, within
from graph_explorer.mcp.tool import ToolCall, tool
from graph_explorer.mcp.tools.graph import brief
from graph_explorer.operations.ownership import owners
from graph_explorer.operations.ownership.views import Owner, Owners, OwnershipStep, RelatedParty

_CHAINS_SHOWN = 3


@tool(owners.find_owners)
def find_owners(call: ToolCall, /, id: str, on: str | None = None, cursor: Cursor = None) -> Reply:
    """A company's direct and indirect owners, with shares and watchlist hits."""
    start, found = cursor_offset(cursor), owners.find_owners(call.workspace, id, on)
    return page_of("owners", map(_owner, found.owners[start:]), start, len(found.owners)) | {
        "company": _on_lists(found),
        **({"related": within(list(map(_related, found.related)), 2_000)} if found.related else {}),
        "date": found.date,
        "complete": found.complete,
        "warnings": within(found.warnings, 3_500),
        "next": found.message or "Quote share_text as it is. A candidate is no finding until the person accepts it.",
    }


def _on_lists(party: Owner | Owners | RelatedParty) -> Reply:
    hits = [{"id": it.id, "status": it.status, "list": it.source, "entry": it.entry.name} for it in party.list_hits]
    return {"list_status": party.list_status, **({"list_hits": within(hits, 1_000)} if hits else {})}


def _related(party: RelatedParty) -> Reply:
    return {"node": brief(party.node), "role": party.role, **_on_lists(party)}


def _owner(owner: Owner) -> Reply:
    return {
        "node": brief(owner.node),
        **owner.model_dump(include={"share", "share_text", "ultimate", "chain_count"}),
        "screening": owner.screening,
        **_on_lists(owner),
        "chains": [list(map(_step, chain.steps)) for chain in owner.chains[:_CHAINS_SHOWN]],
    }


def _step(step: OwnershipStep) -> Reply:
    sources = [
        {"run": each.run} | ({"capture": each.capture.sha256, "at": each.locator} if each.capture else {})
        for each in (link.sources[-1] for link in step.links)
    ]
    return {"owner": step.owner, "owned": step.owned, "share": step.share_text, "sources": sources}
