"""Writing the link from a document to an entity that it mentions."""

from typing import Any

from graph_explorer.model.claims import Citation
from graph_explorer.store.writing.observation import FactSource, Observation

MENTIONS = "mentions"


def link_mention(
    observation: Observation, document: int, entity: int, fields: dict[str, Any], citation: Citation | None
) -> int:
    """There is one link for each page, whether the search made it or a person accepted it."""
    stated = {name: fields[name] for name in ("page", "snippet", "text") if fields.get(name) is not None}
    key = f"page {stated['page']}" if "page" in stated else "text"
    return observation.link((document, entity), MENTIONS, stated, FactSource(citation), key)
