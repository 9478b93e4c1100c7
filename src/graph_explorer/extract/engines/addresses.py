"""The addresses that go to an engine, and the real ones inside its links."""

import base64
from dataclasses import dataclass
from fnmatch import fnmatchcase
from urllib.parse import parse_qsl, quote, quote_plus, urlencode, urljoin, urlsplit

from graph_explorer.extract.engines.description import NamedEngine, Wrapper
from graph_explorer.model.domains import registrable_domain, site_of


@dataclass(frozen=True)
class Destination:
    url: str
    opaque: bool = False  # still the engine's own link: it must be asked where that leads


def search_address(template: str, query: str, params: dict[str, str]) -> str:
    """The engine's address for `query`, with `params` set on it."""
    in_query_string = "{query}" in urlsplit(template).query
    parts = urlsplit(template.replace("{query}", quote_plus(query) if in_query_string else quote(query, safe="")))
    kept = [pair for pair in parts.query.split("&") if pair and pair.partition("=")[0] not in params]
    return parts._replace(query="&".join([*kept, urlencode(params)] if params else kept)).geturl()


def unwrap_link(engine: NamedEngine, href: str, page_url: str) -> Destination | None:
    """Where a result's link leads. None when it is no web address, or a wrapper that cannot be read."""
    try:
        parts = urlsplit(urljoin(page_url, href.strip()))
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return None
    wrappers = [each for each in engine.wrappers if fnmatchcase(parts.path.rstrip("/"), each.path.rstrip("/"))]
    if not wrappers or not _belongs_to(engine, parts.hostname, page_url):
        return Destination(parts.geturl())
    values = dict(parse_qsl(parts.query))
    for wrapper in wrappers:
        if wrapper.encoding == "redirect":
            # Asked of the server that sent the page, so that a moved engine's links never reach the usual host.
            return Destination(urljoin(page_url, f"{parts.path}?{parts.query}"), opaque=True)
        inner = _decode(wrapper, values.get(wrapper.param, ""))
        if inner.lower().startswith(("http://", "https://")):
            return unwrap_link(engine, inner, page_url)
    return None


def is_challenge_address(engine: NamedEngine, url: str, page_url: str) -> bool:
    parts = urlsplit(url)
    return _belongs_to(engine, parts.hostname or "", page_url) and any(
        f"//{parts.netloc}".startswith(mark) or f"{parts.path}/".startswith(f"{mark.rstrip('/')}/")
        for mark in engine.blocked_urls
    )


def is_engine_detour(engine: NamedEngine, url: str, link: str) -> bool:
    """Whether the engine, asked where `link` leads, sent the asker to its own front page, consent wall or login."""
    parts = urlsplit(url)
    is_front_page = (parts.netloc, parts.path) == (urlsplit(link).netloc, "/")
    comes_back = "continue" in dict(parse_qsl(parts.query))
    return is_front_page or (comes_back and _belongs_to(engine, parts.hostname or "", link))


def _belongs_to(engine: NamedEngine, host: str, page_url: str) -> bool:
    """By name without the suffix, since google.es wraps links as google.com does."""
    site = registrable_domain(host)
    return (site or host) == site_of(page_url) or (site or "").split(".")[0] == engine.usual_site.split(".")[0]


def _decode(wrapper: Wrapper, value: str) -> str:
    value = value.removeprefix(wrapper.prefix)
    if wrapper.encoding == "percent":
        return value
    try:
        return base64.urlsafe_b64decode(value + "==").decode()
    except ValueError:
        return ""
