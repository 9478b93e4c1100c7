"""The addresses that a run met and did not open."""

from typing import Annotated

from pydantic import Field

from graph_explorer.messages import message
from graph_explorer.model.crawling import SkipReason
from graph_explorer.model.ids import parse_id
from graph_explorer.operations.graph.nodes import Limit, Offset
from graph_explorer.operations.message_views import Text
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace


class SkippedLink(View):
    url: str = Field(description="With any one-time token masked")
    text: str = Field(description="The link's words")
    reason: SkipReason
    message: Text
    found_on: str | None = Field(description="The address of a page or sitemap that gave it")


class SkippedList(View):
    skipped: list[SkippedLink]
    total: int


@operation(Effect.READ)
def list_skipped(
    workspace: Workspace,
    /,
    id: Annotated[str, Field(description="A run's id, such as r3")],
    reason: Annotated[SkipReason | None, Field(description="Only those left out for this reason")] = None,
    limit: Limit | None = None,
    offset: Offset = 0,
) -> SkippedList:
    """Lists the addresses that a run left unopened, each with its reason. Links that act come first."""
    store = workspace.store
    run = store.runs.run(parse_id("r", id)).id
    rows = store.leads.skipped(run, -1 if limit is None else limit, offset, reason=reason)
    pages = {id: each.url for id, each in store.captures.by_id({row.capture for row in rows if row.capture}).items()}
    skipped = [
        SkippedLink(
            url=row.url,
            text=row.text,
            reason=row.reason,
            message=message(f"skipped.{row.reason}"),
            found_on=pages.get(row.capture or 0),
        )
        for row in rows
        if row.reason
    ]
    counts = store.leads.count_skipped(run)
    return SkippedList(skipped=skipped, total=counts.get(reason, 0) if reason else sum(counts.values()))
