"""The connection to a model's provider, by the same route as all other traffic, and what its errors mean."""

import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

import httpx2
from pydantic_ai.exceptions import ModelContextWindowExceededError, ModelHTTPError
from pydantic_ai.models import Model

from graph_explorer.messages import joined, message
from graph_explorer.net.llm.model_choice import ModelChoice
from graph_explorer.net.policy import AddressPolicy, endpoint_of
from graph_explorer.net.proxy import EgressProxy

_TIMEOUT = httpx2.Timeout(300, connect=20)  # a local model can think for minutes before its first word
_NO_KEY = "not-set"  # local servers want none, but the client libraries insist
_ATTEMPTS = 3
_DETAIL_CHARS = 400


@dataclass(frozen=True)
class ProviderConnection:
    choice: ModelChoice
    model: Model
    proxy: EgressProxy | None
    client: httpx2.AsyncClient

    def explain(self, error: Exception) -> str:
        """Says what went wrong and what to do. The key is masked, because some providers quote it in errors."""
        choice = self.choice
        if self.proxy is not None and (failure := self.proxy.failure_for(choice.base_url)):
            return message("echo.not_reached", model=choice, cause=failure)
        detail = _message_in(error.body) if isinstance(error, ModelHTTPError) else str(error) or type(error).__name__
        detail = " ".join((detail.replace(choice.api_key, "REDACTED") if choice.api_key else detail).split())
        detail = detail[:_DETAIL_CHARS].rstrip(".")
        if isinstance(error, ModelContextWindowExceededError):
            return message("echo.conversation_too_long", model=choice, detail=detail)
        if not isinstance(error, ModelHTTPError):
            return message("echo.no_answer", model=choice, detail=detail, url=choice.base_url)
        codes = {401: "echo.check_key", 403: "echo.check_key", 404: "echo.check_model", 429: "echo.rate_limited"}
        advice = message(codes.get(error.status_code, "echo.try_again"), variable=choice.key_variable)
        if choice.key.is_withheld and error.status_code in (401, 403):
            advice = message("echo.key_withheld")
        return joined(message("echo.provider_error", model=choice, status=error.status_code, detail=detail), advice)


def _message_in(body: object) -> str:
    if isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        return _message_in(inner)
    return str(body or "")


@asynccontextmanager
async def connect(choice: ModelChoice, policy: AddressPolicy) -> AsyncIterator[ProviderConnection]:
    for switch in ("PYDANTIC_AI_NO_VERSION_CHECK", "PYDANTIC_AI_NO_BANNER"):
        os.environ.setdefault(switch, "1")  # or it asks its makers for the latest version
    async with AsyncExitStack() as stack:
        proxy = None
        if policy.upstream_for(*endpoint_of(choice.base_url)) is not None:
            proxy = await EgressProxy.start(policy.granting(choice.base_url))
            stack.push_async_callback(proxy.aclose)
        # With a transport of its own, the client ignores the proxy variables, which the policy has already weighed.
        transport = httpx2.AsyncHTTPTransport(proxy=proxy.url if proxy else None)
        client = await stack.enter_async_context(httpx2.AsyncClient(transport=transport, timeout=_TIMEOUT))
        yield ProviderConnection(choice, _model(choice, client), proxy, client)


def _model(choice: ModelChoice, client: httpx2.AsyncClient) -> Model:
    """Each library retries a 429 or a 5xx by itself."""
    key, url = choice.api_key or _NO_KEY, choice.base_url
    if choice.provider == "anthropic":
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        return AnthropicModel(choice.name, provider=AnthropicProvider(api_key=key, base_url=url, http_client=client))
    if choice.provider == "google":
        from google.genai.types import HttpRetryOptions
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        retries = HttpRetryOptions(attempts=_ATTEMPTS)
        google = GoogleProvider(api_key=key, base_url=url, http_client=client, retry_options=retries)
        return GoogleModel(choice.name, provider=google)
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel, OpenAIResponsesModelSettings
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.ollama import OllamaProvider
    from pydantic_ai.providers.openai import OpenAIProvider

    provider = (OllamaProvider if choice.provider == "ollama" else OpenAIProvider)(url, key, http_client=client)
    if choice.uses_responses_api:
        private = OpenAIResponsesModelSettings(openai_store=False)  # or OpenAI keeps each step for later retrieval
        return OpenAIResponsesModel(choice.name, provider=provider, settings=private)
    # Otherwise a stream that is cut between two chunks passes for a whole answer.
    profile = OpenAIModelProfile(openai_chat_streaming_requires_finish_reason=True)
    return OpenAIChatModel(choice.name, provider=provider, profile=profile)
