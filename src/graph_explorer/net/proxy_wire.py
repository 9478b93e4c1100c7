"""The little of HTTP/1.1 that the egress proxy reads. Replies are relayed unread, however sloppy a server is."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape

from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.net.addresses import endpoint_of
from graph_explorer.net.upstream import Upstream

ERROR_HEADER = "x-gx-proxy-error"
CHUNK_BYTES = 256 * 1024
_ABSOLUTE = re.compile(rb"(http://[^/?#]+)(.*)", re.IGNORECASE)


@dataclass(frozen=True)
class RequestHead:
    method: bytes
    origin: bytes  # "http://host:port"; empty for CONNECT
    path: bytes
    host: str
    port: int
    lines: list[bytes]

    @classmethod
    def parse(cls, head: bytes) -> "RequestHead":
        """Raises ValueError for anything that is not a request to a proxy."""
        first, *lines = head.removesuffix(b"\r\n\r\n").split(b"\r\n")
        method, target, _version = first.split(b" ")
        lines = [line for line in lines if not line.lower().startswith((b"proxy-connection:", b"proxy-authorization:"))]
        if method == b"CONNECT":
            return cls(method, b"", b"", *endpoint_of(f"https://{target.decode()}"), lines)
        if not (absolute := _ABSOLUTE.fullmatch(target)):
            raise ValueError("not an absolute http address")
        path = absolute[2] if absolute[2].startswith(b"/") else b"/" + absolute[2]
        return cls(method, absolute[1], path, *endpoint_of(absolute[1].decode()), lines)

    @property
    def is_tunnel(self) -> bool:
        return self.method == b"CONNECT"

    def header(self, name: bytes) -> bytes:
        fields = (line.partition(b":") for line in self.lines)
        return next((value.strip() for each, _, value in fields if each.lower() == name), b"")

    def forwarded(self, upstream: Upstream | None) -> bytes:
        """As the next hop wants it. A site sees the request that a direct connection would have brought."""
        target, extra = self.path, b""
        if upstream is not None and upstream.speaks_http:
            target, extra = self.origin + self.path, upstream.authorization
        if not self.header(b"connection"):
            extra += b"Connection: keep-alive\r\n"
        return b"\r\n".join([b"%s %s HTTP/1.1" % (self.method, target), *self.lines, extra]) + b"\r\n"


async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, on_data: Callable[[], None]) -> None:
    while data := await reader.read(CHUNK_BYTES):
        on_data()
        writer.write(data)
        await writer.drain()


async def relay_body(head: RequestHead, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """Exactly one request's body, so that the next request is checked on its own."""
    if b"chunked" not in head.header(b"transfer-encoding").lower():
        await _relay_exactly(int(head.header(b"content-length") or 0), reader, writer)
        return
    while True:
        line = await reader.readuntil(b"\r\n")
        writer.write(line)
        size = int(line.partition(b";")[0], 16)
        await _relay_exactly(size + 2, reader, writer)
        if size == 0:
            return


async def _relay_exactly(size: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    while size > 0:
        data = await reader.readexactly(min(size, CHUNK_BYTES))
        size -= len(data)
        writer.write(data)
        await writer.drain()


def error_reply(error: TaskError) -> bytes:
    body = f"<!doctype html><title>Not fetched</title><p>{escape(str(error))}</p>".encode()
    status = "403 Forbidden" if error.outcome == Outcome.REFUSED else "502 Bad Gateway"
    head = (
        f"HTTP/1.1 {status}\r\n{ERROR_HEADER}: {error.outcome}\r\nContent-Type: text/html; charset=utf-8\r\n"
        f"Content-Length: {len(body)}\r\nCache-Control: no-store\r\nConnection: close\r\n\r\n"
    )
    return head.encode() + body
