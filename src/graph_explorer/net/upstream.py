"""The user's own HTTP or SOCKS5 proxy. Names are handed to it, never looked up here."""

import asyncio
import ssl
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from graph_explorer.messages import joined, message
from graph_explorer.model.errors import InputError, TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.net.addresses import authority

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]
_PORTS = {"http": 80, "https": 443, "socks5": 1080}
_SPELLINGS = {"socks5h": "socks5", "socks": "socks5"}


def proxy_error(cause: str) -> TaskError:
    return TaskError(Outcome.FAILED, joined(cause, message("proxy.check")))


@dataclass(frozen=True)
class Upstream:
    scheme: str
    host: str
    port: int
    username: str | None = field(default=None, repr=False)
    password: str = field(default="", repr=False)

    @classmethod
    def parse(cls, url: str) -> "Upstream":
        """The error does not quote `url`, which can hold a password."""
        mistake = InputError(message("proxy.bad_address"))
        try:
            parts = urlsplit(url.strip() if "://" in url else f"http://{url.strip()}")
            port = parts.port
        except ValueError:
            raise mistake from None
        scheme = _SPELLINGS.get(parts.scheme, parts.scheme)
        if scheme not in _PORTS or not parts.hostname or "@" in parts.path + parts.query + parts.fragment:
            raise mistake
        username = unquote(parts.username) if parts.username else None
        return cls(scheme, parts.hostname, port or _PORTS[scheme], username, unquote(parts.password or ""))

    def __str__(self) -> str:
        return f"{self.scheme}://{authority(self.host, self.port)}"

    @property
    def speaks_http(self) -> bool:
        return self.scheme != "socks5"

    @property
    def authorization(self) -> bytes:
        """The header line that an HTTP proxy wants, or nothing."""
        if self.username is None:
            return b""
        return b"Proxy-Authorization: Basic %s\r\n" % b64encode(f"{self.username}:{self.password}".encode())

    async def open(self) -> Streams:
        """A connection to an HTTP proxy itself."""
        context = ssl.create_default_context() if self.scheme == "https" else None
        try:
            return await asyncio.open_connection(self.host, self.port, ssl=context)
        except ssl.SSLCertVerificationError as error:
            raise proxy_error(message("proxy.untrusted", proxy=self)) from error
        except OSError as error:
            raise proxy_error(message("proxy.unreachable", proxy=self)) from error

    async def tunnel(self, host: str, port: int) -> Streams:
        return await (self._connect(host, port) if self.speaks_http else self._socks(host, port))

    async def _connect(self, host: str, port: int) -> Streams:
        reader, writer = await self.open()
        place = authority(host, port)
        try:
            writer.write(f"CONNECT {place} HTTP/1.1\r\nHost: {place}\r\n".encode() + self.authorization + b"\r\n")
            try:
                status = int((await reader.readuntil(b"\r\n\r\n")).split()[1])
            except (OSError, EOFError, ValueError, IndexError, asyncio.LimitOverrunError) as error:
                raise proxy_error(message("proxy.not_http", proxy=self)) from error
            if status == 407:
                raise proxy_error(message("proxy.wrong_password", proxy=self))
            if status // 100 != 2:
                raise proxy_error(message("proxy.host_unreachable", proxy=self, place=place, cause=f"HTTP {status}"))
        except BaseException:
            writer.close()
            raise
        return reader, writer

    async def _socks(self, host: str, port: int) -> Streams:
        from python_socks import ProxyError, ProxyType
        from python_socks.async_.asyncio import Proxy

        proxy = Proxy(ProxyType.SOCKS5, self.host, self.port, self.username, self.password, rdns=True)
        try:
            return await asyncio.open_connection(sock=await proxy.connect(host, port))
        except ProxyError as error:
            place = authority(host, port)
            raise proxy_error(message("proxy.host_unreachable", proxy=self, place=place, cause=error)) from error
        except OSError as error:
            raise proxy_error(message("proxy.unreachable", proxy=self)) from error
