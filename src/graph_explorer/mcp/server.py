"""The MCP server. `gx mcp` serves it on stdio, and Echo calls it in process."""

import asyncio
import base64
import logging
from collections.abc import Awaitable, Callable
from functools import partial
from importlib.metadata import version
from itertools import count
from typing import Any

import anyio.to_thread
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from graph_explorer.home.profiles import Profiles
from graph_explorer.mcp.instructions import SERVER_INSTRUCTIONS, UNTRUSTED
from graph_explorer.mcp.logins import Logins
from graph_explorer.mcp.replies import MAX_REPLY_CHARS, MODEL, ImageReply, Reply, as_text, for_model, within
from graph_explorer.mcp.secrets import Secrets
from graph_explorer.mcp.tool import Arguments, Tool, ToolCall
from graph_explorer.mcp.tools import TOOLS
from graph_explorer.messages import joined, message, rewritten, worded
from graph_explorer.messages.coded import parts_of
from graph_explorer.model.errors import GxError, InputError, suggestion
from graph_explorer.model.ids import parse_id
from graph_explorer.operations.operation import Effect
from graph_explorer.operations.running.runs import cancel_run
from graph_explorer.operations.workspace import Workspace

MAX_WAIT_S = 20  # clients commonly give up after 30 or 60 s
Gate = Callable[[Tool, Arguments], Awaitable[frozenset[str]]]
_PROGRESS_EVERY_S = 1
_ERROR_CHARS = 3_000
_log = logging.getLogger(__name__)


class ToolServer:
    """`gate` sees each call before it is made, and raises GxError to prevent it. It returns the sites to withhold."""

    def __init__(self, workspace: Workspace, *, max_wait_s: float = MAX_WAIT_S, gate: Gate | None = None) -> None:
        self._workspace = workspace.acting_as("model")
        self._max_wait_s, self._gate = max_wait_s, gate
        self._logins, self._profiles = Logins(self._workspace), Profiles(workspace.home)
        self._started: list[str] = []
        self.last_reply: Reply = {}  # before its messages were worded, so that Echo can word them for the person
        self.last_progress = ""  # the same, for a slow call
        self.mcp: Server[Any] = Server(
            "graph_explorer",
            version=version("graph-explorer"),
            instructions=SERVER_INSTRUCTIONS,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )

    def close(self) -> None:
        """Saves and closes its login windows, and stops its runs, which can be resumed."""
        self._logins.close()
        for run in self._started:
            if (runner := self._workspace.started_runner) and runner.wait(parse_id("r", run), 0):  # still ours
                cancel_run(self._workspace, run)

    async def _list_tools(self, *_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(each) for each in TOOLS.values()])

    async def _call_tool(
        self, context: ServerRequestContext[Any], request: types.CallToolRequestParams
    ) -> types.CallToolResult:
        secrets = await asyncio.to_thread(Secrets, self._profiles)
        try:
            tool = _tool_named(request.name)
            arguments, notices = await asyncio.to_thread(self._checked, tool, request.arguments or {})
            workspace = self._workspace.acting_as("model")
            if self._gate is not None:
                workspace.withheld = await self._gate(tool, arguments)
            call = ToolCall(
                workspace=workspace,
                logins=self._logins,
                secrets=secrets,
                max_wait_s=self._max_wait_s,
                started=self._started,
            )
            return await self._with_progress(context, call, partial(self._answer, tool, call, arguments, notices))
        except GxError as error:
            problem = str(error)
        except Exception as error:
            _log.exception("The tool %s failed", request.name)
            problem = message("echo.tool_fault", name=request.name, kind=type(error).__name__, error=error)
        problem = secrets.hidden_in(rewritten(problem, lambda each: each.encode(errors="replace").decode()))
        self.last_reply = {"error": problem}
        text = within(secrets.hidden_in(worded(problem, MODEL)), _ERROR_CHARS)
        codes = [each.code for each in parts_of(problem)]
        return types.CallToolResult(
            content=[types.TextContent(text=text)], structured_content={"error": text, "codes": codes}, is_error=True
        )

    async def _with_progress(
        self, context: ServerRequestContext[Any], call: ToolCall, work: Callable[[], types.CallToolResult]
    ) -> types.CallToolResult:
        working = asyncio.ensure_future(anyio.to_thread.run_sync(work, abandon_on_cancel=True))
        ticks = count(1)
        try:
            while not (await asyncio.wait([working], timeout=_PROGRESS_EVERY_S))[0]:
                self.last_progress = call.status
                await context.session.report_progress(next(ticks), message=call.status)
            return working.result()
        finally:
            call.abandoned.set()
            working.cancel()

    def _answer(self, tool: Tool, call: ToolCall, arguments: Arguments, notices: list[str]) -> types.CallToolResult:
        answer = tool.handler(call, **arguments)
        reply = answer.about if isinstance(answer, ImageReply) else answer
        if notices:
            reply = reply | {"notices": [*notices, *reply.get("notices", ())]}
        self.last_reply = call.secrets.hidden_in(reply)
        marked = ({"untrusted": UNTRUSTED} if tool.shows_pages else {}) | call.secrets.hidden_in(for_model(reply))
        content: list[types.ContentBlock] = [types.TextContent(text=as_text(within(marked, MAX_REPLY_CHARS)))]
        if isinstance(answer, ImageReply):
            content.append(types.ImageContent(data=base64.b64encode(answer.jpeg).decode(), mime_type="image/jpeg"))
        return types.CallToolResult(content=content)

    def _checked(self, tool: Tool, given: Arguments) -> tuple[Arguments, list[str]]:
        """Returns the arguments and the notices that checking them gave, which the model must see too."""
        notices: list[str] = []

        def notify(notice: str) -> None:
            notices.append(notice)
            self._workspace.notify(notice)

        workspace = self._workspace.acting_as("model")
        workspace.notify = notify
        return tool.checked(workspace, given), list(notices)


def _tool_named(name: str) -> Tool:
    if name not in TOOLS:
        raise InputError(joined(message("echo.no_such_tool", name=name, tools=list(TOOLS)), suggestion(name, TOOLS)))
    return TOOLS[name]


def _described(tool: Tool) -> types.Tool:
    effect = tool.operation.effect
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.input_schema,
        annotations=types.ToolAnnotations(
            read_only_hint=effect is Effect.READ,
            destructive_hint=effect is Effect.DESTRUCTIVE or tool.always_ask,
            open_world_hint=effect is Effect.NETWORK,
        ),
    )
