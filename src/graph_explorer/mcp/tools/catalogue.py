"""What can run, and what a node can be."""

from typing import Annotated, Any

from pydantic import Field

from graph_explorer.mcp.replies import Cursor, Reply, cursor_offset, page_of, within
from graph_explorer.mcp.tool import ToolCall, tool
from graph_explorer.operations.running import enriching
from graph_explorer.operations.teaching import types
from graph_explorer.runs.catalogue import find_enricher


@tool(enriching.list_enrichers, shows_pages=False)
def list_enrichers(
    call: ToolCall,
    /,
    type: Annotated[str | None, Field(description="Only those that apply to this type")] = None,
    id: Annotated[str | None, Field(description="Only this enricher, with each param described")] = None,
    cursor: Cursor = None,
) -> Reply:
    """Lists the enrichers that run_enricher takes, with the types that they apply to and their params' defaults."""
    listed, start = enriching.list_enrichers(call.workspace, None if id else type), cursor_offset(cursor)
    if id is not None:
        wanted = find_enricher(id).id
        return {"enrichers": [each.model_dump() for each in listed.enrichers if each.id == wanted]}
    shown = [
        {
            **each.model_dump(include={"id", "applies_to", "exposure"}),
            "description": " ".join(each.description.split()),
            "params": {name: schema.get("default") for name, schema in each.params.items()},
        }
        | (
            {"settings": {one.name: "set" if one.is_set else "not set" for one in each.settings}}
            if each.settings
            else {}
        )
        for each in listed.enrichers
    ]
    warnings = {"warnings": within(listed.warnings, 1_500)} if listed.warnings else {}
    return page_of("enrichers", shown[start:], start, len(shown)) | warnings | {"next": "run_enricher runs one."}


@tool(types.list_types, shows_pages=False)
def list_types(
    call: ToolCall,
    /,
    name: Annotated[str | None, Field(description="Only this type, with its selectors")] = None,
    cursor: Cursor = None,
) -> Reply:
    """Lists node types with their fields. extract_dom_data fills the fields of those that have selectors."""
    listed, start = types.list_types(call.workspace).types, cursor_offset(cursor)
    if name is not None:
        wanted = call.workspace.types[name].name
        return {"types": [each.model_dump(exclude={"icon", "color"}) for each in listed if each.name == wanted]}
    own_first = sorted(listed, key=lambda each: each.built_in)
    return page_of("types", map(_brief, own_first[start:]), start, len(listed))


def _brief(info: types.TypeInfo) -> Reply:
    shown: dict[str, Any] = info.model_dump(include={"name", "extends", "description", "match", "newer_starter"})
    shown |= {"fields": list(info.selectors or info.fields), "has_selectors": bool(info.selectors)}
    return {name: value for name, value in shown.items() if value}
