"""The one place where a connection goes out. A name is looked up once, and the checked address is the one dialled."""

import asyncio
import os
from dataclasses import dataclass

from graph_explorer.messages import message
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.net.addresses import Address, authority, is_private, is_private_name, literal_address
from graph_explorer.net.lookup import look_up
from graph_explorer.net.policy import AddressPolicy
from graph_explorer.net.upstream import Streams, Upstream, proxy_error

CONNECT_TIMEOUT_S = 60
_NEXT_ADDRESS_AFTER_S = 0.25


@dataclass(frozen=True)
class Route:
    """A route leads either to checked addresses or through a proxy."""

    host: str
    port: int
    addresses: tuple[Address, ...] = ()
    upstream: Upstream | None = None


class Router:
    """Remembers which names were public, so that a granted name cannot later turn into a private address."""

    def __init__(self) -> None:
        self._public_names: set[str] = set()

    async def route(self, policy: AddressPolicy, host: str, port: int) -> Route:
        if site := policy.withheld_site(host):
            raise TaskError(Outcome.REFUSED, message("network.unapproved_login", site=site))
        upstream = policy.upstream_for(host, port)
        if upstream is not None:
            return await self._route_through_proxy(upstream, policy, host, port)
        found = await look_up(host, policy.dns_server)
        if not found:
            raise TaskError(Outcome.FAILED, message("network.unknown_host", host=host))
        if not all(map(is_private, found)):
            self._public_names.add(host)
        if host in self._public_names:
            admitted = [each for each in found if not is_private(each) or policy.allows(host, port, each)]
        else:
            admitted = [each for each in found if policy.admits(host, port, each)]
        if not admitted:
            raise _refusal(host, port)
        return Route(host, port, tuple(admitted))

    async def _route_through_proxy(self, upstream: Upstream, policy: AddressPolicy, host: str, port: int) -> Route:
        if policy.names_own_network(host, port):
            if own := tuple(filter(is_private, await look_up(host, policy.dns_server))):
                return Route(host, port, own)
        elif literal_address(host) is None and is_private_name(host):
            raise _refusal(host, port)  # the proxy may well sit on that same network
        return Route(host, port, upstream=upstream)


def _refusal(host: str, port: int) -> TaskError:
    return TaskError(Outcome.REFUSED, message("network.private_address", place=authority(host, port)))


async def dial(route: Route, *, tunnel: bool) -> Streams:
    """Without `tunnel`, a route through an HTTP proxy ends at that proxy, which takes whole requests."""
    place = authority(route.host, route.port)
    try:
        async with asyncio.timeout(CONNECT_TIMEOUT_S):
            if route.upstream is None:
                return await _first_to_answer(route)
            if route.upstream.speaks_http and not tunnel:
                return await route.upstream.open()
            return await route.upstream.tunnel(route.host, route.port)
    except OSError as error:
        cause = _cause(error)
        if route.upstream is not None:
            text = message("proxy.host_unreachable", proxy=route.upstream, place=place, cause=cause)
            raise proxy_error(text) from error
        raise TaskError(Outcome.FAILED, message("network.connect_failed", place=place, cause=cause)) from error


def _cause(error: OSError) -> str:
    if getattr(error, "winerror", None):  # whose errno is only "invalid argument"
        return str(error.strerror).rstrip(".").lower()
    return os.strerror(error.errno).lower() if error.errno else message("network.no_answer")


async def _first_to_answer(route: Route) -> Streams:
    """Starts on the next address when one is slow, since a broken IPv6 route often just stays silent."""
    untried = list(route.addresses)
    attempts: set[asyncio.Task[Streams]] = set()
    try:
        while True:
            if untried:
                attempts.add(asyncio.create_task(asyncio.open_connection(str(untried.pop(0)), route.port)))
            pause = _NEXT_ADDRESS_AFTER_S if untried else None
            ended, _ = await asyncio.wait(attempts, timeout=pause, return_when=asyncio.FIRST_COMPLETED)
            for attempt in ended:
                attempts.remove(attempt)
                if attempt.exception() is None or not (attempts or untried):
                    return attempt.result()
    finally:
        for attempt in attempts:
            if not attempt.cancel() and attempt.exception() is None:
                attempt.result()[1].close()
