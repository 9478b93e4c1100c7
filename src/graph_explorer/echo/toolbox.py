"""Echo's side of the MCP tools: offering them to the model, calling them, and checking citations."""

import base64
import json
import re
from collections.abc import Callable
from typing import Any

from mcp import Client, types
from pydantic_ai.messages import BinaryContent, ToolCallPart, ToolReturnPart
from pydantic_ai.tools import ToolDefinition

from graph_explorer.echo.events import EchoCitation, Event, ToolCallStarted, ToolProgress, ToolResult
from graph_explorer.echo.summaries import summary
from graph_explorer.mcp.replies import within
from graph_explorer.mcp.server import ToolServer
from graph_explorer.messages import rewritten
from graph_explorer.model.outcomes import SUCCEEDED, Outcome

# One id, or several as in n3-n7 and n3/n4, but not the end of an address.
_NODE_IDS = re.compile(r"(?<![A-Za-z0-9_/=.-])n[0-9]+(?:[/.-]+n[0-9]+)*(?![A-Za-z0-9_])")
_SUMMARY_CHARS = 600
_STOPPING_TOOLS = ("cancel_run", "undo_run")  # they have done their job however the run went


class Toolbox:
    def __init__(self, client: Client, server: ToolServer, emit: Callable[[Event], None]) -> None:
        self._client, self._server, self._emit = client, server, emit

    async def definitions(self) -> list[ToolDefinition]:
        return [
            ToolDefinition(
                name=tool.name, description=tool.description, parameters_json_schema=tool.input_schema, strict=False
            )
            for tool in (await self._client.list_tools()).tools
        ]

    async def call(self, call: ToolCallPart) -> ToolReturnPart:
        id, arguments, reported = call.tool_call_id, call.args_as_dict(), set[str]()

        async def on_progress(progress: float, total: float | None, message: str | None) -> None:
            if message and message not in reported:
                reported.add(message)
                self._emit(ToolProgress(call=id, message=self._server.last_progress))

        self._emit(ToolCallStarted(id=id, name=call.tool_name, arguments=arguments))
        result = await self._client.call_tool(call.tool_name, arguments, progress_callback=on_progress)
        text, reply = _text_of(result), self._server.last_reply
        line = rewritten(summary(reply), lambda each: within(each, _SUMMARY_CHARS))
        ok = not result.is_error and (call.tool_name in _STOPPING_TOOLS or _succeeded(reply))
        running = reply.get("status") == "running" or reply.get("login") == "waiting"
        self._emit(ToolResult(call=id, ok=ok, summary=line, running=running))
        pictures = [
            BinaryContent(base64.b64decode(each.data), media_type=each.mime_type)
            for each in result.content
            if isinstance(each, types.ImageContent)
        ]
        content = [text, *pictures] if pictures else text
        return ToolReturnPart(call.tool_name, content, id, outcome="failed" if result.is_error else "success")

    async def citations(self, text: str) -> list[EchoCitation]:
        cited = []
        for id in dict.fromkeys(re.findall("n[0-9]+", " ".join(_NODE_IDS.findall(text)))):
            result = await self._client.call_tool("get_node", {"id": id})
            label = None if result.is_error else json.loads(_text_of(result))["label"]
            cited.append(EchoCitation(id=id, exists=not result.is_error, label=label))
        return cited


def _text_of(result: types.CallToolResult) -> str:
    return "".join(each.text for each in result.content if isinstance(each, types.TextContent))


def _succeeded(reply: dict[str, Any]) -> bool:
    """A tool also answers without an error when it reports on work that failed."""
    good = {*SUCCEEDED, Outcome.PENDING} if reply.get("status") == "running" else SUCCEEDED
    return (
        all(Outcome(outcome) in good for outcome in reply.get("outcomes", ()))
        and "incomplete" not in reply
        and reply.get("login") != "failed"
        and bool(reply.get("matched", True))
    )
