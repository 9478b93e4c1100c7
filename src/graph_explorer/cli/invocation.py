"""What every command shares: `--json`, `--project`, and closing the project afterwards."""

import inspect
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from graph_explorer.cli.terminal import notify
from graph_explorer.model.errors import InputError

if TYPE_CHECKING:
    from pydantic import BaseModel

    from graph_explorer.operations.workspace import Workspace

M = TypeVar("M", bound="BaseModel")
_JSON = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
_PROJECT = Annotated[Path | None, typer.Option("--project", metavar="DIR", help="The project's folder.")]
_SHARED = (
    inspect.Parameter("as_json", inspect.Parameter.KEYWORD_ONLY, default=False, annotation=_JSON),
    inspect.Parameter("project", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=_PROJECT),
    inspect.Parameter("context", inspect.Parameter.KEYWORD_ONLY, annotation=typer.Context),
)


class Invocation:
    def __init__(self, as_json: bool, project: Path | None, context: typer.Context) -> None:
        self.as_json, self.project, self.context = as_json, project, context

    @cached_property
    def workspace(self) -> "Workspace":
        from graph_explorer.operations.workspace import Workspace

        return Workspace(self.project, notify=notify)

    def show(self, result: M, render: Callable[[M], None]) -> None:
        """Prints the result as JSON, or for people with `render`."""
        if self.as_json:
            print(result.model_dump_json(indent=2, by_alias=True))
        else:
            render(result)

    def close(self) -> None:
        if "workspace" in vars(self):
            self.workspace.close()


def command(app: typer.Typer, name: str | None, **settings: Any) -> Callable[[Callable[..., int | None]], None]:
    """Registers `def run(cli: Invocation, ...)`, which may return an exit code.

    Import operations inside the function, since `gx --help` loads every command module. With no name, it is what
    the group `app` does when no subcommand follows. `settings` are those of Click's context.
    """

    def register(function: Callable[..., int | None]) -> None:
        def run(*, as_json: bool, project: Path | None, context: typer.Context, **arguments: Any) -> int:
            if name is None and context.invoked_subcommand:
                return 0
            invocation = Invocation(as_json, project, context)
            try:
                return function(invocation, **arguments) or 0
            finally:
                invocation.close()

        parameters = [*list(inspect.signature(function).parameters.values())[1:], *_SHARED]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        add = partial(app.callback, invoke_without_command=True) if name is None else partial(app.command, name)
        add(help=inspect.getdoc(function), **({"context_settings": settings} if settings else {}))(run)

    return register


def assignments(pairs: Sequence[str] | None) -> dict[str, Any]:
    """Parses `K=V` arguments. Values stay text, and a name given twice makes a list."""
    values: dict[str, list[str]] = {}
    for pair in pairs or ():
        name, equals, value = pair.partition("=")
        if not equals or not name.strip():
            raise InputError(f"{pair!r} is not of the form name=value.")
        values.setdefault(name.strip(), []).append(value)
    return {name: given[0] if len(given) == 1 else given for name, given in values.items()}
