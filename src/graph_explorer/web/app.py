"""The explorer's routes, put together behind the guard."""

from importlib.metadata import version

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.security import APIKeyQuery, HTTPBearer
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from graph_explorer.model.errors import GxError, InputError
from graph_explorer.operations.views import View
from graph_explorer.web.downloads import download_routes
from graph_explorer.web.echo_routes import echo_routes
from graph_explorer.web.open_projects import OpenProjects
from graph_explorer.web.operation_routes import operation_routes
from graph_explorer.web.page_routes import page_routes
from graph_explorer.web.pulse import pulse_routes
from graph_explorer.web.uploads import upload_routes


class Refusal(View):
    error: str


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
        description="The operations of one research workbench. Every route needs the token that `gx serve` prints.",
        docs_url=None,  # these pages load their scripts from another origin
        redoc_url=None,
        dependencies=[Depends(HTTPBearer(auto_error=False)), Depends(APIKeyQuery(name="token", auto_error=False))],
        responses={"default": {"model": Refusal, "description": "400 for bad input, 409 for what could not be done"}},
        generate_unique_id_function=lambda route: route.name,
    )
    for router in pulse_routes(), operation_routes(), upload_routes(), download_routes(), echo_routes():
        app.include_router(router)
    for kind in (GxError, OSError, UnicodeError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _refusal)
    return app


async def _refusal(request: Request, error: Exception) -> JSONResponse:
    status, message = _explained(error)
    return JSONResponse({"error": message.encode(errors="replace").decode()}, status)


def _explained(error: Exception) -> tuple[int, str]:
    match error:
        case GxError():
            return 400 if isinstance(error, InputError) else 409, str(error)
        case RequestValidationError():
            problem = error.errors()[0]
            return 400, f"{'.'.join(map(str, problem['loc'][1:] or problem['loc']))}: {problem['msg']}."
        case HTTPException():
            return error.status_code, f"{error.detail}. /openapi.json describes the routes."
        case UnicodeError():
            return 400, "An argument is not valid text."
        case OSError():
            return 409, f"{error.filename or 'A file'} could not be used: {error.strerror or error}."
    return 500, f"The explorer met an unexpected {type(error).__name__}. The terminal of `gx serve` has the details."
