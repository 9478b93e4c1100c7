"""Asking the person before a tool call. The answer comes from a callback that no tool can reach."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable

from graph_explorer.home.profiles import Profiles
from graph_explorer.mcp.approvals import runs, selectors
from graph_explorer.mcp.approvals.concern import Concern
from graph_explorer.mcp.approvals.given import Given
from graph_explorer.mcp.approvals.provenance import Provenance
from graph_explorer.mcp.approvals.runs import Work
from graph_explorer.mcp.spelling import held_for
from graph_explorer.mcp.tool import Arguments, Tool
from graph_explorer.model.errors import GxError
from graph_explorer.model.ids import parse_id
from graph_explorer.operations.operation import Effect
from graph_explorer.operations.running.enriching import stored_params
from graph_explorer.operations.running.targets import Selection, resolve_targets
from graph_explorer.operations.workspace import Workspace
from graph_explorer.runs.catalogue import find_enricher

LARGE_RUN = 25  # tasks in one turn, however many runs they are split into
Ask = Callable[[str, list[Concern]], Awaitable[bool]]
_DECLINED = (
    "The person did not approve this call, so nothing was done. Do not try it again or in another way: "
    "tell them what was left undone. It would have done this: "
)


class ApprovalGate:
    """Lasts for one turn. `approved` holds the keys of the concerns that last, and grows."""

    def __init__(self, workspace: Workspace, messages: Iterable[str], approved: list[str], ask: Ask) -> None:
        self._workspace, self._approved, self._ask = workspace.acting_as("model"), approved, ask
        self._given = Given(messages)
        self._declined: list[set[str]] = []
        self._tasks_unasked = 0

    async def __call__(self, tool: Tool, arguments: Arguments) -> frozenset[str]:
        """Returns the logged-in sites that are still not approved, where no redirect or link may take the call."""
        found, tasks = await asyncio.to_thread(self._examine, tool, arguments)
        approved = set(self._approved)
        concerns = list({each.key: each for each in found if each.key not in approved}.values())
        keys = {each.key for each in concerns}
        if concerns and (keys in self._declined or not await self._ask(tool.name, concerns)):
            self._declined.append(keys)
            raise GxError(_DECLINED + " ".join(each.message for each in concerns))
        self._approved += [each.key for each in concerns if each.lasts]
        self._tasks_unasked = (
            0 if any(each.kind == "large_run" for each in concerns) else self._tasks_unasked + _pages(tasks)
        )
        return await asyncio.to_thread(self._unapproved_sites, tasks)

    def _unapproved_sites(self, tasks: list[Work]) -> frozenset[str]:
        profiles, approved = Profiles(self._workspace.home), set(self._approved)
        kinds = {(work.enricher.id, work.params.get("browser_profile")): work for work in tasks if work.visits_target}
        uses = (each for work in kinds.values() for each in runs.logins_within_reach(work, profiles).items())
        return frozenset(site for site, use in uses if use.key not in approved)

    def _examine(self, tool: Tool, arguments: Arguments) -> tuple[list[Concern], list[Work]]:
        """The concerns, and the tasks."""
        match tool.name:
            case "run_enricher":
                return self._of_tasks(self._new_work(arguments))
            case "resume_run":
                return self._of_resuming(arguments["id"])
            case "browser_login":
                return list(runs.of_login(arguments["profile"], arguments["url"], self._given)), []
            case "save_type":
                return list(selectors.of_saving(self._workspace, arguments)), []
            case "add_nodes":
                return self._of_adding(arguments), []
            case "undo_run":
                run = self._workspace.store.runs.run(parse_id("r", arguments["id"]))
                by = "you" if run.actor == "person" else "a model"
                message = f"Undo r{run.id} ({run.title}), started by {by}. What it added leaves the graph."
                return [Concern(kind="destructive", subject=f"r{run.id}", message=message)], []
        if tool.operation.effect in (Effect.NETWORK, Effect.DESTRUCTIVE):
            raise NotImplementedError(f"{tool.name} has no approval rule")
        return [], []

    def _new_work(self, arguments: Arguments) -> list[Work]:
        enricher = find_enricher(arguments["enricher"])
        params = stored_params(self._workspace, enricher, arguments["params"] or {})
        selection = Selection(targets=arguments["targets"], type=arguments["type"])
        targets = resolve_targets(self._workspace, selection, enricher.id, enricher.applies_to)
        return [Work(enricher, params, target) for target in targets.items]

    def _of_resuming(self, id: str) -> tuple[list[Concern], list[Work]]:
        store = self._workspace.store
        run = store.runs.run(parse_id("r", id))
        tasks = store.runs.tasks(run.id, unfinished=True)
        nodes = store.graph.nodes(task.node for task in tasks)
        enrichers = {name: find_enricher(name) for name in {task.enricher for task in tasks}}
        by_model = run.actor == "model"
        concerns, work = self._of_tasks(
            [Work(enrichers[task.enricher], task.params, nodes[task.node], by_model, task.message) for task in tasks]
        )
        if run.kind == "playbook":
            message = f"Resume the playbook {run.title} ({id}), whose later steps can start any number of tasks."
            concerns.append(Concern(kind="large_run", subject=id, message=message))
        return concerns, work

    def _of_tasks(self, tasks: list[Work]) -> tuple[list[Concern], list[Work]]:
        provenance, profiles = Provenance(self._workspace.store, self._given), Profiles(self._workspace.home)
        concerns = [each for work in tasks for each in runs.of_work(work, provenance, self._given, profiles)]
        count = _pages(tasks)
        if count and self._tasks_unasked + count > LARGE_RUN:
            subject = f"{', '.join(sorted({work.enricher.id for work in tasks}))} on {count:,} pages or nodes"
            earlier = f", after {self._tasks_unasked} others in this turn" if self._tasks_unasked else ""
            concerns.append(Concern(kind="large_run", subject=subject, message=f"Run {subject}{earlier}."))
        return concerns, tasks

    def _of_adding(self, arguments: Arguments) -> list[Concern]:
        """A model's word outranks an enricher's, and a task that is waiting its turn would read it."""
        if not (fields := arguments["fields"]):
            return []
        held = filter(None, (held_for(self._workspace, value, arguments) for value in arguments["values"]))
        return [
            Concern(kind="destructive", subject=f"n{node.id}", message=f"Set {fields} on n{node.id} ({node.label}).")
            for node in held
        ]


def _pages(tasks: list[Work]) -> int:
    return sum(work.pages for work in tasks)
