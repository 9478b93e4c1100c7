"""Deciding a playbook's next tasks. All its state is in the run's tasks, so a resumed run plans as a fresh one does."""

from collections import defaultdict
from fnmatch import fnmatchcase

from graph_explorer.messages import message
from graph_explorer.model.domains import site_of
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.types import Types
from graph_explorer.runs.catalogue import find_enricher
from graph_explorer.runs.playbooks.playbook import PREVIOUS, START, PlaybookStep
from graph_explorer.store.facts import encode
from graph_explorer.store.leads import NO_CRAWL
from graph_explorer.store.queries.graph import NodeRow
from graph_explorer.store.queries.ownership import with_officers, with_owners
from graph_explorer.store.runs import TaskRow
from graph_explorer.store.store import Store


def plan_next_step(store: Store, types: Types, run: int) -> bool:
    """Queues the first step that has nodes left to take. False when there is none, or the budget is spent."""
    spec, tasks = store.runs.run(run).spec, store.runs.tasks(run)
    crawled = store.leads.crawled_tasks(run)  # a crawl has its own budget, and its first task passes its pages on
    tasks = [task for task in tasks if task.id not in crawled]
    steps = [PlaybookStep(**each) for each in spec["playbook"]["steps"]]
    budget = spec["playbook"]["budget"]
    by_step: defaultdict[int, list[TaskRow]] = defaultdict(list)
    for task in tasks:
        by_step[task.step].append(task)
    taken = {(task.enricher, encode(task.params), task.node) for task in tasks}
    home_sites = {_site(node) for node in store.graph.visible(spec["start"])} - {None}
    passed_on: dict[str, list[int]] = {PREVIOUS: spec["start"]}
    notices: list[str] = []
    queued = False
    skipped: dict[str, str] = {}
    for number, step in enumerate(steps * spec["playbook"]["depth"]):
        if number % len(steps) == 0:
            passed_on[START] = passed_on[PREVIOUS]
        if step.name in spec.get("left_out", ()):
            skipped[step.name] = message("playbook.step_left_out", enricher=step.enricher)
            passed_on[step.name] = []  # the next step is offered what this one would have been
            continue
        offered = _offered(store, step, [node for name in step.over for node in passed_on[name]])
        wanted = [node.id for node in offered if _accepts(step, node, types, home_sites)]
        if offered and not wanted and number < len(steps):
            skipped[step.name] = _skipped_notice(step, offered)
        elif wanted:
            skipped.pop(step.name, None)
        wanted = [node for node in wanted if (step.enricher, encode(step.params), node) not in taken]
        if wanted and find_enricher(step.enricher).exposure == "target":
            wanted = _without_acting_links(store, run, wanted, spec["start"])
        room = budget - len(tasks)
        share = room if step.limit is None else step.limit - len(by_step[number])
        if chosen := wanted[: max(0, min(room, share))]:
            with store.db.transaction():
                store.runs.add_tasks(run, step.enricher, step.params, chosen, number)
            queued = True
            break
        if wanted:
            at_limit = step.limit and share <= 0
            code, limit = ("playbook.step_limit", step.limit) if at_limit else ("playbook.budget_spent", budget)
            notices.append(message(code, enricher=step.enricher, count=len(wanted), limit=limit))
        passed_on[PREVIOUS] = passed_on[step.name] = [node for task in by_step[number] for node in _passed_on(task)]
    if not queued and store.leads.count_skipped(run, NO_CRAWL):
        from graph_explorer.runs.crawling.summary import skipped_summary

        notices += skipped_summary(store, run, NO_CRAWL)
    with store.db.transaction():
        store.runs.set_spec(run, spec | {"notices": [] if queued else [*notices, *skipped.values()]})
    return queued


def _without_acting_links(store: Store, run: int, nodes: list[int], start: list[int]) -> list[int]:
    from graph_explorer.runs.crawling.guard import acting_links
    from graph_explorer.runs.crawling.recording import record_skipped

    acting = acting_links(store, store.graph.visible(list(set(nodes).difference(start))))
    with store.db.transaction():
        record_skipped(store, run, acting.values())
    return [node for node in nodes if node not in acting]


def _offered(store: Store, step: PlaybookStep, nodes: list[int]) -> list[NodeRow]:
    """Owners are read from the graph each time, so a step that finds an owner is then offered that owner too."""
    nodes = [each.id for each in store.graph.visible(nodes)] if step.include else nodes
    if "owners" in step.include:
        nodes = with_owners(store.db, nodes)
    if "officers" in step.include:
        nodes = with_officers(store.db, nodes)
    return store.graph.visible(nodes)


def _skipped_notice(step: PlaybookStep, offered: list[NodeRow]) -> str:
    """A step that never ran must not look like one that found nothing."""
    takes, kinds = step.types or find_enricher(step.enricher).applies_to, sorted({node.type for node in offered})
    has_filters = step.match or step.exclude or step.same_site is not None
    code = "playbook.step_filtered" if has_filters else "playbook.step_skipped"
    return message(code, enricher=step.enricher, step=step.name, takes=takes, offered=kinds)


def _passed_on(task: TaskRow) -> list[int]:
    """Returns the nodes that a task found. A task that only captured its target, as a fetch does, passes that on."""
    return (task.found or [task.node]) if task.outcome is Outcome.OK else []


def _accepts(step: PlaybookStep, node: NodeRow, types: Types, home_sites: set[str | None]) -> bool:
    text = (node.key if node.family == "Url" else node.label).casefold()

    def matches(patterns: list[str]) -> bool:
        return any(
            fnmatchcase(text, pattern.casefold().replace("[", "[[]").replace("?", "[?]")) for pattern in patterns
        )

    return (
        types.is_a(node.type, *find_enricher(step.enricher).target_types(types))
        and (not step.types or types.is_a(node.type, *step.types))
        and (not step.match or matches(step.match))
        and not matches(step.exclude)
        and step.same_site in (None, _site(node) in home_sites)
    )


def _site(node: NodeRow) -> str | None:
    if node.family in ("Domain", "Email"):
        return site_of(f"//{node.key.rpartition('@')[2]}")
    return site_of(node.key) if node.family == "Url" else None
