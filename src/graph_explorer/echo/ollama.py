"""Detecting that Ollama cut a request to fit its context, which it does not report."""

from contextlib import suppress

import httpx2

from graph_explorer.messages import message
from graph_explorer.net.llm.model_choice import ModelChoice

_PORT = 11434
_ROOM_TO_ANSWER = 1024
_DEFAULT_CONTEXTS = (2048, 4096)
_ADVISED_CONTEXT = 32_768
_KEPT_TOKENS = 8  # a prompt that was cut is as long as the context, give or take the few that Ollama keeps


async def context_problem(choice: ModelChoice, client: httpx2.AsyncClient, sent: int, counted: int) -> str | None:
    """`sent` is an estimate of the request's tokens, and `counted` is the server's figure.

    Call it after the request, since Ollama knows a model's context only once it has loaded the model.
    """
    if choice.provider != "ollama" and httpx2.URL(choice.base_url).port != _PORT:
        return None
    context = await _loaded_context(choice, client)
    context = context or next((each for each in _DEFAULT_CONTEXTS if abs(counted - each) <= _KEPT_TOKENS), None)
    needed = max(sent, counted) + _ROOM_TO_ANSWER
    if context is None or needed <= context:
        return None
    advised = max(_ADVISED_CONTEXT, 2 ** needed.bit_length())
    return message("echo.context_too_small", model=choice.name, context=context, needed=needed, advised=advised)


async def _loaded_context(choice: ModelChoice, client: httpx2.AsyncClient) -> int | None:
    """None where the server does not say, as older releases and Ollama's cloud do not."""
    names = {choice.name.lower(), f"{choice.name.lower()}:latest"}
    headers = {"Authorization": f"Bearer {choice.api_key}"} if choice.api_key else {}
    with suppress(httpx2.HTTPError, ValueError, LookupError, TypeError):
        reply = await client.get(f"{choice.base_url.removesuffix('/v1')}/api/ps", headers=headers, timeout=5)
        for model in reply.json()["models"]:
            if str(model["name"]).lower() in names:
                return int(model["context_length"]) or None
    return None
