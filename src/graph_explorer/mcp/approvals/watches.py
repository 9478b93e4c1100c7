"""A watch visits sites with the person's logins and sends notifications, so a model always asks first."""

from graph_explorer.mcp.approvals.concern import Concern
from graph_explorer.mcp.tool import Arguments
from graph_explorer.messages import message
from graph_explorer.model.ids import parse_id
from graph_explorer.operations.workspace import Workspace


def watch_concern(workspace: Workspace, tool: str, arguments: Arguments) -> Concern:
    name = arguments["name"]
    if tool == "add_watch":
        run = workspace.store.runs.run(parse_id("r", arguments["run"]))
        text = message("watch.approve_add", run=f"r{run.id}", title=run.title, every=arguments["every"], name=name)
        return Concern(kind="large_run", subject=f"r{run.id} every {arguments['every']}", message=text)
    if tool == "run_watch":
        return Concern(kind="large_run", subject=name, message=message("watch.approve_run", name=name))
    return Concern(kind="destructive", subject=name, message=message("watch.approve_remove", name=name))
