"""Looking up a host's addresses."""

import asyncio
import socket
import threading
from concurrent.futures import Future
from ipaddress import ip_address

from graph_explorer.messages import message
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.net.addresses import Address, canonical_host, is_localhost, literal_address
from graph_explorer.net.dns import query


async def look_up(host: str, dns_server: str | None) -> list[Address]:
    """Returns an empty list when the name is unknown."""
    if (address := literal_address(host)) is not None:
        return [address]
    if is_localhost(host):
        return [ip_address("127.0.0.1"), ip_address("::1")]
    if host.endswith(".onion"):  # asking DNS would only tell it which hidden service is wanted
        raise TaskError(Outcome.REFUSED, message("network.needs_tor", host=host))
    found = await (_ask_the_system(host) if dns_server is None else _ask(dns_server, host))
    return [ip_address(canonical_host(each)) for each in dict.fromkeys(found)]


async def _ask(server: str, host: str) -> list[str]:
    answers = await asyncio.gather(query(host, "A", server), query(host, "AAAA", server))
    return [record for answer in answers for record in answer.records]


async def _ask_the_system(host: str) -> list[str]:
    """Each lookup has its own thread, since slow ones would fill the loop's workers and delay the program's exit."""
    found: Future[list[str]] = Future()
    found.set_running_or_notify_cancel()

    def ask() -> None:
        try:
            found.set_result([str(each[4][0]) for each in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)])
        except OSError:
            found.set_result([])

    threading.Thread(target=ask, name="gx-lookup", daemon=True).start()
    return await asyncio.wrap_future(found)
