"""Saving a type as a run, so that `undo` takes it back like anything else that a model adds."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile

from graph_explorer.home.atomic import write_atomically
from graph_explorer.messages import joined, message
from graph_explorer.model.errors import InputError
from graph_explorer.model.identity import shorten_label
from graph_explorer.operations.workspace import Workspace

_KEY = "types_yaml"


def record_types_change(workspace: Workspace, title: str, before: str) -> str:
    """Makes a run of what types.yaml has become since it read `before`, and returns its id."""
    from graph_explorer.operations.teaching.types import types_text

    store, spec = workspace.store, {_KEY: {"before": before, "after": types_text(workspace)}}
    with store.db.transaction():
        run = store.runs.add_run("edit", shorten_label(title), workspace.actor, spec)
        store.runs.set_status(run, "finished")  # raises the revision, which viewers poll
    return f"r{run}"


@contextmanager
def restoring_types(workspace: Workspace, run: int, *, redo: bool = False) -> Iterator[None]:
    """Wraps an undo or a redo. If the run changed types.yaml, its lines are restored and later edits stay."""
    row = workspace.store.runs.run(run)
    if _KEY not in row.spec or (row.status == "undone") != redo:
        yield
        return
    from graph_explorer.operations.teaching.types import types_text
    from graph_explorer.recipes.types_file import load_types

    before, after, file = row.spec[_KEY]["before"], row.spec[_KEY]["after"], workspace.types_file
    restored = _reverted(types_text(workspace), *((after, before) if redo else (before, after)))
    if restored is None and redo:
        raise InputError(message("run.redo_conflicts", run=f"r{run}", file=file))
    if restored is None:
        raise InputError(message("types.undo_conflicts", run=run, file=file))
    try:
        load_types(restored.encode())
    except InputError as error:
        code = "run.redo_breaks_types" if redo else "types.undo_breaks_others"
        raise InputError(joined(message(code, run=f"r{run}"), str(error))) from error
    yield
    write_atomically(workspace.types_file.resolve(), restored.encode())


def _reverted(now: str, before: str, after: str) -> str | None:
    if now == after:
        return before
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    start = _shared(old, new)
    end = _shared(old[start:][::-1], new[start:][::-1])
    removed, added = ("".join(lines[start : len(lines) - end]) for lines in (old, new))
    if added == removed:
        return now
    if not added or now.count(added) != 1:
        return None
    # Lines indented under the added ones would join whichever type came before them.
    following, first = now.partition(added)[2].lstrip("\r\n"), added.lstrip("\r\n")
    return None if _indentation(following) > _indentation(first) else now.replace(added, removed)


def _shared(one: list[str], other: list[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))


def _indentation(text: str) -> int:
    return len(text) - len(text.lstrip(" "))
