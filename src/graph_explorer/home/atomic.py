"""Writing a file so that a crash leaves the old content or the new, never a part."""

import glob
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
_PAUSES_S = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6)
_RANDOM_PART = "?" * 8  # as tempfile makes it


def once_free(action: Callable[[], T]) -> T:
    """Tries for three seconds. Windows denies replacing a file that a reader or a virus scanner has open."""
    for pause in _PAUSES_S:
        with suppress(PermissionError):
            return action()
        time.sleep(pause)
    return action()


@contextmanager
def replacing_file(path: Path, *, mode: int = 0o644) -> Iterator[Path]:
    """Yields a temporary file beside `path`, which takes its place if the block ends well."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=_prefix(path), suffix=".partial")
    os.close(descriptor)
    partial = Path(name)
    try:
        yield partial
        partial.chmod(mode)
        once_free(lambda: partial.replace(path))
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes, *, mode: int = 0o644, sync: bool = True) -> None:
    with replacing_file(path, mode=mode) as partial, partial.open("wb") as file:
        file.write(data)
        if sync:
            file.flush()
            os.fsync(file.fileno())


def remove_partial_copies(path: Path) -> None:
    """Deletes what killed writers of `path` left beside it. The first release did not name the file in these."""
    for prefix in (glob.escape(_prefix(path)), "."):
        for partial in path.parent.glob(f"{prefix}{_RANDOM_PART}.partial"):
            partial.unlink(missing_ok=True)


def _prefix(path: Path) -> str:
    return f".{path.name.encode()[:200].decode(errors='ignore')}."  # a file's name has at most 255 bytes
