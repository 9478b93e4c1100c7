"""Which engines there are, and which of them one search may ask."""

from importlib.resources import files

from graph_explorer import Configuration, Context, InputError, joined, message, suggestion
from graph_explorer.enrichers._searching.api_client import ApiClient
from graph_explorer.enrichers._searching.browser_client import BrowserClient
from graph_explorer.enrichers._searching.engine_client import EngineClient
from graph_explorer.enrichers._searching.html_client import HtmlClient
from graph_explorer.enrichers._searching.params import BRAVE_SETTING, SEARXNG_SETTING
from graph_explorer.parsers import NamedEngine, load_engines


def engines_of(configuration: Configuration) -> dict[str, NamedEngine]:
    shipped = files("graph_explorer.enrichers").joinpath("engines.yaml").read_text(encoding="utf-8")
    return load_engines(shipped, configuration.engines_yaml, {"searxng": SEARXNG_SETTING.value(configuration)})


def choose_engine(engines: dict[str, NamedEngine], name: str) -> NamedEngine:
    if name in engines:
        return engines[name]
    if name == "searxng":
        raise InputError(message("search.searxng_address"))
    hint = suggestion("ddg" if name.lower() == "duckduckgo" else name, [*engines, "searxng"])
    raise InputError(
        joined(message("search.unknown_engine", name=name), hint, message("search.engines", names=engines))
    )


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
