"""Running an import, which is one run and one transaction."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from urllib.parse import quote

from graph_explorer.exchange.imports.items import Item
from graph_explorer.exchange.imports.reading import ImportContext
from graph_explorer.exchange.imports.writer import write_items
from graph_explorer.home.atomic import write_atomically
from graph_explorer.messages import joined, message
from graph_explorer.model.captures import Capture
from graph_explorer.model.clock import now
from graph_explorer.model.errors import InputError
from graph_explorer.model.identity import shorten_label
from graph_explorer.store.facts import encode
from graph_explorer.store.queries.portable import local_key
from graph_explorer.store.store import Store
from graph_explorer.store.writing import importing
from graph_explorer.store.writing.observation import digest

TABLES = ("csv", "tsv", "xlsx", "list")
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
    db, file, result = store.db, context.file, Imported()
    title = message("title.import", file=shorten_label(file.name))
    # An option that release 0.1.0 lacked counts only when it is used, so that its imports are still recognised.
    choices = {name: value for name, value in asdict(context.choices).items() if value or name != "link"}
    fingerprint = digest(encode([file.sha256, context.format, file.chosen_encoding, choices]))
    spec = {"file": file.name, "sha256": file.sha256, "format": context.format}
    with _less_garbage_collection(), suppress(_RollbackError), db.transaction():
        earlier, before = importing.earlier_imports(db), importing.graph_size(db)
        context.lineage.earlier = [each for _, each in earlier]
        context.local_key, context.earlier_keys = partial(local_key, db), partial(importing.keys_starting, db)
        run = store.runs.add_run("import", title, actor)
        write = _write_lossless if context.format == "json" else _write_items
        keep = write(store, run, context, result, types_file)
        result.new_nodes, result.new_links = (
            max(new - old, 0) for new, old in zip(importing.graph_size(db), before, strict=True)
        )
        if not result.new_nodes and not result.new_links:
            result.repeats = next(
                (each for each, earlier_spec in earlier if earlier_spec.get("fingerprint") == fingerprint), None
            )
        if dry_run:
            raise _RollbackError
        keep()
        for warning in store.evidence.alteration_warnings([file.sha256]):
            context.remarks.warn(warning)
        if result.repeats is not None and context.format != "json":  # which never writes a fact twice
            raise _RollbackError
        own = (
            {"fingerprint": fingerprint, "notices": _notices(context), "bad_row_count": context.remarks.bad_row_count}
            if result.repeats is None
            else {"repeats": result.repeats}
        )
        subjects = {"subjects": [layout.nodes[0].name for layout in context.layouts]}
        store.runs.set_spec(run, spec | own | (context.lineage.spec or {}) | subjects)
        result.run = run
    if result.run is None and not dry_run:
        with db.transaction():
            result.run = store.runs.add_run("import", title, actor, spec | {"repeats": result.repeats})
            store.runs.set_status(result.run, "finished")
    return result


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


def _write_items(store: Store, run: int, context: ImportContext, result: Imported, _: Path) -> Callable[[], None]:
    file, remarks = context.file, context.remarks
    capture = Capture(
        kind="file",
        url=f"file:{quote(file.name)}",  # never its folder, which would travel with every export
        sha256=file.sha256,
        size=file.size,
        media_type=_MEDIA_TYPES[context.format],
        captured_at=now(),
    )
    write_items(store, run, capture, file_items(context), context)
    result.types, hidden, result.links = importing.stated_by(store.db, run)
    if hidden:
        remarks.warn(message("import.stay_deleted", count=hidden))
    if not result.types and not hidden and (remarks.bad_rows or not context.is_ours):
        first = remarks.bad_rows[0] if remarks.bad_rows else None
        why = first.located if first else message("import.no_nodes")
        raise InputError(joined(message("import.nothing_imported", file=file.name), why))
    return partial(store.evidence.put_file, file.path, file.sha256)


def _write_lossless(
    store: Store, run: int, context: ImportContext, result: Imported, types_file: Path
) -> Callable[[], None]:
    from graph_explorer.exchange.imports.own_json.carried_types import joined_types
    from graph_explorer.exchange.imports.own_json.json_sections import Sections
    from graph_explorer.exchange.imports.own_json.lossless import LosslessImport
    from graph_explorer.recipes.types_file import load_types

    sections = Sections(context.file)
    own = types_file.read_bytes() if types_file.exists() else b""
    combined = joined_types(own, sections.head.get("types", ""), context.file.name, context.remarks)
    types = load_types(combined, message("import.combined_types", file=context.file.name))
    lossless = LosslessImport(store, sections, types, context.remarks)
    result.types, result.links = lossless.write(run)
    if sections.head.get("redacted"):
        context.remarks.warn(message("import.redacted"))

    def keep() -> None:
        lossless.keep_evidence()
        if combined != own:
            write_atomically(types_file.resolve(), combined)

    return keep


def _notices(context: ImportContext) -> list[str]:
    """The bad rows that are stored with the run, so that they can be shown later."""
    remarks = context.remarks
    listed = [each.located for each in remarks.bad_rows[:20]]
    more = remarks.bad_row_count - len(listed)
    return [*listed, *([message("import.more_bad_rows", count=more)] if more else [])]
