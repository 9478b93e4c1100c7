"""Comparing two nodes, names or descriptions."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field, JsonValue

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.ids import is_id
from graph_explorer.model.normalise import MAX_VALUE_CHARS
from graph_explorer.operations.graph.nodes import node_row
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.review.duplicates import comparable_entity
from graph_explorer.operations.workspace import Workspace
from graph_explorer.resolution.field_values import ALIASES, standard_value
from graph_explorer.resolution.matching import matcher
from graph_explorer.resolution.matching.entity import Entity, as_family

Side = Annotated[
    Annotated[str, Field(max_length=MAX_VALUE_CHARS)] | dict[str, JsonValue],
    Field(description="A node's id, a name, or fields such as name, type and birth_date"),
]


class Comparison(ViewWithMessages):
    score: float = Field(description="From 0 to 1. It orders pairs and is not a probability")
    match: bool
    reasons: list[Text]


@operation(Effect.READ)
def compare(
    workspace: Workspace,
    /,
    a: Side,
    b: Side,
    type: Annotated[str | None, Field(description="Of a name: Person or Organization. Default: either")] = None,
) -> Comparison:
    """Scores whether two people or organisations are the same, with the reasons. It changes nothing."""
    found = matcher.compare(_entity(workspace, a, type), _entity(workspace, b, type))
    return Comparison(score=found.score, match=found.is_match, reasons=list(found.reasons))


def _entity(workspace: Workspace, given: str | dict[str, JsonValue], type: str | None) -> Entity:
    if isinstance(given, str) and is_id("n", given):
        return comparable_entity(node_row(workspace, given))
    fields: dict[str, JsonValue] = {"name": given} if isinstance(given, str) else given
    entity = Entity.from_fields(None, fields | {ALIASES: standard_value("Person", ALIASES, fields.get(ALIASES))})
    if not entity.names:
        raise InputError(message("review.no_name"))
    if stated := fields.get("type") or type:
        return replace(entity, family=as_family(workspace.types[str(stated)].family) or "Organization")
    return entity
