"""What exports, archives and reports share: choosing a part of the graph, and masking it."""

from contextlib import AbstractContextManager, closing
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from graph_explorer.exchange.selection import select_graph
from graph_explorer.operations.graph.nodes import node_row
from graph_explorer.operations.graph.table import TableFilter, filtered_ids
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace

if TYPE_CHECKING:
    from graph_explorer.exchange.outgoing import Outgoing
    from graph_explorer.exchange.redaction import Redaction
    from graph_explorer.exchange.snapshots import SnapshotRenderer

OfRun = Annotated[str | None, Field(description="Only what this run worked on or found")]
Around = Annotated[str | None, Field(description="Only this node's neighbourhood")]
Depth = Annotated[int, Field(description="How many links `around` reaches")]
OnlyNodes = Annotated[list[str] | None, Field(description="Only the nodes with these ids; implies strict")]
OnlyPassing = Annotated[TableFilter | None, Field(description="Only the nodes that pass this filter; implies strict")]
Strict = Annotated[bool, Field(description="Leave out the links to other nodes, and the evidence shared with them")]
Selectors = Annotated[list[str] | None, Field(description="CSS or XPath of elements to mask; implies redact")]
Texts = Annotated[list[str] | None, Field(description="Texts to mask, such as your own name; implies redact")]


class RedactedCopy(View):
    url: str
    kind: str
    original_sha256: str
    exported_sha256: str | None = Field(description="None when it could not be masked, and was left out")


def chosen_nodes(workspace: Workspace, nodes: list[str] | None, filter: TableFilter | None) -> set[int] | None:
    """None when neither is given. An empty list chooses nothing."""
    chosen = [] if nodes is None else [{node_row(workspace, each).id for each in nodes}]
    chosen += [] if filter is None else [set(filtered_ids(workspace, filter))]
    return set.intersection(*chosen) if chosen else None


class Scope:
    """The part of the graph that is written. Read `warnings` and `redacted_copies` after the writing."""

    def __init__(
        self,
        workspace: Workspace,
        type: str | None,
        run: str | None,
        around: str | None,
        depth: int,
        chosen: set[int] | None = None,
        strict: bool = False,
    ) -> None:
        self._workspace = workspace
        self._redaction: Redaction | None = None
        workspace.store.watches.keep_spare_runs()  # what leaves the project may cite their captures
        self.part = select_graph(
            workspace.store,
            workspace.types,
            type=type,
            run=run,
            around=around,
            depth=depth,
            chosen=chosen,
            strict=strict,
        )

    def redacted(self, redact: bool, selectors: list[str] | None, texts: list[str] | None) -> "Outgoing":
        from graph_explorer.exchange.outgoing import Outgoing
        from graph_explorer.exchange.redaction import redaction_for

        self._redaction = redaction_for(self._workspace.home, self.part, redact, selectors, texts)
        return Outgoing(self._workspace.store.evidence, self._redaction)

    def renderer(self) -> AbstractContextManager["SnapshotRenderer"]:
        from graph_explorer.exchange.snapshots import SnapshotRenderer

        return closing(
            SnapshotRenderer(self._workspace.home, self._workspace.notify, lambda: self._workspace.background)
        )

    @property
    def warnings(self) -> list[str]:
        from graph_explorer.exchange.redaction import login_warnings

        return self._redaction.warnings if self._redaction else login_warnings(self.part)

    @property
    def redacted_copies(self) -> list[RedactedCopy]:
        return [RedactedCopy(**vars(change)) for change in self._redaction.changes] if self._redaction else []
