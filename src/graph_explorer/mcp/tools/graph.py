"""Finding, reading and adding nodes."""

from typing import Annotated, Any

from pydantic import Field

from graph_explorer.mcp.existing_nodes import resolve_values
from graph_explorer.mcp.replies import (
    ITEM_CHARS,
    Cursor,
    Reply,
    as_text,
    cursor_offset,
    first_that_fit,
    next_cursor,
    page_of,
    page_of_text,
    size,
    within,
)
from graph_explorer.mcp.tool import ToolCall, tool
from graph_explorer.messages import joined
from graph_explorer.model.errors import InputError, suggestion
from graph_explorer.operations.finding import pages, search
from graph_explorer.operations.graph import edits, nodes, reasoning
from graph_explorer.operations.views import CaptureView, Node, Source

_AT_ONCE = 100
_HITS_SHOWN = 24
_LINKS_SHOWN = 12
_FIELD_CHARS = 1_200
_NO_MATCH = (
    "No node has all these words. Try fewer, or word~ for near spellings. "
    "OR is no operator here, and ids are for get_node. "
    "Only what the project holds was searched; run_enricher fetches pages and searches the web."
)
Values = Annotated[list[str], Field(min_length=1, max_length=100, description="Addresses, e-mails, domains, names...")]


@tool(search.find_nodes)
def find_nodes(
    call: ToolCall,
    /,
    text: search.QueryText = "",
    type: str | None = None,
    cursor: Cursor = None,
    tag: str | None = None,
    sort: Annotated[str | None, Field(description="A field to order the list by")] = None,
    descending: bool = False,
) -> Reply:
    """Searches the project's labels, fields and captured text, best match first. With no `text`, lists its nodes."""
    start, is_search = cursor_offset(cursor), bool(text.strip("* "))
    if is_search and (tag or sort or descending):
        raise InputError("`tag`, `sort` and `descending` are for listing nodes. Leave out `text`, or leave out those.")
    if is_search:
        return _search(call, text, type, start)
    found = nodes.list_nodes(call.workspace, type, tag, _AT_ONCE, start, sort, descending)
    advice = "get_node shows one." if found.total else "There is none. add_nodes adds one."
    return page_of("nodes", map(brief, found.nodes), start, found.total) | {"next": advice}


