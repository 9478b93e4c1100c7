"""Changing the graph by hand. Every edit is a run, so it can be undone, and it outranks what enrichers say."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from typing import Annotated

from pydantic import Field, JsonValue

from graph_explorer.model.claims import Ref
from graph_explorer.model.errors import InputError
from graph_explorer.model.identity import Identity, identify, shorten_label
from graph_explorer.model.ids import is_id, parse_id
from graph_explorer.model.normalise import MAX_VALUE_CHARS, normalise_text
from graph_explorer.model.recognise import recognise
from graph_explorer.model.types import NodeType
from graph_explorer.operations.graph.file_values import refuse_files
from graph_explorer.operations.graph.nodes import NodeId, node_row
from graph_explorer.operations.graph.renaming import rename
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import LinkView, Node, View, link_view, node_view
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.facts import LABEL, MENTION, NOTE, SAME_AS, TAG, Rank, encode
from graph_explorer.store.queries.graph import NodeRow
from graph_explorer.store.writing.members import Members, as_list
from graph_explorer.store.writing.observation import Observation, Observer, digest

BY_HAND = "hand"  # the scope of nodes that a person typed in
_SECRET_FIELD = re.compile(r"pass(word|wd|phrase)?|pwd|secret|token|contraseña|clave", re.IGNORECASE)

Fields = Annotated[dict[str, JsonValue] | None, Field(description="Field names and their values")]
Text = Annotated[str, Field(max_length=MAX_VALUE_CHARS)]


class Edit(View):
    run: str = Field(description="Undo this run to take the edit back")
    nodes: list[Node] = Field(default_factory=list)
    links: list[LinkView] = Field(default_factory=list)
    warnings: list[str] = Field(default_factory=list)


@operation(Effect.WRITE)
def add_nodes(
    workspace: Workspace,
    /,
    values: Annotated[list[str], Field(min_length=1, description="Addresses, e-mails, phones, domains, names...")],
    type: Annotated[str | None, Field(description="Default: recognised from each value")] = None,
    fields: Fields = None,
) -> Edit:
    """Adds nodes. A value with a natural key that is already there stays one node; a namesake is a new one."""
    fields, nodes, warnings = fields or {}, [], []
    refuse_files(workspace, values, type)
    node_types = [workspace.types[type or recognise(value)] for value in values]
    identities = [identify_given(value, kind, fields) for value, kind in zip(values, node_types, strict=True)]
    with editing(workspace, f"add {', '.join(values)}") as edit:
        for identity, node_type in zip(identities, node_types, strict=True):
            if identity.key.startswith("in:"):
                if (namesake := workspace.store.graph.with_identity(identity)) and namesake.visible:
                    warnings.append(f"n{namesake.id} has the same name. If they are one, join them with `gx merge`.")
                identity = _unused(workspace, identity)
            elif fields and (known := workspace.store.graph.with_identity(identity)) and known.visible:
                replaced = [name for name, value in fields.items() if known.metadata.get(name, value) != value]
                warnings += [f"n{known.id} already had another {name}, which was replaced." for name in replaced]
            nodes.append(node := edit.mention(identity, chosen=type is not None))
            _set_fields(edit, node, node_type, fields)
    workspace.grant(addresses_in(identities, fields))
    return edit_result(workspace, edit, nodes, warnings=warnings)


@operation(Effect.WRITE)
def set_fields(
    workspace: Workspace,
    /,
    id: NodeId,
    fields: Annotated[Fields, Field(description="Null removes a field; `label` renames the node")] = None,
    type: Annotated[str | None, Field(description="Another type of the same family")] = None,
    append: Annotated[bool, Field(description="Keep a field's present values, and add these to them")] = False,
) -> Edit:
    """Sets or removes fields, or chooses the type. No later run overwrites them.

    Renaming a node that stands for a value, such as an e-mail address, changes that value.
    """
    members, fields, warnings = _members(workspace, id), fields or {}, []
    node = members.shown
    if not fields and type is None:
        raise InputError("Give a field to set, as in `gx set n12 role=director`, or a type.")
    node_type = workspace.types[type or (node.type if node.type in workspace.types else node.family)]
    with editing(workspace, f"set {', '.join(fields) or 'the type'} of n{members.named}") as edit:
        edit.support(node.id)
        if type is not None:
            choose_type(edit, node, node_type)
            members.shown = replace(node, type_chosen=True)
        for name, value in fields.items():
            _check_field(node_type, name, value)
            if name in ("label", node_type.value_field):
                if append or isinstance(value, list | dict):
                    raise InputError(f"A node has only one {name}. Put other names in a field such as aliases.")
                warnings += rename(workspace.store, edit, members, node_type, None if value is None else str(value))
                continue
            if append and (held := as_list(node.metadata.get(name))):
                value = held + [each for each in as_list(value) if each not in held]
            for member, share in members.shares(name, value).items():
                edit.set(member, name, share)
    workspace.grant(addresses_in([], fields))
    return edit_result(workspace, edit, [node.id], warnings=warnings)


@operation(Effect.WRITE)
def tag_nodes(
    workspace: Workspace,
    /,
    ids: Annotated[list[str], Field(min_length=1)],
    tags: Annotated[list[Text], Field(min_length=1)],
    remove: bool = False,
) -> Edit:
    """Adds tags to nodes, or removes them."""
    nodes, tags = [_members(workspace, each) for each in ids], list(map(normalise_text, tags))
    with editing(workspace, f"{'untag' if remove else 'tag'} {', '.join(ids)}: {', '.join(tags)}") as edit:
        for members in nodes:
            edit.support(members.shown.id)
            for tag in tags:
                for member in members.holding_tag(tag) if remove else [members.named]:
                    edit.add_item(member, TAG, None if remove else tag, key=tag)
    return edit_result(workspace, edit, [members.shown.id for members in nodes])


@operation(Effect.WRITE)
def add_note(
    workspace: Workspace,
    /,
    id: Annotated[str | Annotated[list[str], Field(min_length=1)], Field(description="A node's id, or a list of ids")],
    text: Text,
    remove: bool = False,
) -> Edit:
    """Adds a note to one node or several, or removes the note that has this text."""
    nodes, text = [_members(workspace, each) for each in as_list(id)], text.strip()
    named = ", ".join(f"n{members.named}" for members in nodes)
    if not text or (remove and not any(text in members.shown.notes for members in nodes)):
        raise InputError(f"{named} has no such note." if text else "A note cannot be empty.")
    with editing(workspace, f"{'remove a note from' if remove else 'note on'} {named}") as edit:
        for members in nodes:
            edit.support(members.shown.id)
            for member in members.holding_note(text) if remove else [members.named]:
                edit.add_item(member, NOTE, None if remove else text, key=digest(text))
    return edit_result(workspace, edit, [members.shown.id for members in nodes])


@operation(Effect.WRITE)
def link_nodes(
    workspace: Workspace, /, source: NodeId, target: NodeId, relation: Text = "related_to", fields: Fields = None
) -> Edit:
    """Links two nodes. Links that differ in their fields are different links."""
    ends, relation = (node_row(workspace, source).id, node_row(workspace, target).id), normalise_text(relation)
    if relation == SAME_AS:
        raise InputError(f"To say that two nodes are one, use `gx merge {source} {target}`.")
    with editing(workspace, f"link n{ends[0]} {relation} n{ends[1]}") as edit:
        for node in ends:
            edit.support(node)
        link = edit.link((parse_id("n", source), parse_id("n", target)), relation, fields or {})
    return edit_result(workspace, edit, list(ends), links=[link])


@operation(Effect.DESTRUCTIVE)
def delete(
    workspace: Workspace, /, ids: Annotated[list[str], Field(min_length=1, description="Of nodes (n12) or links (l4)")]
) -> Edit:
    """Hides nodes or links. No later run brings them back; undo does. The evidence stays."""
    links = [workspace.store.graph.link(parse_id("l", each)) for each in ids if is_id("l", each)]
    nodes = [node_row(workspace, each) for each in ids if not is_id("l", each)]
    with editing(workspace, f"delete {', '.join(ids)}") as edit:
        for link in links:
            edit.set_link(link.id, None)
        for node in nodes:
            edit.set(node.id, MENTION, None)
    return Edit(run=f"r{edit.observer.run}", nodes=list(map(node_view, nodes)), links=list(map(link_view, links)))


@contextmanager
def editing(workspace: Workspace, title: str) -> Iterator[Observation]:
    store = workspace.store
    with store.db.transaction():
        run = store.runs.add_run("edit", shorten_label(title), workspace.actor)
        with store.observe(Observer(run=run, origin=workspace.actor)) as observation:
            yield observation


def edit_result(
    workspace: Workspace,
    edit: Observation,
    nodes: list[int],
    links: list[int] | None = None,
    warnings: list[str] | None = None,
) -> Edit:
    graph = workspace.store.graph
    return Edit(
        run=f"r{edit.observer.run}",
        nodes=list(map(node_view, graph.visible(nodes))),
        links=[link_view(graph.link(link)) for link in links or ()],
        warnings=warnings or [],
    )


def identify_given(value: str, node_type: NodeType, fields: dict[str, JsonValue] | None = None) -> Identity:
    if not value.isascii() and value != value.encode(errors="replace").decode():
        raise InputError(f"{value!a} is not valid text. Check the encoding of the terminal or the file.")
    registry_number = (fields or {}).get(node_type.registry_field or "")
    return identify(Ref(node_type.name, value), node_type, BY_HAND, str(registry_number) if registry_number else None)


def addresses_in(identities: list[Identity], fields: dict[str, JsonValue]) -> list[str]:
    """The web addresses among what was given."""
    given = [*(identity.fields.get("url") for identity in identities), fields.get("url")]
    return [url for url in given if isinstance(url, str) and re.match(r"(?i)https?://[^/\s]", url)]


def choose_type(edit: Observation, node: NodeRow, node_type: NodeType) -> None:
    if node_type.family != node.family:
        raise InputError(f"n{node.id} is a {node.type}, and {node_type.name} does not extend {node.family}.")
    edit.retype(node.id, node_type.name, Rank.CHOSEN)


def _members(workspace: Workspace, id: str) -> Members:
    return Members(workspace.store, node_row(workspace, id), parse_id("n", id))


def _unused(workspace: Workspace, identity: Identity) -> Identity:
    keys = (identity.key if number == 1 else f"{identity.key}\n{number}" for number in count(1))
    taken = workspace.store.sources.has_standing_facts
    return replace(identity, key=next(key for key in keys if not taken(identity.family, key)))


def _set_fields(edit: Observation, node: int, node_type: NodeType, fields: dict[str, JsonValue]) -> None:
    for name, value in fields.items():
        _check_field(node_type, name, value)
        if name != "label":
            edit.set(node, name, value)
        if name in ("label", node_type.value_field):
            edit.set(node, LABEL, None if value is None else shorten_label(normalise_text(str(value))))


def _check_field(node_type: NodeType, name: str, value: JsonValue) -> None:
    if not name.strip() or name.startswith("@") or not name.isprintable():
        raise InputError(f"{name!r} cannot be the name of a field.")
    if len(encode(value)) > MAX_VALUE_CHARS:
        raise InputError(f"The value of {name} is past the limit of {MAX_VALUE_CHARS:,} characters.")
    if name == node_type.value_field and (node_type.natural_key or value is None):
        raise InputError(f"The {name} of a {node_type.name} is what identifies it. Rename the node, or add another.")
    if node_type.family in ("Credential", "Account") and _SECRET_FIELD.fullmatch(name):
        raise InputError("A project never stores a password. Log in once with `gx profile login NAME URL` instead.")
