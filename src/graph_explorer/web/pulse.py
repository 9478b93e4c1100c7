"""The route that the page polls twice a second, to learn of changes that any process made."""

from fastapi import APIRouter, Request, Response
from pydantic import Field

from graph_explorer.operations.message_views import Text
from graph_explorer.operations.views import View
from graph_explorer.web.open_projects import RequestWorkspace
from graph_explorer.web.wording import RequestAudience, json_reply


class Pulse(View):
    revision: int = Field(description="Rises with every commit")
    types_stamp: str = Field(description="Changes when types.yaml does")
    notices: list[tuple[int, Text]] = Field(description="The server's latest notices for the person, numbered")


def pulse_routes() -> APIRouter:
    router = APIRouter(prefix="/api", tags=["read"])

    @router.get("/pulse", response_model=Pulse)
    def pulse(request: Request, workspace: RequestWorkspace, audience: RequestAudience) -> Response:
        revision, file = workspace.store.revision, workspace.types_file
        stamp = str(file.stat().st_mtime_ns) if file.exists() else ""
        notices = list(request.app.state.projects.notices)
        return json_reply(Pulse(revision=revision, types_stamp=stamp, notices=notices), audience)

    return router
