"""Following a run in the terminal, and summing it up."""

import sys
from typing import TYPE_CHECKING

from graph_explorer.cli.change_output import print_changes_by_node
from graph_explorer.cli.invocation import Invocation
from graph_explorer.cli.node_output import node_table, value_lines
from graph_explorer.cli.terminal import brief, console, notify, plural, say, styled, table
from graph_explorer.model.outcomes import NEEDS_A_PERSON, SUCCEEDED, Outcome, exit_code

if TYPE_CHECKING:
    from graph_explorer.operations.running.playbooks import PlaybookRun
    from graph_explorer.operations.running.runs import Run, RunSummary, Task
    from graph_explorer.operations.views import Node

INTERRUPTED = 130
_MOST_TASKS = 40
_MOST_FILES = 1_000
_MOST_FOUND = 20
_LOG_EVERY_S = 10


def follow(cli: Invocation, started: "RunSummary") -> int:
    """Shows progress until the run ends or Ctrl+C stops it, prints it, and returns the exit code."""
    from graph_explorer.operations.running.runs import cancel_run, get_run

    try:
        size = "" if started.kind == "playbook" else f", {plural(_total(started), 'task')}"
        notify(f"Run {started.id}: {started.title}{size}, in {started.project}")
        _show_progress(cli, started)
    except KeyboardInterrupt:
        notify("Stopping. What is finished is kept.")
        cancel_run(cli.workspace, started.id)
    # A folder can hold more files than fit in memory, and only those with a problem are printed.
    only_problems = started.kind == "ingest" and not cli.as_json and _total(started) > _MOST_TASKS
    run = get_run(cli.workspace, started.id, _MOST_FILES if only_problems else None, unfinished=only_problems)
    if run.kind == "playbook":
        from graph_explorer.operations.running.playbooks import get_playbook_run

        cli.show(get_playbook_run(cli.workspace, run.id), _print_playbook_run)
    else:
        cli.show(run, print_run)
    return INTERRUPTED if run.status == "interrupted" else exit_code(run.outcomes) or int(_has_unread_parts(run))


def tally(run: "RunSummary") -> str:
    counts = ", ".join(f"{run.outcomes[outcome]:,} {outcome}" for outcome in Outcome if outcome in run.outcomes)
    return f"{counts} ({run.incomplete:,} incomplete)" if run.incomplete else counts


def print_run(run: "Run") -> None:
    shown = _tasks_to_show(run)
    for task in shown:
        _print_task(task, name_enricher=run.kind == "playbook")
    if len(shown) < _total(run):
        say(f"{plural(_total(run) - len(shown), 'more task')}: `gx runs {run.id} --json` lists all.", "dim")
    if _total(run) == len(run.tasks) == 1 and run.tasks[0].outcome is Outcome.OK:
        _print_findings(run.tasks[0])
    say()
    say(f"{run.id} {run.status}: {tally(run) or run.title}", "bold")
    for notice in run.notices:
        say(notice)
    if run.skipped_counts:
        counts = ", ".join(f"{count:,} {reason}" for reason, count in run.skipped_counts.items())
        say(f"Skipped: {counts}. `gx skipped {run.id}` lists each address with its reason.")
    has_failures = not run.outcomes.keys() <= SUCCEEDED or _has_unread_parts(run)
    if run.status == "interrupted" or (run.status == "finished" and has_failures):
        say(f"`gx resume {run.id}` tries the rest again.")


def _tasks_to_show(run: "Run") -> list["Task"]:
    if _total(run) <= _MOST_TASKS:
        return run.tasks
    with_problems = [task for task in run.tasks if task.outcome not in SUCCEEDED or task.warnings]
    if run.kind == "ingest":  # each file has a cause of its own, except those that are still to be read
        return [task for task in with_problems if task.outcome is not Outcome.PENDING][:_MOST_FILES]
    return with_problems[:_MOST_TASKS]


def _print_playbook_run(run: "PlaybookRun") -> None:
    print_run(run)
    if run.new_nodes:
        say()
        _print_first_nodes(run.new_nodes, _MOST_TASKS)
    print_changes_by_node(run.changes, run.not_checked, limit=_MOST_FOUND)
    news = f"{plural(len(run.new_nodes), 'new node')} and {plural(len(run.changes), 'change')}"
    unread = sum(task.outcome not in SUCCEEDED for task in run.tasks)
    gaps = [
        f"{plural(count, 'task')} {what}"
        for count, what in ((unread, "did not succeed"), (run.incomplete, "read only a part"))
        if count
    ]
    caveat = f", but {' and '.join(gaps)}" if gaps else ""
    say(f"Since last time: {news if run.new_nodes or run.changes else 'nothing new'}{caveat}.", "bold")
    queued = (each for task in run.tasks for each in task.messages if each.code == "review.queued")
    if waiting := sum(each.params["waiting"] for each in queued):
        say(f"Possible matches that wait for your decision: {waiting:,}. `gx review` lists them.", "bold yellow")


def _has_unread_parts(run: "RunSummary") -> bool:
    return run.kind == "ingest" and run.incomplete > 0


def _total(run: "RunSummary") -> int:
    return sum(run.outcomes.values())


def _show_progress(cli: Invocation, run: "RunSummary") -> None:
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    from graph_explorer.operations.running.runs import wait_for_run

    if not sys.stderr.isatty():
        while (run := wait_for_run(cli.workspace, run.id, _LOG_EVERY_S)).status == "running":
            notify(f"{run.id}: {tally(run)}")
        return
    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}"))
    with Progress(*columns, console=console(stderr=True), transient=True, redirect_stdout=False) as progress:
        bar = progress.add_task("", total=_total(run))
        while (run := wait_for_run(cli.workspace, run.id, 0.25)).status == "running":
            done = _total(run) - run.outcomes.get(Outcome.PENDING, 0)
            progress.update(bar, total=_total(run), completed=done, description=tally(run))


def _print_task(task: "Task", *, name_enricher: bool) -> None:
    colour = "green" if task.outcome in SUCCEEDED else "yellow" if task.outcome in NEEDS_A_PERSON else "red"
    line = styled(f"{task.outcome:<14}", colour)
    line.append(styled(f" {task.enricher}" if name_enricher else "", "default"))
    what = task.params["path"] if task.enricher == "ingest" else f"{task.target.type} {brief(task.target.label, 80)}"
    line.append(styled(f" {task.target.id} {what}", "default"))
    line.append(styled(f"  ({plural(len(task.nodes), 'node')})" if task.nodes else "", "dim default"))
    console().print(line, soft_wrap=True)
    for text in filter(None, [task.message, *(f"Warning: {warning}" for warning in task.warnings)]):
        say(f"  {text}")


def _print_first_nodes(nodes: list["Node"], limit: int) -> None:
    node_table(nodes[:limit])
    if len(nodes) > limit:
        say(f"{limit} of {len(nodes):,} nodes; --json lists all.", "dim")


def _print_findings(task: "Task") -> None:
    if len(task.target.metadata) > 1:
        say()
        table(["Field", "Value"], ([name, value_lines(value, 5)] for name, value in task.target.metadata.items()))
    if task.nodes:
        say()
        _print_first_nodes(task.nodes, _MOST_FOUND)
    for capture in task.captures:
        if capture.kind in ("screenshot", "file"):
            say(f"{capture.kind}: {capture.path}")
    say(f"`gx show {task.target.id}` gives every value with its source.", "dim")
