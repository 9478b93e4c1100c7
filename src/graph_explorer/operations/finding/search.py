"""Searching labels, fields and text, and saying how much was searched."""

from typing import Annotated

from pydantic import Field

from graph_explorer.messages import joined, message
from graph_explorer.operations.graph.nodes import Limit, NodeList, Offset, TypeFilter, type_names
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import View, node_view
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.facts import encode
from graph_explorer.store.search.documents import searched_totals, unread_documents
from graph_explorer.store.search.full_text import Search, read_query
from graph_explorer.store.search.hits import find_hits
from graph_explorer.store.store import Store

QueryText = Annotated[
    str,
    Field(
        max_length=2000,
        description="Words that must all occur. Quotes make a phrase, -word excludes, word~ allows near spellings",
    ),
]
Near = Annotated[bool, Field(description="Allow near spellings of every word, for the errors of OCR")]


class OcrFacts(View):
    language: str
    confidence: float | None = Field(description="From 0 to 1")


class Hit(View):
    node: str
    page: int | None = Field(description="From 1; null where a text has no pages")
    snippet: str
    marks: list[tuple[int, int]] = Field(description="Where the matches start and end in the snippet, in characters")
    ocr: OcrFacts | None = Field(description="Set when the page's text came from OCR, and so can be misread")
    sha256: str = Field(description="The capture that holds the text")
    start: int = Field(description="Where the match is in that text, in characters")


class UnreadDocument(ViewWithMessages):
    node: str
    label: str
    reason: Text
    partly: bool = Field(description="Whether a part of it was read and searched")


class Searched(View):
    documents: int = Field(description="The files and web pages whose text was searched")
    pages: int = Field(description="A text with no pages counts as one")
    unread_total: int = Field(description="The documents that could not be read at all")
    partly_read_total: int
    unread: list[UnreadDocument] = Field(description="Those of both kinds, up to `max_unread`")


class SearchResult(NodeList, ViewWithMessages):
    hits: list[Hit] = Field(description="The pages of `nodes` whose text matches, up to `max_hits`")
    hit_total: int = Field(description="How many hits `nodes` have")
    searched: Searched
    message: Text = Field(description="What was found, in how much text, and what could not be read")


@operation(Effect.READ)
def find_nodes(
    workspace: Workspace,
    /,
    text: QueryText,
    type: TypeFilter = None,
    limit: Limit = 100,
    offset: Offset = 0,
    near: Near = False,
    max_hits: Limit = 200,
    max_unread: Limit = 100,
) -> SearchResult:
    """Searches labels, metadata and captured text, best match first. Case and accents are ignored."""
    store, names = workspace.store, type_names(workspace, type)
    types = None if names is None else encode(names)
    with store.db.snapshot():
        search = Search(store.db, read_query(store.db, text, near=near), types)
        ids, total = search.nodes(limit, offset)
        hits, hit_total = find_hits(store.db, search, ids, max_hits)
        captures = store.captures.by_id({hit.capture for hit in hits})
        searched, nodes = _searched(store, types, max_unread), store.graph.visible(ids)
    return SearchResult(
        nodes=list(map(node_view, nodes)),
        total=total,
        hits=[
            Hit(
                node=f"n{hit.node}",
                page=hit.page,
                snippet=hit.snippet.text,
                marks=hit.snippet.marks,
                ocr=ocr_view(hit.ocr),
                sha256=captures[hit.capture].sha256,
                start=hit.start,
            )
            for hit in hits
        ],
        hit_total=hit_total,
        searched=searched,
        message=_summary(total, searched),
    )


def ocr_view(facts: tuple[str, float | None] | None) -> OcrFacts | None:
    return OcrFacts(language=facts[0], confidence=facts[1]) if facts else None


def _searched(store: Store, types: str | None, most: int) -> Searched:
    totals, unread = searched_totals(store.db, types), unread_documents(store.db, types, most)
    nodes = store.graph.nodes(each.node for each in unread)
    return Searched(
        documents=totals.documents,
        pages=totals.pages,
        unread_total=totals.unread,
        partly_read_total=totals.partly_read,
        unread=[
            UnreadDocument(node=f"n{each.node}", label=nodes[each.node].label, reason=each.reason, partly=each.partly)
            for each in unread
        ],
    )


def _summary(total: int, searched: Searched) -> str:
    code = ("find.found" if total else "find.no_hits") + ("_with_unread" if searched.unread_total else "")
    summary = message(code, total=total, documents=searched.documents, unread=searched.unread_total)
    partly = searched.partly_read_total
    return joined(summary, message("find.partly_read", count=partly)) if partly else summary
