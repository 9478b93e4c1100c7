"""The messages that the model is sent. They can be stored and continued at any moment."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from pydantic_ai.messages import (
    ModelMessage,
    ModelMessagesTypeAdapter,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    ToolReturnPart,
    UserPromptPart,
)

RECENT_REPLY_CHARS = 120_000
_LEFT_OUT = "This older reply was left out to save room. Call the tool again if you need it."
_UNANSWERED = "The turn stopped before this call was answered. get_run with no id lists what was started."


class MessageHistory:
    def __init__(self, stored: list[Any]) -> None:
        self._messages: list[ModelMessage] = ModelMessagesTypeAdapter.validate_python(stored)
        self._answer_open_calls()

    def add_prompt(self, text: str) -> None:
        self._add(UserPromptPart(text))

    def add_response(self, response: ModelResponse) -> None:
        self._messages.append(response)

    def add_result(self, result: ToolReturnPart) -> None:
        self._add(result)

    def stored(self) -> list[Any]:
        """The messages as JSON data. Pictures are left out, because the evidence folder has them."""
        messages = [_with_parts(message, _without_pictures) for message in self._messages]
        return list(ModelMessagesTypeAdapter.dump_python(messages, mode="json"))

    def for_model(self) -> list[ModelMessage]:
        """Only the latest replies of tools are sent whole, so that a long conversation still fits."""
        room = RECENT_REPLY_CHARS

        def recent_only(parts: Sequence[ModelRequestPart]) -> list[ModelRequestPart]:
            nonlocal room
            has_room = room > 0
            room -= sum(len(part.model_response_str()) for part in parts if isinstance(part, ToolReturnPart))
            return [
                _with_content(_LEFT_OUT, part) if isinstance(part, ToolReturnPart) and not has_room else part
                for part in parts
            ]

        return [_with_parts(message, recent_only) for message in reversed(self._messages)][::-1]

    def _add(self, part: ModelRequestPart) -> None:
        """Providers want requests and responses to alternate."""
        if self._messages and isinstance(last := self._messages[-1], ModelRequest):
            self._messages[-1] = replace(last, parts=[*last.parts, part])
        else:
            self._messages.append(ModelRequest(parts=[part]))

    def _answer_open_calls(self) -> None:
        """A provider refuses a history in which a call has no result, as a killed turn leaves it."""
        response = next((each for each in self._messages[:-3:-1] if isinstance(each, ModelResponse)), None)
        if response is None:
            return
        answered = {part.tool_call_id for part in self._messages[-1].parts if isinstance(part, ToolReturnPart)}
        for call in response.tool_calls:
            if call.tool_call_id not in answered:
                self._add(ToolReturnPart(call.tool_name, _UNANSWERED, call.tool_call_id, outcome="failed"))


def _with_parts(
    message: ModelMessage, change: Callable[[Sequence[ModelRequestPart]], list[ModelRequestPart]]
) -> ModelMessage:
    return replace(message, parts=change(message.parts)) if isinstance(message, ModelRequest) else message


def _with_content(text: str, result: ToolReturnPart) -> ToolReturnPart:
    return replace(result, content=text)


def _without_pictures(parts: Sequence[ModelRequestPart]) -> list[ModelRequestPart]:
    return [
        _with_content(str(part.content[0]), part)
        if isinstance(part, ToolReturnPart) and isinstance(part.content, list)
        else part
        for part in parts
    ]
