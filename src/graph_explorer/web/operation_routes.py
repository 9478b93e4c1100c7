"""Each operation as `POST /api/<name>`, with its own schemas. No caller can name a file or a cluster."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, get_args

from anyio import to_thread
from fastapi import APIRouter, Response
from pydantic import BaseModel, create_model

from graph_explorer import operations
from graph_explorer.demo import practice
from graph_explorer.echo import conversations
from graph_explorer.operations.operation import Operation
from graph_explorer.web.open_projects import RequestWorkspace
from graph_explorer.web.wording import RequestAudience, json_reply

_LOCAL_ARGUMENTS = frozenset({"cluster"})  # a scheduler's replies are unpickled


def operation_routes() -> APIRouter:
    router = APIRouter(prefix="/api")
    for operation in _all_operations():
        if (arguments := remote_arguments(operation)) is not None:
            _add(router, operation, arguments)
    return router


def remote_arguments(operation: Operation[..., Any], *, server_supplies_file: bool = False) -> type[BaseModel] | None:
    """The operation's input model, without the arguments that only a local caller may give.

    Returns None when such an argument is required, unless the server supplies the file itself.
    """
    whole = operation.input_model
    local = {name for name, field in whole.model_fields.items() if _names_a_path(field.annotation)}
    local |= _LOCAL_ARGUMENTS & whole.model_fields.keys()
    if not server_supplies_file and any(whole.model_fields[name].is_required() for name in local):
        return None
    kept: dict[str, Any] = {
        name: (each.annotation, each) for name, each in whole.model_fields.items() if name not in local
    }
    return create_model(whole.__name__, __config__=whole.model_config, **kept) if local else whole


def _all_operations() -> Iterator[Operation[..., Any]]:
    names = (each.name for each in pkgutil.walk_packages(operations.__path__, f"{operations.__name__}."))
    for module in (*map(import_module, names), conversations, practice):
        declared = (each for each in vars(module).values() if isinstance(each, Operation))
        yield from (each for each in declared if each.function.__module__ == module.__name__)


def _names_a_path(annotation: Any) -> bool:
    return annotation is Path or any(map(_names_a_path, get_args(annotation)))


def _add(router: APIRouter, operation: Operation[..., Any], arguments: type[BaseModel]) -> None:
    async def call(workspace: RequestWorkspace, audience: RequestAudience, given: BaseModel) -> Response:
        def answer() -> Response:
            return json_reply(operation.invoke(workspace, given.model_dump(exclude_unset=True)), audience)

        # A login window can stay open for hours, and must not delay the server's shutdown.
        return await to_thread.run_sync(answer, abandon_on_cancel=True)

    call.__annotations__["given"] = arguments
    router.add_api_route(
        f"/{operation.name}",
        call,
        methods=["POST"],
        name=operation.name,
        description=operation.description,
        response_model=operation.output_model,
        tags=[operation.effect.value],
    )
