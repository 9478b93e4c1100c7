"""The listening socket of the egress proxy, and the connections that it has accepted.

`asyncio.start_server` is not used. On Windows it closes its socket for good when one client resets its connection
before being accepted (CPython issue 93821), and everywhere it accepts more connections than the process can hold.
"""

import asyncio
import socket
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from graph_explorer.net.open_files import raise_open_file_limit
from graph_explorer.net.proxy_wire import CHUNK_BYTES

_OTHER_FILES = 64  # databases, evidence and the browser's pipes
_FILES_PER_CLIENT = 4  # two sockets, and as many again for the process's other proxies
_MIN_CLIENTS = 8
_IDLE_AFTER_S = 0.5
_PAUSE_S = 0.02


class ProxyClient:
    """One accepted connection. It is idle from the last bytes of a reply until it sends something more."""

    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    def __init__(self) -> None:
        self.idle_since: float | None = time.monotonic()

    def mark_busy(self) -> None:
        self.idle_since = None

    def mark_idle(self) -> None:
        self.idle_since = time.monotonic()


class Listener:
    def __init__(self, serve: Callable[[ProxyClient], Awaitable[None]]) -> None:
        self._serve = serve
        self._max_clients = max((raise_open_file_limit() - _OTHER_FILES) // _FILES_PER_CLIENT, _MIN_CLIENTS)
        self._clients: dict[asyncio.Task[None], ProxyClient] = {}
        self._socket = socket.create_server(("127.0.0.1", 0), backlog=1024)
        self._socket.setblocking(False)
        self.port: int = self._socket.getsockname()[1]
        self._accepting = asyncio.create_task(self._accept_for_ever())

    def hang_up(self) -> None:
        for task in self._clients:
            task.cancel()

    async def aclose(self) -> None:
        with suppress(NotImplementedError, ValueError):  # or a client that arrives just now meets a cancelled future
            asyncio.get_running_loop().remove_reader(self._socket)
        self._accepting.cancel()
        self.hang_up()
        try:
            await asyncio.gather(self._accepting, *self._clients, return_exceptions=True)
        finally:
            self._socket.close()

    async def _accept_for_ever(self) -> None:
        while True:
            try:
                connection, _ = await asyncio.get_running_loop().sock_accept(self._socket)
            except OSError:  # that client's own failure, or no file is free for the moment
                await asyncio.sleep(_PAUSE_S)
                continue
            self._admit(connection)
            while len(self._clients) >= self._max_clients:
                await self._make_room()

    def _admit(self, connection: socket.socket) -> None:
        client = ProxyClient()

        def forget(task: asyncio.Task[None]) -> None:
            del self._clients[task]
            if not hasattr(client, "writer"):
                connection.close()
            elif task.cancelled():
                client.writer.transport.abort()

        task = asyncio.create_task(self._handle(client, connection))
        self._clients[task] = client
        task.add_done_callback(forget)

    async def _handle(self, client: ProxyClient, connection: socket.socket) -> None:
        try:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            client.reader, client.writer = await asyncio.open_connection(sock=connection, limit=2 * CHUNK_BYTES)
        except OSError:
            return
        await self._serve(client)

    async def _make_room(self) -> None:
        """A browser keeps its idle connections for minutes, and opens another when it finds one closed."""
        idle = {task: client.idle_since for task, client in self._clients.items() if client.idle_since is not None}
        oldest = min(idle, key=idle.__getitem__, default=None)
        if oldest is not None and time.monotonic() - idle[oldest] > _IDLE_AFTER_S:
            oldest.cancel()
        await asyncio.wait(self._clients, timeout=_PAUSE_S, return_when=asyncio.FIRST_COMPLETED)
