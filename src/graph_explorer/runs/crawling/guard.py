"""Keeping a run from opening nodes that stand for links that act."""

from collections import defaultdict
from collections.abc import Sequence

from graph_explorer.extract.actions.links import PageActions, address_action
from graph_explorer.model.claims import Citation
from graph_explorer.model.crawling import Lead
from graph_explorer.store.queries.graph import NodeRow
from graph_explorer.store.store import Store


def acting_links(store: Store, nodes: Sequence[NodeRow]) -> dict[int, Lead]:
    """Judges each address by the page on which it was last found. One that a person typed in is never held back."""
    urls = {each.id: str(each.metadata.get("url", each.key)) for each in nodes if each.family == "Url"}
    by_page = defaultdict(list)
    for node, capture in store.leads.found_on(list(urls)).items():
        by_page[capture].append(node)
    captures = store.captures.by_id(filter(None, by_page))
    acting: dict[int, Lead] = {}
    for capture, found in by_page.items():
        page, judge = captures.get(capture or 0), address_action
        if page is not None and page.kind == "dom":
            judge = PageActions(store.evidence.read(page.sha256), page.url).reason
        citation = Citation(page) if page else None
        acting |= {node: Lead(urls[node], reason, citation=citation) for node in found if (reason := judge(urls[node]))}
    return acting
