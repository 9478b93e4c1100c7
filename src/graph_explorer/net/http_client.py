"""Plain HTTP. It goes through an egress proxy as the browser does, so one piece of code enforces the policy."""

import asyncio
import ssl
import sys
from dataclasses import dataclass, field
from urllib.parse import urljoin

import httpx2

from graph_explorer.messages import joined, message
from graph_explorer.model.captures import RawVisit
from graph_explorer.model.clock import now
from graph_explorer.model.crawling import check_redirect
from graph_explorer.model.errors import TaskError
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
_SAFE_HEADERS = frozenset({"accept", "accept-language", "user-agent"})


@dataclass
class _RedirectChain:
    """One request and its redirects. Cookies last this long and no longer."""

    request: HttpRequest
    url: str
    hops: list[Hop] = field(default_factory=list)
    cookies: httpx2.Cookies = field(default_factory=httpx2.Cookies)

    def next_request(self) -> httpx2.Request:
        original, url = self.request, httpx2.URL(as_dialled(self.url))
        first = httpx2.URL(as_dialled(original.url))
        same_origin = (url.scheme, url.netloc) == (first.scheme, first.netloc)
        headers = httpx2.Headers(_HEADERS)
        given = original.headers.items()
        headers.update({name: value for name, value in given if same_origin or name.lower() in _SAFE_HEADERS})
        repeats = all(hop.status in (307, 308) for hop in self.hops)
        method, form, body = (original.method, original.form, original.json) if repeats else ("GET", None, None)
        return httpx2.Request(method, url, headers=headers, data=form, json=body, cookies=self.cookies)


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
        chain, cut_short = _RedirectChain(request, request.url), None
        try:
            async with asyncio.timeout(request.timeout_s):
                await self._follow(chain)
        except TimeoutError:
            if not (request.judge == "page" and chain.hops and chain.hops[-1].is_page and chain.hops[-1].body):
                text = message("network.timeout", url=chain.url, seconds=request.timeout_s)
                raise TaskError(Outcome.TIMEOUT, text) from None
            cut_short = message("network.still_arriving", seconds=request.timeout_s)
        except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
            raise self._explain(error, chain.url) from error
        return await asyncio.to_thread(visit_of, request.url, chain.hops, cut_short)

    async def _follow(self, chain: _RedirectChain) -> None:
        for _ in range(MAX_REDIRECTS + 1):
            sent = chain.next_request()
            response = await self._transport.handle_async_request(sent)
            try:
                response.request = sent
                if ERROR_HEADER in response.headers and (failure := self.proxy.failure_for(chain.url)):
                    redirect = message("network.redirected", url=chain.url) if chain.hops else None
                    raise TaskError(failure.outcome, joined(redirect, str(failure)))
                hop = Hop(chain.url, sent.method, response.status_code, dict(response.headers), now())
                chain.hops.append(hop)
                if not (response.has_redirect_location and chain.request.follow_redirects):
                    await _read_body(response, hop)
                    return
                chain.cookies.extract_cookies(response)
                chain.url = _redirected(chain.url, response.headers.get_list("location")[0])
                check_redirect(chain.request.redirect_check, chain.url)
            finally:
                await response.aclose()
        raise TaskError(Outcome.FAILED, message("network.redirect_loop", url=chain.request.url, limit=MAX_REDIRECTS))

    def _explain(self, error: Exception, url: str) -> TaskError:
        if isinstance(error, httpx2.ProxyError) and (failure := self.proxy.failure_for(url)):
            return failure
        cause = str(error).rstrip(".") or message("network.closed")
        if isinstance(error, httpx2.InvalidURL | ValueError):
            return TaskError(Outcome.FAILED, message("network.bad_request", url=url, cause=cause))
        if isinstance(error, httpx2.DecodingError):
            return TaskError(Outcome.FAILED, message("network.damaged_body", url=url, cause=cause))
        if _stems_from_tls(error):
            return TaskError(Outcome.FAILED, message("network.tls_failed", url=url, cause=cause))
        return DroppedConnectionError(message("network.dropped", url=url, cause=cause))


def _stems_from_tls(error: BaseException | None) -> bool:
    """The error's type decides, since macOS and Windows word certificate errors in the user's language."""
    while error is not None:
        if isinstance(error, ssl.SSLError):  # the other kinds are a dropped connection, or no failure at all
            return type(error) in (ssl.SSLError, ssl.SSLCertVerificationError)
        error = error.__cause__ or error.__context__
    return False


def _redirected(url: str, location: str) -> str:
    """A fragment carries over to an address that has none, as in a browser."""
    target, fragment = urljoin(url, location.strip()), url.partition("#")[2]
    return f"{target}#{fragment}" if fragment and "#" not in location else target


async def _read_body(response: httpx2.Response, hop: Hop) -> None:
    """The limit counts bytes after decompression, which arrive a megabyte at a time."""
    limit = MAX_PAGE_BYTES if hop.says_html else MAX_FILE_BYTES
    too_large = TaskError(Outcome.REFUSED, message("network.too_large", url=hop.url, limit=limit >> 20))
    announced = response.headers.get("content-length", "")
    if announced.isdecimal() and int(announced) > limit:
        raise too_large
    async for chunk in response.aiter_bytes():
        hop.body += chunk
        if len(hop.body) > limit:
            raise too_large
