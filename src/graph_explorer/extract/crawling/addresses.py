"""Which addresses name one page, and which name a file."""

import re
from urllib.parse import unquote, urlsplit

from graph_explorer.model.normalise import normalise_url
from graph_explorer.model.url_keys import url_key

_SESSION = re.compile(
    r"(?i)(?:\w*session_?(?:id)?|\w*sess_?id|sess)=(?=.*[a-z]|\d{8})[\w.%-]{6,}"
    r"|\w*sid=(?=.*[a-z])(?=.*\d)[\w-]{16,}|s=[0-9a-f]{32}"
)
_FILE = re.compile(
    r"(?i).*\.(?:pdf|docx?|xlsx?|xlsm|pptx?|od[tsp]|rtf|txt|csv|tsv|eml|msg|epub|zip|gz|tgz|7z|rar|tar"
    r"|jpe?g|png|gif|webp|tiff?|svg|mp[34]|m4a|wav|ogg|webm|mov|avi)"
)
_INDEX = re.compile(r"(?i)/(?:index|default)\.(?:html?|php|aspx?)$")


def page_address(url: str) -> str:
    """The address without a session id, tracking parameters or a place in the page. ValueError if it is malformed."""
    address, _, fragment = url_key(normalise_url(url)).partition("#")
    path, _, query = address.partition("?")
    query = "&".join(pair for pair in query.split("&") if not _SESSION.fullmatch(pair))
    return path + (f"?{query}" if query else "") + (f"#{fragment}" if fragment[:1] in ("/", "!") else "")


def page_key(url: str) -> str:
    """One text for the addresses that a site answers alike: with or without `www`, and with any order of parameters."""
    parts = urlsplit(page_address(url))
    query = "&".join(sorted(set(parts.query.split("&"))))
    tail = (f"?{query}" if query else "") + (f"#{parts.fragment}" if parts.fragment else "")
    return parts.netloc.removeprefix("www.") + _INDEX.sub("/", parts.path) + tail


def site_host(url: str) -> str:
    """The host, with a port that is not the usual one, and without `www`."""
    return urlsplit(normalise_url(url)).netloc.removeprefix("www.")


def is_file_address(url: str) -> bool:
    path = unquote(urlsplit(url).path)
    return bool(_FILE.fullmatch(path)) and ":" not in path  # a wiki's File:Map.png is a page
