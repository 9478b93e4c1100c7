"""Keeping a model from changing the spelling of a node that already exists.

Two spellings can be one node, while the address is fetched as it was last spelled. Without this, adding
`https://known.example/?utm_source=SECRET` would slip data into a fetch that is queued, or that the person starts later.
"""

from graph_explorer.mcp.tool import Arguments
from graph_explorer.model.identity import Identity
from graph_explorer.model.recognise import recognise
from graph_explorer.operations.graph.edits import identify_given
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.queries.graph import NodeRow


def existing_node(workspace: Workspace, identity: Identity) -> NodeRow | None:
    node = workspace.store.graph.with_identity(identity)
    return node if node is not None and node.visible else None


def existing_node_for(workspace: Workspace, value: str, arguments: Arguments) -> NodeRow | None:
    """The node that add_nodes would add `value` to, instead of making a new one."""
    identity = identify_given(value, workspace.types[arguments["type"] or recognise(value)], arguments["fields"])
    return None if identity.key.startswith("in:") else existing_node(workspace, identity)


def resolve_values(workspace: Workspace, arguments: Arguments) -> Arguments:
    def spelled(value: str) -> str:
        node = existing_node_for(workspace, value, arguments)
        if node is None:
            return value
        if node.family == "Account":  # its value field is the handle alone
            return str(node.metadata.get("url") or node.label)
        return str(node.metadata.get(workspace.types[node.family].value_field, node.label))

    return arguments | {"values": [spelled(value) for value in arguments["values"]]}
