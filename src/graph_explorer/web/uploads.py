"""Files that the person drops on the page. The body is the file, and it is on disk only while it is read."""

from collections.abc import AsyncIterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request
from pydantic import TypeAdapter, ValidationError

from graph_explorer.model.errors import InputError
from graph_explorer.operations.files.importing import Import, import_file
from graph_explorer.operations.logins.profile_files import ImportedCookies, import_cookies
from graph_explorer.web.guard import UPLOADS
from graph_explorer.web.open_projects import Chosen

_BINARY_BODY: dict[str, Any] = {"requestBody": {"required": True, "content": {"application/octet-stream": {}}}}


async def _received(request: Request, workspace: Chosen) -> AsyncIterator[Path]:
    # Beside the profiles, since the file may hold logins.
    with TemporaryDirectory(prefix=".upload-", dir=workspace.home.profiles) as folder:
        file = Path(folder, "upload")
        with file.open("wb") as writing:
            async for chunk in request.stream():
                writing.write(chunk)
        yield file


Upload = Annotated[Path, Depends(_received, scope="function")]
FileName = Annotated[str, Query(max_length=255, description="The file's own name")]


def upload_routes() -> APIRouter:
    router = APIRouter(prefix=UPLOADS.rstrip("/"), tags=["write"])
    offered = [each.name for each in import_file.parameters if each.name not in ("file", "name")]

    @router.post("/import", description=import_file.description, openapi_extra=_BINARY_BODY)
    def upload_import(
        workspace: Chosen,
        file: Upload,
        name: FileName,
        options: Annotated[str, Query(description=f"A JSON object with any of: {', '.join(offered)}")] = "{}",
    ) -> Import:
        try:
            given = TypeAdapter(dict[str, Any]).validate_json(options)
        except ValidationError:
            raise InputError("options: give a JSON object.") from None
        try:
            return import_file.invoke(workspace, given | {"file": file, "name": name})
        except InputError as error:
            raise InputError(str(error).replace(str(file), name)) from error

    @router.post("/cookies", description=import_cookies.description, openapi_extra=_BINARY_BODY)
    def upload_cookies(workspace: Chosen, file: Upload, name: FileName, profile: str) -> ImportedCookies:
        try:
            return import_cookies(workspace, profile, file)
        except InputError as error:
            raise InputError(str(error).replace(str(file), name)) from error

    return router
