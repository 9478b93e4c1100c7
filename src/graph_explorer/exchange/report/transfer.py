"""Carrying the draft of the report in our own JSON, so that it is there again after an import."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, model_validator

from graph_explorer.messages import message
from graph_explorer.store.drafts import MAX_ITEMS, MAX_TEXT, PROSE, DraftRow, DraftStore, ItemKind


class _Item(BaseModel):
    kind: ItemKind
    nodes: list[Annotated[str, Field(pattern=r"^n\d{1,18}$")]]
    links: list[Annotated[str, Field(pattern=r"^l\d{1,18}$")]]
    text: str = Field(max_length=4 * MAX_TEXT)  # masking can lengthen it
    actor: Literal["person", "model"]

    @model_validator(mode="after")
    def _links_fit_kind(self) -> "_Item":
        if self.nodes and bool(self.links) != (self.kind in ("link", "path")):
            raise ValueError("a link or a path has links, and no other item does")
        return self


class DraftRecord(BaseModel):
    title: str = Field(default="", max_length=3_000)
    items: list[_Item] = Field(default=[], max_length=MAX_ITEMS)


def exported_draft(draft: DraftStore, masked: Callable[[str], str]) -> dict[str, Any] | None:
    """The author is left out, since it also names who types the facts of the project that holds it."""
    items = [
        {
            "kind": each.kind,
            "nodes": [f"n{node}" for node in each.nodes],
            "links": [f"l{link}" for link in each.links],
            "text": masked(each.text),
            "actor": each.actor,
        }
        for each in draft.items()
    ]
    return {"title": masked(draft.settings()["title"]), "items": items} if items else None


def import_draft(draft: DraftStore, record: DraftRecord, local_id: Callable[[str], int | None]) -> list[str]:
    """Adds the items that the project's draft lacks after its own, and returns warnings."""
    held = draft.items()
    new = [row for each in record.items if (row := _row(each, local_id)) not in held]
    if len(held) + len(new) > MAX_ITEMS:
        return [message("report.draft_too_long", limit=MAX_ITEMS)]
    if new:
        draft.add(new)
    if record.title and not draft.settings()["title"]:
        draft.set("title", record.title)
    return []


def _row(item: _Item, local_id: Callable[[str], int | None]) -> DraftRow:
    """A finding that the file does not hold has no nodes, and so counts as missing."""
    nodes, links = (tuple(filter(None, map(local_id, ids))) for ids in (item.nodes, item.links))
    if item.kind in PROSE or (len(nodes), len(links)) != (len(item.nodes), len(item.links)):
        nodes = links = ()
    return DraftRow(item.kind, nodes, links, item.text, item.actor)
