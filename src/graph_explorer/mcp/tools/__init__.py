"""The tools, by name. Every module of this package is searched for them."""

from importlib import import_module
from pkgutil import iter_modules

from graph_explorer.mcp.tool import Tool

TOOLS = {
    each.name: each
    for module in iter_modules(__path__, f"{__name__}.")
    for each in vars(import_module(module.name)).values()
    if isinstance(each, Tool)
}
