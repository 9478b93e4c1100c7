from collections.abc import AsyncIterator

from graph_explorer import Claim, Context, Params, Subject, enricher

_TEXTS = ["Document", "Webpage"]
_ENTITIES = ["Person", "Organization", "Email", "Phone", "Identifier", "Domain", "IPAddress"]


@enricher("find_mentions", applies_to=[*_TEXTS, *_ENTITIES], default_targets=_TEXTS, exposure="offline")
async def find_mentions(node: Subject, params: Params, ctx: Context) -> AsyncIterator[Claim]:
    """Link documents and pages to the known people, companies and identifiers that they mention.

    With no target it reads all documents and pages. Uncertain mentions wait for review.
    """
    for mention in await ctx.find_mentions(node):
        yield mention
