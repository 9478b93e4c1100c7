from collections.abc import AsyncIterator
from urllib.parse import urlsplit

from graph_explorer import Claim, Context, Link, Params, Ref, Subject, enricher, message
from graph_explorer.parsers import held_domain, normalise_host, normalise_url


@enricher(
    "extract_domain",
    applies_to=["Url", "Webpage", "Email", "Domain"],
    produces=["Domain", "IPAddress"],
    exposure="offline",
)
async def extract_domain(node: Subject, params: Params, ctx: Context) -> AsyncIterator[Claim]:
    """Link an address to its registrable domain, by the public suffix list."""
    is_url = ctx.types.is_a(node.type, "Url")
    value = node.url if is_url else str(node.metadata[ctx.types[node.type].value_field])
    host = normalise_host((urlsplit(normalise_url(value)).hostname or "") if is_url else value.rpartition("@")[2])
    if ":" in host or host.rpartition(".")[2].isdigit():
        yield Link(None, "hosted_at", Ref("IPAddress", host), None)
    elif (domain := held_domain(host)) is None:
        ctx.nothing_there(message("lookup.no_domain", host=host))
    elif domain == host and ctx.types.is_a(node.type, "Domain"):
        ctx.nothing_there(message("lookup.already_domain", host=host))
    else:
        yield Link(None, "in_domain", Ref("Domain", domain), None)
