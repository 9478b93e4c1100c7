"""Starting, listing and describing projects."""

from pathlib import Path

from graph_explorer.home.known_projects import known_projects, new_project_folder
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace


class ProjectInfo(View):
    project: str
    types_file: str
    node_counts: dict[str, int]
    revision: int


@operation(Effect.READ)
def describe_project(workspace: Workspace, /) -> ProjectInfo:
    """Where the project is, and how many nodes of each type it has. A project is made on first use."""
    store = workspace.store
    return ProjectInfo(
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
def create_project(workspace: Workspace, /, name: str) -> KnownProject:
    """Starts an empty project in the app folder."""
    with Workspace(new_project_folder(workspace.home, name), home=workspace.home) as made:
        made.store  # noqa: B018 - made on first use
        return _known(made.folder)


def _known(folder: Path) -> KnownProject:
    return KnownProject(name=folder.name, folder=str(folder))
