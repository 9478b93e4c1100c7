"""The node that an enricher is given."""

from dataclasses import dataclass, field
from typing import Any

from graph_explorer.messages import message
from graph_explorer.model.captures import Visit
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome


@dataclass(frozen=True, kw_only=True)
class Subject:
    """A read-only copy of a node, as it stood when the task began."""

    id: str
    type: str
    label: str
    metadata: dict[str, Any] = field(default_factory=dict)
    type_chosen: bool = False  # by a person, so no `match` replaces it
    visits: tuple[Visit, ...] = ()  # its latest reading, page one first

    @property
    def url(self) -> str:
        """The address of a Url or of any type that extends it, as it was given. An ingested file has none."""
        if "url" not in self.metadata and self.type == "Document":
            raise TaskError(Outcome.REFUSED, message("ingest.no_address", node=self.id))
        return str(self.metadata["url"])
