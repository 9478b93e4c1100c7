"""Opening a source: the visit that a capture belongs to, its text with the value marked, and the page itself."""

import difflib
import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

from pydantic import Field, JsonValue

from graph_explorer.messages import message
from graph_explorer.model import captures
from graph_explorer.model.decoding import decode_served
from graph_explorer.model.errors import InputError
from graph_explorer.model.ids import parse_id
from graph_explorer.model.network_log import read_network_log
from graph_explorer.operations.graph.nodes import Neighbour, NodeId, node_row
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.provenance.evidence import Damage, Hash, get_capture, verify_captures
from graph_explorer.operations.views import CaptureView, Source, View, capture_view, link_view, node_view, source_views
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.queries.canvas import Canvas

SHOWN_CHARS = 200_000
COMPARED_LINES = 5_000
Locator = Annotated[str, Field(max_length=10_000, description="As a source gives it")]


class LinkDetail(Neighbour):
    sources: list[Source]


class SavedVisit(View):
    url: str
    captured_at: str
    captures: list[CaptureView]


class VisitList(View):
    visits: list[SavedVisit]


class Passage(View):
    text: str
    marked: bool


class OpenedSource(View):
    page: str | None = Field(description="The node whose visit this was")
    captures: list[CaptureView] = Field(description="All those of the same visit")
    passages: list[Passage] = Field(description="The text in order, with the value marked")
    found: bool = Field(description="Whether the text spells the value")
    shortened: bool
    problems: list[Damage] = Field(description="The files of this visit that are changed or missing")


class SavedPage(View):
    pieces: list[tuple[int, int, str, dict[str, str], str]] = Field(
        description="In document order: parent's number, own number, tag, attributes, text. Nothing in them is active"
    )
    marked: list[int]


class TextLine(View):
    change: Literal["same", "added", "removed", "skipped"]
    text: str


class TextChanges(View):
    lines: list[TextLine]
    shortened: bool


@operation(Effect.READ)
def get_link(workspace: Workspace, /, id: Annotated[str, Field(description="A link's id, such as l4")]) -> LinkDetail:
    """One link, with the node that it points to and its sources."""
    store = workspace.store
    link = store.graph.link(parse_id("l", id))
    sources = source_views(store, store.sources.of_links([link.id]))
    target = node_view(store.graph.node(link.target))
    return LinkDetail(**dict(link_view(link)), direction="out", node=target, sources=sources)


@operation(Effect.READ)
def list_visits(workspace: Workspace, /, id: NodeId) -> VisitList:
    """The pages that a node's latest 100 readings captured, newest first."""
    store = workspace.store
    readings = store.sources.readings(store.graph.group(node_row(workspace, id).id), 100)
    visits = {(visit.captured_at, visit.url): visit for reading in readings for visit in reading}.values()
    saved = [
        SavedVisit(url=each.url, captured_at=each.captured_at, captures=[capture_view(store, c) for c in each.captures])
        for each in visits
    ]
    return VisitList(visits=saved)


@operation(Effect.READ)
def open_source(
    workspace: Workspace,
    /,
    sha256: Hash,
    captured_at: str,
    node: NodeId | None = None,
    task: str | None = None,
    locator: Locator = "",
    value: JsonValue = None,
) -> OpenedSource:
    """A cited capture with the rest of its visit. The bytes are checked against their hash."""
    from graph_explorer.recipes.pointing.cited import cited_spans

    get_capture(workspace, sha256)
    page, visit = _visit_with(workspace, sha256, captured_at, node, task)
    cited = next(each for each in visit if each.sha256 == sha256)
    workspace.store.evidence.read(sha256)
    text, spans = "", []
    for candidate, region in _texts(workspace, cited, visit, locator, value):
        chars = re.fullmatch(r"chars (\d+)-(\d+)", locator)
        spans = [(int(chars[1]), int(chars[2]))] if chars else cited_spans(candidate, value, region)
        text = candidate if spans or not text else text
        if spans or (text and value is None):
            break
    return OpenedSource(
        page=None if page is None else f"n{page}",
        captures=[capture_view(workspace.store, each) for each in visit],
        passages=_passages(text, spans or _cited_line(text, locator)),
        found=bool(spans),
        shortened=len(text) > SHOWN_CHARS,
        problems=verify_captures(workspace.store.evidence, visit).problems,
    )


@operation(Effect.READ)
def show_page(
    workspace: Workspace,
    /,
    dom: Hash,
    network: Annotated[str | None, Field(description="The same visit's `network` capture, for its styles")] = None,
    locator: Locator = "",
    value: JsonValue = None,
) -> SavedPage:
    """A `dom` capture as the extractor parses it, with scripts and addresses taken out and the value marked."""
    from graph_explorer.extract.documents import parse_html
    from graph_explorer.recipes.pointing.cited import cited_elements
    from graph_explorer.recipes.pointing.inert_page import inert_pieces
    from graph_explorer.recipes.pointing.resources import Resources

    read, url = workspace.store.evidence.read, get_capture(workspace, dom).url
    if network is not None and get_capture(workspace, network).kind != "network":
        raise InputError(message("capture.not_network", sha256=network))
    root = parse_html(read(dom), url)
    pieces: list[Any] = inert_pieces(root, Resources(read_network_log(read(network)) if network else (), read))
    cited = set(cited_elements(root, locator, value))
    return SavedPage(pieces=pieces, marked=[number for number, each in enumerate(root.iter()) if each in cited])


