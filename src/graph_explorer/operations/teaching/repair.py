"""Repairing the selectors of a type after its site was redesigned."""

from typing import Annotated, Any, Literal

from pydantic import Field

from graph_explorer.messages import joined, message
from graph_explorer.model.errors import InputError, suggestion
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.teaching.type_runs import record_types_change
from graph_explorer.operations.teaching.types import types_text, write_types
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace


class ComparedValues(View):
    node: str
    label: str
    url: str
    old: Any = Field(description="What was read from the earlier capture, if the page has one")
    current: Any = Field(description="What the present selector reads from the newest capture")
    new: Any = Field(description="What the proposed selector reads from the newest capture")


class RepairedColumn(ViewWithMessages):
    name: str
    status: Literal["works", "repaired", "unsure", "not_found", "unchecked"]
    reason: Text | None = Field(description="Why the repair is not sure, or found nothing")


class RepairedField(RepairedColumn):
    old_selector: Any = Field(description="As in types.yaml")
    new_selector: Any = Field(description="The proposal, as in types.yaml, or null if there is none")
    columns: list[RepairedColumn] = Field(description="For a list of records that no longer reads as it did")
    same: int = Field(0, description="Pages on which the proposal, or else the present selector, gives the old value")
    different: int = Field(0, description="Pages on which it gives another value")
    first_read: int = Field(0, description="Pages on which it gives a value, and that have no old one to compare")
    empty: int = Field(0, description="Pages on which it gives nothing")
    values: list[ComparedValues] = Field(description="Up to 20 pages, starting with those most worth a look")


class TypeRepair(ViewWithMessages):
    type: str
    pages: int = Field(description="The pages of this type. Each proposal was checked on all of them")
    captured_twice: int = Field(description="Those that also have an earlier capture")
    fields: list[RepairedField]
    applied: list[str] = Field(description="The fields that were written to types.yaml")
    run: str | None = Field(description="The run whose undoing puts the earlier selectors back")
    warnings: list[Text]
    file: str


@operation(Effect.WRITE)
def repair_type(
    workspace: Workspace,
    /,
    type: str,
    apply: Annotated[bool, Field(description="Write the proposals that are sure to types.yaml")] = False,
    accept: Annotated[list[str] | None, Field(description="Fields whose unsure proposal is written too")] = None,
) -> TypeRepair:
    """Finds a type's earlier values in the newest captures of a redesigned site, and proposes selectors for them.

    It fetches nothing, and it writes nothing without `apply`.
    """
    from graph_explorer.operations.teaching.repair_checks import checked_proposals
    from graph_explorer.operations.teaching.repair_pages import StoredPages
    from graph_explorer.recipes.repair.writing import with_repair

    node_type = workspace.types[type]
    if not node_type.recipe.fields:
        raise InputError(message("types.nothing_to_try", type=type, file=workspace.types_file))
    pages = StoredPages(workspace, node_type.name)
    before = text = types_text(workspace)
    proposals = checked_proposals(pages, node_type, text)
    if not pages.latest:
        raise InputError(joined(message("repair.no_pages", type=type), *pages.warnings))
    offered = [each.view.name for each in proposals if each.view.new_selector is not None]
    for name in set(accept or ()) - set(offered):
        raise InputError(joined(message("repair.no_proposal", field=name), suggestion(name, offered)))
    wanted = [each for each in proposals if each.view.status == "repaired" or each.view.name in (accept or ())]
    run = None
    if apply and wanted:
        if types_text(workspace) != before:
            raise InputError(message("repair.file_changed", file=workspace.types_file))
        for each in wanted:
            text = with_repair(text, node_type.name, each.field, each.proposed, next_page=each.is_next_page)
        write_types(workspace, text)
        run = record_types_change(workspace, message("repair.title", type=type), before)
    return TypeRepair(
        type=node_type.name,
        pages=len(pages.latest),
        captured_twice=pages.captured_twice,
        fields=[each.view for each in proposals],
        applied=[each.view.name for each in wanted if apply],
        run=run,
        warnings=pages.warnings if pages.captured_twice else [message("repair.no_pairs", type=type), *pages.warnings],
        file=str(workspace.types_file),
    )
