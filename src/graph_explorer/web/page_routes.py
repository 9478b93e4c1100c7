"""The explorer's own files, and the empty frame in which it shows a saved page."""

from pathlib import Path

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse, HTMLResponse

from graph_explorer.messages import message
from graph_explorer.model.errors import GxError

BUILT = Path(__file__).resolve().parent.parent / "_built" / "explorer"
_FILES = {"explorer.js": "text/javascript", "explorer.css": "text/css", "licenses.md": "text/plain"}
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>graph_explorer</title>
<link rel="icon" href="data:,">
<!-- Cytoscape adds an inline style, which the policy forbids, unless it finds this id. -->
<link rel="stylesheet" id="__________cytoscape_stylesheet" href="static/explorer.css?token={token}">
<script type="module" src="static/explorer.js?token={token}"></script>
<div id="app"></div>
</html>
"""
# The explorer can change the frame's document, but nothing in the frame can run, navigate, submit or load.
_FRAME_POLICY = (
    "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)


def page_routes(token: str) -> APIRouter:
    if not all((BUILT / name).is_file() for name in _FILES):
        raise GxError(message("explorer.not_built"))
    router = APIRouter(include_in_schema=False)

    @router.get("/")
    def page() -> Response:
        return HTMLResponse(_PAGE.format(token=token))

    @router.get("/static/{name}")
    def static(name: str) -> Response:
        return FileResponse(BUILT / name, media_type=_FILES[name]) if name in _FILES else Response(status_code=404)

    @router.get("/frame")
    def frame() -> Response:
        return HTMLResponse("<!doctype html>", headers={"Content-Security-Policy": _FRAME_POLICY})

    return router
