from collections.abc import AsyncIterator

from pydantic import Field

from graph_explorer import Claim, Context, Params, Subject, enricher


class ScreenParams(Params):
    lists: list[str] | str = Field(default=[], description="The names of the lists to search. Default: all")
    threshold: float | None = Field(default=None, ge=0.3, le=1, description="The lowest score. Default: 0.7")


@enricher("screen_lists", applies_to=["Person", "Organization", "text"], params=ScreenParams, exposure="offline")
async def screen_lists(node: Subject, params: ScreenParams, ctx: Context) -> AsyncIterator[Claim]:
    """Screen a name against the watchlists on this machine. Each hit waits for review."""
    for hit in await ctx.screen(
        node, [params.lists] if isinstance(params.lists, str) else params.lists, params.threshold
    ):
        yield hit
