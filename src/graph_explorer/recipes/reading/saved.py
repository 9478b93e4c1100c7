"""Loading a saved file as a page, so that selectors can be tried on it."""

import hashlib

from graph_explorer.model.captures import Capture, CaptureKind, Visit
from graph_explorer.model.decoding import decode_served
from graph_explorer.recipes.reading.page import CapturedPage


def saved_page(data: bytes, url: str, media_type: str, captured_at: str) -> CapturedPage:
    kind: CaptureKind = "file" if media_type == "application/json" else "dom"
    data = decode_served(data).text.encode()
    capture = Capture(
        kind=kind,
        url=url,
        sha256=hashlib.sha256(data).hexdigest(),
        size=len(data),
        media_type=media_type,
        captured_at=captured_at,
    )
    return CapturedPage(
        Visit(url=url, final_url=url, status=None, captured_at=captured_at, captures=(capture,)), lambda _: data
    )
