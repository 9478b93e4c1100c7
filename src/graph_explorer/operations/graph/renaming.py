"""Renaming a node, so that its label and the value that it stands for never disagree."""

import re

from graph_explorer.messages import message
from graph_explorer.model.claims import Ref
from graph_explorer.model.errors import InputError
from graph_explorer.model.identity import identify, shorten_label
from graph_explorer.model.normalise import normalise_text
from graph_explorer.model.types import NodeType
from graph_explorer.store.facts import LABEL, SAME_AS
from graph_explorer.store.queries.canvas import Canvas
from graph_explorer.store.queries.graph import NodeRow
from graph_explorer.store.queries.ties import merge_links
from graph_explorer.store.store import Store
from graph_explorer.store.writing.members import MergedNodes
from graph_explorer.store.writing.observation import Observation


def rename(store: Store, edit: Observation, members: MergedNodes, node_type: NodeType, name: str | None) -> list[str]:
    """Gives a node a new name or, with None, the name that it was found with. Returns the warnings."""
    node, name = members.shown, None if name is None else normalise_text(name)
    if node_type.natural_key is None:
        edit.set(members.named, node_type.value_field, name)
        edit.set(members.named, LABEL, name and shorten_label(name))
        is_hidden = members.named != node.id
        return [message("edit.name_hidden_by_merge", node=f"n{members.named}", kept=f"n{node.id}")] if is_hidden else []
    if name is None or is_title(node_type, name):
        edit.set(node.id, LABEL, name and shorten_label(name))
        return []
    return _change_value(store, edit, node, node_type, name)


def is_title(node_type: NodeType, name: str) -> bool:
    """A page goes by its title, so any name that is not an address leaves its address as it is."""
    return node_type.natural_key == "url" and not re.fullmatch(r"(?i)https?://\S+", name)


def _change_value(store: Store, edit: Observation, node: NodeRow, node_type: NodeType, value: str) -> list[str]:
    """The value is the node's key, so the node is merged into one with the new key.

    Sources then still say what they said, undo works, and a later run that finds the old value adds no second node.
    """
    platform = node.metadata.get("platform")
    if node_type.natural_key == "account" and platform and ":" not in value:
        value = f"{platform}:{value}"
    identity = identify(Ref(node_type.name, value), node_type, "")
    existing = store.graph.with_identity(identity)
    if existing and existing.visible and existing.id != node.id:
        raise InputError(message("edit.value_taken", node=f"n{existing.id}", label=identity.label))
    if identity.key != node.key and node.family == "Url" and store.sources.readings(store.graph.group(node.id), 1):
        raise InputError(message("edit.address_captured", node=f"n{node.id}"))
    renamed = edit.mention(identity, chosen=node.type_chosen)
    edit.set(renamed, LABEL, None)
    edit.set(renamed, node_type.value_field, identity.fields.get(node_type.value_field))
    if renamed == node.id:
        return []
    if existing and existing.id != renamed:  # it had this value before
        for link in merge_links(store.db, renamed):
            edit.set_link(link, None)
    edit.link((node.id, renamed), SAME_AS, {})
    Canvas(store.db).place_like(renamed, node.id)
    return [message("edit.renamed", node=f"n{node.id}", renamed=f"n{renamed}", label=node.label)]
