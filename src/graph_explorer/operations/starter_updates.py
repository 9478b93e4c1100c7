"""Updating a project's copies of the starter types."""

from typing import Annotated

from pydantic import Field

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.teaching.type_runs import record_types_change
from graph_explorer.operations.teaching.types import types_text, write_types
from graph_explorer.operations.workspace import Workspace
from graph_explorer.recipes.starter_types import starter_type
from graph_explorer.recipes.types_file import load_types


class StarterUpdate(ViewWithMessages):
    types: list[str] = Field(description="The types that were updated or added. None means that all were up to date")
    kept_edits: list[str] = Field(description="The keys and fields that the user had edited, as Type.field")
    warnings: list[Text]
    run: str | None = Field(description="The run whose undoing puts the earlier text back")
    file: str


@operation(Effect.WRITE)
def update_starter_types(
    workspace: Workspace,
    /,
    name: Annotated[str | None, Field(description="A starter, or a type copied from one. Default: all")] = None,
) -> StarterUpdate:
    """Brings the starter types in types.yaml up to date, and keeps the edits and comments that were made there."""
    from graph_explorer.recipes.starter_updates import copies_in, with_newest_starter

    before = text = types_text(workspace)
    copies = copies_in(text)
    starters = sorted({each.name for each in copies.values() if each.is_outdated})
    if name is not None:
        wanted = copies[name].name if name in copies else name.lower()
        starter_type(wanted)
        if wanted not in {each.name for each in copies.values()}:
            raise InputError(message("starter.not_copied", file=workspace.types_file, name=wanted))
        starters = [each for each in starters if each == wanted]
    result = StarterUpdate(types=[], kept_edits=[], warnings=[], run=None, file=str(workspace.types_file))
    for starter in starters:
        updated = with_newest_starter(text, starter)
        try:
            load_types(updated.text.encode())
        except InputError:
            updated = with_newest_starter(text, starter, combine=False)
            result.warnings.append(message("starter.edits_do_not_fit", name=starter))
        text = updated.text
        result.types.extend(updated.types)
        result.kept_edits.extend(updated.kept_edits)
    if not starters:
        return result
    write_types(workspace, text)
    run = record_types_change(workspace, message("title.update_starters", names=starters), before)
    return result.model_copy(update={"run": run})
