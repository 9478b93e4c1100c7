"""Erasing a node for good."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from filelock import FileLock, Timeout
from pydantic import Field

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.ids import parse_id
from graph_explorer.operations.graph.nodes import NodeId
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import CaptureView, Node, View, capture_view, node_view
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store import purge, purge_files
from graph_explorer.store.store import Store

WithFindings = Annotated[bool, Field(description="Also erase all that was found through this node")]


class Purge(View):
    purged: bool = Field(description="False for a preview")
    node: Node
    nodes: list[str] = Field(description="It, those merged with it, and those of which no fact would be left")
    facts: int
    links: int
    tasks: int
    evidence_files: int
    backups: list[str]
    conversations: list[str] = Field(description="Echo's conversations that name it, which go whole")
    kept_captures: list[CaptureView] = Field(description="Evidence that stays, because something else cites it")
    still_named_in: list[Node] = Field(description="Other nodes whose own fields or captured text name it")


class _PreviewOnlyError(Exception):
    """Rolls the transaction back."""


@operation(Effect.READ)
def preview_purge(workspace: Workspace, /, id: NodeId, with_findings: WithFindings = False) -> Purge:
    """What `purge_node` would erase, and what would stay."""
    with suppress(_PreviewOnlyError), workspace.store.db.transaction():
        result = _erase(workspace, id, with_findings)
        raise _PreviewOnlyError
    return result


@operation(Effect.DESTRUCTIVE)
def purge_node(workspace: Workspace, /, id: NodeId, with_findings: WithFindings = False) -> Purge:
    """Erases for good a node's facts, links, tasks, search entries and backups, and evidence only it cites."""
    store = workspace.store
    with purge_files.purging(store, parse_id("n", id)):
        if running := store.runs.running():
            raise InputError(message("run.still_running", run=f"r{running[0]}"))
        result = _erase(workspace, id, with_findings)
        for conversation in map(Path, result.conversations):
            if _is_in_use(conversation):
                raise InputError(message("edit.purge_during_turn", conversation=conversation.stem))
        # These go first, because the names that find them are gone once the rows are.
        for conversation in map(Path, result.conversations):
            conversation.unlink(missing_ok=True)
    return result.model_copy(update={"purged": True})


def _erase(workspace: Workspace, id: str, with_findings: bool) -> Purge:
    store, asked = workspace.store, parse_id("n", id)
    if purge_files.was_purged(store, asked):  # purging it again removes whatever an interruption left
        view, erasure = Node(id=f"n{asked}", type="", label=purge.ERASED, metadata={}), purge.Erasure([asked])
    else:
        node = store.graph.nodes([asked]).get(asked) or store.graph.node(asked)  # a deleted node can be purged too
        view = node_view(node)
        erasure = purge.erase_rows(store, store.graph.group(node.id), with_findings=with_findings)
    return Purge(
        purged=False,
        node=view,
        nodes=[f"n{each}" for each in erasure.nodes],
        facts=erasure.facts,
        links=erasure.links,
        tasks=erasure.tasks,
        evidence_files=len(purge_files.unreferenced_files(store)),
        backups=list(map(str, purge_files.backups(store))),
        conversations=list(map(str, _conversations_about(workspace, erasure))),
        kept_captures=[capture_view(store, capture) for capture in erasure.kept],
        still_named_in=_nodes_that_mention(store, erasure.names),
    )


def _is_in_use(conversation: Path) -> bool:
    with suppress(Timeout), FileLock(conversation.with_suffix(".lock"), blocking=False):
        return False
    return True


def _nodes_that_mention(store: Store, names: list[str]) -> list[Node]:
    names = [*names, *(" ".join(reversed(name.rsplit(maxsplit=1))) for name in names)]  # the surname can come first
    phrases = ['"' + name.replace('"', " ")[:1000] + '"' for name in names if any(map(str.isalnum, name[:1000]))]
    found = {row.id: row for phrase in phrases for row in store.graph.search(phrase, None, 100, 0)[0]}
    return list(map(node_view, found.values()))


def _conversations_about(workspace: Workspace, erasure: purge.Erasure) -> list[Path]:
    """A model paraphrases, so a conversation that names the node is deleted whole."""
    pattern = purge.name_pattern([*erasure.names, *(f"n{node}" for node in erasure.nodes)])
    folder = workspace.folder / "conversations"
    files = sorted([*folder.glob("c*.json"), *folder.glob(".*.partial")])
    return [file for file in files if pattern.search(re.sub(r"\\+[nt]", " ", file.read_text("utf-8", "replace")))]
