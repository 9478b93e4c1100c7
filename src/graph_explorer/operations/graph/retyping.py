"""Giving a node a type of another family, such as a Person that is really an Organization."""

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.identity import Identity
from graph_explorer.store.facts import LABEL, SAME_AS
from graph_explorer.store.queries.canvas import Canvas
from graph_explorer.store.queries.graph import NodeRow
from graph_explorer.store.queries.ties import merge_links
from graph_explorer.store.store import Store
from graph_explorer.store.writing.observation import Observation


def change_family(store: Store, edit: Observation, node: NodeRow, identity: Identity) -> list[str]:
    """A family is part of a node's key, so the node is merged into one of the new family. Returns the warnings.

    Each fact stays where it was found, undo works, and a later run that finds the old node adds no second one.
    """
    if node.family == "Url" and store.sources.readings(store.graph.group(node.id), 1):
        raise InputError(message("leads.captured_type", node=f"n{node.id}", type=identity.type))
    existing, retyped = store.graph.with_identity(identity), edit.mention(identity, chosen=True)
    if existing and existing.id == node.id:  # it had this type before
        for link in merge_links(store.db, retyped):
            edit.set_link(link, None)
        edit.set(retyped, LABEL, None)
    edit.link((node.id, retyped), SAME_AS, {})
    if not (existing and existing.visible and existing.id != node.id):
        Canvas(store.db).place_like(retyped, node.id)
    return [message("leads.retyped", node=f"n{node.id}", retyped=f"n{retyped}", label=node.label, type=identity.type)]