def _search(call: ToolCall, text: str, type: str | None, start: int) -> Reply:
    found = search.find_nodes(call.workspace, text, type, _AT_ONCE, start, max_hits=500, max_unread=10)
    hits: dict[str, list[Reply]] = {node.id: [] for node in found.nodes}
    for hit in found.hits:
        shown = {"node": hit.node, "page": hit.page, "snippet": hit.snippet[:600]}
        hits[hit.node].append(call.secrets.hidden_in(shown | ({"ocr": hit.ocr.model_dump()} if hit.ocr else {})))
    most = max(_HITS_SHOWN // (len(hits) or 1), 2)
    kept = first_that_fit(((within(brief(node), 1_000), hits[node.id][:most]) for node in found.nodes), room=9_000)
    advice = "get_node shows one, and read_page reads the page of a hit." if found.total else _NO_MATCH
    cut = [node["id"] for node, own in kept if len(own) < len(hits[node["id"]])]
    unread = [{"node": each.node, "label": each.label, "reason": each.reason} for each in found.searched.unread]
    return {
        "nodes": [node for node, _ in kept],
        "total": found.total,
        **next_cursor(start, len(kept), found.total),
        "hits": within([hit for _, own in kept for hit in own], 9_500),
        **({"with_more_hits": cut} if cut else {}),
        "message": found.message,
        **({"unread": within(unread, 2_500)} if unread else {}),
        "next": advice,
    }


@tool(pages.read_page)
def read_page(call: ToolCall, /, id: str, page: int | None = None, text: str = "", cursor: Cursor = None) -> Reply:
    """One page of a document's text. With the `text` of a search, it also lists all the pages that match."""
    found = pages.read_page(call.workspace, id, page, text)
    about = found.model_dump(include={"page", "page_count", "ocr"}, exclude_none=True)
    matching = {"matching_pages": within(found.matching_pages, 1_500)} if found.matching_pages else {}
    shown = call.secrets.hidden_in("".join(each.text for each in found.passages))
    cut = {"next": "This is a part of a long text. read_capture reads all of it."} if found.shortened else {}
    return about | matching | page_of_text("text", shown, cursor_offset(cursor)) | cut


@tool(nodes.get_node)
def get_node(
    call: ToolCall,
    /,
    id: str,
    field: Annotated[str | None, Field(description="Read this one field whole, in pages")] = None,
    cursor: Cursor = None,
) -> Reply:
    """One node: its fields and where each came from, its first links, and its latest captures."""
    node, start = nodes.get_node(call.workspace, id, _LINKS_SHOWN), cursor_offset(cursor)
    metadata: dict[str, Any] = call.secrets.hidden_in(node.metadata)
    if field is not None:
        return {"id": node.id, "field": field} | _whole_field(node.id, metadata, field, start)
    latest = {source.field: source for source in node.sources}
    latest |= {name: each.sources[-1] for name, values in node.conflicts.items() for each in values if each.shown}
    entries = first_that_fit(
        (
            (name[:200], within(value, _FIELD_CHARS), _source(latest[name]) if name in latest else None)
            for name, value in list(metadata.items())[start:]
        ),
        room=7_000,
    )
    advice = ["read_capture reads its page."] if node.captures else []
    if cut := [name for name, value, _ in entries if value != metadata.get(name)]:
        advice.append(f"Cut short, and read whole with `field`: {', '.join(cut)}.")
    conflicts = {
        name[:200]: [{"value": within(each.value, 300), "source": _source(each.sources[-1])} for each in values]
        for name, values in node.conflicts.items()
    }
    if conflicts:
        advice.append("Sources disagree: tell the person. choose_value records their choice.")
    if node.link_count > len(node.links):
        advice.append("neighbours lists all its links.")
    return {
        **brief(node),
        "metadata": {name: value for name, value, _ in entries},
        "sources": [source for _, _, source in entries if source],
        **{name: within(values, 700) for name, values in (("tags", node.tags), ("notes", node.notes)) if values},
        **({"conflicts": within(call.secrets.hidden_in(conflicts), 3_000)} if conflicts else {}),
        "links": within([_link(each) for each in node.links], 3_000),
        "link_count": node.link_count,
        "captures": within([capture(each) for each in node.captures[:6]], 2_000),
        **next_cursor(start, len(entries), len(metadata)),
        "next": within(" ".join(advice) or "list_enrichers says what can run on its type.", 500),
    }


@tool(nodes.neighbours)
def neighbours(call: ToolCall, /, id: str, cursor: Cursor = None) -> Reply:
    start = cursor_offset(cursor)
    found = nodes.neighbours(call.workspace, id, _AT_ONCE, start)
    return page_of("links", map(_link, found.links), start, found.total) | {"next": "get_node shows one."}


@tool(reasoning.find_shared)
def find_shared(call: ToolCall, /, ids: list[str] | None = None, overlap: bool = False, cursor: Cursor = None) -> Reply:
    """Pairs of nodes that share a linked node or a postal address, rarest first."""
    start = cursor_offset(cursor)
    found = reasoning.find_shared(call.workspace, ids, overlap=overlap, limit=start + _AT_ONCE)
    ties = (
        {"a": brief(tie.a), "b": brief(tie.b), "shared": brief(tie.shared), "overlap": tie.overlap}
        for tie in found.ties[start:]
    )
    return page_of("ties", ties, start, found.total) | {"warnings": found.warnings, "next": "get_node shows one."}


@tool(edits.set_fields)
def choose_value(call: ToolCall, /, id: nodes.NodeId, field: str, value: str) -> Reply:
    """Shows the one of a field's `conflicts` that the person chose."""
    rivals = [each.value for each in nodes.get_node(call.workspace, id, 0).conflicts.get(field, ())]
    chosen = [each for each in rivals if value in (each, as_text(each))]
    if not chosen:
        raise InputError(f"{value!r} is not among the conflicting values of {field!r}. get_node lists them.")
    edit = edits.set_fields(call.workspace, id, {field: chosen[0]})
    return {"run": edit.run, "next": f"undo_run takes {edit.run} back."}


@tool(edits.add_nodes, resolve=resolve_values)
def add_nodes(
    call: ToolCall,
    /,
    values: Values,
    type: str | None = None,
    fields: Annotated[dict[str, Any] | None, Field(description="Field names and their values")] = None,
) -> Reply:
    """Adds nodes, and fetches nothing. An address, e-mail or domain that is already there stays one node."""
    edit = edits.add_nodes(call.workspace, values, type, fields)
    return {
        "run": edit.run,
        "nodes": [_added(node, 12_000 // len(edit.nodes)) for node in edit.nodes],
        "warnings": within(edit.warnings, 1_000),
        "next": f"run_enricher takes these ids. undo_run takes {edit.run} back.",
    }


def brief(node: Node) -> Reply:
    """A captured page is labelled by its title, so its address is given too."""
    url = node.metadata.get("url")
    address = {"url": within(url, 600)} if url and url != node.label else {}
    return {"id": node.id, "type": node.type, "label": node.label, **address}


def _added(node: Node, room: int) -> Reply:
    """However many nodes were added, each one is listed with its id."""
    named = {"id": node.id, "type": node.type}
    return brief(node) if size(brief(node)) <= room else named | {"label": within(node.label, room - size(named) - 14)}


def capture(stored: CaptureView) -> Reply:
    return stored.model_dump(include={"kind", "sha256", "captured_at", "profile", "logged_in"})


def _link(link: nodes.Neighbour) -> Reply:
    fields = {"fields": within(link.fields, 600)} if link.fields else {}
    fields |= link.model_dump(include={"start", "end"}, exclude_none=True)
    return {"direction": link.direction, "relation": link.relation, **fields, "node": brief(link.node)}


def _source(source: Source) -> Reply:
    cited = {"capture": source.capture.sha256, "at": within(source.locator, 200)} if source.capture else {}
    return {"field": source.field[:200], "by": source.enricher or source.origin, "run": source.run, **cited}


def _whole_field(id: str, metadata: dict[str, Any], field: str, start: int) -> Reply:
    if field not in metadata:
        raise InputError(joined(f"{id} has no field {field!r}.", suggestion(field, metadata), "get_node lists them."))
    value = metadata[field]
    if isinstance(value, list) and all(size(item) <= ITEM_CHARS for item in value):
        return page_of("items", value[start:], start, len(value))
    return page_of_text("untrusted_text", value if isinstance(value, str) else as_text(value), start)
