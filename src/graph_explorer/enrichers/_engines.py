"""Which engines there are, and which of them one search may ask."""

from importlib.resources import files

from graph_explorer.enrichers._api_client import ApiClient
from graph_explorer.enrichers._browser_client import BrowserClient
from graph_explorer.enrichers._engine_client import EngineClient
from graph_explorer.enrichers._html_client import HtmlClient
from graph_explorer.enrichers._query import BRAVE_SETTING
from graph_explorer.extract.engines.description import NamedEngine
from graph_explorer.extract.engines.loading import load_engines
from graph_explorer.model.context import Configuration, Context
from graph_explorer.model.errors import InputError, did_you_mean


def engines_of(configuration: Configuration) -> dict[str, NamedEngine]:
    shipped = files("graph_explorer.enrichers").joinpath("engines.yaml").read_text(encoding="utf-8")
    return load_engines(shipped, configuration.engines_yaml)


def choose_engine(engines: dict[str, NamedEngine], name: str) -> NamedEngine:
    if name in engines:
        return engines[name]
    if name == "searxng":
        raise InputError(
            "The engine 'searxng' needs the address of your own instance. Add this line to engines.yaml in the app "
            'folder: searxng: {url: "http://localhost:8080"}'
        )
    hint = did_you_mean("ddg" if name.lower() == "duckduckgo" else name, [*engines, "searxng"])
    raise InputError(f"There is no engine {name!r}.{hint} The engines are {', '.join(engines)}.")


def lacks_key(engine: NamedEngine, configuration: Configuration) -> bool:
    return engine.api == "brave" and not BRAVE_SETTING.is_set(configuration)


def check_engine(name: str, configuration: Configuration) -> None:
    if choose_engine(engines_of(configuration), name).api == "brave":
        BRAVE_SETTING.require(configuration, name)


def client_for(engine: NamedEngine, ctx: Context, profile: str | None, *, offer_window: bool = False) -> EngineClient:
    """`profile` names the browser profile that searches; None means plain HTTP. An API needs no browser."""
    if engine.api:
        return ApiClient(engine, ctx)
    return HtmlClient(engine, ctx) if profile is None else BrowserClient(engine, ctx, profile, offer_window)
