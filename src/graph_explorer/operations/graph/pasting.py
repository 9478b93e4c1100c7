"""Adding a pasted list of leads, each with a type of its own."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.identity import Identity
from graph_explorer.operations.graph.edits import add_identities, identify_given
from graph_explorer.operations.graph.file_values import refuse_files
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import Node
from graph_explorer.operations.workspace import Workspace

if TYPE_CHECKING:
    from graph_explorer.exchange.leads.splitting import Piece

SKIP = "skip"
MAX_CHARS = 1_000_000


class Lead(ViewWithMessages):
    value: str = Field(description="`types` names the lead by this")
    line: int
    type: str | None = Field(description="Null for what is left out")
    guessed: bool = Field(description="Neither its form nor the caller decided its type")
    existing: str | None = Field(default=None, description="The node that already has this value or name")
    remark: Text | None = Field(default=None, description="Why it is left out, or that it is known")


class AddedLeads(ViewWithMessages):
    run: str | None = Field(description="Null in a dry run")
    leads: list[Lead]
    is_table: bool = Field(description="The text is a table with headings, whose rows an import would keep together")
    nodes: list[Node] = Field(default_factory=list)
    warnings: list[Text] = Field(default_factory=list)


@operation(Effect.WRITE)
def add_leads(
    workspace: Workspace,
    /,
    text: Annotated[str, Field(description="Leads on lines, in lists or in cells, as they were copied")],
    types: Annotated[
        dict[str, str] | None, Field(description="Corrections: for a lead's value, a type or skip")
    ] = None,
    type: Annotated[str | None, Field(description="The type of every lead that can have it")] = None,
    dry_run: Annotated[bool, Field(description="Only show how each lead is read")] = False,
) -> AddedLeads:
    """Splits a pasted text into leads, works out the type of each, and adds them as one run.

    Bullets, headings, figures and remarks are left out, and so is a name that the project already has.
    """
    from graph_explorer.exchange.leads.splitting import has_headings, split_leads

    if len(text) > MAX_CHARS:
        raise InputError(message("leads.too_long", limit=MAX_CHARS))
    is_phrase = type is not None and workspace.types[type].natural_key == "text"
    pieces = list(split_leads(text, whole_lines=is_phrase))
    if not dry_run and (unknown := (types or {}).keys() - {each.text for each in pieces}):
        raise InputError(message("leads.unknown", value=min(unknown)))
    read = _read(workspace, pieces, types or {}, type)
    result = AddedLeads(run=None, leads=[lead for lead, _ in read], is_table=has_headings(text))
    if dry_run:
        return result
    if not (added := [(lead, identity) for lead, identity in read if identity]):
        raise InputError(next((lead.remark for lead, _ in read if lead.remark), message("leads.none")))
    title = message("title.add", values=", ".join(lead.value for lead, _ in added))
    chosen = [(identity, lead.type == type or lead.value in (types or {})) for lead, identity in added]
    edit = add_identities(workspace, title, chosen, {})
    return result.model_copy(update={"run": edit.run, "nodes": edit.nodes, "warnings": edit.warnings})


def _read(
    workspace: Workspace, pieces: "list[Piece]", types: dict[str, str], for_all: str | None
) -> list[tuple[Lead, Identity | None]]:
    """Each lead once, with its identity unless it is left out."""
    # Phrases are remarks among other leads. On their own they are what the person means to add.
    fallback = None if any(each.type for each in pieces) else "text"
    read: dict[object, tuple[Lead, Identity | None]] = {}
    for piece in pieces:
        chosen = types.get(piece.text)
        if chosen is not None:
            candidates = [] if chosen == SKIP else [workspace.types[chosen].name]
        elif piece.is_heading:
            candidates = []
        else:
            # An e-mail address is no Person, but a domain can be a Url.
            fits_all = for_all and (workspace.types[for_all].natural_key or not piece.is_certain)
            candidates = [each for each in (fits_all and for_all, piece.type or (not for_all and fallback)) if each]
        lead, identity = _lead(workspace, piece, candidates, (chosen, for_all))
        read.setdefault((identity.family, identity.key) if identity else piece.text, (lead, identity))
    return list(read.values())


def _lead(
    workspace: Workspace, piece: "Piece", candidates: Iterable[str], stated: tuple[str | None, ...]
) -> tuple[Lead, Identity | None]:
    """The lead with the first of the types that its value fits."""
    remark = message("leads.heading") if piece.is_heading else None if SKIP in stated else message("leads.no_lead")
    lead = Lead(value=piece.text, line=piece.line, type=None, guessed=False, remark=remark)
    for name in candidates:
        try:
            refuse_files(workspace, [piece.text], name if name in stated else None)
            identity = identify_given(piece.text, workspace.types[name])
        except InputError as error:
            lead.remark = str(error)
            continue
        known = workspace.store.graph.with_identity(identity)
        lead.existing, lead.remark = f"n{known.id}" if known and known.visible else None, None
        if lead.existing and identity.key.startswith("in:"):
            lead.remark = message("leads.namesake", node=lead.existing)
            if name not in stated:
                return lead, None
        elif lead.existing:
            lead.remark = message("leads.known")
        lead.type, lead.guessed = name, not piece.is_certain and name not in stated
        return lead, identity
    return lead, None
