"""Putting the visits behind a part of the graph into an archive."""

import hashlib
from collections import defaultdict
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from zipfile import ZipFile

from graph_explorer.exchange.archive.package import VISITS, Package, json_lines
from graph_explorer.exchange.archive.warc import INDEX, WARC, Warc, as_requested
from graph_explorer.exchange.outgoing import Outgoing
from graph_explorer.exchange.snapshots import SnapshotRenderer, static_html
from graph_explorer.extract.documents import parse_html
from graph_explorer.messages import joined, message
from graph_explorer.model.captures import Capture, Visit
from graph_explorer.model.errors import GxError
from graph_explorer.model.network_log import LoggedResponse

_DRAWN_HEIGHT = 16_000
_SEARCHED_CHARACTERS = 100_000
_PAGES_HEADER = {"format": "json-pages-1.0", "id": "pages", "title": "All Pages", "hasText": True}


@dataclass
class ArchiveSummary:
    pages: int = 0
    files: int = 0
    warnings: list[str] = field(default_factory=list)


def write_archive(
    file: Path, visits: list[Visit], outgoing: Outgoing, renderer: SnapshotRenderer, title: str
) -> ArchiveSummary:
    with ZipFile(file, "w") as zipped, TemporaryFile(dir=file.parent) as records:
        package, warc = Package(zipped), Warc(records)
        writer = _VisitWriter(package, warc, outgoing, renderer, _changing_addresses(visits, outgoing))
        described = [writer.add(visit) for visit in visits]
        package.add_file(WARC, records)
        package.add(INDEX, warc.index())
        package.add("pages/pages.jsonl", json_lines([_PAGES_HEADER, *writer.pages]))
        package.add(VISITS, json_lines(described))
        about: dict[str, Any] = {"title": outgoing.text(title)}
        if outgoing.redaction:
            about["redacted"] = list(map(asdict, outgoing.redaction.changes))
        package.seal(**about)
        return ArchiveSummary(len(writer.pages), len(package.resources), writer.warnings)


def _changing_addresses(visits: list[Visit], outgoing: Outgoing) -> set[str]:
    """The addresses that gave more than one response. A player picks the nearest in time, so each time is recorded."""
    answers = defaultdict(set)
    for visit in visits:
        for response in outgoing.responses(visit):
            answers[response.url].add((response.status, response.sha256))
    return {url for url, given in answers.items() if len(given) > 1}


class _VisitWriter:
    def __init__(
        self, package: Package, warc: Warc, outgoing: Outgoing, renderer: SnapshotRenderer, changing: set[str]
    ) -> None:
        self._package, self._warc, self._outgoing, self._renderer = package, warc, outgoing, renderer
        self._changing, self._recorded = changing, set[tuple[str, str]]()
        self.pages: list[dict[str, Any]] = []
        self.warnings: list[str] = []

    def add(self, visit: Visit) -> dict[str, Any]:
        """Returns its line of the list of visits."""
        if visit.final_url.startswith(("http:", "https:")):
            self._add_replay(visit)
        names = ("url", "final_url", "status", "captured_at", "logged_in", "cut_short")
        described: dict[str, Any] = {name: getattr(visit, name) for name in names}
        described |= {name: self._outgoing.text(described[name]) for name in ("url", "final_url")}
        described["cut_short"] = visit.cut_short and self._outgoing.message(visit.cut_short)
        return described | {"captures": [self._add_capture(visit, capture) for capture in visit.captures]}

    def _add_capture(self, visit: Visit, capture: Capture) -> dict[str, Any]:
        entry: dict[str, Any] = {"kind": capture.kind, "url": self._outgoing.text(capture.url)}
        data = self._outgoing.read(capture.sha256)
        if data is None and capture == visit.capture("screenshot"):
            data, entry["drawn"] = self._redrawn(visit, capture), True
        sha256 = None if data is None else hashlib.sha256(data).hexdigest()
        suffix = self._outgoing.evidence.path(capture.sha256, capture.media_type).suffix
        path = sha256 and f"evidence/{sha256}{suffix}"
        if path and data is not None:
            self._package.add(path, data)
        entry |= {"media_type": capture.media_type, "path": path, "sha256": sha256}
        return entry if sha256 == capture.sha256 else entry | {"original_sha256": capture.sha256}

    def _redrawn(self, visit: Visit, screenshot: Capture) -> bytes | None:
        try:
            picture = self._renderer.draw(visit, self._outgoing, _DRAWN_HEIGHT)
        except GxError as error:
            self.warnings.append(joined(message("archive.no_picture", url=self._outgoing.text(visit.url)), str(error)))
            return None
        if picture and self._outgoing.redaction:
            self._outgoing.redaction.stand_in(screenshot.sha256, picture)
        return picture

    def _add_replay(self, visit: Visit) -> None:
        responses = self._outgoing.responses(visit) or _bare_responses(visit)
        kept = [each for each in responses if self._add_response(each)]
        dom, text = (self._read(visit.capture(kind)) for kind in ("dom", "text"))
        url = self._outgoing.text(visit.final_url)
        title = " ".join((parse_html(dom).findtext(".//title") or "").split()) if dom else ""
        main = visit.capture("response", "file")
        served = next((each for each in kept if main and each.sha256 == main.sha256), None)
        page = {"title": title or url, "text": text.decode(errors="replace")[:_SEARCHED_CHARACTERS]}
        if served:
            # A page can change its address without a request, and then only the one that was served replays.
            address = as_requested(self._outgoing.text(served.url)) + "".join(url.partition("#")[1:])
            self._add_page(page | {"url": address, "ts": served.time})
        if dom and (visit.logged_in or not served):  # its scripts would lack the data that was not kept
            address = as_requested(url) + ("&" if "?" in as_requested(url) else "?") + "gx-as-rendered"
            self._warc.add(_plain_response(address, "text/html; charset=utf-8", visit, None), static_html(dom))
            self._add_page(page | {"title": f"{page['title']} (as rendered)", "url": address, "ts": visit.captured_at})

    def _add_page(self, page: dict[str, Any]) -> None:
        self.pages.append({"id": f"page-{len(self.pages) + 1}"} | page)

    def _add_response(self, response: LoggedResponse) -> bool:
        """Says whether the archive now holds it."""
        is_bodiless = response.status == 204 or (300 <= response.status < 400 and "location" in response.headers)
        if response.method in ("HEAD", "OPTIONS") or not (response.sha256 or is_bodiless):
            return False
        is_shared = response.resource_type != "document" and response.url not in self._changing
        if is_shared and (response.method, response.url) in self._recorded:
            return True
        body = self._outgoing.read(response.sha256) if response.sha256 else b""
        if body is not None:
            masked = replace(
                response, url=self._outgoing.text(response.url), headers=self._outgoing.value(response.headers)
            )
            self._warc.add(masked, body)
            self._recorded.add((response.method, response.url))
        return body is not None

    def _read(self, capture: Capture | None) -> bytes:
        return (self._outgoing.read(capture.sha256) if capture else None) or b""


def _bare_responses(visit: Visit) -> list[LoggedResponse]:
    """For a visit with no log, of which only the bodies are known."""
    bodies = (each for each in visit.captures if each.kind in ("response", "file"))
    return [_plain_response(each.url, each.media_type, visit, each.sha256) for each in bodies]


def _plain_response(url: str, content_type: str, visit: Visit, sha256: str | None) -> LoggedResponse:
    return LoggedResponse(
        url=url,
        method="GET",
        status=visit.status or 200,
        headers={"content-type": content_type},
        time=visit.captured_at,
        resource_type="document",
        sha256=sha256,
    )
