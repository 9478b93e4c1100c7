"""The addresses that a crawl or a run left unopened."""

from graph_explorer.mcp.replies import Cursor, Reply, cursor_offset, page_of
from graph_explorer.mcp.tool import ToolCall, tool
from graph_explorer.model.crawling import SkipReason
from graph_explorer.operations.running import skipped

_AT_ONCE = 100


@tool(skipped.list_skipped)
def list_skipped(call: ToolCall, /, id: str, reason: SkipReason | None = None, cursor: Cursor = None) -> Reply:
    start = cursor_offset(cursor)
    found = skipped.list_skipped(call.workspace, id, reason, _AT_ONCE, start)
    links = (call.secrets.hidden_in(each.model_dump(exclude_none=True)) for each in found.skipped)
    return page_of("skipped", links, start, found.total)
