"""The operations that read and change the draft. Each returns the whole draft."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.ids import is_id, parse_id
from graph_explorer.operations.drafting.views import Draft, draft_view
from graph_explorer.operations.graph.naming import named_node
from graph_explorer.operations.graph.reasoning import find_path
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.ownership.owners import find_owners
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.drafts import MAX_ITEMS, MAX_TEXT, PROSE, DraftRow, DraftStore

Position = Annotated[int | None, Field(ge=1, le=MAX_ITEMS + 1, description="Its place, from 1; default: the end")]
Words = Annotated[str, Field(max_length=MAX_TEXT, description="Plain text. An empty line starts a paragraph")]
Setting = Annotated[str | None, Field(max_length=300)]


@operation(Effect.READ)
def get_draft(workspace: Workspace, /) -> Draft:
    """The draft of the report: its findings, headings and texts, in their order."""
    return draft_view(workspace.store)


@operation(Effect.WRITE)
def add_findings(
    workspace: Workspace,
    /,
    ids: Annotated[list[str], Field(min_length=1, max_length=MAX_ITEMS, description="Nodes or links: n12, l4")],
    *,
    field: Annotated[str | None, Field(description="Only this field of each node")] = None,
    result: Annotated[
        Literal["owners", "path"] | None,
        Field(description="The owners of each node; or one path, between two nodes or along the links"),
    ] = None,
    on: Annotated[str | None, Field(description="The date of the owners; default: the day of the report")] = None,
    position: Position = None,
) -> Draft:
    """Adds findings to the draft of the report: nodes, links, single facts, a company's owners or a path."""
    if (field and result) or (on and result != "owners"):
        raise InputError(message("report.one_kind"))
    picked = (
        [_path(workspace, ids)] if result == "path" else [_finding(workspace, each, field, result, on) for each in ids]
    )
    with workspace.store.db.transaction():
        held = set(DraftStore(workspace.store.db).items())
        new = [each for each in dict.fromkeys(picked) if each not in held]
        repeated = [message("report.already_added", count=len(picked) - len(new))] * (len(new) < len(picked))
        return draft_view(workspace.store, _add(workspace, new, position), list(repeated))


@operation(Effect.WRITE)
def add_draft_text(workspace: Workspace, /, text: Words, *, heading: bool = False, position: Position = None) -> Draft:
    """Adds a text or a heading to the draft of the report."""
    item = DraftRow("heading" if heading else "text", text=_cleaned(text))
    return draft_view(workspace.store, _add(workspace, [item], position))


@operation(Effect.WRITE)
def edit_draft_text(workspace: Workspace, /, id: str, text: Words) -> Draft:
    """Replaces the words of a text or a heading of the draft."""
    if (item := _own_item(workspace, id)).kind not in PROSE:
        raise InputError(message("report.not_text", item=id))
    DraftStore(workspace.store.db).rewrite(item.id, _cleaned(text))
    return draft_view(workspace.store)


@operation(Effect.WRITE)
def move_draft_item(workspace: Workspace, /, id: str, position: Position = None) -> Draft:
    """Moves an item of the draft to another place."""
    DraftStore(workspace.store.db).move([_item(workspace, id).id], position and position - 1)
    return draft_view(workspace.store)


@operation(Effect.WRITE)
def remove_draft_items(workspace: Workspace, /, ids: list[str]) -> Draft:
    """Takes items out of the draft. The graph is not changed."""
    DraftStore(workspace.store.db).remove([_own_item(workspace, each).id for each in ids])
    return draft_view(workspace.store)


@operation(Effect.WRITE)
def set_draft(workspace: Workspace, /, *, title: Setting = None, author: Setting = None) -> Draft:
    """Sets the report's title, or its author, who is named on it and as the typist of the facts typed here."""
    for name, text in {"title": title, "author": author}.items():
        if text is not None:
            DraftStore(workspace.store.db).set(name, " ".join(_cleaned(text).split()))
    return draft_view(workspace.store)


def _cleaned(text: str) -> str:
    return text.replace("\r\n", "\n").encode(errors="replace").decode()


def _add(workspace: Workspace, items: list[DraftRow], position: int | None) -> list[int]:
    draft = DraftStore(workspace.store.db)
    if len(draft.items()) + len(items) > MAX_ITEMS:
        raise InputError(message("report.draft_full", limit=MAX_ITEMS))
    return draft.add((replace(each, actor=workspace.actor) for each in items), position and position - 1)


def _item(workspace: Workspace, id: str) -> DraftRow:
    found = next((each for each in DraftStore(workspace.store.db).items() if f"d{each.id}" == id), None)
    if found is None:
        raise InputError(message("report.unknown_item", item=id[:40]))
    return found


def _own_item(workspace: Workspace, id: str) -> DraftRow:
    """The draft has no undo, so a model may take away only what a model added."""
    item = _item(workspace, id)
    if workspace.actor == "model" and item.actor != "model":
        raise InputError(message("report.persons_item", item=id))
    return item


def _finding(workspace: Workspace, id: str, field: str | None, result: str | None, on: str | None) -> DraftRow:
    if is_id("l", id):
        if field or result:
            raise InputError(message("report.needs_node", link=id))
        link = workspace.store.graph.link(parse_id("l", id))
        return DraftRow("link", (link.source, link.target), (link.id,))
    if result == "owners":
        owners = find_owners(workspace, id, on)
        return DraftRow("owners", (parse_id("n", owners.node.id),), text=owners.date if on else "")
    node = named_node(workspace, id)
    if field and node.metadata.get(field) in (None, "", []):
        raise InputError(message("report.unknown_field", node=f"n{node.id}", field=field, fields=list(node.metadata)))
    return DraftRow("fact", (node.id,), text=field) if field else DraftRow("node", (node.id,))


def _path(workspace: Workspace, ids: list[str]) -> DraftRow:
    """A path keeps its links, since the text around it describes those and no shorter ones that turn up later."""
    start = None
    if not all(is_id("l", each) for each in ids):
        if len(ids) != 2:
            raise InputError(message("report.not_a_path"))
        if not (found := find_path(workspace, ids[0], ids[1])).links:
            raise InputError(found.message or message("report.not_a_path"))
        start, ids = parse_id("n", found.nodes[0].id), [each.id for each in found.links]
    links = [workspace.store.graph.link(parse_id("l", each)) for each in ids]
    for first in [start] if start else [links[0].source, links[0].target]:
        nodes = [first]
        for link in links:
            if nodes[-1] not in (link.source, link.target):
                break
            nodes.append(link.target if link.source == nodes[-1] else link.source)
        else:
            return DraftRow("path", tuple(nodes), tuple(link.id for link in links))
    raise InputError(message("report.not_a_path"))
