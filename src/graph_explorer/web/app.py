"""The explorer's web application: its routes, and the replies to errors."""

from importlib.metadata import version

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import APIKeyQuery, HTTPBearer
from starlette.exceptions import HTTPException

from graph_explorer.messages import message
from graph_explorer.messages.validation import reason_of
from graph_explorer.model.errors import GxError, InputError
from graph_explorer.operations.message_views import Refusal
from graph_explorer.web.downloads import download_routes
from graph_explorer.web.echo_routes import echo_routes
from graph_explorer.web.live_routes import live_routes
from graph_explorer.web.open_projects import OpenProjects
from graph_explorer.web.operation_routes import operation_routes
from graph_explorer.web.page_routes import page_routes
from graph_explorer.web.pulse import pulse_routes
from graph_explorer.web.uploads import upload_routes
from graph_explorer.web.wording import LANGUAGE_HEADER, error_reply


def make_app(projects: OpenProjects, token: str) -> FastAPI:
    """The API and the page. The server puts the guard around them."""
    app = make_api()
    app.state.projects = projects
    app.include_router(page_routes(token))
    return app


def make_api() -> FastAPI:
    app = FastAPI(
        title="graph_explorer",
        version=version("graph-explorer"),
        description="The operations of one research workbench. Every route needs the token that the server prints. "
        f"With the header {LANGUAGE_HEADER} (en or es), messages come in that language and name no command.",
        docs_url=None,  # these pages load their scripts from another origin
        redoc_url=None,
        dependencies=[Depends(HTTPBearer(auto_error=False)), Depends(APIKeyQuery(name="token", auto_error=False))],
        responses={"default": {"model": Refusal, "description": "400 for bad input, 409 for what could not be done"}},
        generate_unique_id_function=lambda route: route.name,
    )
    for router in pulse_routes(), operation_routes(), upload_routes(), download_routes(), echo_routes(), live_routes():
        app.include_router(router)
    for kind in (GxError, OSError, UnicodeError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _refusal)
    return app


async def _refusal(request: Request, error: Exception) -> Response:
    return error_reply(request, *_status_and_text(error))


def _status_and_text(error: Exception) -> tuple[int, str]:
    match error:
        case GxError():
            return 400 if isinstance(error, InputError) else 409, str(error)
        case RequestValidationError():
            problem = error.errors()[0]
            name = ".".join(map(str, problem["loc"][1:] or problem["loc"]))
            return 400, message("explorer.bad_argument", name=name, problem=reason_of(problem))
        case HTTPException():
            return error.status_code, message("explorer.bad_route", problem=error.detail)
        case UnicodeError():
            return 400, message("explorer.bad_text")
        case OSError():
            file = error.filename or message("explorer.some_file")
            return 409, message("explorer.file_unusable", file=file, cause=error.strerror or error)
    return 500, message("explorer.unexpected", error=type(error).__name__)
