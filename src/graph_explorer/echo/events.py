"""What happens in a turn, as plain data. Front ends draw these, and conversations keep them."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any, Literal

from pydantic import Field

from graph_explorer.mcp.approvals.concern import Concern
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.views import View


class Prompt(View):
    """The person's message, which opens a turn."""

    kind: Literal["prompt"] = "prompt"
    conversation: str
    text: str


class TextDelta(View):
    """The next piece of Echo's answer. A page can influence it, so its Markdown never becomes HTML."""

    kind: Literal["text"] = "text"
    text: str


class ToolCallStarted(View):
    kind: Literal["tool_call"] = "tool_call"
    id: str
    name: str
    arguments: dict[str, Any]


class ToolProgress(View):
    """The progress of a slow tool call. Conversations do not store it."""

    kind: Literal["progress"] = "progress"
    call: str
    message: Text


class Approval(View):
    """A tool call waits for the person. The concerns are written by code, not by the model."""

    kind: Literal["approval"] = "approval"
    id: str
    call: str
    tool: str
    concerns: list[Concern]


class Decision(View):
    kind: Literal["decision"] = "decision"
    approval: str
    approved: bool


class ToolResult(View):
    kind: Literal["tool_result"] = "tool_result"
    call: str
    ok: bool = Field(description="False if the call failed, or if the work that it reports on did, even in part")
    summary: Text
    running: bool = Field(default=False, description="The work went on after the call")


class EchoCitation(View):
    id: str
    exists: bool
    label: str | None = None


class Citations(View):
    """The node ids that Echo wrote in this turn, each checked against the graph."""

    kind: Literal["citations"] = "citations"
    nodes: list[EchoCitation]


class TurnFailure(ViewWithMessages):
    """The turn ended early. What it did so far is kept."""

    kind: Literal["error"] = "error"
    cause: Literal["provider", "limit", "stopped"]
    message: Text


class Done(View):
    kind: Literal["done"] = "done"
    conversation: str
    steps: int
    tokens: int


Event = Annotated[
    Prompt
    | TextDelta
    | ToolCallStarted
    | ToolProgress
    | Approval
    | Decision
    | ToolResult
    | Citations
    | TurnFailure
    | Done,
    Field(discriminator="kind"),
]
Approve = Callable[[Approval], Awaitable[bool]]
