"""Turning a stored visit into a static page, and drawing a picture of it."""

from collections.abc import Callable
from html import escape
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from lxml.html import HtmlElement, tostring

from graph_explorer.exchange.outgoing import Outgoing
from graph_explorer.extract.documents import FRAME, HIDDEN, parse_html
from graph_explorer.home.folder import Home
from graph_explorer.model.captures import Visit
from graph_explorer.runs.background import Background

if TYPE_CHECKING:
    from graph_explorer.browser.offline import Lookup, OfflineBrowser

_ACTIVE = "//script | //meta[@http-equiv] | //link[not(contains(translate(@rel, 'STYLEH', 'styleh'), 'stylesheet'))]"
_MAX_REDIRECTS = 10


def static_html(dom: bytes) -> bytes:
    """Returns a `dom` capture without scripts or handlers, and with each frame's content back inside its frame."""
    root = parse_html(dom)
    for element in root.xpath(_ACTIVE):
        element.drop_tree()
    for element in root.iter():
        for name in [name for name in element.attrib if name.startswith("on") or name == "integrity"]:
            del element.attrib[name]
    for content in reversed(list(root.iter(FRAME))):
        _put_in_its_frame(content)
    doctype = b"<!DOCTYPE html>" if dom.lstrip()[:9].lower() == b"<!doctype" else b""
    hiding = f"<style>[{HIDDEN}]{{display:none!important}}</style>"
    return doctype + str(tostring(root, encoding="unicode") + hiding).encode()


def _put_in_its_frame(content: HtmlElement) -> None:
    frame, url = content.getprevious(), content.get("data-base") or content.get("data-url", "")
    if frame is not None and frame.tag == "iframe":
        base = f'<base href="{escape(url)}">' if url.startswith("http") else ""
        frame.attrib.pop("src", None)
        frame.set("srcdoc", base + tostring(content, encoding="unicode", with_tail=False))
        content.drop_tree()


class SnapshotRenderer:
    """Draws stored pages and prints PDFs. The browser is started only if it is needed."""

    def __init__(self, home: Home, notify: Callable[[str], None], background: Callable[[], Background]) -> None:
        self._home, self._notify, self._background = home, notify, background
        self._started: OfflineBrowser | None = None

    def close(self) -> None:
        if self._started is not None:
            self._background().call(self._started.aclose())

    def draw(self, visit: Visit, outgoing: Outgoing, max_height: int) -> bytes | None:
        """Draws the masked copies, so that the picture shows nothing masked. Returns None if the visit has no page."""
        page = visit.capture("dom")
        dom = outgoing.read(page.sha256) if page else None
        if page is None or dom is None:
            return None
        from graph_explorer.browser.offline import StoredPage

        url = outgoing.text(page.url).partition("#")[0] if page.url.startswith("http") else "http://page.invalid/"
        stored = StoredPage(url, static_html(dom), _resources(visit, outgoing))
        return self._background().call(self._browser.draw(stored, max_height))

    def draw_html(self, html: str, aspect_ratio: float) -> bytes:
        """Returns a PNG of a page of our own, which is `aspect_ratio` times as high as it is wide."""
        from graph_explorer.browser.offline import WIDTH, StoredPage

        stored = StoredPage("http://page.invalid/", html.encode(), lambda _: None)
        return self._background().call(self._browser.draw(stored, round(WIDTH * aspect_ratio)))

    def print_pdf(self, html: bytes) -> bytes:
        return self._background().call(self._browser.print_pdf(html))

    @property
    def _browser(self) -> "OfflineBrowser":
        from graph_explorer.browser.offline import OfflineBrowser

        self._started = self._started or OfflineBrowser(self._home, self._notify)
        return self._started


def _resources(visit: Visit, outgoing: Outgoing) -> "Lookup":
    logged = {
        outgoing.text(each.url): each for each in outgoing.responses(visit) if each.sha256 or "location" in each.headers
    }

    def resource(url: str) -> tuple[str, bytes] | None:
        for _ in range(_MAX_REDIRECTS):
            if (found := logged.get(url)) is None:
                break
            if found.sha256:
                body = outgoing.read(found.sha256)
                return None if body is None else (found.headers.get("content-type", ""), body)
            url = outgoing.text(urljoin(found.url, found.headers["location"]))
        return None

    return resource
