"""Opening one page of a document with the hits marked, as text and as a picture."""

import base64
from bisect import bisect_left, bisect_right
from contextlib import suppress
from itertools import accumulate, chain
from typing import Annotated

from pydantic import Field

from graph_explorer.ingest.page_picture import Box, Piece, can_draw
from graph_explorer.messages import joined, message
from graph_explorer.model.captures import Capture, Visit
from graph_explorer.model.errors import InputError
from graph_explorer.model.pages import PAGE_END, split_pages
from graph_explorer.model.snippets import Span
from graph_explorer.operations.finding.search import Near, OcrFacts, QueryText, ocr_view
from graph_explorer.operations.graph.nodes import NodeId, node_row
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.provenance.sources import SHOWN_CHARS, Passage
from graph_explorer.operations.views import CaptureView, View, capture_view
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.search.full_text import Search, read_query
from graph_explorer.store.search.hits import matching_pages
from graph_explorer.store.search.indexing import captured_text
from graph_explorer.store.search.query import Query

PageNumber = Annotated[int | None, Field(ge=1, description="From 1. Default: the first page that matches")]
TextHash = Annotated[str | None, Field(description="A hit's capture. Default: the node's latest text")]


class OpenedPage(View):
    page: int | None = Field(description="Null where a text has no pages")
    page_count: int
    passages: list[Passage] = Field(description="The page's text in order, with the matches marked")
    first_mark: int = Field(description="Which of the marked passages is the hit that was asked for, from 0")
    shortened: bool
    matching_pages: list[int]
    ocr: OcrFacts | None
    captures: list[CaptureView] = Field(description="All those of the same visit")
    has_picture: bool = Field(description="Whether `draw_page` can show the page itself")


class DrawnPage(View):
    jpeg: str = Field(description="In base 64")
    marks: list[Box] = Field(description="Left, top, right and bottom of each match, as fractions of the picture")


@operation(Effect.READ)
def read_page(
    workspace: Workspace,
    /,
    id: NodeId,
    page: PageNumber = None,
    text: QueryText = "",
    near: Near = False,
    sha256: TextHash = None,
    start: Annotated[int | None, Field(ge=0, description="A hit's `start`, which chooses the page")] = None,
) -> OpenedPage:
    """One page of a document's text, with the matches of a search marked. The text is checked against its hash."""
    store, query = workspace.store, _query(workspace, text, near)
    visit, capture = _text_of(workspace, id, sha256)
    whole = captured_text(capture.kind, store.evidence.read(capture.sha256))
    pages, count = list(split_pages(whole)), whole.count(PAGE_END)
    if page and page > max(count, 1):
        raise InputError(message("find.no_such_page", node=id, page=page, count=max(count, 1)))
    search = query and Search(store.db, query, None)
    matches = matching_pages(store.db, search, store.captures.record(capture)) if search else []
    place = pages[page - 1][1] if page else start if start is not None else matches[0][1] if matches else 0
    number, offset, shown = next(each for each in reversed(pages) if each[1] <= place)
    skipped = max(0, min(place - offset - SHOWN_CHARS // 10, len(shown) - SHOWN_CHARS))
    part, file = shown[skipped : skipped + SHOWN_CHARS], visit.capture("file")
    marks = _marks(query, part)
    edges = [0, *chain.from_iterable(marks), len(part)]
    pieces = ((part[edges[at] : edges[at + 1]], at % 2 == 1) for at in range(len(edges) - 1))
    return OpenedPage(
        page=number,
        page_count=count,
        passages=[Passage(text=piece, marked=marked) for piece, marked in pieces if piece],
        first_mark=sum(end <= place - offset - skipped for _, end in marks),
        shortened=len(shown) > SHOWN_CHARS,
        matching_pages=sorted({each for each, _ in matches if each}),
        ocr=ocr_view(visit.ocr.get(str(number or 0))),
        captures=[capture_view(store, each) for each in visit.captures],
        has_picture=bool(file and can_draw(file.media_type) and (number or file.media_type.startswith("image/"))),
    )


@operation(Effect.READ)
def draw_page(
    workspace: Workspace,
    /,
    id: NodeId,
    page: PageNumber = None,
    text: QueryText = "",
    near: Near = False,
    sha256: TextHash = None,
) -> DrawnPage:
    """One page of a PDF or a scan as a picture, with the place of each match. For a scan, that takes some seconds."""
    from graph_explorer.ingest import page_picture
    from graph_explorer.ingest.ocr.options import OcrOptions

    evidence, query, (visit, _) = (
        workspace.store.evidence,
        _query(workspace, text, near),
        _text_of(workspace, id, sha256),
    )
    file = visit.capture("file")
    if file is None or not can_draw(file.media_type):
        raise InputError(message("find.not_drawn"))
    if evidence.problem_with(file.sha256):
        evidence.read(file.sha256)  # raises the error that says what is wrong
    read_by_ocr = query and visit.ocr.get(str(page or 0))
    ocr = OcrOptions.from_settings(workspace.home, read_by_ocr[:1]) if read_by_ocr else None
    jpeg, pieces = page_picture.draw_page(evidence.path(file.sha256), file.media_type, page or 1, ocr)
    marks = _boxes(pieces, _marks(query, "".join(piece for piece, _ in pieces)))
    return DrawnPage(jpeg=base64.b64encode(jpeg).decode(), marks=marks)


def _query(workspace: Workspace, text: str, near: bool) -> Query | None:
    with suppress(InputError):  # the page opens also when there is nothing to mark
        return read_query(workspace.store.db, text, near=near)
    return None


def _text_of(workspace: Workspace, id: str, sha256: str | None) -> tuple[Visit, Capture]:
    store = workspace.store
    visits = list(chain.from_iterable(store.sources.readings(store.graph.group(node_row(workspace, id).id))))
    for visit in visits:
        for capture in filter(None, (visit.capture("text"), visit.capture("dom"))):
            if sha256 in (None, capture.sha256):
                return visit, capture
    reason = visits[0].unread if visits else None
    raise InputError(joined(message("find.nothing_to_read", node=id), reason))


def _marks(query: Query | None, text: str) -> list[Span]:
    """Returns the matches in order, with those that overlap as one."""
    marks: list[Span] = []
    for start, end in sorted(chain.from_iterable(query.spans(text))) if query else ():
        if marks and start < marks[-1][1]:
            start, end = marks[-1][0], max(end, marks.pop()[1])
        marks.append((start, end))
    return marks


def _boxes(pieces: list[Piece], marks: list[Span]) -> list[Box]:
    """Returns one box for each word of a match, since a phrase can run over the end of a line."""
    starts, boxes = [0, *accumulate(len(text) for text, _ in pieces)], list[Box]()
    for start, end in marks:
        last: Box | None = None
        for text, box in pieces[bisect_right(starts, start) - 1 : bisect_left(starts, end)]:
            if box and last:
                box = min(last[0], box[0]), min(last[1], box[1]), max(last[2], box[2]), max(last[3], box[3])
                boxes[-1] = box
            elif box:
                boxes.append(box)
            last = box if text else None
    return boxes
