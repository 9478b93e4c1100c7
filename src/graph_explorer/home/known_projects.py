"""The projects that the explorer offers: those in the app folder, and those it was started in."""

import json
import re
from pathlib import Path

from graph_explorer.home.atomic import write_atomically
from graph_explorer.home.folder import Home
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError

_REMEMBERED = 50
_NAME = re.compile(r"\w([\w .()-]{0,78}[\w)])?")
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")  # Windows cannot make these


def known_projects(home: Home) -> list[Path]:
    inside = sorted(database.parent.resolve() for database in home.projects.glob("*/graph.db"))
    return [folder for folder in dict.fromkeys([*_remembered(home), *inside]) if (folder / "graph.db").is_file()]


def remember_project(home: Home, folder: Path) -> None:
    folders = list(dict.fromkeys([folder.resolve(), *_remembered(home)]))[:_REMEMBERED]
    write_atomically(_list_file(home), json.dumps(list(map(str, folders)), indent=1).encode())


def new_project_folder(home: Home, name: str) -> Path:
    name = name.strip()
    if not _NAME.fullmatch(name) or _DEVICE.fullmatch(name):
        raise InputError(message("app.bad_project_name"))
    if name.casefold() in (folder.name.casefold() for folder in home.projects.glob("*")):
        raise InputError(message("app.project_exists", name=name))
    return (home.projects / name).resolve()


def _list_file(home: Home) -> Path:
    return home.path / "recent_projects.json"


def _remembered(home: Home) -> list[Path]:
    try:
        return [Path(each) for each in json.loads(_list_file(home).read_bytes())]
    except (OSError, ValueError, TypeError):  # only a convenience, which the next start writes again
        return []
