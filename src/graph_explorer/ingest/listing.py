"""Finding the files under the paths that a person gave, and opening each safely."""

import os
import stat
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from graph_explorer.messages import message
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome


def list_files(root: Path, excluded: Collection[str], met: set[str]) -> Iterator[str]:
    """Yields, in order of name, all under `root` except the folders that can be listed. It enters no link.

    The `excluded` paths that it passes over are added to `met`.
    """
    waiting = [(str(root), root.is_dir())]
    while waiting:
        path, is_folder = waiting.pop()
        if path in excluded:
            met.add(path)
        elif not is_folder:
            yield path
        else:
            try:
                with os.scandir(path) as entries:
                    waiting += sorted(((each.path, _is_real_folder(each)) for each in entries), reverse=True)
            except OSError:
                yield path


def open_file(path: Path, roots: Sequence[str], excluded: Collection[str]) -> BinaryIO:
    """Raises `TaskError` for anything but an ordinary file, and `OSError` for a file that cannot be opened.

    A link is followed only within `roots`, since an unpacked leak can hold a link to any of the person's own files.
    """
    target = Path(os.path.realpath(path))
    if target != path and not os.path.exists(target):  # noqa: PTH110 - Path raises where it has no permission
        raise TaskError(Outcome.FAILED, message("ingest.broken_link", target=shown_path(target)))
    is_chosen = any(f"{shown_path(target)}{os.sep}".startswith(root.rstrip(os.sep) + os.sep) for root in roots)
    if not is_chosen or (target != path and any(map(target.is_relative_to, excluded))):
        raise TaskError(Outcome.REFUSED, message("ingest.link_leads_outside", target=shown_path(target)))
    mode = target.stat().st_mode
    if stat.S_ISDIR(mode) and target != path:
        raise TaskError(Outcome.EMPTY, message("ingest.link_to_folder", target=shown_path(target)))
    if stat.S_ISDIR(mode):
        raise TaskError(Outcome.FAILED, message("ingest.folder_not_listed", path=shown_path(path)))
    if not stat.S_ISREG(mode):
        raise TaskError(Outcome.REFUSED, message("ingest.special_file"))
    return target.open("rb")


def shown_path(path: str | Path) -> str:
    """Bytes of a name that are not UTF-8 are written as escapes, so that two such names stay apart."""
    try:
        return str(path).encode(errors="surrogateescape").decode(errors="backslashreplace")
    except UnicodeEncodeError:  # half of a surrogate pair, which Windows and browsers allow
        return str(path).encode(errors="backslashreplace").decode()


def _is_real_folder(entry: os.DirEntry[str]) -> bool:
    if not entry.is_dir(follow_symlinks=False):
        return False
    is_junction = os.name == "nt" and os.path.realpath(entry.path) != entry.path
    return not is_junction
