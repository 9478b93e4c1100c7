"""The shapes that operations return, which are also the JSON of the commands."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from graph_explorer.model import captures
from graph_explorer.store.queries.graph import LinkRow, NodeRow
from graph_explorer.store.queries.sources import SourceRow
from graph_explorer.store.store import Store


class View(BaseModel):
    """The base of every result. Its schema is built at first use, which keeps commands quick to start."""

    model_config = ConfigDict(defer_build=True, json_schema_serialization_defaults_required=True)


class Node(View):
    id: str
    type: str
    label: str
    metadata: dict[str, Any]
    tags: list[str] = Field(default_factory=list)
    notes: list[str] = Field(default_factory=list)


class LinkView(View):
    id: str
    source: str
    relation: str
    target: str
    fields: dict[str, Any]
    start: str | None = Field(default=None, description="Since when the link holds: 2019, 2019-03 or 2019-03-14")
    end: str | None = Field(default=None, description="Until when it held; null if it lasts or the end is not known")


class CaptureView(View):
    kind: captures.CaptureKind
    url: str
    path: str
    sha256: str
    captured_at: str
    profile: str | None
    logged_in: bool
    media_type: str
    size: int


class Source(View):
    """Who asserted one value or link, when, and from which bytes."""

    field: str = Field(description="The field, or `@link`, `@type`, `@label`, `@tag` or `@note`")
    value: Any
    link: str | None
    run: str
    task: str | None
    origin: str = Field(description="person, model, import or enricher")
    enricher: str | None
    observed_at: str
    capture: CaptureView | None
    locator: str = Field(description="The selector, path, row or `chars START-END` within the capture")


def node_view(row: NodeRow) -> Node:
    return Node(id=f"n{row.id}", type=row.type, label=row.label, metadata=row.metadata, tags=row.tags, notes=row.notes)


def link_view(row: LinkRow) -> LinkView:
    source, target, dates = f"n{row.source}", f"n{row.target}", row.period._asdict()
    return LinkView(id=f"l{row.id}", source=source, relation=row.relation, target=target, fields=row.fields, **dates)


def capture_view(store: Store, capture: captures.Capture) -> CaptureView:
    return CaptureView(**vars(capture), path=str(store.evidence.path(capture.sha256, capture.media_type)))


def source_views(store: Store, rows: list[SourceRow]) -> list[Source]:
    cited = {capture: capture_view(store, capture) for capture in {row.capture for row in rows} if capture}
    return [
        Source(
            field=row.field,
            value=row.value,
            link=None if row.link is None else f"l{row.link}",
            run=f"r{row.run}",
            task=None if row.task is None else f"t{row.task}",
            origin=row.origin,
            enricher=row.enricher,
            observed_at=row.observed_at,
            capture=cited[row.capture] if row.capture else None,
            locator=row.locator,
        )
        for row in rows
    ]
