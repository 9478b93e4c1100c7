"""The tools, by name."""

from graph_explorer.mcp.tool import Tool
from graph_explorer.mcp.tools import (
    browser,
    captures,
    catalogue,
    editing,
    exchange,
    graph,
    ingesting,
    owners,
    review,
    runs,
    screening,
    selectors,
    skipped,
)

TOOLS = {
    each.name: each
    for module in (graph, owners, review, captures, catalogue, runs, ingesting, skipped, screening, selectors, browser)
    for each in vars(module).values()
    if isinstance(each, Tool)
}
