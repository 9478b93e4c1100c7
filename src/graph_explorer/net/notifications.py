"""Notifying through Apprise, by the route that all other traffic takes."""

import asyncio
import json
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

from graph_explorer.messages import message
from graph_explorer.model.errors import GxError
from graph_explorer.net.host_patterns import HostPattern
from graph_explorer.net.policy import AddressPolicy
from graph_explorer.net.proxy import EgressProxy

_SECONDS_FOR_EACH = 60


def is_destination(url: str) -> bool:
    try:
        import apprise
    except ImportError:
        raise GxError(message("watch.no_apprise")) from None

    return apprise.Apprise.instantiate(url) is not None


def service_of(url: str) -> str:
    """Only the scheme may be shown: even the host of an address can be a token."""
    scheme, has_scheme, _ = url.partition("://")
    return scheme.lower() if has_scheme and scheme.isalnum() else "?"


async def send_notifications(policy: AddressPolicy, messages: list[tuple[str, str, str]]) -> list[bool]:
    """Each message is an address, a title and a body. Returns whether each was delivered."""
    if policy.proxy is None:
        return await asyncio.to_thread(_send, None, messages)
    own_hosts = tuple(host for url, _, _ in messages for host in _host_of(url))  # the person gave these
    proxy = await EgressProxy.start(replace(policy, allow_hosts=policy.allow_hosts + own_hosts))
    try:
        return await asyncio.to_thread(_send, proxy.url, messages)
    finally:
        await proxy.aclose()


def _host_of(url: str) -> list[str]:
    with suppress(ValueError):
        host = urlsplit(url).hostname or ""
        HostPattern.parse(host)
        return [host]
    return []


def _send(proxy: str | None, messages: list[tuple[str, str, str]]) -> list[bool]:
    command = [sys.executable, "-P", "-m", "graph_explorer.net.apprise_process"]
    job = json.dumps({"proxy": proxy, "messages": messages}).encode()  # arguments would show in a list of processes
    try:
        output = subprocess.run(
            command, input=job, capture_output=True, timeout=_SECONDS_FOR_EACH * len(messages)
        ).stdout
    except subprocess.TimeoutExpired as error:
        output = error.stdout or b""
    delivered = [line == b"true" for line in output.split() if line in (b"true", b"false")]
    return delivered + [False] * (len(messages) - len(delivered))
