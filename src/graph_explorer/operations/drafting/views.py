"""How the draft is shown, and what each of its items stands for today."""

from typing import NamedTuple

from pydantic import Field

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.identity import shorten_label
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.views import View
from graph_explorer.resolution.link_fields import telling_fields
from graph_explorer.store.drafts import PROSE, DraftRow, DraftStore, ItemKind
from graph_explorer.store.queries.graph import LinkRow, NodeRow
from graph_explorer.store.store import Store


class DraftItem(View):
    id: str
    kind: ItemKind
    text: str = Field(description="The words of a heading or a text, the field of a fact, or the date of the owners")
    label: Text = Field(description="Says what a finding is about")
    nodes: list[str]
    links: list[str]
    actor: str = Field(description="Who added it: person or model")
    missing: bool = Field(description="Whether the finding was deleted or undone after it was picked")


class Draft(ViewWithMessages):
    title: str
    author: str
    items: list[DraftItem]
    added: list[str] = Field(description="The items that this call added")
    warnings: list[Text]


class Subject(NamedTuple):
    nodes: list[NodeRow]
    links: list[LinkRow]


def subject_of(store: Store, item: DraftRow) -> Subject | None:
    """Follows merges. Returns None if any part of the finding is no longer in the project."""
    try:
        nodes, links = list(map(store.graph.node, item.nodes)), list(map(store.graph.link, item.links))
    except InputError:
        return None
    if not nodes or (item.kind == "fact" and nodes[0].metadata.get(item.text) in (None, "", [])):
        return None
    return Subject(nodes, links)


def draft_view(store: Store, added: list[int] | None = None, warnings: list[str] | None = None) -> Draft:
    draft = DraftStore(store.db)
    items = [_item_view(store, each) for each in draft.items()]
    missing = [each.id for each in items if each.missing]
    warnings = [*(warnings or ()), *([message("report.missing_findings", items=missing)] if missing else [])]
    return Draft(**draft.settings(), items=items, added=[f"d{each}" for each in added or ()], warnings=warnings)


def _item_view(store: Store, item: DraftRow) -> DraftItem:
    subject, is_prose = subject_of(store, item), item.kind in PROSE
    nodes = [each.id for each in subject.nodes] if subject else item.nodes
    return DraftItem(
        id=f"d{item.id}",
        kind=item.kind,
        text=item.text,
        label="" if is_prose else _label(item, subject),
        nodes=[f"n{each}" for each in nodes],
        links=[f"l{each}" for each in item.links],
        actor=item.actor,
        missing=subject is None and not is_prose,
    )


def _label(item: DraftRow, subject: Subject | None) -> str:
    if subject is None:
        return message("report.item_missing")
    first, last = subject.nodes[0].label, subject.nodes[-1].label
    if item.kind == "link":
        link = subject.links[0]
        values = telling_fields(link.relation, link.fields, [first, last]).values()
        details = ", ".join(str(each) for each in values if isinstance(each, str | int | float))
        return f"{first} → {last}" + (details and f" ({shorten_label(details)})")
    return f"{first} … {last}" if item.kind == "path" else first
