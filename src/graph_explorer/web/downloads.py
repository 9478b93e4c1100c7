"""Evidence, exports and the report, as files for the browser to save."""

import json
import mimetypes
import shutil
import tempfile
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Query, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel
from starlette.background import BackgroundTask

from graph_explorer.home.project_names import project_name, safe_file_name
from graph_explorer.messages import worded
from graph_explorer.operations.files.exporting import export_graph
from graph_explorer.operations.files.reporting import write_report
from graph_explorer.operations.operation import Operation
from graph_explorer.operations.provenance.evidence import get_capture
from graph_explorer.web.open_projects import RequestWorkspace
from graph_explorer.web.operation_routes import remote_arguments
from graph_explorer.web.wording import RequestAudience

WARNINGS = "X-Gx-Warnings"
_SANDBOX_HEADERS = {"Content-Security-Policy": "sandbox; default-src 'none'; frame-ancestors 'none'"}
_BYTES = "application/octet-stream"
_SAFE_TYPES = ("image/png", "application/pdf", "text/plain", "application/json", "text/csv")
Extension = Annotated[str, Query(pattern="^[a-z]{2,8}$", description="Decides the format, as a file's would")]


def download_routes() -> APIRouter:
    router = APIRouter(prefix="/api", tags=["read"])

    @router.get("/evidence/{sha256}", response_class=Response)
    def evidence(workspace: RequestWorkspace, sha256: str) -> Response:
        """A capture's bytes, checked against their hash. Only a screenshot is ever shown by the browser."""
        capture, data = get_capture(workspace, sha256), workspace.store.evidence.read(sha256)
        # A page gets no suffix: opened by a double click, it would run its scripts and contact its site.
        suffix = mimetypes.guess_extension(capture.media_type) if capture.media_type in _SAFE_TYPES else ""
        headers = _SANDBOX_HEADERS | {"Content-Disposition": f'attachment; filename="{sha256}{suffix or ""}"'}
        return Response(data, headers=headers, media_type="image/png" if capture.kind == "screenshot" else _BYTES)

    _add(router, "export", export_graph)
    _add(router, "report", write_report)
    return router


def _add(router: APIRouter, name: str, operation: Operation[..., Any]) -> None:
    def download(
        workspace: RequestWorkspace, audience: RequestAudience, extension: Extension, given: BaseModel
    ) -> Response:
        folder = Path(tempfile.mkdtemp(prefix="gx-download-"))
        try:
            stem = safe_file_name(project_name(workspace.folder))
            file = folder / f"{stem}{'-report' if name == 'report' else ''}.{extension}"
            result = operation.invoke(workspace, given.model_dump(exclude_unset=True) | {"file": file})
            written = [each for each in folder.iterdir() if each.is_file()]
            if len(written) > 1:  # tables that come as one file for each type
                file = Path(shutil.make_archive(str(Path(tempfile.mkdtemp(dir=folder), file.stem)), "zip", folder))
        except BaseException:
            shutil.rmtree(folder)
            raise
        warnings = [each.replace(f"{folder}/", "")[:1000] for each in worded(result.warnings[:10], audience)]
        return FileResponse(
            file,
            headers=_SANDBOX_HEADERS | {WARNINGS: quote(json.dumps(warnings))},
            media_type=_BYTES,
            filename=file.name,
            background=BackgroundTask(shutil.rmtree, folder),
        )

    download.__annotations__["given"] = remote_arguments(operation, server_supplies_file=True)
    router.add_api_route(
        f"/download/{name}",
        download,
        methods=["POST"],
        name=f"download_{name}",
        description=f"{operation.description}\n\nThe header {WARNINGS} holds a percent-encoded JSON list.",
        response_class=FileResponse,
    )
