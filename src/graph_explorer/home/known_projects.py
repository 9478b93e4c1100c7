"""The projects that the explorer offers: those in the app folder, and those it was started in."""

import json
import unicodedata
from itertools import count
from pathlib import Path

from graph_explorer.home.atomic import write_atomically
from graph_explorer.home.folder import Home
from graph_explorer.home.project_names import project_name, safe_file_name
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError

_REMEMBERED = 50


def known_projects(home: Home) -> list[Path]:
    inside = sorted(database.parent.resolve() for database in home.projects.glob("*/graph.db"))
    return [folder for folder in dict.fromkeys([*_remembered(home), *inside]) if (folder / "graph.db").is_file()]


def remember_project(home: Home, folder: Path) -> None:
    folders = list(dict.fromkeys([folder.resolve(), *_remembered(home)]))[:_REMEMBERED]
    write_atomically(_list_file(home), json.dumps(list(map(str, folders)), indent=1).encode())


def new_project_folder(home: Home, name: str) -> Path:
    """Two names can give one folder name, as `A/B` and `A:B` do. The second folder then gets a number."""
    refuse_taken_name(home, name)
    taken, base = {_caseless(each.name) for each in home.projects.glob("*")}, safe_file_name(name)
    names = (base if number == 1 else f"{base} ({number})" for number in count(1))
    return (home.projects / next(each for each in names if _caseless(each) not in taken)).resolve()


def refuse_taken_name(home: Home, name: str, own: Path | None = None) -> None:
    """Projects elsewhere are told apart by their folders, which the person chose."""
    others = (each.parent for each in home.projects.glob("*/graph.db") if each.parent.resolve() != own)
    if _caseless(name) in (_caseless(project_name(each)) for each in others):
        raise InputError(message("app.project_exists", name=name))


def _caseless(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _list_file(home: Home) -> Path:
    return home.path / "recent_projects.json"


def _remembered(home: Home) -> list[Path]:
    try:
        return [Path(each) for each in json.loads(_list_file(home).read_bytes())]
    except (OSError, ValueError, TypeError):  # only a convenience, which the next start writes again
        return []
