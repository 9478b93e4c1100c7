"""Adding, listing and removing watchlists. They are in the app folder, so every project can use them."""

import datetime
import tempfile
from collections import defaultdict
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from graph_explorer.messages import joined, message
from graph_explorer.model.errors import GxError, InputError
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace

if TYPE_CHECKING:
    from graph_explorer.exchange.watchlists.sources import ListFile
    from graph_explorer.store.watchlists.folder import ListFolder
    from graph_explorer.store.watchlists.records import Edition


class WatchlistFile(View):
    url: str
    path: str
    sha256: str
    size: int
    captured_at: str


class WatchlistInfo(ViewWithMessages):
    name: str
    formats: list[str] = Field(description="un, ofac, ftm or table")
    entries: int
    date: str
    date_origin: str = Field(description="Who says so: the `list`, its `server`, the `file`'s time, or it was `given`")
    age_days: int
    old: bool
    loaded_at: str
    files: list[WatchlistFile]
    warnings: list[Text]


class Watchlists(ViewWithMessages):
    lists: list[WatchlistInfo]
    damaged: list[str] = Field(default_factory=list, description="The lists that cannot be read")
    warnings: list[Text]


@operation(Effect.READ)
def list_watchlists(workspace: Workspace, /) -> Watchlists:
    """Lists the loaded watchlists, each with its date and its number of entries."""
    from graph_explorer.store.watchlists.folder import ListFolder

    folder, result = ListFolder(workspace.home), Watchlists(lists=[], warnings=[])
    for name in folder.names():
        try:
            with closing(folder.open(name)) as opened:
                result.lists.append(watchlist_view(folder, opened.edition))
        except GxError as error:
            result.damaged.append(name)
            result.warnings.append(error.args[0])
    return result


@operation(Effect.NETWORK)
def add_watchlist(
    workspace: Workspace,
    /,
    sources: Annotated[
        list[str | Path] | str | Path,
        Field(description="Files, addresses, or one of un, ofac, ofac-consolidated and opensanctions"),
    ],
    name: Annotated[str | None, Field(description="Makes one list of all the files. Default: by their format")] = None,
    date: Annotated[datetime.date | None, Field(description="When the list was published")] = None,
) -> Watchlists:
    """Loads the UN's XML, OFAC's CSV files, FollowTheMoney JSON or a spreadsheet, in place of a list of that name."""
    from graph_explorer.exchange.watchlists.loading import load_list
    from graph_explorer.exchange.watchlists.reading import ListReading
    from graph_explorer.exchange.watchlists.sources import list_file
    from graph_explorer.operations.screening.origins import origins_of
    from graph_explorer.store.watchlists.folder import ListFolder, list_name

    given = sources if isinstance(sources, list) else [sources]
    if not given:
        raise InputError(message("lists.no_source"))
    folder, result = ListFolder(workspace.home), Watchlists(lists=[], warnings=[])
    chosen = None if name is None else list_name(name)
    with ExitStack() as stack:
        downloads = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="gx-lists-")))
        by_list: defaultdict[str, dict[str, ListFile]] = defaultdict(dict)
        for origin in origins_of(workspace, given, downloads):
            file = stack.enter_context(list_file(origin))
            by_list[chosen or file.default_name][file.file.sha256] = file
        for each, files in by_list.items():
            reading = ListReading(each, workspace.types)
            try:
                edition = load_list(folder, list(files.values()), reading, date.isoformat() if date else None)
            except InputError as error:
                loaded = message("lists.others_loaded", names=[one.name for one in result.lists])
                cause = joined(error.args[0], message("lists.not_loaded", name=each), loaded if result.lists else None)
                raise InputError(cause) from error
            result.lists.append(watchlist_view(folder, edition))
            result.warnings += reading.notices
    return result


@operation(Effect.NETWORK)
def download_watchlist(
    workspace: Workspace,
    /,
    source: Annotated[str, Field(description="An address, or one of un, ofac, ofac-consolidated and opensanctions")],
    name: Annotated[str | None, Field(description="Default: by the format")] = None,
) -> Watchlists:
    """Downloads a watchlist, in place of a list of that name."""
    from graph_explorer.exchange.watchlists.sources import OFFICIAL_ADDRESSES
    from graph_explorer.operations.screening.origins import is_download

    if not is_download(source):  # a remote caller may name no file
        raise InputError(message("lists.not_an_address", source=source, official=list(OFFICIAL_ADDRESSES)))
    return add_watchlist(workspace, source, name)


@operation(Effect.DESTRUCTIVE)
def remove_watchlist(workspace: Workspace, /, name: str) -> Watchlists:
    """Removes a watchlist, and returns the others. Projects keep their screenings, hits and evidence."""
    from graph_explorer.store.watchlists.folder import ListFolder

    folder = ListFolder(workspace.home)
    folder.remove(folder.known(name))
    return list_watchlists(workspace)


def watchlist_view(folder: "ListFolder", edition: "Edition") -> WatchlistInfo:
    kept = folder.files(edition.name)
    files = [WatchlistFile.model_validate(vars(each) | {"path": str(kept.path(each.sha256))}) for each in edition.files]
    derived = {"files": files, "age_days": edition.age_days, "old": edition.is_old, "warnings": edition.warnings}
    return WatchlistInfo.model_validate(vars(edition) | derived)
