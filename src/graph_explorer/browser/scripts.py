"""Loading the scripts of the js folder."""

from functools import cache
from importlib.resources import files


@cache
def script(name: str) -> str:
    return files("graph_explorer.browser").joinpath("js", f"{name}.js").read_text(encoding="utf-8")
