"""Files that the person drops on the page. The body is the file, and it is on disk only while it is read."""

import os
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import Field, NonNegativeInt, TypeAdapter, ValidationError

from graph_explorer.messages import message, rewritten
from graph_explorer.model.errors import InputError
from graph_explorer.operations.files.importing import Import, import_file
from graph_explorer.operations.logins.profile_files import ImportedCookies, import_cookies
from graph_explorer.operations.screening.lists import Watchlists, add_watchlist
from graph_explorer.operations.views import View
from graph_explorer.web.guard import UPLOADS
from graph_explorer.web.open_projects import RequestWorkspace
from graph_explorer.web.wording import RequestAudience, json_reply

_BINARY_BODY: dict[str, Any] = {"requestBody": {"required": True, "content": {"application/octet-stream": {}}}}


async def _saved_body(request: Request, workspace: RequestWorkspace) -> AsyncIterator[Path]:
    # Beside the profiles, since the file may hold logins.
    with TemporaryDirectory(prefix=".upload-", dir=workspace.home.profiles) as folder:
        file = Path(folder, "upload")
        with file.open("wb") as writing:
            async for chunk in request.stream():
                writing.write(chunk)
        yield file


Upload = Annotated[Path, Depends(_saved_body, scope="function")]
_Timestamp = Annotated[float, Field(ge=0, le=2**32)]
FileName = Annotated[str, Query(max_length=255, description="The file's own name")]


class KeptFile(View):
    sha256: str


def upload_routes() -> APIRouter:
    router = APIRouter(prefix=UPLOADS.rstrip("/"), tags=["write"])
    offered = [each.name for each in import_file.parameters if each.name not in ("file", "name")]

    @router.post("/import", description=import_file.description, openapi_extra=_BINARY_BODY, response_model=Import)
    def upload_import(
        workspace: RequestWorkspace,
        audience: RequestAudience,
        file: Upload,
        name: FileName,
        options: Annotated[str, Query(description=f"A JSON object with any of: {', '.join(offered)}")] = "{}",
    ) -> Response:
        try:
            given = TypeAdapter(dict[str, Any]).validate_json(options)
        except ValidationError:
            raise InputError(message("explorer.bad_options")) from None
        with _errors_naming(file, name):
            return json_reply(import_file.invoke(workspace, given | {"file": file, "name": name}), audience)

    @router.post(
        "/cookies", description=import_cookies.description, openapi_extra=_BINARY_BODY, response_model=ImportedCookies
    )
    def upload_cookies(
        workspace: RequestWorkspace,
        audience: RequestAudience,
        file: Upload,
        name: FileName,
        profile: str,
        url: str | None = None,
    ) -> Response:
        with _errors_naming(file, name):
            return json_reply(import_cookies(workspace, profile, file, url), audience)

    @router.post(
        "/watchlist", description=add_watchlist.description, openapi_extra=_BINARY_BODY, response_model=Watchlists
    )
    def upload_watchlist(
        workspace: RequestWorkspace,
        audience: RequestAudience,
        file: Upload,
        parts: Annotated[str, Query(description="JSON: the name, size and modification time of each file in the body")],
    ) -> Response:
        return json_reply(add_watchlist(workspace, list(_split_files(file, parts))), audience)

    @router.post("/document", openapi_extra=_BINARY_BODY)
    def upload_document(workspace: RequestWorkspace, file: Upload) -> KeptFile:
        """Keeps a file as evidence. Give its hash to `ingest_uploads`, which reads it."""
        with file.open("rb") as source:
            return KeptFile(sha256=workspace.store.evidence.put_stream(source))

    return router


def _split_files(body: Path, parts: str) -> Iterator[Path]:
    """The body holds several files, one after another."""
    try:
        described = TypeAdapter(list[tuple[str, NonNegativeInt, _Timestamp]]).validate_json(parts)
    except ValidationError:
        raise InputError(message("explorer.bad_options")) from None
    with body.open("rb") as source:
        for number, (name, size, modified) in enumerate(described):
            path = body.parent / str(number) / (re.sub(r"[^\w.-]", "_", name)[-60:].strip(".") or "list")
            path.parent.mkdir()
            with path.open("wb") as target:
                while chunk := source.read(min(size - target.tell(), 1 << 20)):
                    target.write(chunk)
            os.utime(path, (modified, modified))  # a list that states no date takes its file's
            yield path


@contextmanager
def _errors_naming(file: Path, name: str) -> Iterator[None]:
    """Errors name the file as the person knows it, instead of by its temporary path."""
    try:
        yield
    except InputError as error:
        raise InputError(rewritten(str(error), lambda text: text.replace(str(file), name))) from error
