"""Echo's turns as a stream of JSON lines, and the person's answers to its requests for approval."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing
from importlib import import_module

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from graph_explorer.echo.events import Approval
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.net.llm.model_choice import choose_model
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.web.open_projects import RequestWorkspace
from graph_explorer.web.wording import RequestAudience, json_reply


class ApprovalAnswer(BaseModel):
    approval: str
    approved: bool


class EchoQuestion(BaseModel):
    prompt: str
    conversation: str | None = None


class EchoStatus(ViewWithMessages):
    model: str | None
    problem: Text | None
    server: str | None = Field(default=None, description="The host that receives what Echo reads")


def echo_routes() -> APIRouter:
    router = APIRouter(prefix="/api/echo", tags=["echo"])
    waiting: dict[str, asyncio.Future[bool]] = {}

    async def approve(approval: Approval) -> bool:
        waiting[approval.id] = asyncio.get_running_loop().create_future()
        try:
            return await waiting[approval.id]
        finally:
            del waiting[approval.id]

    @router.get("/status", response_model=EchoStatus)
    def echo_status(workspace: RequestWorkspace, audience: RequestAudience) -> Response:
        """The model that Echo would use, or how to set one."""
        try:
            choice = choose_model(workspace.home.settings)
        except InputError as error:
            return json_reply(EchoStatus(model=None, problem=str(error)), audience)
        status = EchoStatus(model=f"{choice.provider}:{choice.name}", problem=None, server=choice.server)
        return json_reply(status, audience)

    @router.post("/turn", response_class=StreamingResponse)
    async def echo_turn(
        workspace: RequestWorkspace, audience: RequestAudience, question: EchoQuestion
    ) -> StreamingResponse:
        """One JSON event a line. Hanging up stops the turn and keeps the conversation."""
        await asyncio.to_thread(import_module, "graph_explorer.echo.turn")  # it takes seconds to load
        from graph_explorer.echo.turn import run_turn

        events = run_turn(workspace, question.prompt, approve=approve, conversation=question.conversation)
        first = await anext(events)  # bad input is an error reply, not a broken stream

        async def lines() -> AsyncIterator[str]:
            async with aclosing(events):
                yield first.model_dump_json(context=audience) + "\n"
                async for event in events:
                    yield event.model_dump_json(context=audience) + "\n"

        return StreamingResponse(lines(), media_type="application/x-ndjson")

    @router.post("/decide")
    async def echo_decide(decision: ApprovalAnswer) -> ApprovalAnswer:
        """The person's answer to an `approval` event."""
        answer = waiting.get(decision.approval)
        if answer is None or answer.done():
            raise InputError(message("echo.not_waiting"))
        answer.set_result(decision.approved)
        return decision

    return router
