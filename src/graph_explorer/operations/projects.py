"""Starting, listing and describing projects."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from graph_explorer.home.known_projects import known_projects, new_project_folder, refuse_taken_name
from graph_explorer.home.project_names import checked_name, project_name, store_name
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace

ProjectName = Annotated[str, Field(description="Any text. It is shown as it was typed")]


class ProjectInfo(View):
    name: str
    project: str
    types_file: str
    node_counts: dict[str, int]
    revision: int


@operation(Effect.READ)
def describe_project(workspace: Workspace, /) -> ProjectInfo:
    """Where the project is, and how many nodes of each type it has. A project is made on first use."""
    store = workspace.store
    return ProjectInfo(
        name=project_name(workspace.folder),
        project=str(workspace.folder),
        types_file=str(workspace.types_file),
        node_counts=store.graph.count_by_type(),
        revision=store.revision,
    )


class KnownProject(View):
    name: str
    folder: str


class ProjectList(View):
    current: KnownProject
    projects: list[KnownProject]


@operation(Effect.READ)
def list_projects(workspace: Workspace, /) -> ProjectList:
    """Lists the projects in the app folder, and those in which the explorer has been started."""
    return ProjectList(current=_known(workspace.folder), projects=list(map(_known, known_projects(workspace.home))))


@operation(Effect.WRITE)
def create_project(workspace: Workspace, /, name: ProjectName) -> KnownProject:
    """Starts an empty project in the app folder. Its folder is named with the characters that every system allows."""
    name = checked_name(name)
    with Workspace(new_project_folder(workspace.home, name), home=workspace.home) as made:
        made.store  # noqa: B018 - made on first use
        store_name(made.folder, name)
        return _known(made.folder)


@operation(Effect.WRITE)
def rename_project(workspace: Workspace, /, name: ProjectName) -> KnownProject:
    """Gives the project another name. Its folder stays as it is."""
    name = checked_name(name)
    if workspace.folder.parent == workspace.home.projects:
        refuse_taken_name(workspace.home, name, workspace.folder.resolve())
    workspace.store  # noqa: B018 - made on first use
    store_name(workspace.folder, name)
    return _known(workspace.folder)


def _known(folder: Path) -> KnownProject:
    return KnownProject(name=project_name(folder), folder=str(folder))
