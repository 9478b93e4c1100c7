"""The person's own HTTP or SOCKS5 proxy. Names are handed to it, never looked up here."""

import asyncio
import ssl
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from graph_explorer.model.errors import InputError, TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.net.addresses import authority

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]
_PORTS = {"http": 80, "https": 443, "socks5": 1080}
_SPELLINGS = {"socks5h": "socks5", "socks": "socks5"}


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
        mistake = InputError(
            "The proxy (GX_PROXY, a profile's `proxy`, or the system's) must read like http://HOST:PORT or "
            "socks5://USER:PASSWORD@HOST:PORT, with any / # or ? in the password percent-encoded."
        )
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

    def failure(self, what_happened: str) -> TaskError:
        return TaskError(
            Outcome.FAILED,
            f"The proxy {self} {what_happened}, and nothing is sent without it. "
            "Check it with `gx doctor`, then run `gx resume`.",
        )

    async def open(self) -> Streams:
        """A connection to an HTTP proxy itself."""
        context = ssl.create_default_context() if self.scheme == "https" else None
        try:
            return await asyncio.open_connection(self.host, self.port, ssl=context)
        except ssl.SSLCertVerificationError as error:
            raise self.failure("has a certificate that is not trusted") from error
        except OSError as error:
            raise self.failure("cannot be reached") from error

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
                raise self.failure("did not answer as an HTTP proxy does") from error
            if status == 407:
                raise self.failure("wants another user name or password")
            if status // 100 != 2:
                raise self.failure(f"could not reach {place} (status {status})")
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
            raise self.failure(f"could not reach {authority(host, port)} ({error})") from error
        except OSError as error:
            raise self.failure("cannot be reached") from error
