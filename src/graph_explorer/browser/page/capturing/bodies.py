"""Taking the body of a response from the browser."""

import asyncio
import mimetypes
from base64 import b64decode
from urllib.parse import quote

from playwright.async_api import CDPSession, Download, Error

from graph_explorer.messages import message
from graph_explorer.model.clock import now
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.net.http_client import MAX_FILE_BYTES
from graph_explorer.net.http_visit import Hop


async def download(session: CDPSession, paused_id: str, hop: Hop) -> bool:
    """Reads a paused response into `hop`, and says whether all of it came."""
    try:
        stream = (await session.send("Fetch.takeResponseBodyAsStream", {"requestId": paused_id}))["stream"]
        while max(announced_size(hop), len(hop.body)) <= MAX_FILE_BYTES:
            chunk = await session.send("IO.read", {"handle": stream, "size": 2**20})
            hop.body += bytes_of(chunk["data"], chunk.get("base64Encoded", False))
            if chunk["eof"]:
                return "content-encoding" in hop.headers or len(hop.body) >= announced_size(hop)
    except Error:
        return False
    raise too_large(hop.url, MAX_FILE_BYTES)


async def built_file(started: Download) -> Hop:
    """A `blob:` or `data:` download, as the response that the browser would give for its address."""
    name = started.suggested_filename
    try:
        path = await started.path()
        if path.stat().st_size > MAX_FILE_BYTES:
            raise too_large(name, MAX_FILE_BYTES)
        body = await asyncio.to_thread(path.read_bytes)
        await started.delete()
    except (Error, OSError) as error:
        raise TaskError(Outcome.FAILED, message("page.download_broke_off", name=name)) from error
    headers = {
        "content-type": mimetypes.guess_type(name)[0] or "application/octet-stream",
        "content-disposition": f"attachment; filename*=UTF-8''{quote(name)}",
    }
    return Hop(started.url.partition(",")[0], "GET", 200, headers, now(), bytearray(body))


def too_large(url: str, limit: int) -> TaskError:
    return TaskError(Outcome.REFUSED, message("page.too_large", url=url, limit=limit >> 20))


def announced_size(hop: Hop) -> int:
    announced = hop.headers.get("content-length", "")
    return int(announced) if announced.isdecimal() else 0


def bytes_of(data: str, is_base64: bool) -> bytes:
    return b64decode(data) if is_base64 else data.encode(errors="replace")
