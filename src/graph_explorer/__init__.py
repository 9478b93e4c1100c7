"""A typed graph that enrichers grow, in which every fact opens the bytes it came from.

Only the names here are public. Each is loaded at first use, so that importing the package is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from graph_explorer.browser.interactive.session import BrowserSession, open_session
    from graph_explorer.model.claims import Citation, Found, Link, Ref, Value
    from graph_explorer.model.context import Context
    from graph_explorer.model.enricher import enricher
    from graph_explorer.model.errors import GxError, InputError, TaskError
    from graph_explorer.model.outcomes import Outcome
    from graph_explorer.model.params import BrowserParams, Params
    from graph_explorer.model.requests import HttpRequest, PageRequest, WindowRequest
    from graph_explorer.model.subject import Subject
    from graph_explorer.operations.project import Project

__all__ = [
    "BrowserParams",
    "BrowserSession",
    "Citation",
    "Context",
    "Found",
    "GxError",
    "HttpRequest",
    "InputError",
    "Link",
    "Outcome",
    "PageRequest",
    "Params",
    "Project",
    "Ref",
    "Subject",
    "TaskError",
    "Value",
    "WindowRequest",
    "enricher",
    "open_session",
]

_MODULES = {
    "browser.interactive.session": "BrowserSession open_session",
    "model.claims": "Citation Found Link Ref Value",
    "model.context": "Context",
    "model.enricher": "enricher",
    "model.errors": "GxError InputError TaskError",
    "model.outcomes": "Outcome",
    "model.params": "BrowserParams Params",
    "model.requests": "HttpRequest PageRequest WindowRequest",
    "model.subject": "Subject",
    "operations.project": "Project",
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names.split():
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
