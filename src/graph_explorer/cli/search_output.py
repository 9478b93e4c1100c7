"""Search results, for people."""

from typing import TYPE_CHECKING

from graph_explorer.cli.node_output import node_table
from graph_explorer.cli.terminal import brief, console, say, styled

if TYPE_CHECKING:
    from graph_explorer.operations.finding.search import Hit, SearchResult


def print_search(result: "SearchResult") -> None:
    if result.nodes:
        node_table(result.nodes)
    labels, shown, out = {node.id: node.label for node in result.nodes}, None, console()
    for hit in result.hits:
        if hit.node != shown:
            shown = hit.node
            out.print(styled(f"\n{hit.node}  {brief(labels[hit.node])}", "bold"), soft_wrap=True)
        snippet = styled(hit.snippet)
        for start, end in hit.marks:
            snippet.stylize("bold reverse", start, end)
        out.print(styled(f"  {_place(hit)}", "dim") + snippet, soft_wrap=True)
    if result.hits:
        say()
    if len(result.hits) < result.hit_total:
        say(f"{len(result.hits):,} of {result.hit_total:,} hits. --max-hits shows more.", "dim")
    if len(result.nodes) < result.total:
        say(f"{len(result.nodes):,} of {result.total:,} nodes. --limit and --offset show others.", "dim")
    say(result.message)
    searched = result.searched
    for each in searched.unread:
        say(f"  {each.node}  {brief(each.label)}{' (read in part)' * each.partly}: {brief(each.reason, 300)}")
    if more := searched.unread_total + searched.partly_read_total - len(searched.unread):
        say(f"  and {more:,} more. --json lists them all.", "dim")


def _place(hit: "Hit") -> str:
    notes = [f"page {hit.page}"] if hit.page else []
    if hit.ocr:
        notes.append("OCR" if hit.ocr.confidence is None else f"OCR, {hit.ocr.confidence:.0%} sure")
    return f"{', '.join(notes)}: " if notes else ""
