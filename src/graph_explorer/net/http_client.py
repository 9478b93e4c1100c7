"""Plain HTTP. It goes through an egress proxy as the browser does, so one piece of code enforces the policy."""

import asyncio
import ssl
import sys
from dataclasses import dataclass, field
from urllib.parse import urljoin

import httpx2

from graph_explorer.model.captures import RawVisit
from graph_explorer.model.clock import now
from graph_explorer.model.errors import InputError, TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.requests import HttpRequest
from graph_explorer.net.http_visit import Hop, visit_of
from graph_explorer.net.policy import AddressPolicy
from graph_explorer.net.proxy import ERROR_HEADER, EgressProxy
from graph_explorer.net.targets import DroppedConnectionError, as_dialled

MAX_REDIRECTS = 20
MAX_PAGE_BYTES = 32 * 2**20
MAX_FILE_BYTES = 200 * 2**20

_SYSTEMS = {"win32": "Windows NT 10.0; Win64; x64", "darwin": "Macintosh; Intel Mac OS X 10_15_7"}
_HEADERS = {
    "User-Agent": f"Mozilla/5.0 ({_SYSTEMS.get(sys.platform, 'X11; Linux x86_64')}) AppleWebKit/537.36 "
    "(KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36",
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "Accept-Language": "en-US,en;q=0.9",
    "Accept-Encoding": "gzip, deflate, br, zstd",
}
_HARMLESS_HEADERS = frozenset({"accept", "accept-language", "user-agent"})


@dataclass
class _Chain:
    """One request and its redirects. Cookies last this long and no longer."""

    request: HttpRequest
    url: str
    hops: list[Hop] = field(default_factory=list)
    cookies: httpx2.Cookies = field(default_factory=httpx2.Cookies)

    def next_request(self) -> httpx2.Request:
        asked, url = self.request, httpx2.URL(as_dialled(self.url))
        first = httpx2.URL(as_dialled(asked.url))
        at_home = (url.scheme, url.netloc) == (first.scheme, first.netloc)
        headers = httpx2.Headers(_HEADERS)
        headers.update({name: value for name, value in asked.headers.items() if at_home or _is_harmless(name)})
        repeats = all(hop.status in (307, 308) for hop in self.hops)
        method, form, body = (asked.method, asked.form, asked.json) if repeats else ("GET", None, None)
        return httpx2.Request(method, url, headers=headers, data=form, json=body, cookies=self.cookies)


def _is_harmless(header: str) -> bool:
    return header.lower() in _HARMLESS_HEADERS


class HttpClient:
    def __init__(self, proxy: EgressProxy) -> None:
        self.proxy = proxy
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=20)
        self._transport = httpx2.AsyncHTTPTransport(proxy=proxy.url, limits=limits)

    @classmethod
    async def start(cls, policy: AddressPolicy) -> "HttpClient":
        return cls(await EgressProxy.start(policy))

    async def aclose(self) -> None:
        await self._transport.aclose()
        await self.proxy.aclose()

    async def fetch(self, request: HttpRequest) -> RawVisit:
        """Any status is a visit. The deadline covers everything: lookups, redirects and a body that drips."""
        chain, cut_short = _Chain(request, request.url), None
        try:
            async with asyncio.timeout(request.timeout_s):
                await self._follow(chain)
        except TimeoutError:
            if not (request.judge == "page" and chain.hops and chain.hops[-1].is_page and chain.hops[-1].body):
                raise TaskError(
                    Outcome.TIMEOUT,
                    f"{chain.url} did not answer in full within {request.timeout_s:g} s. Try again with `gx resume`.",
                ) from None
            cut_short = f"The page was still arriving after {request.timeout_s:g} s."
        except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
            raise self._explain(error, chain.url) from error
        return await asyncio.to_thread(visit_of, request.url, chain.hops, cut_short)

    async def _follow(self, chain: _Chain) -> None:
        for _ in range(MAX_REDIRECTS + 1):
            sent = chain.next_request()
            response = await self._transport.handle_async_request(sent)
            try:
                response.request = sent
                if ERROR_HEADER in response.headers and (failure := self.proxy.failure_for(chain.url)):
                    raise _after_redirects(failure, chain)
                hop = Hop(chain.url, sent.method, response.status_code, dict(response.headers), now())
                chain.hops.append(hop)
                if not (response.has_redirect_location and chain.request.follow_redirects):
                    await _read_body(response, hop)
                    return
                chain.cookies.extract_cookies(response)
                chain.url = _redirected(chain.url, response.headers.get_list("location")[0])
            finally:
                await response.aclose()
        raise TaskError(
            Outcome.FAILED,
            f"{chain.request.url} redirects in a loop (more than {MAX_REDIRECTS} times). "
            "It may need a browser: try `gx run fetch_webpage_browser`.",
        )

    def _explain(self, error: Exception, url: str) -> TaskError:
        if isinstance(error, httpx2.ProxyError) and (failure := self.proxy.failure_for(url)):
            return failure
        cause = str(error).rstrip(".") or "the connection was closed"
        if isinstance(error, InputError | httpx2.InvalidURL | ValueError):
            return TaskError(Outcome.FAILED, f"{url} cannot be asked for: {cause}. Check the address.")
        if isinstance(error, httpx2.DecodingError):
            return TaskError(Outcome.FAILED, f"{url} sent a damaged compressed body: {cause}. Try `gx resume` later.")
        if _stems_from_tls(error):
            return TaskError(
                Outcome.FAILED,
                f"No secure connection to {url}: {cause}. If you trust its certificate authority, "
                "set SSL_CERT_FILE to its certificate and run `gx resume`.",
            )
        return DroppedConnectionError(f"{url} broke off its answer: {cause}. Try again with `gx resume`.")


def _stems_from_tls(error: BaseException | None) -> bool:
    """By type, since macOS and Windows check certificates themselves, and word the error in the user's language."""
    while error is not None:
        if isinstance(error, ssl.SSLError):  # the other kinds are a dropped connection, or no failure at all
            return type(error) in (ssl.SSLError, ssl.SSLCertVerificationError)
        error = error.__cause__ or error.__context__
    return False


def _after_redirects(failure: TaskError, chain: _Chain) -> TaskError:
    return TaskError(failure.outcome, f"The address redirects to {chain.url}. {failure}") if chain.hops else failure


def _redirected(url: str, location: str) -> str:
    """A fragment carries over to an address that has none, as in a browser."""
    target, fragment = urljoin(url, location.strip()), url.partition("#")[2]
    return f"{target}#{fragment}" if fragment and "#" not in location else target


async def _read_body(response: httpx2.Response, hop: Hop) -> None:
    """The limit counts bytes after decompression, which arrive a megabyte at a time."""
    limit = MAX_PAGE_BYTES if hop.says_html else MAX_FILE_BYTES
    too_large = TaskError(
        Outcome.REFUSED,
        f"{hop.url} is larger than the limit of {limit >> 20} MB. If you need it, save it with your own browser.",
    )
    announced = response.headers.get("content-length", "")
    if announced.isdecimal() and int(announced) > limit:
        raise too_large
    async for chunk in response.aiter_bytes():
        hop.body += chunk
        if len(hop.body) > limit:
            raise too_large
