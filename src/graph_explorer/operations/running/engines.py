"""Trying the search engines' selectors, on the live engines or on a saved page."""

import gzip
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

from pydantic import Field

from graph_explorer.home.profiles import Profiles
from graph_explorer.messages import joined, message
from graph_explorer.model.context import Context
from graph_explorer.model.decoding import decode_served
from graph_explorer.model.errors import InputError, TaskError
from graph_explorer.model.params import BrowserParams
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace
from graph_explorer.runs.catalogue import configuration_of

if TYPE_CHECKING:
    from graph_explorer.enrichers._searching.engine_client import EngineClient
    from graph_explorer.extract.engines.pages import ResultPage

_MAX_PAGE_BYTES = 50_000_000
_TOPICS = ("coffee", "bicycle", "library", "volcano", "chess", "violin", "harbour", "olive oil", "railway", "glacier")
_ANGLES = ("history", "facts", "museum", "books", "for beginners", "news", "prices", "photos", "science", "glossary")


class CheckedResult(View):
    url: str
    title: str
    snippet: str
    unresolved: bool


class EngineCheck(ViewWithMessages):
    engine: str
    ok: bool
    kind: str = Field(description="results, empty, blocked, consent, layout_changed, or a failed task's outcome")
    message: Text
    broken: list[str] = Field(default_factory=list, description="The keys of engines.yaml that need repair")
    matches: dict[str, int] = Field(default_factory=dict, description="How many elements each key selects")
    results: list[CheckedResult] = Field(default_factory=list)
    searches: int = Field(default=0, description="How many the engine answered, the last included")
    first_challenge: int | None = Field(default=None, description="The number of the search that was challenged")


class EngineChecks(View):
    engines: list[EngineCheck]


class EngineInfo(View):
    name: str
    server: str
    is_api: bool = Field(description="It answers in JSON, and needs no browser")


class EngineList(View):
    engines: list[EngineInfo]


@operation(Effect.READ)
def list_engines(workspace: Workspace, /) -> EngineList:
    """Lists the search engines that have an address, with those of engines.yaml in the app folder."""
    from graph_explorer.enrichers._searching.engines import engines_of

    return EngineList(
        engines=[
            EngineInfo(name=name, server=urlsplit(each.url).netloc.rpartition("@")[2], is_api=bool(each.api))
            for name, each in engines_of(configuration_of(workspace.home)).items()
        ]
    )


@operation(Effect.NETWORK)
def check_engines(
    workspace: Workspace,
    /,
    engines: Annotated[list[str] | None, Field(description="Default: all")] = None,
    repeat: Annotated[int, Field(ge=1, le=1000, description="Searches in a row, up to the first that fails")] = 1,
    query: Annotated[str | None, Field(description="Default: a different everyday phrase each time")] = None,
    browser_profile: str = "default",
    headless: bool = True,
) -> EngineChecks:
    """Searches each engine and says which selector broke, or when the first challenge came. Nothing is stored."""
    from graph_explorer.enrichers._searching.engines import choose_engine, client_for, engines_of, lacks_key

    Profiles(workspace.home).check_name(browser_profile)
    configuration = workspace.runner.configuration()
    known = engines_of(configuration)
    usable = [name for name, each in known.items() if not lacks_key(each, configuration)]
    chosen = [choose_engine(known, name) for name in dict.fromkeys(engines or usable)]
    everyday = [f"{topic} {angle}" for angle in _ANGLES for topic in _TOPICS]
    queries = [query or everyday[number % len(everyday)] for number in range(repeat)]

    async def work(ctx: Context) -> list[EngineCheck]:
        clients = [client_for(each, ctx, browser_profile) for each in chosen]
        clients += [client_for(each, ctx, None) for each in chosen if each.name == "ddg" and each.html_url]
        return [await _search_in_a_row(each, queries, workspace) for each in clients]

    browser = BrowserParams(browser_profile=browser_profile, headless=headless)
    return EngineChecks(engines=workspace.runner.try_out(work, workspace.types, browser))


