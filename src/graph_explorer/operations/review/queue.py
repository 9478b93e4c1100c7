"""The review queue, and a person's decisions on it."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from graph_explorer.messages import joined, message
from graph_explorer.model.claims import Claim, Found, Ref, Value
from graph_explorer.model.errors import InputError
from graph_explorer.model.ids import parse_id
from graph_explorer.operations.candidate_views import Candidate, candidate_view
from graph_explorer.operations.graph.edits import Edit, edit_result, editing
from graph_explorer.operations.graph.nodes import Limit, Offset
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.review.duplicates import LISTING_TYPE, queue_duplicates
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace
from graph_explorer.resolution.matching.entity import as_family
from graph_explorer.store.candidates import CandidateRow, Kind, Status
from graph_explorer.store.facts import SAME_AS
from graph_explorer.store.writing.claims import ClaimWriter
from graph_explorer.store.writing.mentions import link_mention
from graph_explorer.store.writing.observation import FactSource, Observation, Observer

LISTED_AS = "listed_as"
CandidateIds = Annotated[list[str], Field(min_length=1, description="Candidates' ids, such as c4")]


class Review(View):
    candidates: list[Candidate]
    total: int


@operation(Effect.READ)
def list_candidates(
    workspace: Workspace,
    /,
    kind: Kind | None = None,
    status: Status = "undecided",
    limit: Limit | None = None,
    offset: Offset = 0,
    rescan: Annotated[bool, Field(description="Look for duplicates and compare again first")] = True,
) -> Review:
    """The duplicates, list hits, register hits and mentions that wait, likeliest first. None is a finding."""
    store = workspace.store
    if rescan and kind in (None, "duplicate"):
        queue_duplicates(workspace)
    if rescan:
        store.candidates.rescore()
    rows = store.candidates.select(status, kind)
    return Review(candidates=[candidate_view(store, row) for row in rows[offset:][:limit]], total=len(rows))


# It can be undone, but MCP clients ask the person only before a destructive tool, and only a person may decide.
@operation(Effect.DESTRUCTIVE)
def accept_candidates(workspace: Workspace, /, ids: CandidateIds) -> Edit:
    """Says that both sides are the same. A list hit or a mention is linked; a duplicate or an entry is merged."""
    return _decide(workspace, ids, "accepted")


@operation(Effect.DESTRUCTIVE)
def reject_candidates(workspace: Workspace, /, ids: CandidateIds) -> Edit:
    """Says that the two sides differ. The pair does not come back unless its data changes."""
    return _decide(workspace, ids, "rejected")


def candidate_rows(workspace: Workspace, ids: list[str]) -> list[CandidateRow]:
    numbers = list(dict.fromkeys(parse_id("c", each) for each in ids))
    rows = {row.id: row for row in workspace.store.candidates.by_id(numbers)}
    if missing := [f"c{each}" for each in numbers if each not in rows]:
        raise InputError(message("review.unknown", candidates=missing))
    return [rows[each] for each in numbers]


def _decide(workspace: Workspace, ids: list[str], status: Status) -> Edit:
    links, warnings = [], list[str]()
    with editing(workspace, message(f"review.title_{status}", candidates=ids)) as edit:
        rows = candidate_rows(workspace, ids)
        for row in rows:
            if row.status in ("accepted", status):
                raise InputError(message(f"review.already_{row.status}", candidate=f"c{row.id}"))
            if (status, row.kind) == ("accepted", "register"):
                warnings += _choose_entry(workspace, row)
            workspace.store.candidates.decide(edit.observer.run, row, status)
        for row in rows if status == "accepted" else ():
            if row.kind == "mention":
                links += _link_mentions(edit, row)
                continue
            edit.support(row.node.id)
            other = row.other.id if row.other else _add_entry(workspace, edit, row)
            source = FactSource(row.entry.citation)
            if row.kind == "list":
                links.append(edit.link((row.node.id, other), LISTED_AS, {"list": row.entry.source}, source))
                # A look-up's own id for the entry lets its next run read the whole record.
                if (field := f"{row.entry.source}_id") in row.entry.fields:
                    edit.set(row.node.id, field, row.entry.fields[field], source)
            elif other != row.node.id:
                edit.link((other, row.node.id), SAME_AS, {}, source)
    return edit_result(workspace, edit, [row.node.id for row in rows], links, warnings)


def _choose_entry(workspace: Workspace, row: CandidateRow) -> list[str]:
    """Refuses a second company of one register, which would replace the first one's number. Says what follows."""
    others = workspace.store.candidates.select(None, "register", [row.node.id])
    names = {"node": row.node.label, "source": row.entry.source}
    if chosen := next((each for each in others if each.rules_out(row)), None):
        raise InputError(message("review.rival_accepted", candidate=f"c{row.id}", other=f"c{chosen.id}", **names))
    accepted = replace(row, status="accepted")
    dropped = sum(each.status == "undecided" and accepted.rules_out(each) for each in others)
    left = message("review.rivals_left", count=dropped) if dropped else None
    return [joined(message("review.look_up_again", **names), left)]


def _link_mentions(edit: Observation, row: CandidateRow) -> list[int]:
    fields, cited = row.entry.fields, row.entry.citation
    assert row.other  # the document
    links = []
    for place in (fields, *fields.get("other_pages", ())):
        citation = cited and replace(cited, locator=place.get("locator", cited.locator))
        links.append(link_mention(edit, row.other.id, row.node.id, place | {"text": row.entry.name}, citation))
    return links


def _add_entry(workspace: Workspace, edit: Observation, row: CandidateRow) -> int:
    """Adds the entry as a node. Its facts are the source's word and not the person's, so later ones replace them."""
    entry, run, fields = row.entry, edit.observer.run, dict(row.entry.fields)
    if row.kind == "list":
        node = Ref(LISTING_TYPE, entry.name, key=f"{entry.source}:{entry.id}")
        observer = Observer(run=run, origin="import")
        fields |= {"list": entry.source, "reference": entry.id}
    elif as_family(entry.type) in (None, row.node.family) or not as_family(row.node.family):
        node = Ref(row.node.family, entry.name, key=entry.key or f"{entry.source}:{entry.id}")
        observer = Observer(run=run, origin="enricher", enricher=entry.source)
    else:
        raise InputError(message("review.other_type", candidate=f"c{row.id}", type=row.node.type, other=entry.type))
    fields.pop("name", None)
    claims: list[Claim] = [Found(node, entry.citation)]
    claims += [Value(name, value, entry.citation, node) for name, value in fields.items() if value not in ("", [])]
    with workspace.store.observe(observer) as observation:
        writer = ClaimWriter(observation, workspace.types, scope=entry.source)
        writer.write(claims)
    if not writer.found:
        raise InputError(next(iter(writer.warnings)))
    return next(iter(writer.found))
