"""Finding the pairs of nodes that may be one."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from math import prod

from graph_explorer.messages import message
from graph_explorer.operations.workspace import Workspace
from graph_explorer.resolution.blocking_keys import SAME_ADDRESS, SAME_PAGE, BlockingKey, address_keys, field_keys
from graph_explorer.resolution.matching.blocking import pairs_in, pairs_to_compare
from graph_explorer.resolution.matching.entity import Entity
from graph_explorer.resolution.matching.matcher import Match, compare
from graph_explorer.resolution.register_numbers import are_different_companies
from graph_explorer.store.candidates import NO_RUN, Proposal, entity_of, node_entry
from graph_explorer.store.queries.contacts import shared_contacts
from graph_explorer.store.queries.duplicate_scan import graph_state, queue_state
from graph_explorer.store.queries.graph import NodeRow

LISTING_TYPE = "WatchlistEntry"
_CONTACT_WEIGHTS = {"Email": 0.7, "Account": 0.7, "Phone": 0.4}
_SAID_BY_A_MARK = ("same_contacts", "same_registry_number")
Marks = dict[str, float]  # the weight of each reason that is not the matcher's


def duplicate_pairs(workspace: Workspace, type_names: list[str] | None = None) -> list[Proposal]:
    """Likeliest first. A pair that a person rejected is left out until its data changes."""
    store, types = workspace.store, workspace.types
    names = [name for name in type_names or (each.name for each in types) if name != LISTING_TYPE]
    comparable = [name for name in names if types[name].natural_key in (None, "url")]
    nodes = {node.id: node for node in store.graph.select(comparable)}
    families: defaultdict[str, dict[int, Entity]] = defaultdict(dict)
    for node in nodes.values():
        if node.family != "Url":
            families[node.family][node.id] = comparable_entity(node)
    marks = _shared_marks(workspace, nodes)
    found = []
    for a, b in sorted(set(marks).union(*map(pairs_to_compare, families.values()))):
        if not are_different_companies(nodes[a].key, nodes[b].key):
            entities = families.get(nodes[a].family)
            match = compare(entities[a], entities[b]) if entities else Match(0, ())
            if match.is_match or (a, b) in marks:
                found.append(_proposal(nodes[a], nodes[b], match, marks.get((a, b), {})))
    return sorted(store.candidates.without_rejected(found), key=lambda pair: -pair.score)


def queue_duplicates(workspace: Workspace) -> None:
    """Brings the review queue's duplicates up to date. A file notes what the last search saw, which spares the next."""
    store, note = workspace.store, workspace.folder / ".locks" / "duplicates"
    types = [(each.name, each.family, each.natural_key) for each in workspace.types]
    seen = f"{version('graph-explorer')} {types} {graph_state(store.db)}"
    with suppress(OSError):
        if note.read_bytes() == f"{seen} {queue_state(store.db)}".encode():
            return
    pairs = duplicate_pairs(workspace)
    with store.db.transaction():
        store.candidates.withdraw("duplicate")
        store.candidates.propose(NO_RUN, pairs)
        with suppress(OSError):  # without the note, the next call only takes longer
            note.parent.mkdir(exist_ok=True)
            note.write_bytes(f"{seen} {queue_state(store.db)}".encode())


def comparable_entity(node: NodeRow) -> Entity:
    """The name of a place or of any other thing is read as an organisation's is, in which numbers count."""
    entity = entity_of(node)
    return entity if entity.family else replace(entity, family="Organization")


def _shared_marks(workspace: Workspace, nodes: dict[int, NodeRow]) -> dict[tuple[int, int], Marks]:
    holders: defaultdict[tuple[str, BlockingKey], list[int]] = defaultdict(list)
    for node in nodes.values():
        for key in set(address_keys(node.key, node.metadata) if node.family == "Url" else field_keys(node.metadata)):
            holders[node.family, key].append(node.id)
    for family, label, neighbours in shared_contacts(workspace.store.db, _CONTACT_WEIGHTS):
        key = BlockingKey(message("duplicates.same_contact", label=label), label, _CONTACT_WEIGHTS[family])
        for id in sorted(neighbours):
            if id in nodes and nodes[id].family != "Url":
                holders[nodes[id].family, key].append(id)
    shared: defaultdict[tuple[int, int], Marks] = defaultdict(dict)
    for (_, key), ids in holders.items():
        for pair in pairs_in(ids):
            shared[pair][key.reason] = key.weight
    return shared


def _proposal(a: NodeRow, b: NodeRow, match: Match, marks: Marks) -> Proposal:
    if SAME_PAGE in marks:
        marks.pop(SAME_ADDRESS, None)
    doubt = prod(1 - weight for weight in marks.values()) * (1 - match.score if match.is_match else 1)
    reasons = sorted(marks, key=lambda each: -marks[each])
    reasons += [each.reason for each in match.features if not (marks and each.name in _SAID_BY_A_MARK)]
    return Proposal(kind="duplicate", node=a, other=b, entry=node_entry(b), score=round(1 - doubt, 2), reasons=reasons)
