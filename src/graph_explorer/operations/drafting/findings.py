"""Working out the findings of the draft, and the state of their screening, as the project stands now."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from graph_explorer.exchange.report.findings import Finding, OwnerEntry
from graph_explorer.messages import message
from graph_explorer.messages.coded import parts_of
from graph_explorer.model.claims import Citation
from graph_explorer.model.ids import parse_id
from graph_explorer.operations.drafting.views import subject_of
from graph_explorer.operations.ownership.caveats import caveat
from graph_explorer.operations.ownership.owners import find_owners
from graph_explorer.operations.ownership.views import Owner
from graph_explorer.operations.screening.freshness import Freshness
from graph_explorer.operations.screening.lists import list_watchlists
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.drafts import PROSE, DraftRow
from graph_explorer.store.queries.graph import NodeRow
from graph_explorer.store.queries.ownership import last_screenings
from graph_explorer.store.store import Store
from graph_explorer.store.watchlists.records import OLD_AFTER_DAYS, days_since

_MAX_OWNERS, _MAX_CHAINS, _MAX_NEIGHBOURS = 100, 5, 200


def findings_of(workspace: Workspace, items: Iterable[DraftRow]) -> Iterator[Finding]:
    for item in items:
        if item.kind in PROSE:
            if item.text.strip():
                yield Finding(item.kind, text=item.text, by_model=item.actor == "model")
        elif (subject := subject_of(workspace.store, item)) is None:
            yield Finding(item.kind, is_missing=True)
        else:
            found = Finding(item.kind, [it.id for it in subject.nodes], [it.id for it in subject.links], item.text)
            yield _with_owners(workspace, found) if item.kind == "owners" else found


def nodes_covered(store: Store, findings: Sequence[Finding]) -> set[int]:
    """The nodes of the findings, and the neighbours of those that were picked whole."""
    whole = (each.nodes[0] for each in findings if each.kind == "node" and each.nodes)
    links = (link for node in whole for link in store.graph.links_of(node, _MAX_NEIGHBOURS))
    return {
        *(node for each in findings for node in each.nodes),
        *(end for it in links for end in (it.source, it.target)),
    }


def list_warnings(workspace: Workspace, nodes: Iterable[NodeRow]) -> list[str]:
    """Says which people and companies were not screened, or were screened against a list that is old or incomplete."""
    store, freshness = workspace.store, Freshness(workspace)
    parties = {node.id: node.label for node in nodes if node.family in ("Person", "Organization")}
    tasks = {node: store.runs.task(task) for node, task in last_screenings(store.db, parties).items()}
    editions = {
        (part.params["name"], part.params["date"])
        for task in tasks.values()
        for summary in parts_of(task.message)
        for described in summary.params.get("lists", ())
        for part in parts_of(described)
        if "date" in part.params
    }
    old = [(name, date) for name, date in sorted(editions) if days_since(date) > OLD_AFTER_DAYS]
    warnings: list[str] = [message("lists.old", name=name, date=date, days=days_since(date)) for name, date in old]
    loaded = list_watchlists(workspace).lists if editions else []
    stated = (warning for each in loaded if (each.name, each.date) in editions for warning in each.warnings)
    warnings += [each for each in stated if each not in warnings]
    outdated = [parties[node] for node, task in tasks.items() if freshness.warnings(task)]
    unscreened = [label for node, label in parties.items() if node not in tasks]
    return warnings + caveat("report_text.screening_outdated", outdated) + caveat("report_text.unscreened", unscreened)


def _with_owners(workspace: Workspace, finding: Finding) -> Finding:
    found = find_owners(workspace, f"n{finding.nodes[0]}", finding.text or None)
    entries = [_owner_entry(workspace.store, each) for each in found.owners[:_MAX_OWNERS]]
    links = [workspace.store.graph.link(link) for each in entries for _, chain in each.chains for link in chain]
    nodes = [*finding.nodes, *(each.node for each in entries), *(end for it in links for end in (it.source, it.target))]
    warnings = [found.message] * bool(found.message) + found.warnings
    if len(found.owners) > _MAX_OWNERS:
        warnings.append(message("report_text.owners_cut", limit=_MAX_OWNERS, count=len(found.owners)))
    return replace(finding, nodes=list(dict.fromkeys(nodes)), text=found.date, owners=entries, warnings=warnings)


def _owner_entry(store: Store, owner: Owner) -> OwnerEntry:
    screening: list[tuple[str, Citation | None]] = []
    for hit in store.candidates.by_id(parse_id("c", each.id) for each in owner.list_hits):
        code = "report_text.owner_listed" if hit.status == "accepted" else "report_text.owner_candidate"
        screening.append((message(code, source=hit.entry.source, name=hit.entry.name), hit.entry.citation))
    chains = [
        (chain.share_text, [parse_id("l", link.id) for step in chain.steps for link in step.links])
        for chain in owner.chains[:_MAX_CHAINS]
    ]
    unmatched = owner.screening or message("report_text.owner_not_screened")
    node = parse_id("n", owner.node.id)
    return OwnerEntry(node, owner.share_text, screening or [(unmatched, None)], chains, owner.chain_count)
