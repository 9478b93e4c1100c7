"""Which model Echo talks to, and where. It loads no provider's library."""

import os
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlsplit

from graph_explorer.home.setting_values import Key
from graph_explorer.home.settings import Settings
from graph_explorer.messages import joined, message
from graph_explorer.model.errors import InputError, suggestion

MODEL_KEY = "model_api_key"


class _Provider(NamedTuple):
    url: str
    url_variable: str
    key_variables: tuple[str, ...]


_PROVIDERS = {
    "anthropic": _Provider("https://api.anthropic.com", "ANTHROPIC_BASE_URL", ("ANTHROPIC_API_KEY",)),
    "openai": _Provider("https://api.openai.com/v1", "OPENAI_BASE_URL", ("OPENAI_API_KEY",)),
    "google": _Provider(
        "https://generativelanguage.googleapis.com", "GOOGLE_GEMINI_BASE_URL", ("GOOGLE_API_KEY", "GEMINI_API_KEY")
    ),
    "ollama": _Provider("http://localhost:11434/v1", "OLLAMA_BASE_URL", ("OLLAMA_API_KEY",)),
}
_PROVIDER_ALIASES = {"openai-chat": "openai", "openai-responses": "openai", "google-gla": "google", "gemini": "google"}


@dataclass(frozen=True)
class ModelChoice:
    provider: str
    name: str
    base_url: str
    key: Key
    uses_responses_api: bool = False

    def __str__(self) -> str:
        """Names the provider only if it is the one that answers: `openai` is also a protocol that others speak."""
        if self.provider != "ollama" and self.base_url == _PROVIDERS[self.provider].url:
            return f"{self.provider}:{self.name}"
        return message("echo.model_at_server", name=self.name, server=self.server)

    @property
    def api_key(self) -> str | None:
        return self.key.value or None

    @property
    def server(self) -> str:
        """The host and port that receive what Echo reads."""
        return urlsplit(self.base_url).netloc.rpartition("@")[2]

    @property
    def key_variable(self) -> str:
        return _PROVIDERS[self.provider].key_variables[0]


def choose_model(settings: Settings) -> ModelChoice:
    """When no usable model is set, this raises an InputError that says how to set one."""
    choice = locate_model(settings)
    # A server of one's own may want no key, so it is asked without the one that belongs elsewhere.
    if not choice.api_key and choice.provider != "ollama" and choice.base_url == _PROVIDERS[choice.provider].url:
        raise InputError(message("echo.no_key", model=settings.model, variable=choice.key_variable))
    return choice


def locate_model(settings: Settings) -> ModelChoice:
    """As `choose_model`, for a model that may still lack its key."""
    if not settings.model or not settings.model.strip():
        raise InputError(joined(message("echo.no_model"), message("echo.how_to_set_model")))
    provider, name = _split(settings.model.strip(), bool(settings.model_url or os.environ.get("OPENAI_BASE_URL")))
    known = _PROVIDERS[provider]
    default_url = os.environ.get(known.url_variable, "").strip() or known.url
    url = _base_url((settings.model_url or "").strip() or default_url, provider)
    key = settings.values.key(MODEL_KEY, url, default_url, known.key_variables)
    return ModelChoice(provider, name, url, key, provider == "openai" and _speaks_responses(settings.model, url))


def _speaks_responses(model: str, url: str) -> bool:
    """OpenAI's newest models take tools only through its Responses API, which few compatible servers have."""
    prefix = model.strip().partition(":")[0].lower()
    is_openai = f".{urlsplit(url).hostname}".endswith(".api.openai.com")  # or a regional host, such as eu.
    return prefix == "openai-responses" or (is_openai and prefix != "openai-chat")


def _split(model: str, has_server: bool) -> tuple[str, str]:
    prefix, colon, name = model.partition(":")
    provider = _PROVIDER_ALIASES.get(prefix.lower(), prefix.lower())
    if provider in _PROVIDERS and name:
        return provider, name
    if has_server and not (provider in _PROVIDERS and colon):  # a local model's own name can hold a colon: qwen3:8b
        return "openai", model
    hint = suggestion(prefix, _PROVIDERS) if provider not in _PROVIDERS else ""
    raise InputError(joined(message("echo.bad_model", model=model), hint, message("echo.how_to_set_model")))


def _base_url(written: str, provider: str) -> str:
    from graph_explorer.model.normalise import absolute_url, normalise_url

    try:
        is_bare_host = normalise_url(written).count("/") == 3 and normalise_url(written).endswith("/")
    except InputError as error:
        variable = _PROVIDERS[provider].url_variable
        raise InputError(message("echo.bad_model_url", variable=variable, problem=error)) from error
    url = absolute_url(written).rstrip("/")
    return f"{url}/v1" if is_bare_host and provider in ("openai", "ollama") else url
