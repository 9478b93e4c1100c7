"""A project's name, which can be any text, and the folder name that is made from it."""

import json
import re
import unicodedata
from pathlib import Path

from graph_explorer.home.atomic import write_atomically
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError

MAX_NAME_CHARS = 200
_NAME_FILE = "project.json"
_FOLDER_CHARS, _FOLDER_BYTES = 80, 200
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])(?= *(\.|$))")  # Windows cannot make these


def stored_name(folder: Path) -> str | None:
    try:
        name = json.loads((folder / _NAME_FILE).read_bytes())["name"]
        return checked_name(name)
    except (OSError, ValueError, LookupError, TypeError, InputError):  # the folder's name will do
        return None


def project_name(folder: Path) -> str:
    """A project that was never given a name goes by its folder's."""
    return stored_name(folder) or folder.name


def store_name(folder: Path, name: str) -> None:
    write_atomically(folder / _NAME_FILE, json.dumps({"name": name}, ensure_ascii=False).encode())


def checked_name(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    kinds = {unicodedata.category(each) for each in name}
    if not kinds - {"Cf", "Zs"} or kinds & {"Cc", "Cs"} or len(name) > MAX_NAME_CHARS:
        raise InputError(message("app.bad_project_name", limit=MAX_NAME_CHARS))
    return name


def safe_file_name(name: str) -> str:
    """A name for a file or a folder that Windows, macOS and Linux all accept."""
    kept = (each if unicodedata.category(each)[0] in "LMN" or each in "_.()-" else " " for each in name)
    short = " ".join("".join(kept).split()).lstrip(" .-")[:_FOLDER_CHARS].encode()[:_FOLDER_BYTES]
    safe = short.decode(errors="ignore").rstrip(" .") or "project"
    return _DEVICE.sub(r"\1_", safe, count=1) if _DEVICE.match(safe) else safe
