"""Capturing a page, and the claims that any capture supports."""

import asyncio

from pydantic import Field

from graph_explorer import (
    BrowserParams,
    Claim,
    Consent,
    Context,
    HttpRequest,
    Outcome,
    PageRequest,
    Ref,
    Screenshot,
    Scroll,
    Subject,
    TaskError,
    Types,
    Visit,
    Wait,
    joined,
    message,
    parsers,
)


class VisitParams(BrowserParams):
    wait: Wait = Field(default="settled", description="When the page counts as loaded")
    wait_for: str | None = Field(default=None, description="A selector that must appear first")
    consent: Consent = Field(default="reject", description="What to answer a cookie banner")


class PageParams(VisitParams):
    scroll: bool = Field(default=False, description="Read an infinite or virtual list to its end")
    screenshot: bool | None = Field(default=None, description="Take a screenshot; by default only when logged in")
    resources: bool = Field(default=True, description="Keep the styles, scripts and images that a replay needs")
    plain_first: bool = Field(default=False, description="Try plain HTTP, and use the browser only if it is needed")


async def visit_page(request: PageRequest, params: PageParams, ctx: Context) -> Visit:
    """Uses the browser. With `plain_first`, it does so only if the request or the page needs one."""
    needs_browser = request.effort or params.screenshot or params.browser_profile != "default"
    if params.plain_first and not needs_browser:
        try:
            return await ctx.fetch(
                HttpRequest(request.url, timeout_s=params.timeout_s, redirect_check=request.redirect_check)
            )
        except TaskError as error:
            if error.outcome not in (Outcome.NEEDS_BROWSER, Outcome.LOGIN_REQUIRED):  # the profile may be logged in
                raise
    return await ctx.render(request)


def page_request(url: str, params: PageParams) -> PageRequest:
    return PageRequest(
        url,
        wait=params.wait,
        wait_for=params.wait_for or None,
        consent=params.consent,
        steps=(Scroll(),) if params.scroll else (),
        screenshot="if_logged_in" if params.screenshot is None else Screenshot() if params.screenshot else None,
        resources=params.resources,
    )


async def describe(visit: Visit, node: Subject | Ref, ctx: Context) -> list[Claim]:
    """The claims that any capture supports, about the task's target or a node that it led to."""

    if isinstance(node, Ref):
        return await asyncio.to_thread(parsers.page_claims, visit, ctx.read, ctx.types, node)
    return await asyncio.to_thread(
        parsers.page_claims, visit, ctx.read, ctx.types, chosen=settled_type(node, ctx.types)
    )


async def capture_claims(visit: Visit, node: Subject, ctx: Context) -> list[Claim]:
    """The claims of an enricher that only captures. Fields from an earlier capture are updated or marked stale."""
    from graph_explorer.enrichers._page.recapture import revised_fields

    return [*await describe(visit, node, ctx), *await revised_fields(visit, node, ctx)]


def settled_type(node: Subject, types: Types) -> str | None:
    """The type that a visit cannot change, because a person, a `match` or a record's `node` gave it."""

    if node.type not in types:
        return parsers.matching_type(node.url, types)
    if node.type_chosen and node.type != "Url":
        return node.type
    given_by_a_record = not types[node.type].built_in and not types[node.type].recipe.match
    return parsers.matching_type(node.url, types) or (node.type if given_by_a_record else None)


async def stored_or_fetched(node: Subject, ctx: Context) -> tuple[tuple[Visit, ...], list[Claim]]:
    """The node's latest visits. If it has none it is fetched by plain HTTP, which brings claims of its own."""
    if not node.visits:
        visit = await ctx.fetch(node.url)
        return (visit,), await describe(visit, node, ctx)
    for visit in node.visits:
        if visit.cut_short:
            ctx.cut_short(joined(message("extract.incomplete_capture"), visit.cut_short))
    return node.visits, []
