"""Sending the doubtful mentions of a task to the review queue."""

from collections.abc import Sequence

from graph_explorer.model.claims import Mention
from graph_explorer.model.folding import fold
from graph_explorer.model.ids import parse_id
from graph_explorer.store.candidates import Entry, Proposal
from graph_explorer.store.store import Store


def mention_proposals(store: Store, mentions: Sequence[Mention]) -> list[Proposal]:
    """One candidate covers all the pages on which a document calls an entity by the same words."""
    groups: dict[tuple[int, int, str], list[Mention]] = {}
    for each in (each for each in mentions if each.doubt):
        groups.setdefault((parse_id("n", each.entity), parse_id("n", each.document), fold(each.text)), []).append(each)
    nodes = store.graph.nodes({node for entity, document, _ in groups for node in (entity, document)})
    proposals = []
    for (entity, document, words), (first, *others) in groups.items():
        if entity not in nodes or document not in nodes:
            continue
        fields = {"name": first.text, "document": nodes[document].label, "page": first.page, "snippet": first.snippet}
        further = [{"page": each.page, "snippet": each.snippet, "locator": each.citation.locator} for each in others]
        entry = Entry(
            source="documents",
            id=f"n{document}:{words}",
            type=None,
            fields=fields | {"document_id": first.document} | ({"other_pages": further} if further else {}),
            citation=first.citation,
        )
        proposals.append(
            Proposal(
                kind="mention",
                node=nodes[entity],
                other=nodes[document],
                entry=entry,
                score=first.score,
                reasons=[first.doubt or ""],
            )
        )
    return proposals
