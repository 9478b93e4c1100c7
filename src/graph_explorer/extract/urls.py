"""Resolving a link as a browser does (the WHATWG URL standard), from which `urljoin` differs in many small ways."""

import re

_EDGES = "".join(map(chr, range(33)))
_PARTS = re.compile(r"(?s)(?:([a-zA-Z][a-zA-Z0-9+.-]*):)?([^?#]*)(\?[^#]*)?(#.*)?")


def resolve_url(base: str, link: str) -> str:
    """Letters beyond ASCII and the host stay as written. Whether the result is an address is left to the caller."""
    link = re.sub(r"[\t\r\n]", "", link.strip(_EDGES))
    scheme, path, query, fragment = _split(link)
    base_scheme, base_path, base_query, _ = _split(base)
    if (scheme or base_scheme) not in ("http", "https"):
        return link
    if path.startswith("//") or scheme not in ("", base_scheme):
        host, _, path = path.lstrip("/").partition("/")
    else:
        host, _, own_path = base_path.lstrip("/").partition("/")
        if not path:
            path, query = own_path, query or base_query
        else:
            path = path[1:] if path.startswith("/") else own_path[: own_path.rfind("/") + 1] + path
    return f"{scheme or base_scheme}://{host}/{_without_dots(path)}{query}{fragment}".replace(" ", "%20")


def _split(url: str) -> tuple[str, str, str, str]:
    scheme, path, query, fragment = _PARTS.findall(url)[0]
    return scheme.lower(), path.replace("\\", "/"), query, fragment


def _without_dots(path: str) -> str:
    kept: list[str] = []
    dots = ""
    for segment in path.split("/"):
        dots = segment.lower().replace("%2e", ".")
        if dots == "..":
            del kept[-1:]
        elif dots != ".":
            kept.append(segment)
    return "/".join([*kept, ""] if dots in (".", "..") else kept)
