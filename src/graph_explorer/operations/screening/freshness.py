"""Whether a recorded screening still says something about a node and the lists as they are today."""

from contextlib import closing, suppress
from functools import cached_property

from graph_explorer.messages import message
from graph_explorer.model.errors import GxError
from graph_explorer.operations.workspace import Workspace
from graph_explorer.resolution.matching.fingerprint import fingerprint
from graph_explorer.store.candidates import entity_of
from graph_explorer.store.queries.ownership import screening_topics
from graph_explorer.store.runs import TaskRow
from graph_explorer.store.watchlists.records import EDITION_TOPIC, SCREENED_TOPIC


class Freshness:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def warnings(self, task: TaskRow) -> list[str]:
        """Says if the node's data differs from what the task compared, or a loaded list is not one that it searched."""
        store = self._workspace.store
        topics = screening_topics(store.db, task.id)
        if not any(each.startswith(SCREENED_TOPIC) for each in topics):
            return []
        warnings: list[str] = []
        if SCREENED_TOPIC + fingerprint(entity_of(store.graph.nodes([task.node])[task.node])) not in topics:
            warnings.append(message("lists.node_changed"))
        if lists := [name for name, digest in self._digests.items() if EDITION_TOPIC + digest not in topics]:
            warnings.append(message("lists.not_searched", lists=lists))
        return warnings

    @cached_property
    def _digests(self) -> dict[str, str]:
        from graph_explorer.store.watchlists.folder import ListFolder

        folder = ListFolder(self._workspace.home)
        digests = dict.fromkeys(folder.names(), "")  # a list that cannot be read vouches for nothing
        for name in digests:
            with suppress(GxError), closing(folder.open(name)) as opened:
                digests[name] = opened.edition.digest
        return digests
