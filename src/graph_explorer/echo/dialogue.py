"""The steps of one turn: ask the model, call the tools that it asks for, and again until it has answered."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic_ai.direct import model_request_stream
from pydantic_ai.messages import (
    InstructionPart,
    ModelMessage,
    ModelResponse,
    ModelResponsePart,
    PartDeltaEvent,
    PartStartEvent,
    TextPart,
    TextPartDelta,
    ToolCallPart,
    ToolReturnPart,
)
from pydantic_ai.models import ModelRequestParameters

from graph_explorer.echo.events import Event, TextDelta, TurnFailure
from graph_explorer.echo.history import MessageHistory
from graph_explorer.echo.ollama import context_problem
from graph_explorer.echo.prompt import PROMPT
from graph_explorer.echo.toolbox import Toolbox
from graph_explorer.messages import message
from graph_explorer.net.llm.providers import ProviderConnection

_CHARS_PER_TOKEN = 4  # an estimate, for where a server's own count is missing or was cut
_MAX_CALLS_PER_STEP = 20


@dataclass(kw_only=True)
class Dialogue:
    connection: ProviderConnection
    toolbox: Toolbox
    history: MessageHistory
    emit: Callable[[Event], None]
    save: Callable[[], None]
    max_steps: int
    max_tokens: int
    steps: int = 0
    tokens: int = 0
    answers: list[str] = field(default_factory=list)  # the text of each step

    async def run(self) -> TurnFailure | None:
        parameters = ModelRequestParameters(
            function_tools=await self.toolbox.definitions(), instruction_parts=[InstructionPart(content=PROMPT)]
        )
        while self.steps < self.max_steps and self.tokens < self.max_tokens:
            response = await self._ask(parameters)
            if isinstance(response, TurnFailure):
                return response
            self.history.add_response(response)
            if not response.tool_calls:
                return None
            if len(response.tool_calls) > _MAX_CALLS_PER_STEP:
                return TurnFailure(cause="limit", message=message("echo.too_many_calls", limit=_MAX_CALLS_PER_STEP))
            for call in response.tool_calls:
                self.save()
                self.history.add_result(await self.toolbox.call(call))
            self.save()
        return self._at_limit()

    async def _ask(self, parameters: ModelRequestParameters) -> ModelResponse | TurnFailure:
        self.steps += 1
        self.answers.append("")
        outcome: ModelResponse | TurnFailure | None = None
        try:
            outcome = await self._stream(parameters)
        except Exception as error:  # three libraries, each with errors of its own, and any of them mid-stream
            outcome = TurnFailure(cause="provider", message=self.connection.explain(error))
        finally:
            if not isinstance(outcome, ModelResponse) and self.answers[-1]:
                self.history.add_response(ModelResponse(parts=[TextPart(self.answers[-1])]))  # without unfinished calls
        return outcome

    async def _stream(self, parameters: ModelRequestParameters) -> ModelResponse | TurnFailure:
        messages, pieces = self.history.for_model(), 0
        async with model_request_stream(self.connection.model, messages, model_request_parameters=parameters) as stream:
            async for event in stream:
                if isinstance(event, PartStartEvent) and isinstance(event.part, TextPart):
                    self._emit_text(event.part.content)
                elif isinstance(event, PartDeltaEvent) and isinstance(event.delta, TextPartDelta):
                    self._emit_text(event.delta.content_delta)
                pieces += 1  # each is at least one token, and a model can loop for ever
                if self.tokens + pieces > self.max_tokens:
                    self.tokens += pieces
                    return self._at_limit()
            response = stream.get()
        sent = _tokens_of_instructions(parameters) + _tokens_in(messages)
        self.tokens += response.usage.total_tokens or sent + _tokens_in([response])
        connection = self.connection
        if problem := await context_problem(connection.choice, connection.client, sent, response.usage.input_tokens):
            return TurnFailure(cause="provider", message=problem)
        return self._cut_short(response) or replace(
            response, provider_url=None, parts=list(map(_with_valid_unicode, response.parts))
        )

    def _emit_text(self, text: str) -> None:
        if text := _valid_unicode(text if self.answers[-1] else text.lstrip()):
            self.answers[-1] += text
            self.emit(TextDelta(text=text))

    def _cut_short(self, response: ModelResponse) -> TurnFailure | None:
        has_ended = response.finish_reason is not None or "finish_reason" in (response.provider_details or {})
        if response.finish_reason == "length":
            code = "echo.answer_too_long"
        elif response.finish_reason == "content_filter":
            code = "echo.answer_filtered"
        elif response.finish_reason == "error" or not has_ended:
            code = "echo.answer_broke_off"
        elif not response.tool_calls and not self.answers[-1]:
            code = "echo.answer_empty"
        else:
            return None
        return TurnFailure(cause="provider", message=message(code, model=self.connection.choice))

    def _at_limit(self) -> TurnFailure:
        if self.tokens >= self.max_tokens:
            return TurnFailure(cause="limit", message=message("echo.token_limit", limit=self.max_tokens))
        return TurnFailure(cause="limit", message=message("echo.step_limit", limit=self.max_steps))


def _tokens_of_instructions(parameters: ModelRequestParameters) -> int:
    tools = [(tool.name, tool.description, tool.parameters_json_schema) for tool in parameters.function_tools]
    return len(PROMPT + json.dumps(tools, separators=(",", ":"))) // _CHARS_PER_TOKEN


def _tokens_in(messages: Iterable[ModelMessage]) -> int:
    """An estimate from the text alone, without pictures."""

    def text_of(part: object) -> str:
        if isinstance(part, ToolReturnPart):
            return part.model_response_str()
        return str(part.args if isinstance(part, ToolCallPart) else getattr(part, "content", ""))

    return sum(len(text_of(part)) for each in messages for part in each.parts) // _CHARS_PER_TOKEN


def _valid_unicode(text: str) -> str:
    """A server can split an emoji's two halves between chunks, and a half cannot be written as UTF-8."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _with_valid_unicode(part: ModelResponsePart) -> ModelResponsePart:
    texts: dict[str, Any] = {
        name: _valid_unicode(value) for name, value in vars(part).items() if isinstance(value, str)
    }
    return replace(part, **texts)
