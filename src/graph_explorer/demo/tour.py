"""The steps of `gx demo`, each an operation that a person could call."""

from importlib.resources import files
from pathlib import Path

from graph_explorer.demo.leads import write_leads
from graph_explorer.operations.files.importing import Import, import_file
from graph_explorer.operations.files.reporting import write_report
from graph_explorer.operations.graph.merging import find_duplicates, merge_nodes
from graph_explorer.operations.running.enriching import start_run
from graph_explorer.operations.running.playbooks import get_playbook_run, start_playbook
from graph_explorer.operations.running.runs import Run, RunSummary, finish
from graph_explorer.operations.teaching.types import save_type, types_text
from graph_explorer.operations.workspace import Workspace
from graph_explorer.recipes.language.editing import appended

PROFILE_PATH = "/people/ines-varga"


def add_profile_type(workspace: Workspace) -> None:
    """A project that has the type keeps it, since the person may have edited it."""
    workspace.store  # noqa: B018 - opening a new project lays it out
    if "Profile" not in workspace.types:
        workspace.types_file.write_text(appended(types_text(workspace), _shipped("types.yaml")), encoding="utf-8")
    elif (recipe := workspace.types["Profile"].recipe).about is None and "full_name" in [f.name for f in recipe.fields]:
        save_type(workspace, "Profile", {}, about={"node": "Person", "name": "full_name"})  # an earlier demo's type


def read_a_profile(workspace: Workspace, origin: str) -> RunSummary:
    """Adds the demo's type and playbook first, unless the project has them."""
    add_profile_type(workspace)
    playbook = workspace.folder / "playbooks" / "leads.yaml"
    if not playbook.exists():
        playbook.write_text(_shipped("playbook.yaml"), encoding="utf-8")
    return start_run(workspace, "extract_dom_data", [origin + PROFILE_PATH], {"refresh": True}, type="Profile")


def import_leads(workspace: Workspace, origin: str) -> Import:
    return import_file(workspace, write_leads(workspace.folder / "leads.csv", origin))


def follow_leads(workspace: Workspace, imported: Import) -> Run:
    started = start_playbook(workspace, "leads", found_by=imported.id, all="Url", per_host=4, delay_s=0)
    return get_playbook_run(workspace, finish(workspace, started))


def merge_namesakes(workspace: Workspace) -> list[str]:
    """On the practice site a name belongs to one company or person. Returns the names that were merged."""
    merged = []
    for type in ("Organization", "Person"):
        while pairs := [each for each in find_duplicates(workspace, type).pairs if each.a.label == each.b.label]:
            merged.append(merge_nodes(workspace, [pairs[0].a.id, pairs[0].b.id]).nodes[0].label)
    return list(dict.fromkeys(merged))


def report(workspace: Workspace) -> Path:
    file = workspace.folder / "report.pdf"
    write_report(workspace, file, title="Who won berth 7? A practice investigation")
    return file


def _shipped(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")
