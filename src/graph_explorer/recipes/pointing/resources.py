"""The styles, images and fonts that a visit kept, put inside the page so that showing it needs no request."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable
from urllib.parse import urldefrag, urljoin

from w3lib.url import safe_url_string

from graph_explorer.model.decoding import decode
from graph_explorer.model.errors import GxError
from graph_explorer.model.network_log import LoggedResponse

MAX_EMBEDDED_BYTES = 30 * 2**20
NOTHING = "data:,"
_ADDRESS = r"""(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"'()]*))"""
_REFERENCE = re.compile(rf"(?i)@import\s*(?:url\(\s*)?{_ADDRESS}\s*\)?([^;{{}}]{{0,200}});|url\(\s*{_ADDRESS}\s*\)")
_MAX_IMPORT_DEPTH = 4


class Resources:
    def __init__(self, responses: Iterable[LoggedResponse], read: Callable[[str], bytes]) -> None:
        self._responses = {_key(each.url): each for each in responses if each.sha256 or "location" in each.headers}
        self._read, self._bytes_left = read, MAX_EMBEDDED_BYTES

    def data_url(self, address: str, base: str) -> str | None:
        if address.lstrip()[:5].lower() == "data:":
            return address
        if (found := self._body(address, base)) is None:
            return None
        media_type = re.match(r"[\w.+/-]*", found[0].headers.get("content-type", ""))
        return f"data:{media_type[0] if media_type else ''};base64,{b64encode(found[1]).decode()}"

    def sheet(self, address: str, base: str, depth: int = 0) -> str:
        found = self._body(address, base) if depth < _MAX_IMPORT_DEPTH else None
        return self.css(decode(found[1]).text, found[0].url, depth + 1) if found else ""

    def css(self, text: str, base: str, depth: int = 0) -> str:
        def embedded(reference: re.Match[str]) -> str:
            if reference[4] is not None:
                imported = self.sheet(reference[1] or reference[2] or reference[3] or "", base, depth)
                media = reference[4].strip()
                return f"@media {media} {{{imported}}}" if media and not media.startswith("layer") else imported
            address = reference[5] or reference[6] or reference[7] or ""
            if address.startswith(("data:", "#")):
                return reference[0]
            return f'url("{self.data_url(address, base) or NOTHING}")'

        return _REFERENCE.sub(embedded, text)

    def _body(self, address: str, base: str) -> tuple[LoggedResponse, bytes] | None:
        try:
            for _ in range(10):
                response = self._responses.get(_key(urljoin(base, address.strip())))
                if response is None or self._bytes_left <= 0:
                    return None
                if response.sha256 and not 300 <= response.status < 400:
                    body = self._read(response.sha256)
                    self._bytes_left -= len(body) + 1
                    return response, body
                address, base = response.headers.get("location", ""), response.url
        except (ValueError, GxError):  # a malformed address or a damaged file: the page is shown without it
            pass
        return None


def _key(address: str) -> str:
    try:
        return safe_url_string(urldefrag(address).url)
    except ValueError:
        return address
