"""The part of the graph that a report covers, in memory, with the sources of its facts."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from graph_explorer.exchange.local_paths import PathShortener
from graph_explorer.exchange.outgoing import Outgoing
from graph_explorer.exchange.report.citations import Citations
from graph_explorer.exchange.report.document import Line, Span
from graph_explorer.exchange.report.wording import Language, Wording
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.types import Types
from graph_explorer.store.queries.conflicts import conflicts_of
from graph_explorer.store.queries.evidence_queries import members_of
from graph_explorer.store.queries.graph import LinkRow, NodeRow
from graph_explorer.store.queries.parts import GraphPart
from graph_explorer.store.queries.sources import SourceRow

MAX_NODES = 20_000


def check_size(part: GraphPart) -> None:
    if part.node_count > MAX_NODES:
        raise InputError(message("report.too_large", limit=MAX_NODES, scope=part.description, count=part.node_count))


class ReportData:
    """Rows are as the project has them. Whatever is shown of them goes through `words` first."""

    def __init__(
        self, part: GraphPart, types: Types, outgoing: Outgoing, language: Language, private_folders: Sequence[Path]
    ) -> None:
        self.part, self.store, self.types, self.outgoing = part, part.store, types, outgoing
        self.words = Wording(language, outgoing, private_folders)
        self.say = self.words.say
        self.citations = Citations(part, self.words)
        self.taught_fields = {field.name for each in types for field in each.recipe.fields}
        self.shorten_paths = PathShortener(part.store)
        self.nodes = {node.id: node for node in part.nodes()}
        self.links = {link.id: link for link in part.links()}
        self.labels = {node.id: self.words.text(node.label) for node in self.nodes.values()}
        self.links_of: dict[int, list[LinkRow]] = defaultdict(list)
        for link in self.links.values():
            for end in {link.source, link.target}:
                self.links_of[end].append(link)
        self.sources_of_node: dict[int, list[SourceRow]] = defaultdict(list)
        self.sources_of_link: dict[int | None, list[SourceRow]] = defaultdict(list)
        members = members_of(self.store, self.nodes)
        for row in self.store.sources.of_nodes(members):
            if row.node is not None and row.value is not None:
                self.sources_of_node[members[row.node]].append(row)
        for row in self.store.sources.of_links(self.links):
            if row.value is not None:
                self.sources_of_link[row.link].append(row)
        self.conflicts_of = cache(lambda node: conflicts_of(self.nodes[node], self.sources_of_node[node]))
        self._types_of_label: dict[str, set[str]] = defaultdict(set)
        for node in self.nodes.values():
            self._types_of_label[node.label].add(node.type)

    def name(self, node: int) -> Line:
        """A page and the person that it describes often share a label, so the page also gives its type."""
        row = self.nodes[node]
        is_ambiguous = len(self._types_of_label[row.label]) > 1 and row.family not in ("Person", "Organization")
        return [
            Span(self.labels[node], "strong", f"n{node}"),
            *[Span(f" ({self.words.term(row.type)})", "faint")] * is_ambiguous,
        ]

    def colour(self, type: str) -> str:
        return self.types[type].color if type in self.types else "#64748b"

    def interest(self, node: NodeRow) -> tuple[bool, bool, int, int]:
        """Sorts first what the researcher marked, then people and companies, then what is most connected."""
        is_party = node.family in ("Person", "Organization")
        return not (node.notes or node.tags), not is_party, -len(self.links_of[node.id]), node.id
