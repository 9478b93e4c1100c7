"""The names of file formats, and the extensions that stand for them."""

from collections.abc import Sequence
from pathlib import PurePath

from graph_explorer.messages import joined, message
from graph_explorer.model.errors import InputError, suggestion

IMPORTS = ("csv", "tsv", "xlsx", "list", "graphml", "gexf", "ftm", "json")
EXPORTS = ("csv", "tsv", "xlsx", "graphml", "gexf", "ftm", "json", "wacz")
JSON_FORMAT, JSON_VERSION = "graph_explorer", 1  # how our own JSON names itself

_ALIASES = {"excel": "xlsx", "tab": "tsv", "txt": "list", "text": "list", "lst": "list", "followthemoney": "ftm"}
_ALIASES |= dict.fromkeys(("ijson", "jsonl", "ndjson"), "ftm")
_ONLY_READ = dict.fromkeys(("xls", "xlsm", "xlsb", "ods"), "xlsx")


def format_of(name: str, chosen: str | None, known: Sequence[str]) -> str:
    """The format that was chosen, or else the one that the file's extension stands for."""
    extension = "ftm" if name.lower().endswith(".ftm.json") else PurePath(name).suffix
    word = (chosen or extension).lower().removeprefix(".")
    found = (_ALIASES | _ONLY_READ if known is IMPORTS else _ALIASES).get(word, word)
    if found in known:
        return found
    if chosen:
        raise InputError(joined(message("file.unknown_format", format=chosen, known=known), suggestion(chosen, known)))
    raise InputError(message("file.unknown_extension", file=name, known=known))
