"""What could not be checked: tasks that failed or were cut short, and files that could not be read."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from graph_explorer.exchange.report.caveats import Caveat, CaveatGroup
from graph_explorer.exchange.report.data import ReportData
from graph_explorer.exchange.report.document import Row, Span, faint
from graph_explorer.exchange.report.wording import moment
from graph_explorer.messages import joined
from graph_explorer.model.captures import Capture
from graph_explorer.model.outcomes import SUCCEEDED, Outcome
from graph_explorer.runs.catalogue import all_enrichers
from graph_explorer.store.queries.evidence_queries import later_successes, tasks_with_gaps
from graph_explorer.store.queries.graph import NodeRow
from graph_explorer.store.queries.parts import GraphPart
from graph_explorer.store.runs import TaskRow
from graph_explorer.store.store import Store
from graph_explorer.store.writing.importing import earlier_imports


@dataclass(frozen=True)
class Gaps:
    unchecked: list[CaveatGroup]
    empty: CaveatGroup  # the checks that worked and found nothing
    failures: int
    made_good: int  # failed attempts that succeeded when tried again
    elsewhere: int  # failed or incomplete tasks on nodes that the report does not cover


def gaps_of(data: ReportData) -> Gaps:
    store = data.store
    tried = tasks_with_gaps(GraphPart(store))
    exposures = {each.id: each.exposure for each in all_enrichers()[0]} if tried else {}
    nodes = store.graph.nodes({task.node for task in tried})
    remaining = [task for task in tried if not _succeeded_later(store, task, exposures)]
    tasks = [task for task in remaining if nodes[task.node].id in data.nodes]
    failures = sum(task.outcome not in SUCCEEDED for task in tasks)
    unread = {node.id: node for node in data.nodes.values() if node.family == "Url" and node.metadata.get("unread")}
    groups = {outcome: CaveatGroup(data.say(f"outcome_{outcome}"), []) for outcome in Outcome}
    for task in tasks:
        if (node := nodes[task.node]).id not in unread:
            groups[task.outcome].caveats.append(Caveat(node.id, partial(_task, data, node, task)))
    empty, partly = groups.pop(Outcome.EMPTY), groups.pop(Outcome.OK)
    partly.caveats.extend(_imports_with_bad_rows(data))
    files = [Caveat(node.id, partial(_unread_file, data, node)) for node in unread.values()]
    return Gaps(
        unchecked=[*groups.values(), CaveatGroup(data.say("unread"), files, data.say("unread_lead")), partly],
        empty=empty,
        failures=failures,
        made_good=sum(it.outcome not in SUCCEEDED and nodes[it.node].id in data.nodes for it in tried) - failures,
        elsewhere=sum(it.outcome != Outcome.EMPTY and nodes[it.node].id not in data.nodes for it in remaining),
    )


def _succeeded_later(store: Store, task: TaskRow, exposures: Mapping[str, str]) -> bool:
    """A later task answered the same question or, if this one never got its page, captured the page."""
    never_arrived = task.outcome not in (*SUCCEEDED, Outcome.LAYOUT_CHANGED)
    for later in later_successes(store, task):
        if later.enricher == task.enricher and later.params.get("query") == task.params.get("query"):
            if never_arrived or later.complete:
                return True
        elif never_arrived and exposures.get(task.enricher) == exposures.get(later.enricher, "target") == "target":
            captures = store.captures.by_id(later.captures).values()
            if any(each.captured_at > (task.finished_at or "") for each in captures):  # else it reused an older one
                return True
    return False


def _imports_with_bad_rows(data: ReportData) -> list[Caveat]:
    """Gives only their number, because the rows may be about nodes that the report does not cover."""

    def row(file: str, count: int, capture: Capture) -> Row:
        named = [Span(data.words.text(file)), *data.citations.cite_capture(capture)]
        return Row([[named], [[Span(data.say("bad_rows", count=count))]]])

    rows = (each for rows in (*data.sources_of_node.values(), *data.sources_of_link.values()) for each in rows)
    used = {each.capture.sha256: each.capture for each in rows if each.origin == "import" and each.capture}
    specs = {spec.get("sha256"): spec for _, spec in reversed(earlier_imports(data.store.db)) if "repeats" not in spec}
    return [
        Caveat(None, partial(row, spec["file"], spec["bad_row_count"], used[sha256]))
        for sha256, spec in specs.items()
        if sha256 in used and spec.get("bad_row_count")
    ]


def _task(data: ReportData, node: NodeRow, task: TaskRow) -> Row:
    captures = data.store.captures.by_id(task.captures).values()
    shown = next((each for kind in ("dom", "response", "file") for each in captures if each.kind == kind), None)
    address = str(node.metadata.get("url", ""))
    target = [Span(data.words.text(address if address.startswith("http") else node.label, 300))]
    target += data.citations.cite_capture(shown) if shown else []
    reported = data.words.message(joined(*task.warnings) if task.outcome == Outcome.OK else task.message, 500)
    attempt = [data.words.term(task.enricher), moment(task.finished_at) if task.finished_at else ""]
    return Row([[target], [*[[Span(reported)]] * bool(reported), faint(", ".join(filter(None, attempt)))]])


def _unread_file(data: ReportData, node: NodeRow) -> Row:
    visits = [visit for reading in data.store.sources.readings(data.store.graph.group(node.id), 1) for visit in reading]
    cause = next((visit.unread for visit in visits if visit.unread), str(node.metadata["unread"]))
    file = visits[0].capture("file") if visits else None
    named = [*data.name(node.id), *(data.citations.cite_capture(file) if file else [])]
    return Row([[named], [[Span(data.words.message(cause, 500))]]])
