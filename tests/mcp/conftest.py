import asyncio
import json

import pytest

from graph_explorer.operations.workspace import Workspace
from tests.support.screen import screen, virtual_screen

__all__ = ["screen", "virtual_screen"]


class Tools:
    """Calls tools through the official client, on a server in this process. Every reply must be small."""

    def __init__(self, workspace):
        from graph_explorer.mcp.server import ToolServer

        self.server, self.progress = ToolServer(workspace, max_wait_s=60), []

    def raw(self, tool, /, **arguments):
        from mcp import Client

        async def note(progress, total, message):
            self.progress.append(message)

        async def call():
            async with Client(self.server.mcp) as client:
                return await client.call_tool(tool, arguments, progress_callback=note)

        result = asyncio.run(call())
        assert len(result.content[0].model_dump_json()) < 15_500
        return result

    def __call__(self, tool, /, **arguments):
        result = self.raw(tool, **arguments)
        assert not result.is_error, result.content[0].text
        return json.loads(result.content[0].text)

    def error(self, tool, /, **arguments):
        result = self.raw(tool, **arguments)
        assert result.is_error
        return result.content[0].text

    def pages(self, tool, /, **arguments):
        replies = [self(tool, **arguments)]
        while "next_cursor" in replies[-1]:
            replies.append(self(tool, **arguments, cursor=replies[-1]["next_cursor"]))
        return replies

    def impatient(self, workspace):
        from graph_explorer.mcp.server import ToolServer

        self.server = ToolServer(workspace, max_wait_s=1.5)


@pytest.fixture
def workspace():
    with Workspace() as opened:
        yield opened


@pytest.fixture
def tools(workspace):
    made = Tools(workspace)
    yield made
    made.server.close()
