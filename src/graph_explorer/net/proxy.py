"""The egress proxy: a small server on loopback through which the browser and the HTTP client reach everything.

Intercepting requests inside a browser misses redirects, WebSockets and workers. A proxy sees them all.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Literal

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError, TaskError
from graph_explorer.net.addresses import Endpoint, endpoint_of
from graph_explorer.net.dialer import Route, Router, dial
from graph_explorer.net.listener import Listener, ProxyClient
from graph_explorer.net.policy import AddressPolicy
from graph_explorer.net.proxy_wire import CHUNK_BYTES, ERROR_HEADER, RequestHead, error_reply, relay, relay_body
from graph_explorer.net.upstream import Streams, proxy_error

__all__ = ["ERROR_HEADER", "BeforeConnect", "EgressProxy"]

BeforeConnect = Callable[[Literal["http", "https"], str, int], Awaitable[None]]
_REMEMBERED_FAILURES = 10_000
_HUNG_UP_OR_GARBLED = (OSError, EOFError, ValueError, asyncio.LimitOverrunError)


class EgressProxy:
    def __init__(self, policy: AddressPolicy, before_connect: BeforeConnect | None) -> None:
        self._policy = policy
        self._before_connect = before_connect
        self._router = Router()
        self._failures: dict[Endpoint, TaskError] = {}
        self._listener = Listener(self._serve)

    @classmethod
    async def start(cls, policy: AddressPolicy, before_connect: BeforeConnect | None = None) -> "EgressProxy":
        """`before_connect` is awaited before each request or tunnel goes out."""
        return cls(policy, before_connect)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self._listener.port}"

    @property
    def policy(self) -> AddressPolicy:
        return self._policy

    @policy.setter
    def policy(self, policy: AddressPolicy) -> None:
        """Unless the new policy only grants more, open connections end: they were checked against the old one."""
        earlier, self._policy = self._policy, policy
        if not policy.only_adds_to(earlier):
            self._failures.clear()
            self._listener.hang_up()

    def failure_for(self, url: str) -> TaskError | None:
        """Why the latest connection to that host and port failed. A browser only learns that it did."""
        try:
            failure = self._failures.get(endpoint_of(url))
        except InputError:
            return None
        return failure and TaskError(failure.outcome, str(failure))

    async def aclose(self) -> None:
        await self._listener.aclose()

    async def _serve(self, client: ProxyClient) -> None:
        """A client may send request after request, and each may be for another host."""
        outbound: _Outbound | None = None
        try:
            while True:
                head = RequestHead.parse(await client.reader.readuntil(b"\r\n\r\n"))
                client.mark_busy()
                if self._before_connect is not None:
                    await self._before_connect("https" if head.is_tunnel else "http", head.host, head.port)
                if outbound is None or not outbound.carries(head):
                    if outbound is not None:
                        outbound.close()
                    outbound = await self._connect(head, client)
                await outbound.send(head)
                if head.is_tunnel or head.header(b"upgrade"):
                    return
        except TaskError as error:
            client.writer.write(error_reply(error))
        except _HUNG_UP_OR_GARBLED:
            pass
        finally:
            if outbound is not None:
                outbound.close()
            client.writer.close()

    async def _connect(self, head: RequestHead, client: ProxyClient) -> "_Outbound":
        endpoint = head.host, head.port
        try:
            route = await self._router.route(self._policy, *endpoint)
            streams = await dial(route, tunnel=head.is_tunnel)
        except TaskError as error:
            self._remember(endpoint, error)
            raise
        self._failures.pop(endpoint, None)
        if head.is_tunnel:
            client.writer.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
        return _Outbound(route, streams, client, lambda error: self._remember(endpoint, error))

    def _remember(self, endpoint: Endpoint, error: TaskError) -> None:
        self._failures.pop(endpoint, None)
        self._failures[endpoint] = TaskError(error.outcome, str(error))
        if len(self._failures) > _REMEMBERED_FAILURES:
            del self._failures[next(iter(self._failures))]


class _Outbound:
    """A connection to a site or a proxy. Its replies go to the client, whose connection ends with it."""

    def __init__(
        self, route: Route, streams: Streams, client: ProxyClient, on_failure: Callable[[TaskError], None]
    ) -> None:
        self._route, self._client, self._on_failure = route, client, on_failure
        self._reader, self._writer = streams
        self._replies = asyncio.create_task(self._relay_replies())

    def carries(self, head: RequestHead) -> bool:
        return not head.is_tunnel and (head.host, head.port) == (self._route.host, self._route.port)

    async def send(self, head: RequestHead) -> None:
        if not head.is_tunnel:
            self._writer.write(head.forwarded(self._route.upstream))
        if head.is_tunnel or head.header(b"upgrade"):
            await relay(self._client.reader, self._writer, self._client.mark_busy)
        else:
            await relay_body(head, self._client.reader, self._writer)

    def close(self) -> None:
        self._replies.cancel()
        self._writer.transport.abort()

    async def _relay_replies(self) -> None:
        with suppress(OSError):
            first = await self._reader.read(CHUNK_BYTES)
            if self._route.upstream is not None and first.startswith((b"HTTP/1.1 407", b"HTTP/1.0 407")):
                failure = proxy_error(message("proxy.wrong_password", proxy=self._route.upstream))
                self._on_failure(failure)
                self._client.writer.write(error_reply(failure))
            else:
                self._client.writer.write(first)
                self._client.mark_idle()
                await relay(self._reader, self._client.writer, self._client.mark_idle)
        self._client.writer.close()
