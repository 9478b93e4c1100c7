"""Stores one task's claims and its outcome in one transaction."""

from collections.abc import Sequence
from dataclasses import replace

from graph_explorer.messages import joined, message
from graph_explorer.model.captures import Capture
from graph_explorer.model.claims import Mention, PossibleMatch, Reading, Revision
from graph_explorer.model.outcomes import SUCCEEDED, Outcome
from graph_explorer.model.types import Types
from graph_explorer.runs.ingesting.downloads import downloaded_files, join_copies
from graph_explorer.runs.mention_review import mention_proposals
from graph_explorer.runs.task_data import TaskResult
from graph_explorer.store.candidates import Entry, Kind, Proposal, match_of
from graph_explorer.store.queries.graph import NodeRow
from graph_explorer.store.runs import TaskRow
from graph_explorer.store.store import Store
from graph_explorer.store.writing.claims import ClaimWriter
from graph_explorer.store.writing.mentions import MENTIONS
from graph_explorer.store.writing.observation import Observer, digest

MAX_WARNINGS = 50
LIST_TOPIC = "watchlist:"  # and the name of a list that a task searched


def commit_task(store: Store, types: Types, task: TaskRow, result: TaskResult, inside: Sequence[int] = ()) -> None:
    """`inside` are the nodes that the task's downloads have already given."""
    try:
        _commit(store, types, task, result, inside)
    except (TypeError, ValueError, AttributeError, RecursionError) as error:
        store.runs.end_task(task.id, Outcome.FAILED, message("task.bad_claim", enricher=task.enricher, cause=error))


def limited_warnings(warnings: list[str]) -> list[str]:
    left_out = len(warnings) - MAX_WARNINGS
    return warnings if left_out <= 0 else [*warnings[:MAX_WARNINGS], message("task.more_warnings", count=left_out)]


def _commit(store: Store, types: Types, task: TaskRow, result: TaskResult, inside: Sequence[int]) -> None:
    captures = _captures_of(result)
    found: list[int] = []
    warnings = list(result.warnings)
    with store.db.transaction():
        if result.claims or result.outcome in SUCCEEDED:
            target = store.graph.nodes([task.node])[task.node]
            own = _observer(task, result, captures)
            revisions = [
                (replace(own, enricher=each.enricher, complete=True, looked_for=each.looked_for), each.claims)
                for each in result.claims
                if isinstance(each, Revision)
            ]
            for observer, claims in [(own, tuple(result.claims)), *revisions]:
                with store.observe(observer) as observation:
                    observation.support(task.node)
                    writer = ClaimWriter(observation, types, scope=digest(f"{target.family} {target.key}"))
                    writer.write(claims)
                found += [node for node in writer.found if node != task.node]
                warnings += writer.warnings
            for file, _ in downloaded_files(result.claims):
                join_copies(store, task.run, task.id, file)
            hits = [_scored(target, each) for each in result.claims if isinstance(each, PossibleMatch)]
            _withdraw_lapsed_hits(store, target, result, hits)
            if MENTIONS in result.looked_for:
                store.candidates.withdraw("mention", [target.id])
            hits += mention_proposals(store, [each for each in result.claims if isinstance(each, Mention)])
            if hits:
                waiting = sum(each.status == "undecided" for each in store.candidates.propose(task.run, hits))
                result.message = joined(result.message, message("review.queued", count=len(hits), waiting=waiting))
        if result.leads or result.crawl_site:
            from graph_explorer.runs.crawling.recording import record_leads

            record_leads(store, task, result)
        store.runs.end_task(
            task.id,
            result.outcome,
            result.message,
            complete=result.complete,
            warnings=limited_warnings(warnings),
            found=[*found, *inside],
            captures=[store.captures.record(capture) for capture in captures],
        )


def _withdraw_lapsed_hits(store: Store, target: NodeRow, result: TaskResult, hits: list[Proposal]) -> None:
    """An entry that has left a watchlist, or no longer matches the node, leaves the review queue."""
    searched = {each.removeprefix(LIST_TOPIC) for each in result.looked_for if each.startswith(LIST_TOPIC)}
    waiting = store.candidates.select("undecided", "list", [target.id]) if searched else []
    before, current = ({(each.entry.source, each.entry.id) for each in found} for found in (waiting, hits))
    if lapsed := searched & {source for source, _ in before - current}:
        store.candidates.withdraw("list", [target.id], lapsed)


def _scored(target: NodeRow, hit: PossibleMatch) -> Proposal:
    fields = {name: value for name, value in hit.fields.items() if value not in (None, "", [])}
    entry = Entry(
        source=hit.source, id=str(hit.entry_id), type=hit.type, fields=fields, citation=hit.citation, key=hit.key
    )
    kind: Kind = "list" if hit.listed else "register"
    match = match_of(kind, target, entry)
    return Proposal(kind=kind, node=target, entry=entry, score=match.score, reasons=match.reasons)


def _observer(task: TaskRow, result: TaskResult, captures: list[Capture]) -> Observer:
    # Reused captures were seen by their own profile, whichever the task names. Plain HTTP sees what `default` sees.
    profile = next((each.profile for each in captures if each.profile), task.params.get("browser_profile", "default"))
    return Observer(
        run=task.run,
        origin="enricher",
        task=task.id,
        node=task.node,
        enricher=result.stands_in_for or task.enricher,
        profile=profile,
        complete=result.complete,
        looked_for=tuple(result.looked_for),
    )


def _captures_of(result: TaskResult) -> list[Capture]:
    """The captures that the task made, then earlier ones that it cites. A text with a mention stays its own node's."""
    claims = (each for each in result.claims if not isinstance(each, Reading | Mention))
    cited = (claim.citation.capture for claim in claims if claim.citation)
    return list(dict.fromkeys([*result.captures, *cited]))
