"""Pages that the browser decoded otherwise than their bytes call for."""

import re

from w3lib.encoding import resolve_encoding

from graph_explorer.browser.page.capturing.dom import Dom
from graph_explorer.browser.page.notes import VisitNotes
from graph_explorer.messages import message
from graph_explorer.model.decoding import decode_served
from graph_explorer.net.http_visit import Hop

# A browser reads the five bytes that Windows-1252 leaves out as control characters.
_BYTES = {ord(bytes([byte]).decode("cp1252", "ignore") or chr(byte)): byte for byte in range(128, 256)}
_TRAILING = "".join(chr(letter) for letter, byte in _BYTES.items() if byte < 0xC0)
_MISREAD = re.compile(f"[Â-ß][{_TRAILING}]|[à-ï][{_TRAILING}]{{2}}|[ð-ô][{_TRAILING}]{{3}}")


def as_written(dom: Dom, served: Hop, notes: VisitNotes) -> str:
    """The page's HTML. A browser settles on Windows-1252 when the first bytes of an undeclared page are ASCII."""
    body, used = bytes(served.body), resolve_encoding(dom.encoding) or "utf-8"
    if body.isascii():
        return dom.html
    written = decode_served(body, served.headers.get("content-type"))
    if written.encoding == "utf-8" and used == "cp1252":
        notes.warn(message("page.encoding_not_recognised"))
        return _MISREAD.sub(lambda each: each[0].translate(_BYTES).encode("latin-1").decode(errors="replace"), dom.html)
    shown = body.decode(used, "replace").removeprefix("\ufeff")
    if shown != written.text:
        notes.warn(message("page.encoding_differs", used=used, likely=written.encoding))
    elif written.is_damaged and written.doubt:
        notes.warn(written.doubt)
    return dom.html
