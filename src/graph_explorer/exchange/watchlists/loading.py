"""Loading files as one watchlist."""

from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import date
from itertools import chain

from graph_explorer.exchange.watchlists.ftm import ftm_entries
from graph_explorer.exchange.watchlists.ofac import ofac_entries
from graph_explorer.exchange.watchlists.reading import ListReading
from graph_explorer.exchange.watchlists.sources import ListFile
from graph_explorer.exchange.watchlists.table import table_entries
from graph_explorer.exchange.watchlists.un import un_entries
from graph_explorer.messages import message
from graph_explorer.model.clock import now
from graph_explorer.model.errors import GxError, InputError
from graph_explorer.store.watchlists.folder import ListFolder
from graph_explorer.store.watchlists.records import DateOrigin, Edition, ListEntry

_READERS = {"un": un_entries, "ftm": ftm_entries, "table": table_entries}


def load_list(
    folder: ListFolder, files: list[ListFile], reading: ListReading, given_date: str | None = None
) -> Edition:
    """A file that is broken or holds no names raises an error, and the list stays as it was."""
    name, earlier, nameless = reading.name, None, []
    with suppress(GxError), closing(folder.open(name)) as opened:
        earlier = opened.edition
    with folder.replacing(name) as writer:
        for file_names, entries in _readers(files, reading):
            before = writer.count
            for entry in entries:
                if "name" in entry.fields:
                    writer.add(entry)
                else:
                    nameless.append(entry.locator)
            if writer.count == before:
                raise InputError(message("lists.no_entries", files=file_names))
        if nameless:
            reading.gaps.append(message("lists.nameless", name=name, count=len(nameless), first=nameless[0]))
        day, origin = _date(files, reading, given_date)
        edition = Edition(
            name=name,
            formats=sorted({each.format for each in files}),
            date=day,
            date_origin=origin,
            loaded_at=now(),
            entries=writer.count,
            files=[each.source for each in files],
            gaps=reading.gaps,
        )
        writer.finish(edition)
        for each in files:
            folder.files(name).put_file(each.file.path, each.file.sha256)
    if earlier is not None:
        reading.notices.append(message("lists.replaced", name=name, date=earlier.date, count=earlier.entries))
    return edition


def _readers(files: list[ListFile], reading: ListReading) -> Iterator[tuple[list[str], Iterator[ListEntry]]]:
    if parts := [each.file for each in files if each.format == "ofac"]:
        yield [each.name for each in parts], ofac_entries(parts, reading)
    for each in files:
        if each.format != "ofac":
            yield [each.file.name], _READERS[each.format](each.file, reading)


def _date(files: list[ListFile], reading: ListReading, given: str | None) -> tuple[str, DateOrigin]:
    """A list of several files is as old as the oldest."""
    if given:
        return given, "given"
    stated: list[tuple[str, DateOrigin]] = [(each, "list") for each in reading.dates if _is_day(each)]
    undated = [each.origin for each in files if each.holds_entries and not (stated and each.format in ("un", "ftm"))]
    return min(chain(stated, ((each.date, each.date_origin) for each in undated)))


def _is_day(text: str) -> bool:
    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False
