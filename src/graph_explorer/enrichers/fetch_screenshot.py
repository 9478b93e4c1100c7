from collections.abc import AsyncIterator

from pydantic import Field

from graph_explorer import (
    Claim,
    Context,
    Outcome,
    PageRequest,
    Screenshot,
    Subject,
    TaskError,
    enricher,
    joined,
    message,
)
from graph_explorer.enrichers._page.capture import VisitParams, capture_claims


class ScreenshotParams(VisitParams):
    full_page: bool = Field(default=True, description="False takes only what the window shows")
    selector: str | None = Field(default=None, description="Take this element alone")


@enricher(
    "fetch_screenshot", applies_to=["Url", "Webpage"], produces=["Webpage"], params=ScreenshotParams, exposure="target"
)
async def fetch_screenshot(node: Subject, params: ScreenshotParams, ctx: Context) -> AsyncIterator[Claim]:
    """Take a picture of the whole page, as a reader would see it.

    A very tall page gives several pictures, from top to bottom.
    """
    visit = await ctx.render(
        PageRequest(
            node.url,
            wait=params.wait,
            wait_for=params.wait_for or None,
            consent=params.consent,
            screenshot=Screenshot(full_page=params.full_page, selector=params.selector or None),
            resources=False,
        )
    )
    for claim in await capture_claims(visit, node, ctx):
        yield claim
    if not visit.capture("screenshot"):
        why = [message("extract.is_download")] if visit.capture("file") else list(visit.warnings)
        failure = message("extract.no_screenshot") if why else message("extract.screenshot_too_slow")
        raise TaskError(Outcome.FAILED, joined(failure, *why), keep=True)
