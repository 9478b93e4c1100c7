"""Listing types, and adding them to types.yaml."""

from typing import Annotated, Any

from pydantic import Field

from graph_explorer.home.atomic import write_atomically
from graph_explorer.messages import joined, message
from graph_explorer.messages.coded import Message, parts_of
from graph_explorer.model.errors import InputError
from graph_explorer.model.types import NodeType
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace
from graph_explorer.recipes.language.default_keys import with_default_keys
from graph_explorer.recipes.language.editing import appended, declared_types, with_type
from graph_explorer.recipes.language.entries import decode
from graph_explorer.recipes.starter_types import newer_starter_notice, starter_type, starter_types
from graph_explorer.recipes.types_file import load_types

Selectors = Annotated[
    dict[str, Any],
    Field(
        description="By field name, as under `selectors:` in types.yaml: a CSS or XPath string, a list of fallbacks, "
        "or an object with css, xpath, attr, many, regex, as, fields, key, node, relation and so on"
    ),
]
NextLink = str | dict[str, Any] | list[Any] | None
AboutEntity = Annotated[
    dict[str, Any] | None,
    Field(
        description='What each page describes, such as {"node": "Person", "name": "full_name"}, where `name` '
        "and the optional `key` are fields. Empty removes it"
    ),
]
SiteLookup = Annotated[
    dict[str, Any] | None,
    Field(
        description='How lookup_site searches the site: {"for": "Organization", "url": "https://x.example/c/{name}"}, '
        "with optional form (selector to value), submit, results and none (selectors). Empty removes it"
    ),
]


class TypeInfo(View):
    name: str
    extends: str | None
    description: str
    built_in: bool
    icon: str
    color: str
    fields: dict[str, str] = Field(description="Each field with its description, inherited ones included")
    match: list[str]
    selectors: dict[str, Any] = Field(description="Those that types.yaml gives this type itself, as written there")
    about: dict[str, Any] | None = Field(None, description="The entity that its pages describe, as written there")
    lookup: Any = Field(None, description="How lookup_site searches its site, as written there")
    next_page: Any = Field(None, description="The selector of its link to the next page, as written there")
    newer_starter: str | None = Field(None, description="The starter that it was copied from, if that is newer now")


class TypeList(View):
    types: list[TypeInfo]
    file: str


class Starter(View):
    name: str
    description: str


class StarterList(View):
    starters: list[Starter]


@operation(Effect.READ)
def list_types(workspace: Workspace, /) -> TypeList:
    """Lists the built-in types and those of the project's types.yaml."""
    return _listed(workspace, [each.name for each in workspace.types])


@operation(Effect.READ)
def list_starter_types(workspace: Workspace, /) -> StarterList:
    """Lists the ready-made types for well-known sites that add_starter_type can add."""
    summaries = {name: text.partition(". ")[0].removeprefix("# ") for name, text in starter_types().items()}
    return StarterList(starters=[Starter(name=name, description=text) for name, text in summaries.items()])


@operation(Effect.WRITE)
def add_starter_type(workspace: Workspace, /, name: str) -> TypeList:
    """Appends a ready-made type to types.yaml, where it can be edited."""
    starter, text = starter_type(name), _text_to_edit(workspace)
    added = list(declared_types(starter))
    if taken := [each for each in added if each in declared_types(text)]:
        newer = workspace.types[taken[0]].newer_starter
        advice = newer_starter_notice(newer) if newer else message("types.start_afresh")
        raise InputError(joined(message("types.already_there", file=workspace.types_file, name=taken[0]), advice))
    write_types(workspace, appended(text, starter))
    return _listed(workspace, added)


@operation(Effect.WRITE)
def save_type(
    workspace: Workspace,
    /,
    name: str,
    selectors: Selectors,
    match: Annotated[str | None, Field(description="An address pattern with *; empty removes it")] = None,
    next_page: Annotated[NextLink, Field(description="The selector of the next link; empty removes it")] = None,
    steps: Annotated[list[dict[str, Any]] | None, Field(description="As under `steps:`; empty removes them")] = None,
    about: AboutEntity = None,
    lookup: SiteLookup = None,
) -> TypeInfo:
    """Writes selectors into a type of types.yaml, declaring the type if it is new. A null selector removes its field.

    Other fields and all comments are kept. Nothing is written if the result would have a mistake.
    A field that newly makes people or organisations, and has no `key`, gets `key: auto`.
    """
    given = {"match": match, "about": about, "steps": steps, "next_page": next_page, "lookup": lookup}
    keys = {key: value or None for key, value in given.items() if value is not None}
    if name not in workspace.types:
        keys = {"extends": "Webpage", **keys}
    text = _text_to_edit(workspace)
    write_types(workspace, with_type(text, name, keys, with_default_keys(selectors, text, name, workspace.types)))
    return _listed(workspace, [name]).types[0]


def types_text(workspace: Workspace) -> str:
    """The text of types.yaml. It raises an InputError if the file has a mistake."""
    workspace.types  # noqa: B018
    file = workspace.types_file
    return decode(file.read_bytes(), str(file)) if file.exists() else ""


def _text_to_edit(workspace: Workspace) -> str:
    workspace.store  # noqa: B018 - opening a new project lays it out
    return types_text(workspace)


def write_types(workspace: Workspace, text: str) -> None:
    try:
        load_types(text.encode())
    except InputError as error:
        raise InputError(joined(message("types.not_saved"), without_line(error))) from error
    write_atomically(workspace.types_file.resolve(), text.encode())


def without_line(error: InputError) -> str:
    """The error's message without its file and line, for text that is in no file yet."""
    return Message(part for part in parts_of(str(error)) if part.code != "yaml.at_line")


def _listed(workspace: Workspace, names: list[str]) -> TypeList:
    written = {name: entry.data() for name, entry in declared_types(types_text(workspace)).items()}
    types = [_info(workspace.types[name], written.get(name, {})) for name in names]
    return TypeList(types=types, file=str(workspace.types_file))


def _info(node_type: NodeType, written: dict[str, Any]) -> TypeInfo:
    return TypeInfo(
        name=node_type.name,
        extends=next(iter(node_type.lineage[1:]), None),
        description=node_type.description,
        built_in=node_type.built_in,
        icon=node_type.icon,
        color=node_type.color,
        fields={node_type.value_field: ""} | node_type.fields,
        match=list(node_type.recipe.match),
        selectors=written.get("selectors") or {},
        about={"node": about} if isinstance(about := written.get("about"), str) else about,
        lookup=written.get("lookup"),
        next_page=written.get("next_page"),
        newer_starter=node_type.newer_starter,
    )
