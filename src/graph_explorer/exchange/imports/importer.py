"""Running an import, which is one run.

A short one is one transaction. A long one commits in turns: if its file then proves broken it is undone, and if it is
stopped in any other way it stays an interrupted run, which importing the file again finishes.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from copy import deepcopy
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any
from urllib.parse import quote

from graph_explorer.exchange.imports.items import Item
from graph_explorer.exchange.imports.reading import ImportContext
from graph_explorer.exchange.imports.writer import write_items
from graph_explorer.home.atomic import write_atomically
from graph_explorer.messages import joined, message
from graph_explorer.model.captures import Capture
from graph_explorer.model.clock import now
from graph_explorer.model.errors import GxError, InputError
from graph_explorer.model.identity import shorten_label
from graph_explorer.store.facts import encode
from graph_explorer.store.queries.portable import local_key
from graph_explorer.store.store import Store
from graph_explorer.store.writing import importing
from graph_explorer.store.writing.bulk import roomy_cache
from graph_explorer.store.writing.observation import digest
from graph_explorer.store.writing.rehearsal import private_copy
from graph_explorer.store.writing.turns import Turns

TABLES = ("csv", "tsv", "xlsx", "list")
UNFINISHED = "unfinished"  # in the spec of a run, what is needed to finish it
_TRIED_IN_PLACE_BYTES = 250_000  # about half a second
_MEDIA_TYPES = {
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "list": "text/plain",
    "graphml": "application/graphml+xml",
    "gexf": "application/gexf+xml",
    "ftm": "application/x-ndjson",
}


@dataclass
class Imported:
    run: int | None = None  # None in a dry run
    repeats: int | None = None
    types: dict[str, int] = field(default_factory=dict)
    links: int = 0
    new_nodes: int = 0
    new_links: int = 0


class _RollbackError(Exception):
    """Leaves the transaction, so that nothing of it is kept."""


def run_import(store: Store, context: ImportContext, actor: str, types_file: Path, *, dry_run: bool) -> Imported:
    """A dry run does all the work and then takes it back, so its counts are those of the real import."""
    unread = deepcopy(context, {id(context.types): context.types})
    job = _Import(store, context, actor, types_file)
    # A repeated import must write no fact twice, and only a trial shows whether it would add anything.
    may_repeat = job.same_as is not None and job.resumed is None and context.format != "json"
    with _less_garbage_collection():
        if dry_run or may_repeat:
            result = job.rehearse()
            if dry_run:
                return result
            if result.repeats is not None:
                return replace(result, run=job.record_repeat())
            job = _Import(store, unread, actor, types_file)
        return job.run()


class _Import:
    def __init__(self, store: Store, context: ImportContext, actor: str, types_file: Path) -> None:
        self._store, self._context, self._actor, self._types_file = store, context, actor, types_file
        file, earlier = context.file, importing.earlier_imports(store.db)
        self._title = message("title.import", file=shorten_label(file.name))
        self._spec = {"file": file.name, "sha256": file.sha256, "format": context.format}
        # An option that release 0.1.0 lacked counts only when it is used, so that its imports are still recognised.
        choices = {name: value for name, value in asdict(context.choices).items() if value or name != "link"}
        self._fingerprint = digest(encode([file.sha256, context.format, file.chosen_encoding, choices]))
        same = {run: spec for run, spec in earlier if spec.get("fingerprint") == self._fingerprint}
        self.same_as = next((run for run, spec in same.items() if UNFINISHED not in spec), None)
        self.resumed = next((run for run, spec in same.items() if UNFINISHED in spec), None)
        # The rest of a file must get the keys that its first part got.
        context.lineage.earlier = [same[self.resumed]] if self.resumed else [spec for _, spec in earlier]
        self._is_first_version = self.resumed is not None and same[self.resumed][UNFINISHED]["first_version"]
        if self.resumed:
            context.lineage.place = same[self.resumed].get("place", context.lineage.place)
        self._run, self._held = self.resumed or 0, ExitStack()

    def rehearse(self) -> Imported:
        own = self._store
        with ExitStack() as stack, suppress(_RollbackError):
            is_long = self._context.file.size > _TRIED_IN_PLACE_BYTES
            store = Store(own.db.path.parent, stack.enter_context(private_copy(own.db))) if is_long else own
            with store.db.transaction():
                result, _ = self._write(store, self._items(store), Turns(store.db))
                raise _RollbackError
        return result

    def record_repeat(self) -> int:
        self._keep_file()
        self._warn_of_alteration()
        with self._store.db.transaction():
            run = self._store.runs.add_run("import", self._title, self._actor, self._spec | {"repeats": self.same_as})
            self._store.runs.set_status(run, "finished")
        return run

    def run(self) -> Imported:
        store, turns = self._store, Turns(self._store.db)
        turns.before_first_commit, turns.at_each_turn = self._show_as_unfinished, self._stop_if_cancelled
        try:
            with self._held:
                if self.resumed:
                    self._held.callback(store.runs.take(self.resumed).release)
                items = self._items(store)
                with turns.writing():
                    result, keep = self._write(store, items, turns)
                    keep()
                    self._warn_of_alteration()
                    store.runs.set_spec(self._run, self._final_spec(result))
                    store.runs.set_status(self._run, "finished")
        except BaseException as error:
            if turns.has_committed:
                self._explain(error)
            raise
        return replace(result, run=self._run)

    def _items(self, store: Store) -> Iterator[Item] | None:
        """A table is read through before it gives its first item, which must not keep others waiting."""
        context = self._context
        context.local_key = partial(local_key, store.db)
        if not self._is_first_version:
            context.earlier_keys = partial(importing.keys_starting, store.db)
        if context.format == "json":
            return None
        items = file_items(context)
        return chain(list(islice(items, 1)), items)

    def _write(self, store: Store, items: Iterator[Item] | None, turns: Turns) -> tuple[Imported, Callable[[], None]]:
        """Also returns what stores the evidence."""
        self._run = self.resumed or store.runs.add_run("import", self._title, self._actor)
        if items is None:
            result, keep = _write_lossless(store, self._run, self._context, self._types_file)
        else:
            result, keep = _write_items(store, self._run, self._context, items, turns), self._keep_file
        if not (result.new_nodes or result.new_links or self.resumed):
            result.repeats = self.same_as
        return result, keep

    def _keep_file(self) -> None:
        self._store.evidence.put_file(self._context.file.path, self._context.file.sha256)

    def _warn_of_alteration(self) -> None:
        for warning in self._store.evidence.alteration_warnings([self._context.file.sha256]):
            self._context.remarks.warn(warning)

    def _spec_with(self, own: dict[str, Any]) -> dict[str, Any]:
        subjects = {"subjects": [layout.nodes[0].name for layout in self._context.layouts]}
        return self._spec | own | (self._context.lineage.spec or {}) | subjects

    def _final_spec(self, result: Imported) -> dict[str, Any]:
        if result.repeats is not None:
            return self._spec_with({"repeats": result.repeats})
        bad = {"notices": _notices(self._context), "bad_row_count": self._context.remarks.bad_row_count}
        return self._spec_with({"fingerprint": self._fingerprint, **bad})

    def _show_as_unfinished(self) -> None:
        if self.resumed:
            return
        context, runs = self._context, self._store.runs
        self._keep_file()
        options = asdict(context.choices) | {"encoding": context.file.chosen_encoding}
        own = {
            "fingerprint": self._fingerprint,
            "notices": [message("import.unfinished", file=context.file.name, run=f"r{self._run}")],
            UNFINISHED: {"options": options, "first_version": context.lineage.parent is None},
        }
        runs.set_spec(self._run, self._spec_with(own))
        self._held.callback(runs.take(self._run).release)

    def _stop_if_cancelled(self) -> None:
        if self._store.runs.cancel_requested(self._run):
            raise GxError(message("import.cancelled"))

    def _explain(self, error: BaseException) -> None:
        """Says what became of the part that was committed. A broken file must not leave a part that looks whole."""
        run = f"r{self._run}"
        if isinstance(error, InputError):
            self._store.undo(self._run)
            raise InputError(joined(error.args[0], message("import.taken_back", run=run))) from error
        state = message("import.unfinished", file=self._context.file.name, run=run)
        if isinstance(error, GxError):
            raise GxError(joined(error.args[0], state)) from error
        error.add_note(state)


@contextmanager
def _less_garbage_collection() -> Iterator[None]:
    """A batch makes many objects and no cycles. At its usual pace the collector takes a sixth of the time."""
    gc.collect(0)  # until its first collection, the command line has a threshold of its own
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def file_items(context: ImportContext) -> Iterator[Item]:
    if context.format in TABLES:
        from graph_explorer.exchange.imports.tabular.tables import table_items

        return table_items(context)
    if context.format == "ftm":
        from graph_explorer.exchange.imports.ftm import ftm_items

        return ftm_items(context)
    from graph_explorer.exchange.imports.graphs import graph_items

    return graph_items(context)


def _write_items(store: Store, run: int, context: ImportContext, items: Iterator[Item], turns: Turns) -> Imported:
    file, remarks, before = context.file, context.remarks, importing.absent_now(store.db)
    capture = Capture(
        kind="file",
        url=f"file:{quote(file.name)}",  # never its folder, which would travel with every export
        sha256=file.sha256,
        size=file.size,
        media_type=_MEDIA_TYPES[context.format],
        captured_at=now(),
    )
    with roomy_cache(store.db):
        write_items(store, run, capture, items, context, turns)
        with turns.aside(is_long=True):
            types, hidden, links, new_nodes, new_links = importing.stated_by(store.db, run, before)
    if hidden:
        remarks.warn(message("import.stay_deleted", count=hidden))
    if not types and not hidden and (remarks.bad_rows or not context.is_ours):
        first = remarks.bad_rows[0] if remarks.bad_rows else None
        why = first.located if first else message("import.no_nodes")
        raise InputError(joined(message("import.nothing_imported", file=file.name), why))
    return Imported(types=types, links=links, new_nodes=new_nodes, new_links=new_links)


def _write_lossless(
    store: Store, run: int, context: ImportContext, types_file: Path
) -> tuple[Imported, Callable[[], None]]:
    """It is one transaction, because its facts are in order only when all are in. It never writes a fact twice."""
    from graph_explorer.exchange.imports.own_json.carried_types import joined_types
    from graph_explorer.exchange.imports.own_json.json_sections import Sections
    from graph_explorer.exchange.imports.own_json.lossless import LosslessImport
    from graph_explorer.recipes.types_file import load_types

    sections = Sections(context.file)
    own = types_file.read_bytes() if types_file.exists() else b""
    combined = joined_types(own, sections.head.get("types", ""), context.file.name, context.remarks)
    types = load_types(combined, message("import.combined_types", file=context.file.name))
    lossless = LosslessImport(store, sections, types, context.remarks)
    result, before = Imported(), importing.graph_size(store.db)
    result.types, result.links = lossless.write(run)
    grown = zip(importing.graph_size(store.db), before, strict=True)
    result.new_nodes, result.new_links = (max(new - old, 0) for new, old in grown)
    if sections.head.get("redacted"):
        context.remarks.warn(message("import.redacted"))

    def keep() -> None:
        lossless.keep_evidence()
        if combined != own:
            write_atomically(types_file.resolve(), combined)

    return result, keep


def _notices(context: ImportContext) -> list[str]:
    """The bad rows that are stored with the run, so that they can be shown later."""
    remarks = context.remarks
    listed = [each.located for each in remarks.bad_rows[:20]]
    more = remarks.bad_row_count - len(listed)
    return [*listed, *([message("import.more_bad_rows", count=more)] if more else [])]
