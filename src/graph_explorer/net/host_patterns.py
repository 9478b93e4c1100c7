"""Entries of a list of hosts, as in GX_ALLOW_HOSTS and NO_PROXY."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network, ip_network

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.net.addresses import canonical_host, endpoint_of, literal_address

_HOST_AND_PORT = re.compile(r"(\[.+\]|[^:]+):([0-9]{1,5})")


@dataclass(frozen=True)
class HostPattern:
    """Matches any host when it has neither a name nor a network."""

    name: str | None = None
    network: IPv4Network | IPv6Network | None = None
    port: int | None = None
    subdomains: bool = False

    @classmethod
    def parse(cls, entry: str, *, subdomains: bool = False) -> "HostPattern":
        """`name`, `*.name`, an address or a range, each with an optional port; a web address; or `*`."""
        host, port = entry.strip(), None
        if "://" in host:
            host, port = endpoint_of(host)
        elif with_port := _HOST_AND_PORT.fullmatch(host):
            host, port = with_port[1], int(with_port[2])
        if host == "*":
            return cls(port=port)
        if "/" in host:
            try:
                return cls(network=ip_network(host, strict=False), port=port)
            except ValueError as error:
                raise InputError(message("network.bad_range", entry=entry)) from error
        name = canonical_host(host.removeprefix("*").removeprefix("."))
        if literal_address(name) is not None:
            return cls(network=ip_network(name), port=port)
        return cls(name=name, port=port, subdomains=subdomains or host.startswith(("*", ".")))

    def matches(self, host: str, port: int) -> bool:
        if self.port not in (None, port):
            return False
        if self.network is not None:
            address = literal_address(host)
            return address is not None and address in self.network
        return self.name in (None, host) or (self.subdomains and host.endswith(f".{self.name}"))
