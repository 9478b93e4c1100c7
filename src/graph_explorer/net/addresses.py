"""The canonical spelling of a host, and whether it belongs to this machine or its network."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import unquote, urlsplit

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.normalise import absolute_url

Address = IPv4Address | IPv6Address
Endpoint = tuple[str, int]
DEFAULT_PORTS = {"http": 80, "https": 443, "ws": 80, "wss": 443}

_PRIVATE_V4 = tuple(
    ip_network(each)
    for each in (
        "0.0.0.0/8",  # reaches this machine
        "10.0.0.0/8",
        "100.64.0.0/10",  # carriers' NAT, and mesh VPNs
        "127.0.0.0/8",
        "169.254.0.0/16",
        "172.16.0.0/12",
        "192.0.0.0/24",
        "192.168.0.0/16",
        "198.18.0.0/15",
        "224.0.0.0/3",  # multicast, reserved and broadcast
    )
)
_PUBLIC_V6 = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
_PRIVATE_SUFFIXES = (".local", ".localdomain", ".internal", ".lan", ".home.arpa")
_NUMBER = re.compile(r"0x[0-9a-f]*|[0-9]+")
_NAME = re.compile(r"(?=.{1,253}\Z)[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*")


def canonical_host(spelling: str) -> str:
    """The host that a browser would take `spelling` for: `0x7f.1` and `[::ffff:7f00:1]` are `127.0.0.1`."""
    host = unquote(spelling).removeprefix("[").removesuffix("]").lower()
    try:
        if ":" in host:
            address = IPv6Address(host)
            return str(address.ipv4_mapped or address)
        if not host.isascii():
            import idna

            host = idna.encode(host, uts46=True).decode()
        host = host.removesuffix(".")
        if _NUMBER.fullmatch(host.rpartition(".")[2]):
            return str(_ipv4(host.split(".")))
    except ValueError as error:
        raise InputError(message("network.bad_host", host=spelling)) from error
    if not _NAME.fullmatch(host):
        raise InputError(message("network.bad_host", host=spelling))
    return host


def _ipv4(parts: list[str]) -> IPv4Address:
    """Up to four decimal, octal or hexadecimal numbers, the last of which fills the remaining bytes."""
    if len(parts) > 4 or not all(_NUMBER.fullmatch(part) for part in parts):
        raise ValueError(parts)
    *leading, last = (int(f"0{p[2:]}", 16) if p[:2] == "0x" else int(p, 8 if p[0] == "0" else 10) for p in parts)
    if last >= 256 ** (4 - len(leading)):
        raise ValueError(parts)
    return IPv4Address(bytes(leading) + last.to_bytes(4 - len(leading)))


def endpoint_of(url: str) -> Endpoint:
    try:
        parts = urlsplit(absolute_url(url))
        port = parts.port
    except ValueError as error:
        raise InputError(message("network.bad_url", url=url, cause=error)) from error
    if parts.scheme not in DEFAULT_PORTS or not parts.hostname:
        raise InputError(message("network.bad_scheme", url=url))
    return canonical_host(parts.hostname), DEFAULT_PORTS[parts.scheme] if port is None else port


def authority(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def literal_address(host: str) -> Address | None:
    """The address that a canonical host is, or None for a name."""
    try:
        return ip_address(host)
    except ValueError:
        return None


def is_private(address: Address) -> bool:
    """Loopback, private, link-local, multicast or reserved, also when it is wrapped in an IPv6 address."""
    if isinstance(address, IPv4Address):
        return any(address in network for network in _PRIVATE_V4)
    if address in _NAT64:
        return is_private(IPv4Address(address.packed[-4:]))
    wrapped = address.ipv4_mapped or address.sixtofour
    return address not in _PUBLIC_V6 if wrapped is None else is_private(wrapped)


def is_localhost(name: str) -> bool:
    return f".{name}".endswith(".localhost")


def is_private_name(name: str) -> bool:
    """Whether the name alone shows that only a local network can resolve it."""
    return "." not in name or is_localhost(name) or name.endswith(_PRIVATE_SUFFIXES)
