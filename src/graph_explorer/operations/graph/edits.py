"""Changing the graph by hand. Every edit is a run, so it can be undone, and it outranks what enrichers say."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import Field, JsonValue

from graph_explorer.messages import message, rewritten
from graph_explorer.model.claims import Ref
from graph_explorer.model.errors import InputError
from graph_explorer.model.identity import Identity, identify, shorten_label
from graph_explorer.model.ids import is_id, parse_id
from graph_explorer.model.normalise import MAX_VALUE_CHARS, normalise_text
from graph_explorer.model.recognise import recognise
from graph_explorer.model.types import NodeType
from graph_explorer.operations.graph.file_values import refuse_files
from graph_explorer.operations.graph.nodes import NodeId, node_row
from graph_explorer.operations.graph.renaming import is_title, rename
from graph_explorer.operations.graph.retyping import change_family
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import LinkView, Node, link_view, node_view
from graph_explorer.operations.workspace import Workspace
from graph_explorer.resolution.field_values import as_list, standard_value, unknown_jurisdiction
from graph_explorer.resolution.periods import date_role, dates_in, period_of
from graph_explorer.resolution.register_numbers import JURISDICTION, registered
from graph_explorer.resolution.shares import OWNS, parse_share, stated_share
from graph_explorer.store.facts import LABEL, MENTION, NOTE, SAME_AS, TAG, TypeRank, encode
from graph_explorer.store.queries.graph import NodeRow
from graph_explorer.store.writing.members import MergedNodes
from graph_explorer.store.writing.observation import Observation, Observer, digest

BY_HAND = "hand"  # the scope of nodes that a person typed in
_SECRET_FIELD = re.compile(r"pass(word|wd|phrase)?|pwd|secret|token|contraseña|clave", re.IGNORECASE)

Fields = Annotated[dict[str, JsonValue] | None, Field(description="Field names and their values")]
BoundedText = Annotated[str, Field(max_length=MAX_VALUE_CHARS)]


class Edit(ViewWithMessages):
    run: str = Field(description="Undo this run to take the edit back")
    nodes: list[Node] = Field(default_factory=list)
    links: list[LinkView] = Field(default_factory=list)
    warnings: list[Text] = Field(default_factory=list)


@operation(Effect.WRITE)
def add_nodes(
    workspace: Workspace,
    /,
    values: Annotated[list[str], Field(min_length=1, description="Addresses, e-mails, phones, domains, names...")],
    type: Annotated[str | None, Field(description="Default: recognised from each value")] = None,
    fields: Fields = None,
) -> Edit:
    """Adds nodes. A value with a natural key that is already there stays one node; a namesake is a new one."""
    refuse_files(workspace, values, type)
    identities = [identify_given(value, workspace.types[type or recognise(value)], fields) for value in values]
    title = message("title.add", values=", ".join(values))
    return add_identities(workspace, title, [(each, type is not None) for each in identities], fields or {})


def add_identities(
    workspace: Workspace, title: str, identities: list[tuple[Identity, bool]], fields: dict[str, JsonValue]
) -> Edit:
    """Each identity comes with whether its type was chosen, and so outranks what a capture shows."""
    nodes, warnings = [], list[str]()
    with editing(workspace, title) as edit:
        for identity, chosen in identities:
            if identity.key.startswith("in:"):
                if (namesake := workspace.store.graph.with_identity(identity)) and namesake.visible:
                    warnings.append(message("edit.same_name", node=f"n{namesake.id}"))
                identity = _with_unused_key(workspace, identity)
            elif fields and (known := workspace.store.graph.with_identity(identity)) and known.visible:
                replaced = [name for name, value in fields.items() if _replaces(known, name, value)]
                warnings += [message("edit.value_replaced", node=f"n{known.id}", field=name) for name in replaced]
            nodes.append(node := edit.mention(identity, chosen=chosen))
            warnings += _set_fields(edit, node, identity, workspace.types[identity.type], fields)
    workspace.grant(addresses_in([each for each, _ in identities], fields))
    warnings += filter(None, [unknown_jurisdiction(identities[0][0].family, fields.get(JURISDICTION))])
    return edit_result(workspace, edit, nodes, warnings=warnings)


@operation(Effect.WRITE)
def set_fields(
    workspace: Workspace,
    /,
    id: Annotated[str, Field(description="A node's id, such as n12, or a link's, such as l4")],
    fields: Annotated[Fields, Field(description="Null removes a field; `label` renames the node")] = None,
    type: Annotated[str | None, Field(description="Another type. The node keeps its fields, links and notes")] = None,
    append: Annotated[bool, Field(description="Keep a field's present values, and add these to them")] = False,
) -> Edit:
    """Sets or removes fields, or chooses the type. No later run overwrites them.

    Renaming a node that stands for a value, such as an e-mail address, changes that value. Setting a field on which
    sources disagree chooses its value. The fields `start` and `end` of a link are the dates between which it holds.
    """
    if is_id("l", id):
        if not fields or type is not None or append:
            raise InputError(message("entity.link_fields_only"))
        return _set_link_fields(workspace, id, fields)
    members, warnings = _members(workspace, id), []
    given = fields = fields or {}
    node = members.shown
    if not fields and type is None:
        raise InputError(message("edit.nothing_to_set"))
    node_type = workspace.types[type or (node.type if node.type in workspace.types else node.family)]
    named = f"n{members.named}"
    if type is None:
        title = message("title.set", fields=", ".join(fields), node=named)
    else:
        title = message("title.change_type", node=named, type=node_type.name)
    with editing(workspace, title) as edit:
        edit.support(node.id)
        if type is not None and node_type.family != node.family:
            fields = dict(fields)
            identity = _in_family(workspace, node, node_type, fields.pop("label", None))
            warnings += change_family(workspace.store, edit, node, identity)
            workspace.grant(addresses_in([identity], {}) if "label" in given else [])
        elif type is not None:
            choose_type(edit, node, node_type)
            members.shown = replace(node, type_chosen=True)
        for name, value in fields.items():
            _check_field(node_type, name, value)
            if name in ("label", node_type.value_field):
                if append or isinstance(value, list | dict):
                    raise InputError(message("edit.only_one_name", field=name))
                warnings += rename(workspace.store, edit, members, node_type, None if value is None else str(value))
                continue
            value = standard_value(node_type.family, name, value)
            if append and (present := as_list(node.metadata.get(name))):
                value = present + [each for each in as_list(value) if each not in present]
            for member, share in members.shares(name, value).items():
                edit.set(member, name, share)
    workspace.grant(addresses_in([], fields))
    warnings += filter(None, [unknown_jurisdiction(node.family, fields.get(JURISDICTION))])
    return edit_result(workspace, edit, [node.id], warnings=warnings)


@operation(Effect.WRITE)
def tag_nodes(
    workspace: Workspace,
    /,
    ids: Annotated[list[str], Field(min_length=1)],
    tags: Annotated[list[BoundedText], Field(min_length=1)],
    remove: bool = False,
) -> Edit:
    """Adds tags to nodes, or removes them."""
    nodes, tags = [_members(workspace, each) for each in ids], list(map(normalise_text, tags))
    params = {"nodes": ", ".join(ids), "tags": ", ".join(tags)}
    with editing(workspace, message("title.untag", **params) if remove else message("title.tag", **params)) as edit:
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
    text: BoundedText,
    remove: bool = False,
) -> Edit:
    """Adds a note to one node or several, or removes the note that has this text."""
    nodes, text = [_members(workspace, each) for each in as_list(id)], text.strip()
    named = ", ".join(f"n{members.named}" for members in nodes)
    if not text or (remove and not any(text in members.shown.notes for members in nodes)):
        raise InputError(message("edit.no_such_note", nodes=named) if text else message("edit.empty_note"))
    title = message("title.remove_note", nodes=named) if remove else message("title.note", nodes=named)
    with editing(workspace, title) as edit:
        for members in nodes:
            edit.support(members.shown.id)
            for member in members.holding_note(text) if remove else [members.named]:
                edit.add_item(member, NOTE, None if remove else text, key=digest(text))
    return edit_result(workspace, edit, [members.shown.id for members in nodes])


@operation(Effect.WRITE)
def link_nodes(
    workspace: Workspace, /, source: NodeId, target: NodeId, relation: BoundedText = "related_to", fields: Fields = None
) -> Edit:
    """Links two nodes. Links that differ in their fields are different links. `start` and `end` date a link."""
    ends, relation = (node_row(workspace, source).id, node_row(workspace, target).id), normalise_text(relation)
    if relation == SAME_AS:
        raise InputError(message("edit.link_is_merge", source=source, target=target))
    with editing(
        workspace, message("title.link", source=f"n{ends[0]}", relation=relation, target=f"n{ends[1]}")
    ) as edit:
        for node in ends:
            edit.support(node)
        link = edit.link((parse_id("n", source), parse_id("n", target)), relation, fields or {})
    return edit_result(workspace, edit, list(ends), links=[link], warnings=_link_warnings(relation, fields or {}))


@operation(Effect.DESTRUCTIVE)
def delete(
    workspace: Workspace, /, ids: Annotated[list[str], Field(min_length=1, description="Of nodes (n12) or links (l4)")]
) -> Edit:
    """Hides nodes or links. No later run brings them back; undo does. The evidence stays."""
    links = [workspace.store.graph.link(parse_id("l", each)) for each in ids if is_id("l", each)]
    nodes = [node_row(workspace, each) for each in ids if not is_id("l", each)]
    with editing(workspace, message("title.delete", ids=", ".join(ids))) as edit:
        for link in links:
            edit.set_link(link.id, None)
        for node in nodes:
            edit.set(node.id, MENTION, None)
    return Edit(run=f"r{edit.observer.run}", nodes=list(map(node_view, nodes)), links=list(map(link_view, links)))


@contextmanager
def editing(workspace: Workspace, title: str) -> Iterator[Observation]:
    store = workspace.store
    with store.db.transaction():
        run = store.runs.add_run("edit", rewritten(title, shorten_label), workspace.actor)
        with store.observe(Observer(run=run, origin=workspace.actor)) as observation:
            yield observation


def edit_result(
    workspace: Workspace,
    edit: Observation,
    nodes: list[int],
    links: list[int] | None = None,
    warnings: Sequence[str] = (),
) -> Edit:
    graph = workspace.store.graph
    return Edit(
        run=f"r{edit.observer.run}",
        nodes=list(map(node_view, graph.visible(nodes))),
        links=[link_view(graph.link(link)) for link in links or ()],
        warnings=list(warnings),
    )


def identify_given(value: str, node_type: NodeType, fields: dict[str, JsonValue] | None = None) -> Identity:
    if not value.isascii() and value != value.encode(errors="replace").decode():
        raise InputError(message("edit.invalid_text", value=ascii(value)))
    identity, fields = identify(Ref(node_type.name, value), node_type, BY_HAND), fields or {}
    return registered(identity, node_type, fields.get(node_type.registry_field or ""), fields.get(JURISDICTION))


def addresses_in(identities: list[Identity], fields: dict[str, JsonValue]) -> list[str]:
    """Returns the web addresses among the given values and fields."""
    given = [*(identity.fields.get("url") for identity in identities), fields.get("url")]
    return [url for url in given if isinstance(url, str) and re.match(r"(?i)https?://[^/\s]", url)]


def choose_type(edit: Observation, node: NodeRow, node_type: NodeType) -> None:
    if node_type.family != node.family:
        raise InputError(
            message("edit.other_family", node=f"n{node.id}", type=node.type, wanted=node_type.name, family=node.family)
        )
    edit.retype(node.id, node_type.name, TypeRank.CHOSEN)


def _in_family(workspace: Workspace, node: NodeRow, node_type: NodeType, name: JsonValue) -> Identity:
    """The node's identity as this type, under its present name unless another is given."""
    if name is None:
        is_address = node.family == "Url" and node_type.natural_key in ("domain", "account")
        name = node.metadata.get("url", node.label) if is_address else node.label
        name = urlsplit(str(name)).hostname if is_address and node_type.natural_key == "domain" else name
    identity = identify_given(str(name), node_type, node.metadata)
    return _with_unused_key(workspace, identity) if identity.key.startswith("in:") else identity


