"""Asking the person before a tool call. The answer comes from a callback that no tool can reach."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable

from graph_explorer.home.profiles import Profiles
from graph_explorer.mcp.approvals import runs, selectors
from graph_explorer.mcp.approvals.concern import Concern
from graph_explorer.mcp.approvals.provenance import Provenance
from graph_explorer.mcp.approvals.runs import PlannedTask
from graph_explorer.mcp.approvals.user_input import UserInput
from graph_explorer.mcp.approvals.watches import watch_concern
from graph_explorer.mcp.existing_nodes import existing_node_for
from graph_explorer.mcp.tool import Arguments, Tool
from graph_explorer.messages import joined, message
from graph_explorer.model.errors import GxError
from graph_explorer.model.ids import parse_id
from graph_explorer.operations.operation import Effect
from graph_explorer.operations.review.queue import candidate_rows
from graph_explorer.operations.running.enriching import stored_params
from graph_explorer.operations.running.targets import Selection, resolve_targets
from graph_explorer.operations.workspace import Workspace
from graph_explorer.runs.catalogue import find_enricher
from graph_explorer.store.candidates import CandidateRow
from graph_explorer.store.queries.graph import NodeRow

LARGE_RUN = 25  # tasks in one turn, however many runs they are split into
Ask = Callable[[str, list[Concern]], Awaitable[bool]]


class ApprovalGate:
    """The gate of one turn. It adds each lasting approval to `approved`, which the conversation stores."""

    def __init__(self, workspace: Workspace, messages: Iterable[str], approved: list[str], ask: Ask) -> None:
        self._workspace, self._approved, self._ask = workspace.acting_as("model"), approved, ask
        self._given = UserInput(messages)
        self._declined: list[set[str]] = []
        self._unapproved_tasks = 0

    async def __call__(self, tool: Tool, arguments: Arguments) -> frozenset[str]:
        """Returns the logged-in sites that are still not approved, where no redirect or link may take the call."""
        found, tasks = await asyncio.to_thread(self._examine, tool, arguments)
        approved = set(self._approved)
        concerns = list({each.key: each for each in found if each.key not in approved}.values())
        keys = {each.key for each in concerns}
        if concerns and (keys in self._declined or not await self._ask(tool.name, concerns)):
            self._declined.append(keys)
            raise GxError(message("approval.declined", concerns=joined(*(each.message for each in concerns))))
        self._approved += [each.key for each in concerns if each.lasts]
        self._unapproved_tasks = (
            0 if any(each.kind == "large_run" for each in concerns) else self._unapproved_tasks + _pages(tasks)
        )
        return await asyncio.to_thread(self._unapproved_sites, tasks)

    def _unapproved_sites(self, tasks: list[PlannedTask]) -> frozenset[str]:
        profiles, approved = Profiles(self._workspace.home), set(self._approved)
        kinds = {(work.enricher.id, work.params.get("browser_profile")): work for work in tasks if work.first_addresses}
        uses = (each for work in kinds.values() for each in runs.logins_within_reach(work, profiles).items())
        return frozenset(site for site, use in uses if use.key not in approved)

    def _examine(self, tool: Tool, arguments: Arguments) -> tuple[list[Concern], list[PlannedTask]]:
        """Returns the concerns of a call, and the tasks that it would start."""
        match tool.name:
            case "run_enricher":
                return self._of_tasks(self._new_work(arguments))
            case "resume_run":
                return self._of_resuming(arguments["id"])
        return self._concerns(tool, arguments), []

    def _concerns(self, tool: Tool, arguments: Arguments) -> list[Concern]:
        """The concerns of a call whose tasks, if it has any, are not examined one by one."""
        match tool.name:
            case "ingest_files":
                return list(map(_reading, arguments["paths"]))
            case "browser_login":
                return list(runs.login_concerns(arguments["profile"], arguments["url"], self._given))
            case "save_type":
                return list(selectors.of_saving(self._workspace, arguments))
            case "repair_type":
                return list(selectors.of_repairing(self._workspace, arguments))
            case "add_watch" | "run_watch" | "remove_watch":
                return [watch_concern(self._workspace, tool.name, arguments)]
            case "add_nodes":
                return self._of_adding(arguments)
            case "choose_value":
                node = self._workspace.store.graph.node(parse_id("n", arguments["id"]))
                return [_setting_fields(node, {arguments["field"]: arguments["value"]})]
            case "decide_candidates":
                rows = candidate_rows(self._workspace, arguments["ids"])
                return [_deciding(row, arguments["decision"]) for row in rows]
            case "undo_run":
                run = self._workspace.store.runs.run(parse_id("r", arguments["id"]))
                code = "approval.undo_own_run" if run.actor == "person" else "approval.undo_model_run"
                text = message(code, run=f"r{run.id}", title=run.title)
                return [Concern(kind="destructive", subject=f"r{run.id}", message=text)]
        if tool.operation.effect in (Effect.NETWORK, Effect.DESTRUCTIVE):
            raise NotImplementedError(f"{tool.name} has no approval rule")
        return []

    def _new_work(self, arguments: Arguments) -> list[PlannedTask]:
        enricher = find_enricher(arguments["enricher"])
        params = stored_params(self._workspace, enricher, arguments["params"] or {})
        selection = Selection(targets=arguments["targets"], type=arguments["type"])
        takes = enricher.target_types(self._workspace.types, params)
        targets = resolve_targets(self._workspace, selection, enricher.id, takes)
        return [PlannedTask(enricher, params, target) for target in targets.items]

    def _of_resuming(self, id: str) -> tuple[list[Concern], list[PlannedTask]]:
        store = self._workspace.store
        run = store.runs.run(parse_id("r", id))
        if run.kind == "ingest":
            return list(map(_reading, run.spec.get("paths", ()))), []
        tasks = store.runs.tasks(run.id, unfinished=True)
        nodes = store.graph.nodes(task.node for task in tasks)
        enrichers = {name: find_enricher(name) for name in {task.enricher for task in tasks}}
        by_model = run.actor == "model"
        concerns, work = self._of_tasks(
            [
                PlannedTask(enrichers[task.enricher], task.params, nodes[task.node], by_model, task.message)
                for task in tasks
            ]
        )
        if run.kind == "playbook":
            text = message("approval.resume_playbook", title=run.title, run=id)
            concerns.append(Concern(kind="large_run", subject=id, message=text))
        return concerns, work

    def _of_tasks(self, tasks: list[PlannedTask]) -> tuple[list[Concern], list[PlannedTask]]:
        tasks = [runs.with_lookup(work, self._workspace.types) for work in tasks]
        provenance, profiles = Provenance(self._workspace.store, self._given), Profiles(self._workspace.home)
        concerns = [each for work in tasks for each in runs.task_concerns(work, provenance, self._given, profiles)]
        count = _pages(tasks)
        if count and self._unapproved_tasks + count > LARGE_RUN:
            enrichers, earlier = ", ".join(sorted({work.enricher.id for work in tasks})), self._unapproved_tasks
            code = "approval.another_run" if earlier else "approval.large_run"
            text = message(code, enrichers=enrichers, count=count, earlier=earlier)
            concerns.append(Concern(kind="large_run", subject=f"{enrichers} on {count:,} pages or nodes", message=text))
        return concerns, tasks

    def _of_adding(self, arguments: Arguments) -> list[Concern]:
        """Fields that a model sets outrank an enricher's, and a queued task could send them out."""
        if not (fields := arguments["fields"]):
            return []
        existing = filter(None, (existing_node_for(self._workspace, value, arguments) for value in arguments["values"]))
        return [_setting_fields(node, fields) for node in existing]


def _reading(path: str) -> Concern:
    return Concern(kind="local_files", subject=path, message=message("ingest.approve", path=path))


def _setting_fields(node: NodeRow, fields: Arguments) -> Concern:
    text = message("approval.set_fields", fields=str(fields), node=f"n{node.id}", label=node.label)
    return Concern(kind="destructive", subject=f"n{node.id}", message=text)


def _deciding(row: CandidateRow, decision: str) -> Concern:
    sides = {"node": f"n{row.node.id}", "label": row.node.label, "entry": row.entry.name, "source": row.entry.source}
    topic = "review"
    if row.kind == "mention" and row.other:
        topic, sides["source"] = "mentions", row.other.label
    text = message(f"{topic}.approve_{decision}", candidate=f"c{row.id}", **sides)
    return Concern(kind="destructive", subject=f"{decision} c{row.id}", message=text)


def _pages(tasks: list[PlannedTask]) -> int:
    return sum(work.pages for work in tasks)
