"""Loading a public module's names at first use, so that importing it is quick."""

import ast
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any


def lazy_exports(module_name: str) -> tuple[Callable[[str], Any], Callable[[], list[str]], list[str]]:
    """The `__getattr__`, `__dir__` and `__all__` of a module that lists its exports under `if TYPE_CHECKING`.

    That list is the only one, so type checkers and programs see the same names.
    """
    source = Path(str(sys.modules[module_name].__file__)).read_bytes()
    block = next(each for each in ast.parse(source).body if isinstance(each, ast.If))
    imports = (each for each in block.body if isinstance(each, ast.ImportFrom))
    origins = {alias.name: str(each.module) for each in imports for alias in each.names}

    def load(name: str) -> Any:
        if name not in origins:
            raise AttributeError(f"module {module_name!r} has no attribute {name!r}")
        return getattr(import_module(origins[name]), name)

    return load, lambda: sorted(origins), sorted(origins)