def _set_link_fields(workspace: Workspace, id: str, given: dict[str, JsonValue]) -> Edit:
    """A `start` or an `end` replaces the same date under another name, such as `since`."""
    link = workspace.store.graph.link(parse_id("l", id))
    for name, value in given.items():
        _check_name_and_size(name, value)
    kept = {name: value for name, value in link.fields.items() if date_role(name) not in given}
    fields = {name: value for name, value in (kept | given).items() if value is not None}
    with editing(workspace, message("title.set", fields=", ".join(given), node=id)) as edit:
        for node in (link.source, link.target):
            edit.support(node)
        edit.set_link(link.id, fields)
    warnings = _link_warnings(link.relation, fields)
    return edit_result(workspace, edit, [link.source, link.target], links=[link.id], warnings=warnings)


def _link_warnings(relation: str, fields: dict[str, JsonValue]) -> list[str]:
    share = stated_share(fields) if relation == OWNS else None
    is_unread = share is not None and parse_share(share) is None
    return _date_warnings(fields) + ([message("owners.link_share", value=str(share)[:60])] if is_unread else [])


def _date_warnings(fields: dict[str, JsonValue]) -> list[str]:
    if (period := period_of(fields)) and period.is_reversed:
        return [message("entity.ends_before_start", start=period.start, end=period.end)]
    unread = [name for name in ("start", "end") if fields.get(name) and not dates_in(str(fields[name]))]
    return [message("entity.unreadable_date", field=name, value=str(fields[name])) for name in unread]


