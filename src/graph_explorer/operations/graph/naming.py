"""Finding the node that a person means by an id or by a name."""

from typing import Annotated

from pydantic import Field

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.folding import fold
from graph_explorer.model.ids import is_id
from graph_explorer.operations.graph.nodes import node_row
from graph_explorer.operations.workspace import Workspace
from graph_explorer.resolution.field_values import ALIASES, as_list
from graph_explorer.resolution.matching.matcher import parse_name
from graph_explorer.store.queries.graph import NodeRow

NodeOrName = Annotated[str, Field(description="A node's id, such as n12, or a name that only one node has")]
_MOST_NAMED = 10


def named_node(workspace: Workspace, given: str, family: str | None = None) -> NodeRow:
    """A label outranks an alias, and a name without its legal form or titles. Then a node of `family` is preferred."""
    if is_id("n", given):
        return node_row(workspace, given)
    graph, wanted = workspace.store.graph, _plain(given)
    found = [node for node in graph.select() if _plain(node.label) == wanted]
    found = found or [node for node in graph.select() if _is_also_called(node, given)]
    found = [node for node in found if node.family == family] or found
    if not found:
        raise InputError(message("name.unknown", name=given[:100]))
    if len(found) > 1:
        nodes = [f"n{node.id} {node.label[:60]} ({node.type})" for node in found[:_MOST_NAMED]]
        raise InputError(message("name.ambiguous", name=given[:100], count=len(found), nodes=nodes))
    return found[0]


def _is_also_called(node: NodeRow, given: str) -> bool:
    aliases = [*as_list(node.metadata.get(ALIASES)), *node.metadata.get("merged_names", ())]
    if _plain(given) in (_plain(str(each)) for each in aliases):
        return True
    if node.family not in ("Person", "Organization") or set(_plain(given).split()).isdisjoint(
        _plain(node.label).split()
    ):
        return False
    own, asked = (
        parse_name(each, "Person" if node.family == "Person" else "Organization") for each in (node.label, given)
    )
    words = [[word.text for word in name.words if not word.is_optional] for name in (own, asked)]
    return words[0] == words[1] and own.numbers == asked.numbers and asked.legal_forms in ((), own.legal_forms)


def _plain(name: str) -> str:
    return " ".join(fold(name).split())
