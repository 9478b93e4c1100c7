"""Turns the responses of a plain HTTP request into a visit of the same shape as the browser's."""

from dataclasses import dataclass, field
from email.message import Message
from pathlib import PureWindowsPath
from urllib.parse import unquote, urlsplit

from graph_explorer.messages import message
from graph_explorer.model.captures import Exchange, Part, RawVisit
from graph_explorer.model.decoding import decode_served
from graph_explorer.model.errors import TaskError
from graph_explorer.model.headers import storable_headers
from graph_explorer.model.outcomes import Outcome

_HTML = ("text/html", "application/xhtml+xml")
_PDF = b"%PDF-"


@dataclass
class Hop:
    """One response. A redirect's body is not read."""

    url: str
    method: str
    status: int
    headers: dict[str, str]
    time: str
    body: bytearray = field(default_factory=bytearray)

    @property
    def declared_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].partition(",")[0].strip().lower()

    @property
    def says_html(self) -> bool:
        is_download = self.headers.get("content-disposition", "").lower().startswith("attachment")
        return self.declared_type in _HTML and not is_download

    @property
    def is_page(self) -> bool:
        if not self.declared_type:
            return self.body[:1024].lstrip().startswith(b"<")
        return self.says_html and not self.body.startswith(_PDF)

    @property
    def media_type(self) -> str:
        if self.body.startswith(_PDF):
            return "application/pdf"
        return self.declared_type or ("text/html" if self.is_page else "application/octet-stream")

    @property
    def filename(self) -> str | None:
        """The name is only used as a label. PureWindowsPath drops folders written with either slash."""
        header = Message()
        header["content-disposition"] = self.headers.get("content-disposition", "")
        return PureWindowsPath(header.get_filename() or unquote(urlsplit(self.url).path)).name or None


def visit_of(url: str, hops: list[Hop], cut_short: str | None) -> RawVisit:
    last, body = hops[-1], bytes(hops[-1].body)
    parts = [Part(kind="response" if last.is_page else "file", url=last.url, data=body, media_type=last.media_type)]
    doubt = None
    if last.is_page:
        html = decode_served(body, last.headers.get("content-type"))
        if html.encoding is None and last.status < 300:
            raise TaskError(Outcome.FAILED, message("network.binary_page", url=last.url))
        doubt = html.doubt
        parts.append(Part(kind="dom", url=last.url, data=html.text.encode(errors="replace"), media_type="text/html"))
    return RawVisit(
        url=url,
        final_url=last.url,
        status=last.status,
        captured_at=last.time,
        media_type=last.media_type,
        headers=storable_headers(last.headers),
        redirects=tuple(hop.url for hop in hops[:-1]),
        filename=None if last.is_page else last.filename,
        cut_short=cut_short,
        warnings=(doubt,) if doubt else (),
        parts=tuple(parts),
        exchanges=tuple(_exchange(hop, body if hop is last else None) for hop in hops),
    )


def _exchange(hop: Hop, body: bytes | None) -> Exchange:
    return Exchange(
        url=hop.url,
        method=hop.method,
        status=hop.status,
        headers=storable_headers(hop.headers),
        time=hop.time,
        resource_type="document",
        body=body,
    )
