"""Telling a file's name from a value, so that it is never added as a domain or searched for as text."""

import os
import re
from collections.abc import Iterable

from graph_explorer.messages import joined, message
from graph_explorer.model.errors import InputError
from graph_explorer.model.normalise import normalise_url
from graph_explorer.operations.workspace import Workspace

_PATH = re.compile(r"(?i)(?:\.{1,2}|~|[a-z]:)[/\\]\S|(?:/[^/\s]|\\\\\w).*\.[a-z]\w{1,6}$")
# The registries of .zip and .mov sell domains, but these far more often end the name of a file.
_FILE_NAME = re.compile(
    r"(?i)(?:[\w-]+[/\\])*[\w.()-]+\.(?:zip|mov|pdf|docx?|xls[xmb]?|pptx?|od[tsp]|rtf|csv|tsv|txt|eml|msg|mbox|pst"
    r"|7z|rar|tar|t?gz|jpe?g|png|tiff?|html?|graphml|gexf|wacz)"
)


def refuse_files(workspace: Workspace, values: Iterable[str], chosen_type: str | None) -> None:
    """A type that the person chose settles the matter, unless it is one for web addresses."""
    if chosen_type is not None and workspace.types[chosen_type].family != "Url":
        return
    for value in map(str.strip, values):
        if value.lower().startswith("file:/"):
            normalise_url(value)  # raises, because only http and https addresses are allowed
        # A model is not told which files this machine has.
        exists = workspace.actor == "person" and _is_on_disk(value)
        if exists or _PATH.match(value) or (chosen_type is None and _FILE_NAME.fullmatch(value)):
            cause = message("target.is_file", value=value) if exists else message("target.like_file", value=value)
            raise InputError(joined(cause, message("target.file_or_value")))


def _is_on_disk(value: str) -> bool:
    """A folder counts only when written as a path, since a site's files are often kept under its domain name."""
    path = os.path.expanduser(value)  # noqa: PTH111 - Path raises for a value that can be no path
    if "/" in value or "\\" in value:
        return "." not in re.split(r"[/\\]", value)[0].strip(".") and os.path.exists(path)  # noqa: PTH110
    return "." in value and os.path.isfile(path)  # noqa: PTH113
