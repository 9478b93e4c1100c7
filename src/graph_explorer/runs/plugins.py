"""Loading plug-ins: the Python files in the app folder's `plugins`, and the entry points of installed packages."""

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from importlib.metadata import EntryPoints, entry_points
from pathlib import Path
from types import ModuleType

from graph_explorer.home.folder import default_home_path

PLUGIN_GROUP = "graph_explorer.enrichers"


def plugin_loaders() -> Iterator[tuple[str, Callable[[], object]]]:
    """Each plug-in's name, with a function that loads it. A project is never searched: it may be someone else's."""
    for entry in _entry_points(tuple(_modified(Path(each)) for each in sys.path)):
        yield entry.value, entry.load
    for file in sorted((default_home_path() / "plugins").glob("[!_.]*.py")):
        yield str(file), partial(_module, _modified(file))


def _modified(path: Path) -> tuple[Path, int]:
    with suppress(OSError):
        return path, path.stat().st_mtime_ns
    return path, 0


@cache
def _entry_points(search_path: object) -> EntryPoints:
    """Finding them reads a file of every installed package, so it is repeated only when `search_path` changes."""
    return entry_points(group=PLUGIN_GROUP)


@cache
def _module(version: tuple[Path, int]) -> ModuleType:
    """A file is run again after each change, so an open explorer needs no restart."""
    file = version[0]
    module = ModuleType(f"gx_plugin_{file.stem}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module  # dataclasses and Pydantic look a class's module up here
    exec(compile(file.read_bytes(), file, "exec"), vars(module))
    return module
