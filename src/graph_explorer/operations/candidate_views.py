"""How a pair in the review queue is shown."""

from typing import Any

from pydantic import Field

from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.views import CaptureView, Node, View, capture_view, node_view
from graph_explorer.store.candidates import CandidateRow, Kind, Status
from graph_explorer.store.store import Store


class CandidateEntry(View):
    id: str = Field(description="The list's or register's own reference. For a duplicate, the other node's id")
    name: str
    type: str | None
    fields: dict[str, Any]
    capture: CaptureView | None = Field(description="The list file or the reply that holds the entry")
    locator: str


class Candidate(ViewWithMessages):
    """A node and an entry that may be the same. It is not a finding until a person accepts it."""

    id: str
    kind: Kind
    status: Status
    node: Node
    source: str = Field(description="The list or register. For a duplicate, `project`")
    entry: CandidateEntry
    score: float = Field(description="Orders the candidates; it is not a probability")
    reasons: list[Text]


def candidate_view(store: Store, row: CandidateRow) -> Candidate:
    entry, cited = row.entry, row.entry.citation
    return Candidate(
        id=f"c{row.id}",
        kind=row.kind,
        status=row.status,
        node=node_view(row.node),
        source=entry.source,
        entry=CandidateEntry(
            id=entry.id,
            name=entry.name,
            type=entry.type,
            fields=entry.fields,
            capture=capture_view(store, cited.capture) if cited else None,
            locator=cited.locator if cited else "",
        ),
        score=row.score,
        reasons=list(row.reasons),
    )
