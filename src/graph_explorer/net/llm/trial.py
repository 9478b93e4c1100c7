"""One small request that shows whether a model answers and calls tools. It holds nothing of any project."""

from pydantic_ai.direct import model_request_stream
from pydantic_ai.messages import ModelRequest
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from graph_explorer.messages import message
from graph_explorer.model.errors import GxError
from graph_explorer.net.llm.model_choice import ModelChoice
from graph_explorer.net.llm.providers import connect
from graph_explorer.net.policy import AddressPolicy

_MAX_PIECES = 5000  # a model can write for ever
_TOOL = ToolDefinition(name="ping", description="Confirms that tool calls work.", strict=False)


async def calls_tools(choice: ModelChoice, policy: AddressPolicy) -> bool:
    """Asks in the way that Echo does. Raises GxError, with the cause, when no answer comes."""
    question = [ModelRequest.user_text_prompt("This is a connection test. Call the tool ping, and write nothing.")]
    parameters = ModelRequestParameters(function_tools=[_TOOL])
    async with connect(choice, policy) as connection:
        try:
            async with model_request_stream(connection.model, question, model_request_parameters=parameters) as stream:
                pieces = 0
                async for _ in stream:
                    if (pieces := pieces + 1) > _MAX_PIECES:
                        break
                response = stream.get()
        except Exception as error:  # each provider's library has errors of its own
            raise GxError(connection.explain(error)) from None
    if not response.parts:
        raise GxError(message("echo.answer_empty", model=choice))
    return bool(response.tool_calls)