@operation(Effect.READ)
def check_saved_page(
    workspace: Workspace,
    /,
    file: Annotated[Path, Field(description="A result page saved as HTML, gzipped or not; not for remote callers")],
    engine: Annotated[str | None, Field(description="Default: whichever recognises the page")] = None,
) -> EngineChecks:
    """Reads a saved result page as a search would, with no network."""
    from graph_explorer.enrichers._searching.engines import choose_engine, engines_of
    from graph_explorer.extract.engines.addresses import search_address
    from graph_explorer.extract.engines.pages import read_result_page

    known, html = engines_of(workspace.runner.configuration()), _read_saved(file)
    candidates = [choose_engine(known, engine)] if engine else [each for each in known.values() if not each.api]
    pages = {each.name: read_result_page(each, html, search_address(each.url, "", {})) for each in candidates}
    checks = [_judge(name, page) for name, page in pages.items()]
    recognised = [each for each in checks if each.kind != "layout_changed"]
    recognised.sort(key=lambda each: (not each.results, not each.matches.get(each.kind), each.kind == "consent"))
    return EngineChecks(engines=recognised[:1] or checks)


def _read_saved(file: Path) -> bytes:
    try:
        with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as opened:
            data = opened.read(_MAX_PAGE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            message("file.unreadable", file=file, reason=getattr(error, "strerror", None) or error)
        ) from error
    if len(data) > _MAX_PAGE_BYTES:
        raise InputError(message("engine_check.page_too_large", file=file, limit=_MAX_PAGE_BYTES))
    text = decode_served(data).text
    if not text.lstrip().startswith("<") or "\0" in text:
        raise InputError(message("engine_check.not_html", file=file))
    return text.encode()


async def _search_in_a_row(client: "EngineClient", queries: list[str], workspace: Workspace) -> EngineCheck:
    from graph_explorer.enrichers._searching.engine_client import Query

    name = client.name
    for number, query in enumerate(queries, 1):
        workspace.notify(message("engine_check.progress", engine=name, number=number, total=len(queries)))
        try:
            page = (await client.ask(Query(query))).page
            check = _judge(name, page, has_selectors=not client.engine.api)
            if page.kind not in ("results", "empty"):
                check.ok = False
                if not check.broken:  # what cures an API's refusal is in its reason, and a check cannot be resumed
                    check.message = f"{page.why}." if client.engine.api else str(client.error_for(page))
            elif number == 1 and page.results and page.results[0].unresolved:
                await _try_resolving(client, check)
        except TaskError as error:
            return EngineCheck(engine=name, ok=False, kind=error.outcome, message=str(error), searches=number - 1)
        check.searches = number
        if page.kind == "blocked":
            check.first_challenge = number
            check.message = joined(message("engine_check.challenged", number=number, total=len(queries)), check.message)
        if not check.ok:
            break
    if check.ok and len(queries) > 1:
        check.message = joined(message("engine_check.unchallenged", total=len(queries)), check.message)
    return check


async def _try_resolving(client: "EngineClient", check: EngineCheck) -> None:
    if await client.resolve(check.results[0].url) is None:
        check.ok = False
        check.broken.append("wrappers")
        check.message = joined(check.message, message("engine_check.wrappers_broke"))


def _judge(name: str, page: "ResultPage", *, has_selectors: bool = True) -> EngineCheck:
    broken = []
    if page.kind == "layout_changed" and has_selectors:
        broken = ["wrappers" if page.unreadable_links else "link"]
    elif page.results and has_selectors:
        lacking = {
            "title": page.matches.get("title") == 0 or not any(each.title for each in page.results),
            "snippet": "snippet" in page.matches and not any(each.snippet for each in page.results),
            "wrappers": page.unreadable_links > len(page.results),
        }
        broken = [key for key, lacks in lacking.items() if lacks]
    found = {
        "results": message("engine_check.results", count=len(page.results)),
        "empty": message("engine_check.empty"),
    }
    outcome = found.get(page.kind) or message("engine_check.no_results", reason=page.why)
    if broken:
        outcome = joined(outcome, message("engine_check.repair", keys=[f"`{key}`" for key in broken]))
    results = [CheckedResult.model_validate(each, from_attributes=True) for each in page.results]
    return EngineCheck(
        engine=name,
        ok=not broken,
        kind=page.kind,
        message=outcome,
        broken=broken,
        matches=page.matches,
        results=results,
    )
