"""A tool is an operation as a model sees it. Its hints, and the arguments they share, come from the operation."""

import inspect
import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, get_origin, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from graph_explorer.mcp.coerce_arguments import coerce_argument
from graph_explorer.mcp.logins import Logins
from graph_explorer.mcp.replies import ImageReply, Reply
from graph_explorer.mcp.secrets import Secrets
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.operations.operation import Operation
from graph_explorer.operations.workspace import Workspace

Arguments = dict[str, Any]
Handler = Callable[..., Reply | ImageReply]
Resolver = Callable[[Workspace, Arguments], Arguments]
_WORKING = message("echo.working")


@dataclass(kw_only=True)
class ToolCall:
    """One call of a tool, which runs in a thread of its own."""

    workspace: Workspace
    logins: Logins
    secrets: Secrets
    max_wait_s: float
    started: list[str]  # the runs that this server's calls started
    status: str = _WORKING  # reported to the client as progress
    abandoned: threading.Event = field(default_factory=threading.Event)

    def wait(self, is_done: Callable[[], bool], seconds: float = math.inf) -> None:
        """Polls `is_done`, which should block for a moment. The work goes on if the caller gives up."""
        deadline = time.monotonic() + min(seconds, self.max_wait_s)
        while not is_done() and time.monotonic() < deadline and not self.abandoned.is_set():
            pass


class _WithoutTitles(GenerateJsonSchema):
    """A title only repeats the argument's name, and every request to a model pays for it."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


@dataclass(frozen=True)
class Tool:
    """`resolve` turns the arguments into exactly what will be acted on, before anybody is asked to approve them."""

    handler: Handler
    operation: Operation[..., Any]
    resolve: Resolver | None = None
    shows_pages: bool = True
    empty_removes: bool = False  # otherwise "" is how some models leave an argument out
    always_ask: bool = False  # it gets the hint `destructive`, for which a client asks the person

    @property
    def name(self) -> str:
        return self.handler.__name__

    @property
    def description(self) -> str:
        return " ".join((inspect.getdoc(self.handler) or self.operation.description).split())

    @cached_property
    def input_model(self) -> type[BaseModel]:
        own, inherited = (get_type_hints(each, include_extras=True) for each in (self.handler, self.operation.function))
        fields: dict[str, Any] = {}
        for each in list(inspect.signature(self.handler).parameters.values())[1:]:
            hint = own[each.name]
            described = hint if get_origin(hint) is Annotated else inherited.get(each.name, hint)
            fields[each.name] = described, ... if each.default is each.empty else each.default
        return create_model(self.name, __config__=ConfigDict(extra="forbid", allow_inf_nan=False), **fields)

    @cached_property
    def input_schema(self) -> dict[str, Any]:
        return self.input_model.model_json_schema(schema_generator=_WithoutTitles)

    def checked(self, workspace: Workspace, given: Arguments) -> Arguments:
        left_out, schemas = (None,) if self.empty_removes else (None, ""), self.input_schema["properties"]
        meant = {
            name: coerce_argument(name, value, schemas.get(name, {}))
            for name, value in given.items()
            if value not in left_out
        }
        try:
            arguments = dict(self.input_model.model_validate(meant))
        except ValidationError as error:
            problems = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5])
            takes = ", ".join(self.input_model.model_fields) or "no arguments"
            raise InputError(f"{problems}. {self.name} takes: {takes}.") from None
        return self.resolve(workspace, arguments) if self.resolve else arguments


def tool(
    operation: Operation[..., Any],
    *,
    resolve: Resolver | None = None,
    shows_pages: bool = True,
    empty_removes: bool = False,
    always_ask: bool = False,
) -> Callable[[Handler], Tool]:
    """Declares `def name(call: ToolCall, /, ...)`. The operation describes each parameter that is not Annotated."""
    return lambda handler: Tool(handler, operation, resolve, shows_pages, empty_removes, always_ask)
