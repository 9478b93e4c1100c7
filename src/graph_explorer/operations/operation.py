"""An operation is a typed function of a workspace. Every front end calls these, and makes its schemas from them."""

import inspect
from collections.abc import Callable
from enum import StrEnum
from functools import cached_property, update_wrapper
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from graph_explorer.messages import message
from graph_explorer.messages.validation import reason_of
from graph_explorer.model.errors import InputError

if TYPE_CHECKING:
    from graph_explorer.operations.workspace import Workspace

P = ParamSpec("P")
R = TypeVar("R")


class Effect(StrEnum):
    READ = "read"
    WRITE = "write"  # changes the project, and can be undone
    NETWORK = "network"  # may also contact the outside
    DESTRUCTIVE = "destructive"  # takes something away


class Operation(Generic[P, R]):
    """Calling it checks the arguments first. Describe one with `Annotated[T, Field(description=...)]`."""

    def __init__(self, function: Callable[Concatenate["Workspace", P], R], effect: Effect) -> None:
        update_wrapper(self, function)
        self.function, self.effect = function, effect
        self.name: str = function.__name__
        self.description = inspect.getdoc(function) or ""
        self.parameters = list(inspect.signature(function).parameters.values())[1:]

    @cached_property
    def input_model(self) -> type[BaseModel]:
        hints = get_type_hints(self.function, include_extras=True)
        fields: dict[str, Any] = {
            each.name: (hints[each.name], ... if each.default is each.empty else each.default)
            for each in self.parameters
        }
        config = ConfigDict(extra="forbid", allow_inf_nan=False)
        return create_model(f"{self.name}_input", __config__=config, **fields)

    @cached_property
    def output_model(self) -> type[R]:
        returned: type[R] = get_type_hints(self.function)["return"]
        return returned

    def __call__(self, workspace: "Workspace", /, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.invoke(workspace, inspect.Signature(self.parameters).bind(*args, **kwargs).arguments)

    def invoke(self, workspace: "Workspace", arguments: dict[str, Any]) -> R:
        try:
            checked = self.input_model.model_validate(arguments)
        except ValidationError as error:
            problem = error.errors()[0]
            raise InputError(
                message("argument.invalid", name=".".join(map(str, problem["loc"])), problem=reason_of(problem))
            ) from None
        function: Callable[..., R] = self.function
        return function(workspace, **dict(checked))


def operation(effect: Effect) -> Callable[[Callable[Concatenate["Workspace", P], R]], Operation[P, R]]:
    return lambda function: Operation(function, effect)
