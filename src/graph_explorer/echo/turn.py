"""One turn of a conversation, as a stream of events."""

import asyncio
import uuid
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress

from mcp import Client
from pydantic import ValidationError

from graph_explorer.echo import conversations
from graph_explorer.echo.conversations import Conversation
from graph_explorer.echo.dialogue import Dialogue
from graph_explorer.echo.events import (
    Approval,
    Approve,
    Citations,
    Decision,
    Done,
    Event,
    Prompt,
    ToolCallStarted,
    TurnFailure,
)
from graph_explorer.echo.history import MessageHistory
from graph_explorer.echo.toolbox import Toolbox
from graph_explorer.mcp.approvals.concern import Concern
from graph_explorer.mcp.approvals.gate import ApprovalGate
from graph_explorer.mcp.approvals.user_input import UserInput
from graph_explorer.mcp.server import ToolServer
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.net.llm.model_choice import choose_model
from graph_explorer.net.llm.providers import ProviderConnection, connect
from graph_explorer.net.policy import policy_for
from graph_explorer.operations.workspace import Workspace

MAX_PROMPT_CHARS = 100_000
_MAX_WAIT_S = 1800  # no client times out here, and each poll would cost a step


async def run_turn(
    workspace: Workspace, prompt: str, *, approve: Approve, conversation: str | None = None
) -> AsyncGenerator[Event]:
    """`workspace` is the person's. Closing the stream stops the turn; what it did so far is kept.

    Raises InputError before the first event if the turn cannot start.
    """
    if not prompt.strip() or len(prompt) > MAX_PROMPT_CHARS:
        raise InputError(message("echo.bad_prompt", limit=MAX_PROMPT_CHARS))
    if prompt != prompt.encode(errors="replace").decode():  # half characters cannot be stored or sent
        raise InputError(message("echo.prompt_not_text"))
    choice, policy = choose_model(workspace.home.settings), policy_for(workspace.home.settings)
    events: asyncio.Queue[Event | None] = asyncio.Queue()

    async def work() -> None:
        with conversations.locked(workspace, conversation, prompt) as opened:
            turn = _Turn(workspace, opened, approve, events.put_nowait)
            async with connect(choice, policy) as connection:
                await turn.take(prompt, connection)
        events.put_nowait(turn.done)  # only now can the next turn start

    working = asyncio.create_task(work())
    working.add_done_callback(lambda _: events.put_nowait(None))
    try:
        while (event := await events.get()) is not None:
            yield event
    finally:
        working.cancel()
        with suppress(asyncio.CancelledError):
            await working


class _Turn:
    def __init__(
        self, workspace: Workspace, conversation: Conversation, approve: Approve, send: Callable[[Event], None]
    ) -> None:
        self._workspace, self._conversation, self._approve, self._send = workspace, conversation, approve, send
        self.done = Done(conversation=conversation.id, steps=0, tokens=0)
        try:
            self._history = MessageHistory(conversation.messages)
        except ValidationError as error:
            raise InputError(conversations.damaged(workspace, conversation.id)) from error

    async def take(self, prompt: str, connection: ProviderConnection) -> None:
        self._history.add_prompt(prompt)
        self._emit(Prompt(conversation=self._conversation.id, text=prompt))
        self._save()
        self._workspace.grant(UserInput([prompt]).addresses)
        gate = ApprovalGate(self._workspace, self._conversation.prompts, self._conversation.approved, self._ask)
        server = ToolServer(self._workspace, max_wait_s=_MAX_WAIT_S, gate=gate)
        try:
            async with Client(server.mcp) as client:
                await self._converse(connection, Toolbox(client, server, self._emit))
        except asyncio.CancelledError:
            self._emit(TurnFailure(cause="stopped", message=message("echo.stopped")))
            raise
        finally:
            self._conversation.record(self.done)
            self._save()
            await asyncio.to_thread(server.close)

    async def _converse(self, connection: ProviderConnection, toolbox: Toolbox) -> None:
        settings = self._workspace.home.settings
        dialogue = Dialogue(
            connection=connection,
            toolbox=toolbox,
            history=self._history,
            emit=self._emit,
            save=self._save,
            max_steps=settings.echo_max_steps,
            max_tokens=settings.echo_max_tokens,
        )
        failure = await dialogue.run()
        if cited := await toolbox.citations("\n".join(dialogue.answers)):
            self._emit(Citations(nodes=cited))
        if failure is not None:
            self._emit(failure)
        self.done = Done(conversation=self._conversation.id, steps=dialogue.steps, tokens=dialogue.tokens)

    async def _ask(self, tool: str, concerns: list[Concern]) -> bool:
        call = next(event for event in reversed(self._conversation.events) if isinstance(event, ToolCallStarted))
        approval = Approval(id=uuid.uuid4().hex, call=call.id, tool=tool, concerns=concerns)
        self._emit(approval)
        approved = await self._approve(approval) is True
        self._emit(Decision(approval=approval.id, approved=approved))
        return approved

    def _emit(self, event: Event) -> None:
        self._conversation.record(event)
        self._send(event)

    def _save(self) -> None:
        self._conversation.messages = self._history.stored()
        conversations.save(self._workspace, self._conversation)