@operation(Effect.READ)
def compare_captures(workspace: Workspace, /, before: Hash, after: Hash) -> TextChanges:
    """The lines of text that differ between two captures, with a little of what surrounds them."""
    old, new = (_lines_of(workspace, _stored(workspace, each)) for each in (before, after))
    lines: list[TextLine] = []
    for group in difflib.SequenceMatcher(None, old[:COMPARED_LINES], new[:COMPARED_LINES]).get_grouped_opcodes(2):
        lines += [TextLine(change="skipped", text="")] if lines else []
        for kind, old_start, old_end, new_start, new_end in group:
            same = kind == "equal"
            lines += [TextLine(change="same" if same else "removed", text=each) for each in old[old_start:old_end]]
            lines += [TextLine(change="added", text=each) for each in new[new_start:new_end] if not same]
    return TextChanges(lines=lines, shortened=max(len(old), len(new)) > COMPARED_LINES)


def _stored(workspace: Workspace, sha256: str) -> captures.Capture:
    return captures.Capture(**get_capture(workspace, sha256).model_dump(exclude={"path"}))


def _visit_with(
    workspace: Workspace, sha256: str, captured_at: str, node: str | None, task: str | None
) -> tuple[int | None, Sequence[captures.Capture]]:
    """A fact can cite a visit of its own node, of its task's target, or one that belongs to no node."""
    store = workspace.store
    target, of_task = (task and Canvas(store.db).task(parse_id("t", task))) or (None, [])
    for owner in store.graph.visible([each for each in (node and parse_id("n", node), target) if each]):
        for visit in (each for reading in store.sources.readings(store.graph.group(owner.id)) for each in reading):
            if any((each.sha256, each.captured_at) == (sha256, captured_at) for each in visit.captures):
                return owner.id, visit.captures
    together = [each for each in store.captures.by_id(of_task).values() if each.captured_at == captured_at]
    return None, together if any(each.sha256 == sha256 for each in together) else [_stored(workspace, sha256)]


def _texts(
    workspace: Workspace, cited: captures.Capture, visit: Sequence[captures.Capture], locator: str, value: JsonValue
) -> Iterator[tuple[str, str]]:
    """Yields the texts to search for the value, most readable first, each with the part that the locator names."""
    from graph_explorer.extract.documents import element_text, parse_html, text_lines
    from graph_explorer.recipes.pointing.cited import cited_elements

    is_page = cited.kind in ("dom", "response", "screenshot")
    for dom in (each for each in visit if each.kind == "dom" and is_page):
        root = parse_html(workspace.store.evidence.read(dom.sha256))
        place = "".join(element_text(each, visible=True) for each in cited_elements(root, locator, value)[:1])
        yield "\n".join(text_lines(root)), place
    row = re.search(r"\b(?:line|row) (\d+)", locator)
    for capture in (cited, *(each for each in visit if each.kind == "text")):
        text = _decoded(workspace, capture)
        yield text, "".join(text.split("\n")[int(row[1]) - 1 :][:1]) if row else ""


def _lines_of(workspace: Workspace, capture: captures.Capture) -> list[str]:
    from graph_explorer.extract.documents import parse_html, text_lines

    if capture.kind == "dom":
        return text_lines(parse_html(workspace.store.evidence.read(capture.sha256)))
    return _decoded(workspace, capture).splitlines()


def _decoded(workspace: Workspace, capture: captures.Capture) -> str:
    """Returns an empty string for a capture that is not text."""
    data = workspace.store.evidence.read(capture.sha256)
    return "" if data.startswith((b"%PDF", b"PK\x03")) else decode_served(data).text


def _cited_line(text: str, locator: str) -> list[tuple[int, int]]:
    """Where the value is not spelt as it is stored, a long file still opens at the line that is cited."""
    number = re.match(r"(?:line|row) (\d{1,9})\b", locator)
    lines = text.split("\n", int(number[1]))[: int(number[1])] if number else []
    if not number or not 0 < int(number[1]) == len(lines):
        return []
    start = sum(len(each) + 1 for each in lines[:-1])
    return [(start, start + min(len(lines[-1]), SHOWN_CHARS // 2))]


def _passages(text: str, spans: list[tuple[int, int]]) -> list[Passage]:
    start = max(0, spans[0][0] - SHOWN_CHARS // 2) if spans and len(text) > SHOWN_CHARS else 0
    edges = [start, *(edge for span in spans if span[1] <= start + SHOWN_CHARS for edge in span), start + SHOWN_CHARS]
    parts = ((text[edges[index] : edges[index + 1]], index % 2 == 1) for index in range(len(edges) - 1))
    return [Passage(text=part, marked=marked) for part, marked in parts if part]
