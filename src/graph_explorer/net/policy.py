"""Which hosts may be reached, and by which route. No I/O."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from graph_explorer.home.system_proxy import SystemProxy, system_proxy
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.net.addresses import (
    Address,
    Endpoint,
    endpoint_of,
    is_localhost,
    is_private,
    is_private_name,
    literal_address,
)
from graph_explorer.net.dns import server_address
from graph_explorer.net.host_patterns import HostPattern
from graph_explorer.net.upstream import Upstream

if TYPE_CHECKING:
    from graph_explorer.home.settings import Settings

__all__ = ["AddressPolicy", "endpoint_of", "policy_for"]


@dataclass(frozen=True)
class AddressPolicy:
    """Public addresses may be reached; private ones only if the person granted or allowed them."""

    allow_hosts: tuple[str, ...] = ()
    granted: frozenset[Endpoint] = frozenset()
    proxy: str | None = field(default=None, repr=False)  # can hold a password
    no_proxy: tuple[str, ...] = ()  # hosts that go round a proxy which the system named
    dns_server: str | None = None
    withheld: frozenset[str] = frozenset()  # logged-in sites that the person has not let a model's run visit

    def granting(self, url: str) -> "AddressPolicy":
        return replace(self, granted=self.granted | {endpoint_of(url)})

    def through(self, proxy: str | None) -> "AddressPolicy":
        """Returns this policy with a profile's own proxy, if it has one, in place of the general one."""
        return replace(self, proxy=proxy, no_proxy=()) if proxy else self

    def only_adds_to(self, earlier: "AddressPolicy") -> bool:
        return self.granted >= earlier.granted and replace(self, granted=earlier.granted) == earlier

    def admits(self, host: str, port: int, address: Address) -> bool:
        """Whether a connection may go to `address`, which `host` is or resolved to."""
        return not is_private(address) or (host, port) in self.granted or self.allows(host, port, address)

    def allows(self, host: str, port: int, address: Address) -> bool:
        """Whether `allow_hosts` lists the host or its address."""
        return any(each.matches(host, port) or each.matches(str(address), port) for each in self._allowed)

    def upstream_for(self, host: str, port: int) -> Upstream | None:
        """The proxy that must carry the connection, unless the host proves to be on the person's own network."""
        if self.proxy is None or is_localhost(host) or any(each.matches(host, port) for each in self._unproxied):
            return None
        address = literal_address(host)
        return None if address is not None and is_private(address) else Upstream.parse(self.proxy)

    def proxy_warning(self, url: str) -> str | None:
        """Returns a warning when NO_PROXY lets a public address bypass the proxy."""
        if not (self.no_proxy and url.startswith(("http://", "https://"))):
            return None
        host, port = endpoint_of(url)
        is_harmless = self.upstream_for(host, port) or is_private_name(host)
        bypassed = not is_harmless and self.through(self.proxy).upstream_for(host, port)
        return message("proxy.bypassed", host=host) if bypassed else None

    def withheld_site(self, host: str) -> str | None:
        return next((site for site in self.withheld if f".{host}".endswith(f".{site}")), None)

    def names_own_network(self, host: str, port: int) -> bool:
        """Whether the person gave this name as a private one, so that looking it up here reveals nothing."""
        if literal_address(host) is not None:
            return False
        listed = any(each.name and each.matches(host, port) for each in self._allowed)
        return listed or ((host, port) in self.granted and is_private_name(host))

    @cached_property
    def _allowed(self) -> list[HostPattern]:
        return [HostPattern.parse(entry) for entry in self.allow_hosts]

    @cached_property
    def _unproxied(self) -> list[HostPattern]:
        patterns = []
        for entry in self.no_proxy:
            with suppress(InputError):  # other programs' spellings; skipping one only sends more through the proxy
                patterns.append(HostPattern.parse(entry, subdomains=True))
        return patterns


def policy_for(settings: "Settings", granted: Iterable[Endpoint] = ()) -> AddressPolicy:
    """The proxy is GX_PROXY, else the system's. A mistake in any of these settings raises InputError."""
    proxy = SystemProxy(settings.proxy) if settings.proxy else system_proxy()
    if proxy.url is not None:
        Upstream.parse(proxy.url)
    for entry in settings.allow_hosts:
        try:
            HostPattern.parse(entry)
        except InputError as error:
            raise InputError(message("network.bad_allow_hosts", cause=error)) from error
    if settings.dns_server is not None:
        server_address(settings.dns_server)
    return AddressPolicy(settings.allow_hosts, frozenset(granted), proxy.url, proxy.exceptions, settings.dns_server)
