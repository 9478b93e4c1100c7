"""Dask's messages are pickles, which can run code, so off loopback both ends must prove who they are."""

import ipaddress
from importlib.util import find_spec
from urllib.parse import urlsplit

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError


def checked_address(address: str) -> str:
    """Returns a scheduler's address with its scheme. Raises InputError when it is malformed or unsafe."""
    full = address if "://" in address else f"tcp://{address}"
    try:
        parts = urlsplit(full)
        usable = parts.scheme in ("tcp", "tls") and parts.hostname and parts.port
    except ValueError:
        usable = False
    if not usable:
        raise InputError(message("cluster.bad_address", address=address))
    if not is_protected(full):
        raise InputError(message("cluster.needs_tls", address=address))
    if find_spec("distributed") is None:
        raise InputError(message("cluster.not_installed"))
    return full


def is_protected(address: str) -> bool:
    return address.startswith("tls://") or is_loopback(address)


def is_loopback(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
