"""Reading a sitemap in any of the protocol's forms: XML, an index, a feed or plain text, each perhaps gzipped."""

import zlib
from dataclasses import dataclass, field
from typing import cast

from lxml import etree

from graph_explorer.extract.urls import resolve_url

MAX_SITEMAP_BYTES = 50 * 2**20  # the protocol's own limit
_ENTRIES = (
    "/*/*[local-name()='url' or local-name()='sitemap']/*[local-name()='loc'][1]/text()"
    " | /rss/channel/item/link/text() | /*/*[local-name()='entry']/*[local-name()='link'][1]/@href"
)


@dataclass
class Sitemap:
    pages: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)
    is_whole: bool = True


def read_sitemap(data: bytes, url: str) -> Sitemap | None:
    """None if the bytes are no sitemap, as when a site answers every address with its home page."""
    is_whole = True
    if data.startswith(b"\x1f\x8b"):
        inflater = zlib.decompressobj(wbits=31)
        try:
            data = inflater.decompress(data, MAX_SITEMAP_BYTES)
        except zlib.error:
            return None
        is_whole = inflater.eof
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if data.startswith(b"http"):
        lines = map(str.strip, data.decode(errors="replace").splitlines())
        return Sitemap([each for each in lines if each.startswith("http")], is_whole=is_whole)
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError:
        return None
    kind = "" if root is None else str(root.tag).rpartition("}")[2]
    if kind not in ("urlset", "sitemapindex", "rss", "feed"):
        return None
    found = [resolve_url(url, each.strip()) for each in cast("list[str]", root.xpath(_ENTRIES)) if each.strip()]
    is_whole = is_whole and not parser.error_log.filter_from_fatals()
    return Sitemap([], found, is_whole) if kind == "sitemapindex" else Sitemap(found, [], is_whole)
