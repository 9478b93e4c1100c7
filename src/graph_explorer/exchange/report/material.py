"""The part of the graph that a report covers, in memory, with the sources of its facts."""

from collections import Counter, defaultdict
from typing import Any

from graph_explorer.exchange.local_paths import PathShortener
from graph_explorer.exchange.outgoing import Outgoing
from graph_explorer.exchange.report.citations import Bibliography, Cited
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.types import Types
from graph_explorer.store.queries.evidence_queries import members_of, visits_behind
from graph_explorer.store.queries.graph import LinkRow, NodeRow
from graph_explorer.store.queries.parts import GraphPart
from graph_explorer.store.queries.sources import SourceRow

MAX_NODES = 20_000


def check_size(part: GraphPart) -> None:
    if part.node_count > MAX_NODES:
        raise InputError(message("report.too_large", limit=MAX_NODES, scope=part.description, count=part.node_count))


class Material:
    """Rows are as the project has them. Whatever is shown of them goes through `outgoing` first."""

    def __init__(self, part: GraphPart, types: Types, outgoing: Outgoing) -> None:
        self.part, self.store, self.types, self.outgoing = part, part.store, types, outgoing
        self.shorten_paths = PathShortener(part.store)
        self.nodes = {node.id: node for node in part.nodes()}
        self.links = list(part.links())
        self.bibliography = Bibliography(visits_behind(part))
        self.labels = {node.id: outgoing.text(node.label) for node in self.nodes.values()}
        self.shared_labels = {label for label, count in Counter(self.labels.values()).items() if count > 1}
        self.links_of: dict[int, list[LinkRow]] = defaultdict(list)
        for link in self.links:
            for end in {link.source, link.target}:
                self.links_of[end].append(link)
        self.sources_of_node: dict[int, list[SourceRow]] = defaultdict(list)
        self._sources_of_link: dict[int | None, list[SourceRow]] = defaultdict(list)
        members = members_of(self.store, self.nodes)
        for row in self.store.sources.of_nodes(members):
            if row.node is not None and row.value is not None:
                self.sources_of_node[members[row.node]].append(row)
        for row in self.store.sources.of_links(link.id for link in self.links):
            if row.value is not None:
                self._sources_of_link[row.link].append(row)

    def cite_link(self, link: LinkRow) -> Cited:
        return self.bibliography.cite(self._sources_of_link[link.id])

    def fields_of(self, link: LinkRow) -> dict[str, Any]:
        """Without an address that its target already shows."""
        address = self.nodes[link.target].metadata.get("url")
        return {name: value for name, value in link.fields.items() if value != address}

    def colour(self, type: str) -> str:
        return self.types[type].color if type in self.types else "#64748b"

    def interest(self, node: NodeRow) -> tuple[bool, int, int]:
        """Sorts first what the researcher marked, then what is most connected."""
        return not (node.notes or node.tags), -len(self.links_of[node.id]), node.id