def _replaces(node: NodeRow, field: str, value: JsonValue) -> bool:
    """Another spelling of the number that identifies a company is not another number."""
    is_key = field == "registry_number" and node.key.startswith("registry:")
    return not is_key and field in node.metadata and node.metadata[field] != standard_value(node.family, field, value)


def _members(workspace: Workspace, id: str) -> MergedNodes:
    return MergedNodes(workspace.store, node_row(workspace, id), parse_id("n", id))


def _with_unused_key(workspace: Workspace, identity: Identity) -> Identity:
    keys = (identity.key if number == 1 else f"{identity.key}\n{number}" for number in count(1))
    taken = workspace.store.sources.has_standing_facts
    return replace(identity, key=next(key for key in keys if not taken(identity.family, key)))


def _set_fields(
    edit: Observation, node: int, identity: Identity, node_type: NodeType, fields: dict[str, JsonValue]
) -> list[str]:
    """Sets the fields that come with an added value, so that its label and its value agree. Returns the warnings."""
    warnings: list[str] = []
    for name, value in fields.items():
        _check_field(node_type, name, value)
        if name not in ("label", node_type.value_field):
            edit.set(node, name, standard_value(node_type.family, name, value))
        elif not (label := "" if value is None else normalise_text(str(value))):
            edit.set(node, LABEL, None)
        elif node_type.natural_key is None:
            edit.set(node, node_type.value_field, label)
            edit.set(node, LABEL, shorten_label(label))
        elif is_title(node_type, label) or label.casefold() == identity.label.casefold():
            edit.set(node, LABEL, shorten_label(label))
        else:
            edit.add_item(node, NOTE, label, key=digest(label))
            warnings.append(message("edit.label_is_value", node=f"n{node}", value=identity.label, label=label))
    return warnings


def _check_name_and_size(name: str, value: JsonValue) -> None:
    if not name.strip() or name.startswith("@") or not name.isprintable():
        raise InputError(message("edit.bad_field_name", field=name))
    if len(encode(value)) > MAX_VALUE_CHARS:
        raise InputError(message("edit.value_too_long", field=name, limit=MAX_VALUE_CHARS))


def _check_field(node_type: NodeType, name: str, value: JsonValue) -> None:
    _check_name_and_size(name, value)
    if name == node_type.value_field and (node_type.natural_key or value is None):
        raise InputError(message("edit.identifying_field", field=name, type=node_type.name))
    if node_type.family in ("Credential", "Account") and _SECRET_FIELD.fullmatch(name):
        raise InputError(message("edit.no_passwords"))
