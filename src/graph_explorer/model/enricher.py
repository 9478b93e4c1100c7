"""How an enricher is declared, built in or plugged in."""

import inspect
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeVar

from graph_explorer.model.claims import Claim
from graph_explorer.model.context import Configuration, Context
from graph_explorer.model.params import Params
from graph_explorer.model.settings import Setting
from graph_explorer.model.subject import Subject
from graph_explorer.model.types import Types

Exposure = Literal["offline", "third_party", "target"]
P = TypeVar("P", bound=Params)
EnricherFunction = Callable[[Subject, P, Context], AsyncIterator[Claim]]


class DeclaresSettings(Protocol):
    """Such as a `Service`."""

    @property
    def settings(self) -> tuple[Setting, ...]: ...


@dataclass(frozen=True, kw_only=True)
class Enricher:
    id: str
    description: str
    applies_to: tuple[str, ...]
    produces: tuple[str, ...]
    params: type[Params]
    exposure: Exposure
    function: EnricherFunction[Any]
    check: Callable[[Any, Configuration], None] | None = None
    settings: tuple[Setting, ...] = ()
    applies_in: Callable[[Types, Any], Sequence[str]] | None = None
    default_targets: tuple[str, ...] = ()

    def target_types(self, types: Types, params: dict[str, Any] | None = None) -> tuple[str, ...]:
        """The types that it applies to in one project. With `params`, those that such a run can take."""
        if self.applies_in is None:
            return self.applies_to
        if params is None:
            return tuple(dict.fromkeys((*self.applies_to, *self.applies_in(types, None))))
        return tuple(dict.fromkeys(self.applies_in(types, self.params.model_validate(params))))

    def require_settings(self, configuration: Configuration) -> None:
        for setting in self.settings:
            if setting.required:
                setting.require(configuration, self.id)


def enricher(
    id: str,
    *,
    applies_to: Sequence[str],
    exposure: Exposure,
    produces: Sequence[str] = (),
    params: type[Params] = Params,
    check: Callable[[Any, Configuration], None] | None = None,
    settings: Sequence[Setting | DeclaresSettings] = (),
    applies_in: Callable[[Types, Any], Sequence[str]] | None = None,
    default_targets: Sequence[str] = (),
) -> Callable[[EnricherFunction[Any]], Enricher]:
    """Declares `async def name(node, params, ctx)`, which yields claims. Its docstring is its help text.

    `exposure` says who can notice a run: nobody, a third party, or the target itself.
    `check(params, configuration)` is called before a run starts, and raises `InputError` to prevent it.
    `settings` lists each `Service` that it asks, and each other `Setting` that it reads.
    `applies_in(types, params)` is for an enricher whose targets depend on types.yaml. It returns the types that a run
    with these params takes, or raises `InputError`. `params` is None when enrichers are only being listed.
    `default_targets` names the types whose nodes a run takes when it is given no target.
    """

    def declare(function: EnricherFunction[Any]) -> Enricher:
        if not inspect.isasyncgenfunction(function):
            raise TypeError(f"The enricher {id!r} must be an `async def` function that yields its claims.")
        return Enricher(
            id=id,
            description=inspect.getdoc(function) or "",
            applies_to=tuple(applies_to),
            produces=tuple(produces),
            params=params,
            exposure=exposure,
            function=function,
            check=check,
            applies_in=applies_in,
            default_targets=tuple(default_targets),
            settings=tuple(
                one for each in settings for one in ((each,) if isinstance(each, Setting) else each.settings)
            ),
        )

    return declare
