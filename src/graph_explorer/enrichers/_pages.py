"""What the enrichers that capture pages share."""

import asyncio

from pydantic import Field

from graph_explorer.model.captures import Visit
from graph_explorer.model.claims import Claim, Ref
from graph_explorer.model.context import Context
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.params import BrowserParams
from graph_explorer.model.requests import Consent, HttpRequest, PageRequest, Screenshot, Scroll, Wait
from graph_explorer.model.subject import Subject
from graph_explorer.model.types import Types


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
    """In the browser; with `plain_first`, only if the request or the page needs one."""
    needs_browser = request.effort or params.screenshot or params.browser_profile != "default"
    if params.plain_first and not needs_browser:
        try:
            return await ctx.fetch(HttpRequest(request.url, timeout_s=params.timeout_s))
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
    from graph_explorer.extract.page_claims import page_claims

    if isinstance(node, Ref):
        return await asyncio.to_thread(page_claims, visit, ctx.read, ctx.types, node)
    return await asyncio.to_thread(page_claims, visit, ctx.read, ctx.types, chosen=settled_type(node, ctx.types))


async def capture_claims(visit: Visit, node: Subject, ctx: Context) -> list[Claim]:
    """For an enricher that only captures its target. The fields that were read from it before follow the capture."""
    from graph_explorer.enrichers._recapture import revised_fields

    return [*await describe(visit, node, ctx), *await revised_fields(visit, node, ctx)]


def settled_type(node: Subject, types: Types) -> str | None:
    """The type that holds whatever a visit shows: the person's choice, a `match`, or the `node` of a record."""
    from graph_explorer.extract.page_claims import matching_type

    if node.type not in types:
        return matching_type(node.url, types)
    if node.type_chosen and node.type != "Url":
        return node.type
    given_by_a_record = not types[node.type].built_in and not types[node.type].recipe.match
    return matching_type(node.url, types) or (node.type if given_by_a_record else None)
