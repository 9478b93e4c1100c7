"""Turning what a person typed or picked into the nodes that a run works on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from graph_explorer.messages import joined, message
from graph_explorer.model.crawling import Lead
from graph_explorer.model.errors import InputError
from graph_explorer.model.identity import Identity
from graph_explorer.model.ids import is_id, parse_id
from graph_explorer.model.recognise import recognise
from graph_explorer.operations.graph.edits import addresses_in, choose_type, identify_given
from graph_explorer.operations.graph.file_values import refuse_files
from graph_explorer.operations.graph.nodes import node_row
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.queries.graph import NodeRow
from graph_explorer.store.writing.observation import Observer

MAX_TARGETS = 200_000


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Targets that are named, and nodes that are picked. Several ways of picking narrow each other."""

    targets: Sequence[str] = ()
    type: str | None = None
    from_file: Path | None = None
    all: str | None = None
    found_by: str | None = None
    tag: str | None = None


@dataclass
class Targets:
    """Targets that have been checked, but are not yet written to the project."""

    workspace: Workspace
    chosen_type: str | None
    items: list[NodeRow | Identity] = field(default_factory=list)
    skipped: list[Lead] = field(default_factory=list)  # the picked links that would act

    @property
    def addresses(self) -> list[str]:
        return addresses_in([item for item in self.items if isinstance(item, Identity)], {})

    def write(self, run: int) -> list[int]:
        """Adds the values as part of `run`. Returns each target's node once, in order."""
        store, nodes = self.workspace.store, []
        with store.observe(Observer(run=run, origin=self.workspace.actor)) as edit:
            for item in self.items:
                if isinstance(item, Identity):
                    nodes.append(edit.mention(item, chosen=self.chosen_type is not None))
                    continue
                nodes.append(item.id)
                if self.chosen_type not in (None, item.family):
                    choose_type(edit, item, self.workspace.types[str(self.chosen_type)])
        if self.skipped:
            from graph_explorer.runs.crawling.recording import record_skipped

            record_skipped(store, run, self.skipped)
        heads = store.graph.nodes(nodes)
        for node in nodes:
            if (head := heads[node]).id != node:
                self.workspace.notify(message("target.merged", node=f"n{node}", kept=f"n{head.id}", label=head.label))
        return list(dict.fromkeys(heads[node].id for node in nodes if heads[node].visible))


def resolve_targets(
    workspace: Workspace,
    selection: Selection,
    consumer: str,
    applies_to: Sequence[str],
    default: Sequence[str] = (),
    *,
    opens: bool = False,
) -> Targets:
    """`consumer` names the enricher or playbook that will take them, which must apply to each.

    An empty selection gives all the nodes of the types in `default`.
    If it `opens` its targets, the links that act are left out of those that were picked and not named.
    """
    types, chosen = workspace.types, selection.type
    accepted = message("target.applies_to", name=consumer, types=applies_to)
    if chosen is not None and not types.is_a(types[chosen].name, *applies_to):
        raise InputError(message("target.wrong_type", accepted=accepted, type=chosen))
    values = list(selection.targets)
    refuse_files(workspace, values, chosen)
    if selection.from_file is not None:
        from graph_explorer.exchange.targets import read_targets

        values += read_targets(selection.from_file, types, applies_to, chosen, workspace.notify)
    if len(values) > MAX_TARGETS:
        raise InputError(message("target.too_many", limit=MAX_TARGETS))
    targets = Targets(workspace, chosen)
    for value in values:
        if not is_id("n", value):
            targets.items.append(
                identify_given(value, types[chosen or _type_for(workspace, value, applies_to, accepted)])
            )
            continue
        node = node_row(workspace, value)
        if not types.is_a(chosen or types[node.type].name, *applies_to):
            raise InputError(message("target.wrong_node", accepted=accepted, node=f"n{node.id}", type=node.type))
        targets.items.append(node)
    picked = _picked(workspace, selection) if any(vars(selection).values()) else _all_of(workspace, default, consumer)
    fitting = [node for node in picked if types.is_a(node.type, *applies_to)]
    if opens and fitting:
        _add_unless_acting(targets, fitting)
    else:
        targets.items += fitting
    if targets.items and len(fitting) < len(picked):
        workspace.notify(
            message("target.some_left_out", accepted=accepted, count=len(picked) - len(fitting), total=len(picked))
        )
    if not targets.items:
        if not picked and (selection.all or selection.found_by or selection.tag):
            hint = message("target.pages_are_targets") if selection.found_by else None
            raise InputError(joined(message("target.none_picked"), hint))
        if picked:
            raise InputError(message("target.none_fits", accepted=accepted, count=len(picked)))
        raise InputError(message("target.missing"))
    return targets


def _add_unless_acting(targets: Targets, picked: list[NodeRow]) -> None:
    from graph_explorer.runs.crawling.guard import acting_links

    named = {item.id for item in targets.items if isinstance(item, NodeRow)}
    acting = acting_links(targets.workspace.store, [node for node in picked if node.id not in named])
    targets.items += [node for node in picked if node.id not in acting]
    targets.skipped += acting.values()
    if not targets.items:
        raise InputError(message("crawl.only_acting_links", count=len(acting)))
    if acting:
        targets.workspace.notify(message("crawl.acting_links_left_out", count=len(acting)))


def _type_for(workspace: Workspace, value: str, applies_to: Sequence[str], accepted: str) -> str:
    """The recognised type, or else the nearest that the enricher can use."""
    recognised = recognise(value)
    if workspace.types.is_a(recognised, *applies_to):
        return recognised
    web_like = recognised in ("Url", "Domain", "IPAddress")
    for instead, fits in (("Url", web_like), ("Account", web_like), ("text", True)):
        if fits and instead in applies_to:
            return instead
    if web_like and "Webpage" in applies_to:
        return "Webpage"
    raise InputError(message("target.wrong_value", accepted=accepted, value=value, type=recognised))


def _picked(workspace: Workspace, selection: Selection) -> list[NodeRow]:
    store = workspace.store
    types = None if selection.all is None else workspace.types.descendants(selection.all)
    if selection.found_by is None:
        return list(store.graph.select(types, selection.tag)) if types or selection.tag else []
    found = store.graph.visible(store.runs.found_by(parse_id("r", selection.found_by)))
    return [node for node in found if (not types or node.type in types) and selection.tag in (None, *node.tags)]


def _all_of(workspace: Workspace, types: Sequence[str], consumer: str) -> list[NodeRow]:
    names = [name for each in types for name in workspace.types.descendants(each)]
    nodes = list(workspace.store.graph.select(names)) if names else []
    if names and not nodes:
        raise InputError(message("find.no_default_targets", name=consumer, types=types))
    return nodes
