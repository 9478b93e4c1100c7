"""Reading and seeing what was captured."""

import io
import math
import re
from typing import Annotated, Literal

from pydantic import Field

from graph_explorer.mcp.replies import Cursor, ImageReply, Reply, cursor_offset, next_cursor, page_of_text, within
from graph_explorer.mcp.tool import ToolCall, tool
from graph_explorer.mcp.tools import graph
from graph_explorer.messages import joined
from graph_explorer.model.errors import InputError
from graph_explorer.model.ids import is_id
from graph_explorer.operations.graph.nodes import node_row
from graph_explorer.operations.provenance import evidence
from graph_explorer.operations.views import CaptureView, capture_view
from graph_explorer.operations.workspace import Workspace

NodeOrHash = Annotated[str, Field(description="A node's id, for its latest capture, or a capture's sha256")]
Kind = Annotated[
    Literal["text", "dom", "file", "network"],
    Field(description="With a node's id: `text` is the main text; `dom` is the markup, for writing selectors"),
]
_WHOLE = 10**9
_WIDTH, _HEIGHT = 1024, 1400  # of one picture: about what models take in without scaling it down


@tool(evidence.read_capture)
def read_capture(call: ToolCall, /, id: NodeOrHash, kind: Kind = "text", cursor: Cursor = None) -> Reply:
    """Reads a captured page or file, about 10,000 characters at a time. It fetches nothing.

    Markup comes as an outline, without scripts, styles, form values and most attributes.
    """
    start, (stored, gaps) = cursor_offset(cursor), _captures(call.workspace, id, kind)
    if stored[0].kind == "screenshot":
        raise InputError("That capture is a screenshot. view_screenshot shows it.")
    stored = stored if kind == "text" else stored[:1]  # the later pages of a list add text, but no new markup
    text = call.secrets.hidden_in("\n\n".join(_readable(call.workspace, each) for each in stored))
    return _about(stored[0]) | gaps | page_of_text("untrusted_text", text, start)


@tool(evidence.get_capture)
def view_screenshot(call: ToolCall, /, id: NodeOrHash, cursor: Cursor = None) -> ImageReply:
    """Shows a stored screenshot, in parts from the top. The fetch_screenshot enricher takes one."""
    from PIL import Image

    wanted, parts, shown = cursor_offset(cursor), 0, None
    pictures, gaps = _captures(call.workspace, id, "screenshot")
    for stored in pictures:
        if stored.kind != "screenshot":
            raise InputError(f"That is a {stored.kind} capture, not a screenshot. read_capture reads it.")
        image = Image.open(io.BytesIO(call.workspace.store.evidence.read(stored.sha256)))
        step = _HEIGHT * max(_WIDTH, image.width) // _WIDTH
        if 0 <= (top := (wanted - parts) * step) < image.height:
            shown = stored, image.crop((0, top, image.width, min(top + step, image.height)))
        parts += math.ceil(image.height / step)
    if shown is None:
        raise InputError(f"The screenshot has only {parts} parts. Give no cursor to start from the top.")
    picture, encoded = shown[1].convert("RGB"), io.BytesIO()
    picture.thumbnail((_WIDTH, _HEIGHT))
    picture.save(encoded, "JPEG", quality=70)
    about = _about(shown[0]) | gaps | {"part": wanted + 1, "parts": parts, **next_cursor(wanted, 1, parts)}
    return ImageReply(about, encoded.getvalue())


def _captures(workspace: Workspace, id: str, kind: str) -> tuple[list[CaptureView], Reply]:
    """Returns the captures and what their visits missed, so that a partly read page does not pass for the whole."""
    if not is_id("n", id):
        if not re.fullmatch(r"[0-9a-f]{64}", id):
            raise InputError(f"{id!r} is neither a node's id nor a whole sha256. find_nodes gives an address's id.")
        return [evidence.get_capture(workspace, id)], {}
    store = workspace.store
    readings = store.sources.readings(store.graph.group(node_row(workspace, id).id))
    for visits in readings:
        if found := [each for visit in visits for each in visit.captures if each.kind == kind]:
            gaps = joined(*dict.fromkeys(visit.cut_short for visit in visits))
            return [capture_view(store, each) for each in found], {"cut_short": within(gaps, 700)} if gaps else {}
    kinds = sorted({each.kind for visits in readings for visit in visits for each in visit.captures})
    if kind == "screenshot":
        advice = "The enricher fetch_screenshot takes one."
    else:
        advice = f"It has: {', '.join(kinds)}." if kinds else "The enricher fetch_webpage_browser captures a page."
    raise InputError(f"{id} has no {kind} capture. {advice}")


def _readable(workspace: Workspace, stored: CaptureView) -> str:
    from graph_explorer.mcp.markup import outline

    text = evidence.read_capture(workspace, stored.sha256, length=_WHOLE).text
    is_markup = stored.kind == "dom" or "html" in stored.media_type
    return outline(text, stored.url) if is_markup and stored.kind != "text" else text


def _about(stored: CaptureView) -> Reply:
    return {"url": within(stored.url, 600), **graph.capture(stored)}
