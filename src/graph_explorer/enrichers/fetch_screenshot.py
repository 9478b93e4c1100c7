from collections.abc import AsyncIterator

from pydantic import Field

from graph_explorer.enrichers._pages import VisitParams, capture_claims
from graph_explorer.model.claims import Claim
from graph_explorer.model.context import Context
from graph_explorer.model.enricher import enricher
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.requests import PageRequest, Screenshot
from graph_explorer.model.subject import Subject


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
        download = "the address is a download, which is kept as a Document."
        why = download if visit.capture("file") else " ".join(visit.warnings) or "try a larger `-p timeout_s=`."
        raise TaskError(Outcome.FAILED, f"No screenshot was taken: {why}", keep=True)
