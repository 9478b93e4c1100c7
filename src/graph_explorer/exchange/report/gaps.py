"""What was tried and failed, was cut short, or found nothing."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from graph_explorer.exchange.report.citations import Cited
from graph_explorer.exchange.report.material import Material
from graph_explorer.exchange.report.wording import moment, shortened
from graph_explorer.messages import Audience, joined, rewritten, worded
from graph_explorer.model.outcomes import SUCCEEDED, Outcome
from graph_explorer.runs.catalogue import all_enrichers
from graph_explorer.store.queries.evidence_queries import later_successes, tasks_with_gaps
from graph_explorer.store.runs import TaskRow
from graph_explorer.store.writing.importing import earlier_imports

_MEANINGS = {
    Outcome.BLOCKED: "The site blocked the visit",
    Outcome.LOGIN_REQUIRED: "The site asked for a login",
    Outcome.NEEDS_BROWSER: "The page needs a browser",
    Outcome.LAYOUT_CHANGED: "The page was not laid out as expected",
    Outcome.REFUSED: "Refused by a policy or a limit",
    Outcome.TIMEOUT: "No answer in time",
    Outcome.FAILED: "Failed",
    Outcome.CANCELLED: "Cancelled",
    Outcome.PENDING: "Not done yet",
    Outcome.OK: "Read only in part",
    Outcome.EMPTY: "Checked, and there was nothing",
}
_ROOTS = "home|Users|root|tmp|var|private|usr|opt|etc|mnt|media|srv|snap|nix|Volumes|Applications|Library"
_LOCAL_PATH = rf"(?<![\w/:.\]-])(?:file://|~[/\\]|/(?:{_ROOTS})/|[A-Za-z]:[/\\]|\\\\\w)"
_REST_OF_PATH = r"""(?:[^\s'"`]| (?=[^\s/\\:]+[/\\]))*?(?=[.,:;)]*(?:[\s'"`](?![^\s/\\:]+[/\\])|['"`]|$))"""
# Tasks that were stored before messages had codes hold their advice as plain text.
_ADVICE = re.compile(r"(?<=[.!?] )(?:(?![.!?] )[^`])*`gx [^`]*`.*", re.DOTALL)


@dataclass(frozen=True)
class GapEntry:
    target: str
    node: int | None
    enricher: str
    message: str
    time: str
    cited: Cited


@dataclass(frozen=True)
class GapGroup:
    outcome: Outcome
    meaning: str
    tries: list[GapEntry]


def without_local_paths(text: str, folders: Sequence[Path]) -> str:
    own = (re.escape(str(each)) for each in sorted(folders, key=lambda each: -len(str(each))) if each.name)
    return re.sub(rf"(?:(?<![\w/.-])(?:{'|'.join(own)})|{_LOCAL_PATH}){_REST_OF_PATH}", "[a local file]", text)


def gaps_of(material: Material, folders: Sequence[Path]) -> tuple[list[GapGroup], int]:
    """The gaps that remain, and the number of failed attempts that succeeded when tried again."""
    tried = tasks_with_gaps(material.part)
    exposures = {each.id: each.exposure for each in all_enrichers()[0]} if tried else {}
    tasks = [task for task in tried if not _succeeded_later(material, task, exposures)]
    made_good = sum(task.outcome not in SUCCEEDED for task in tried) - sum(t.outcome not in SUCCEEDED for t in tasks)
    groups = []
    for outcome, meaning in _MEANINGS.items():
        tries = [_gap(material, task, folders) for task in tasks if task.outcome == outcome]
        tries += _imports_with_bad_rows(material) if outcome == Outcome.OK else []
        groups += [GapGroup(outcome, meaning, tries)] if tries else []
    return groups, made_good


def _succeeded_later(material: Material, task: TaskRow, exposures: Mapping[str, str]) -> bool:
    """A later task answered the same question or, if this one never got its page, captured the page."""
    never_arrived = task.outcome not in (*SUCCEEDED, Outcome.LAYOUT_CHANGED)
    for later in later_successes(material.store, task):
        if later.enricher == task.enricher and later.params.get("query") == task.params.get("query"):
            if never_arrived or later.complete:
                return True
        elif never_arrived and exposures.get(task.enricher) == exposures.get(later.enricher, "target") == "target":
            captures = material.store.captures.by_id(later.captures).values()
            if any(each.captured_at > (task.finished_at or "") for each in captures):  # else it reused an older one
                return True
    return False


def _imports_with_bad_rows(material: Material) -> list[GapEntry]:
    """Only their number: the rows may be about nodes that the report does not cover."""
    cited = {each.sha256: each for source in material.bibliography.sources for each in source.cited}
    specs = {spec["sha256"]: spec for _, spec in reversed(earlier_imports(material.store.db)) if "repeats" not in spec}
    return [
        GapEntry(
            target=material.outgoing.text(spec["file"]),
            node=None,
            enricher="import",
            message=f"Rows or cells that could not be read: {spec['bad_row_count']:,}.",
            time=moment(cited[sha256].captured_at),
            cited=material.bibliography.cite_capture(cited[sha256]),
        )
        for sha256, spec in specs.items()
        if sha256 in cited and spec.get("bad_row_count")
    ]


def _gap(material: Material, task: TaskRow, folders: Sequence[Path]) -> GapEntry:
    node = material.store.graph.nodes([task.node])[task.node]
    reported = joined(*task.warnings) if task.outcome == Outcome.OK else task.message
    # What the researcher should do next is of no use to a reader.
    message = worded(rewritten(reported, lambda text: _ADVICE.sub("", text).strip()), Audience(None))
    captures = material.store.captures.by_id(task.captures).values()
    shown = next((each for kind in ("dom", "response", "file") for each in captures if each.kind == kind), None)
    return GapEntry(
        target=material.outgoing.text(str(node.metadata.get("url") or node.label)),
        node=node.id if node.id in material.nodes else None,
        enricher=task.enricher,
        message=shortened(without_local_paths(material.outgoing.message(message), folders), 500),
        time=moment(task.finished_at) if task.finished_at else "",
        cited=material.bibliography.cite_capture(shown) if shown else Cited(),
    )
