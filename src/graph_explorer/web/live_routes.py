"""A login or a capture by hand, as a stream of JSON lines. Hanging up saves the profile and closes its browser."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field, RootModel
from starlette.types import Receive, Scope, Send

from graph_explorer.browser.launching.display import has_display
from graph_explorer.browser.live.protocol import BrowserEvent, LiveInput
from graph_explorer.browser.live.viewer import Viewer
from graph_explorer.home.profiles import Profiles
from graph_explorer.messages import Audience, message
from graph_explorer.model.errors import GxError, InputError
from graph_explorer.operations.logins.profile_views import Profile, describe
from graph_explorer.operations.logins.profiles import login_window
from graph_explorer.operations.message_views import Text
from graph_explorer.operations.running.browse import capture_window
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace
from graph_explorer.web.open_projects import RequestWorkspace
from graph_explorer.web.wording import RequestAudience


class LiveStatus(View):
    has_display: bool = Field(description="Whether the server can open a window")
    waiting_logins: dict[str, str] = Field(description="The profile of each login that waits to be shown, by its id")


class LiveOpening(BaseModel):
    purpose: Literal["login", "browse"]
    profile: str
    url: str | None = None
    in_window: bool = Field(default=False, description="Opens a window on the server's screen, and sends no pictures")


class LiveJoining(BaseModel):
    session: str = Field(description="One of the status's waiting_logins")


class LiveInputs(BaseModel):
    session: str
    inputs: list[Annotated[LiveInput, Field(discriminator="kind")]] = Field(max_length=5000)


class LiveNews(View):
    kind: Literal["opened", "notice", "failed"]
    text: Text = Field(description="For `opened`, the session's id")


class LiveEnd(View):
    kind: Literal["ended"] = "ended"
    profile: Profile | None


class LiveEvent(RootModel[BrowserEvent | LiveNews | LiveEnd]):
    pass


class _SessionResponse(StreamingResponse):
    def __init__(self, lines: AsyncIterator[str], at_the_end: Callable[[], object]) -> None:
        super().__init__(lines, media_type="application/x-ndjson")
        self._at_the_end = at_the_end

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._at_the_end()


def live_routes() -> APIRouter:
    router = APIRouter(prefix="/api/live", tags=["live"])
    viewers: dict[tuple[Workspace, str], Viewer] = {}

    def stream(
        workspace: Workspace,
        viewer: Viewer,
        audience: Audience,
        result: Callable[[], Awaitable[Profile | None]],
        stop: Callable[[], object],
    ) -> Response:
        def at_the_end() -> None:
            del viewers[workspace, viewer.id]
            stop()

        viewers[workspace, viewer.id] = viewer
        lines = (each.model_dump_json(context=audience) + "\n" async for each in _events(workspace, viewer, result))
        return _SessionResponse(lines, at_the_end)

    @router.get("/status")
    def live_status(workspace: RequestWorkspace) -> LiveStatus:
        """While a page polls this, a run on a server with no screen can ask it to show a login."""
        return LiveStatus(has_display=has_display(), waiting_logins=workspace.background.waiting_logins.poll())

    @router.post("/open", response_model=LiveEvent)
    async def live_open(workspace: RequestWorkspace, audience: RequestAudience, opening: LiveOpening) -> Response:
        """Opens a profile's browser, and sends one JSON event a line. Hanging up saves the profile and closes it."""
        viewer = Viewer(in_page=not opening.in_window)
        work = workspace.background.submit(_run(workspace, opening, viewer))
        return stream(workspace, viewer, audience, partial(asyncio.wrap_future, work), work.cancel)

    @router.post("/join", response_model=LiveEvent)
    async def live_join(workspace: RequestWorkspace, audience: RequestAudience, joining: LiveJoining) -> Response:
        """Shows a login that a run has begun. Hanging up is like closing its window."""
        viewer = workspace.background.waiting_logins.join(joining.session)
        if viewer is None:
            raise InputError(message("window.session_ended"))
        return stream(workspace, viewer, audience, partial(asyncio.sleep, 0), viewer.finish)

    @router.post("/input", status_code=204)
    async def live_input(workspace: RequestWorkspace, given: LiveInputs) -> None:
        """Passes on the person's keys, clicks and commands, and records none of them."""
        if (viewer := viewers.get((workspace, given.session))) is None:
            raise InputError(message("window.session_ended"))
        await asyncio.wrap_future(workspace.background.submit(viewer.receive(given.inputs)))

    return router


async def _run(workspace: Workspace, opening: LiveOpening, viewer: Viewer) -> Profile:
    try:
        if opening.purpose == "browse":
            return (await capture_window(workspace, opening.profile, opening.url, viewer=viewer)).profile
        saved = await login_window(workspace, opening.profile, opening.url or "", viewer=viewer)
        return describe(Profiles(workspace.home), opening.profile, saved.message)
    finally:
        viewer.close()


async def _events(
    workspace: Workspace, viewer: Viewer, result: Callable[[], Awaitable[Profile | None]]
) -> AsyncIterator[BaseModel]:
    yield LiveNews(kind="opened", text=viewer.id)
    background = workspace.background
    while events := await asyncio.wrap_future(background.submit(viewer.next_events())):
        for event in events:
            yield LiveNews(kind="notice", text=event) if isinstance(event, str) else event
    try:
        yield LiveEnd(profile=await result())
    except GxError as error:
        yield LiveNews(kind="failed", text=str(error))
    except Exception as error:  # its text could quote an address with a secret in it
        yield LiveNews(kind="failed", text=message("explorer.unexpected", error=type(error).__name__))
