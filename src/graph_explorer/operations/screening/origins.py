"""Turning what was given as a watchlist's source into files on disk."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from email.utils import parsedate
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit
from uuid import uuid4

from graph_explorer.exchange.watchlists.sources import OFFICIAL_ADDRESSES, Origin
from graph_explorer.messages import joined, message
from graph_explorer.model.clock import now
from graph_explorer.model.context import Context
from graph_explorer.model.errors import GxError, InputError, TaskError
from graph_explorer.model.requests import HttpRequest
from graph_explorer.operations.workspace import Workspace

_DOWNLOAD_TIMEOUT_S = 900


def origins_of(workspace: Workspace, sources: Sequence[str | Path], downloads: Path) -> Iterator[Origin]:
    for source in sources:
        if isinstance(source, str) and source.lower() in OFFICIAL_ADDRESSES:
            yield from (
                _download(workspace, url, downloads, source.lower()) for url in OFFICIAL_ADDRESSES[source.lower()]
            )
        elif isinstance(source, str) and is_download(source):
            yield _download(workspace, source, downloads, None)
        elif (path := Path(source).expanduser()).is_dir():
            files = [each for each in sorted(path.iterdir()) if each.is_file() and not each.name.startswith(".")]
            if not files:
                raise InputError(message("lists.no_entries", files=[str(path)]))
            yield from map(_local, files)
        else:
            yield _local(path)


def is_download(source: str) -> bool:
    return source.lower() in OFFICIAL_ADDRESSES or source.lower().startswith(("http://", "https://"))


def _local(path: Path) -> Origin:
    try:
        changed = datetime.fromtimestamp(path.stat().st_mtime, UTC).date().isoformat()
    except OSError as error:
        raise InputError(message("file.unreadable", file=path, reason=error.strerror)) from error
    url = f"file:{quote(path.name, errors='replace')}"  # never its folder, which would travel with every export
    return Origin(path=path, name=path.name, url=url, captured_at=now(), date=changed, date_origin="file")


def _download(workspace: Workspace, url: str, folder: Path, list_name: str | None) -> Origin:
    async def fetch(ctx: Context) -> Origin:
        visit = await ctx.fetch(HttpRequest(url, judge="service", timeout_s=_DOWNLOAD_TIMEOUT_S))
        body = visit.capture("file", "response")
        if body is None or visit.status != 200 or visit.cut_short:
            raise GxError(message("lists.bad_answer", url=url, status=visit.status))
        path = folder / uuid4().hex
        path.write_bytes(ctx.read(body))
        stated = parsedate(visit.headers.get("last-modified", ""))
        return Origin(
            path=path,
            name=visit.filename or unquote(urlsplit(url).path.rpartition("/")[2]) or urlsplit(url).netloc,
            url=url,
            captured_at=visit.captured_at,
            date=datetime(*stated[:3], tzinfo=UTC).date().isoformat() if stated else visit.captured_at[:10],
            date_origin="server" if stated else "file",
            list_name=list_name,
        )

    workspace.notify(message("lists.downloading", url=url))
    try:
        return workspace.runner.try_out(fetch, workspace.types, granting=[url] if workspace.actor == "person" else ())
    except TaskError as error:
        raise GxError(joined(message("lists.not_downloaded", url=url), error.args[0])) from error
