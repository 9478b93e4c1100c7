"""The folder of watchlists: `NAME.db` for each list, and its source files under `NAME.files`."""

import re
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager

from filelock import FileLock

from graph_explorer.home.atomic import once_free, remove_partial_copies, replacing_file
from graph_explorer.home.folder import Home
from graph_explorer.messages import joined, message
from graph_explorer.model.errors import InputError, suggestion
from graph_explorer.store.evidence import Evidence
from graph_explorer.store.watchlists.searching import Watchlist
from graph_explorer.store.watchlists.writing import ListWriter, list_writer


def list_name(text: str) -> str:
    """A name that is safe as a file's name: `My PEPs` becomes `my-peps`."""
    name = "-".join(re.findall(r"\w+", text.lower()))[:60]
    if not name or re.fullmatch(r"con|prn|aux|nul|(?:com|lpt)\d", name):  # Windows keeps these for devices
        raise InputError(message("lists.bad_name", name=text))
    return name


class ListFolder:
    def __init__(self, home: Home) -> None:
        self.path = home.path / "lists"

    def names(self) -> list[str]:
        return sorted(each.stem for each in self.path.glob("*.db"))

    def known(self, text: str) -> str:
        if (name := list_name(text)) not in self.names():
            raise InputError(joined(message("lists.unknown", name=text), suggestion(name, self.names())))
        return name

    def open(self, name: str) -> Watchlist:
        return Watchlist(self.path / f"{name}.db")

    def files(self, name: str) -> Evidence:
        return Evidence(self.path / f"{name}.files")

    @contextmanager
    def replacing(self, name: str) -> Iterator[ListWriter]:
        """The new edition takes the place of the old one only if the block ends well."""
        with self._lock(name):
            remove_partial_copies(target := self.path / f"{name}.db")
            with replacing_file(target) as partial, list_writer(partial) as writer:
                yield writer
            with closing(self.open(name)) as loaded:
                kept = {each.sha256 for each in loaded.edition.files}
            for file in self.files(name).folder.glob("*/*"):
                if file.name not in kept:
                    file.unlink()

    def remove(self, name: str) -> None:
        with self._lock(name):
            once_free((self.path / f"{name}.db").unlink)
            shutil.rmtree(self.files(name).folder, ignore_errors=True)

    def _lock(self, name: str) -> FileLock:
        self.path.mkdir(exist_ok=True)
        return FileLock(self.path / f".{name}.lock")
