import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Iterator

from pydantic import Field, field_validator

from graph_explorer import (
    Capture,
    Citation,
    Claim,
    Context,
    Found,
    Link,
    Outcome,
    Params,
    Ref,
    Subject,
    TaskError,
    Value,
    Visit,
    enricher,
    message,
    parsers,
)
from graph_explorer.enrichers._page.capture import stored_or_fetched
from graph_explorer.parsers import Mention, account_at, normalise_url

_NAMED = ("Person", "Organization", "Location")
_NAMES_TOPIC = "names"
_MOST_PLACES = 10  # cited for one node
_PLAIN_TEXT = "text/plain"


class EntityParams(Params):
    region: str | None = Field(default=None, description="The country of phone numbers with no prefix, such as ES")
    names: bool = Field(
        default=True, description="Look for people, organisations and places; the model is downloaded once"
    )

    @field_validator("region")
    @classmethod
    def _is_a_country(cls, region: str | None) -> str | None:
        from phonenumbers import SUPPORTED_REGIONS

        if region and region.upper() not in SUPPORTED_REGIONS:
            raise ValueError(message("entities.bad_region"))
        return region


@enricher(
    "extract_text_entities",
    applies_to=["Webpage", "Document", "Url", "text"],
    produces=["Email", "Phone", "Domain", "Url", "IPAddress", "Account", "Identifier", *_NAMED],
    params=EntityParams,
    exposure="target",
)
async def extract_text_entities(node: Subject, params: EntityParams, ctx: Context) -> AsyncIterator[Claim]:
    """Find names, addresses, phones, handles, IBANs, tax numbers and wallets in a text.

    Reads the stored capture. Only a page that has none is fetched.
    """

    if ctx.types.is_a(node.type, "text"):
        main, margins = [ctx.keep("text", f"urn:gx:{node.id}", str(node.metadata["text"]).encode(), _PLAIN_TEXT)], []
    else:
        visits, claims = await stored_or_fetched(node, ctx)
        for claim in claims:
            yield claim
        main = [kept for visit in visits if (kept := visit.capture("text"))]
        margins = [kept for visit in visits if (kept := await _outside_main_text(visit, ctx))]
    if not main + margins:
        raise TaskError(Outcome.FAILED, message("entities.no_text", node=node.label))
    seen: Counter[Ref] = Counter()
    national = 0
    for capture in main + margins:
        text = ctx.read(capture).decode()
        names = await _names(text, node, ctx) if params.names and capture in main else []
        national += parsers.count_national_phones(text)
        for mention in await asyncio.to_thread(parsers.find_mentions, text, params.region, names):
            for claim in _claims(mention, capture, seen):
                yield claim
    if national and not params.region:
        ctx.warn(message("entities.national_phones", count=national))
    if not seen:
        ctx.nothing_there(message("entities.none"))


async def _outside_main_text(visit: Visit, ctx: Context) -> Capture | None:
    """Headers and footers are no part of the main text, yet they are where a site gives its contacts."""

    if (dom := visit.capture("dom")) is None:
        return None
    known = set(ctx.read(main).decode().splitlines()) if (main := visit.capture("text")) else set()
    lines = await asyncio.to_thread(lambda: parsers.text_lines(parsers.parse_html(ctx.read(dom))))
    rest = "\n".join(line for line in lines if line not in known)
    return ctx.keep("text", dom.url, rest.encode(), _PLAIN_TEXT) if rest else None


async def _names(text: str, node: Subject, ctx: Context) -> list[Mention]:

    async with ctx.alone("entity model"):
        language = str(node.metadata.get("language") or "")
        names = await asyncio.to_thread(parsers.find_names, text, language, ctx.names_models())
    for gap in names.gaps:
        ctx.warn(gap)
    if names.models:
        ctx.looked_for(_NAMES_TOPIC)
        ctx.say(message("entities.recognised_by", models=names.models))
    return names.mentions


def _claims(mention: Mention, capture: Capture, seen: Counter[Ref]) -> Iterator[Claim]:
    citation = Citation(capture, f"chars {mention.start}-{mention.end}")
    topic = _NAMES_TOPIC if mention.type in _NAMED else ""
    found = Ref(mention.type, mention.value)
    seen[found] += 1
    if seen[found] > 1:
        yield from [Found(found, citation, topic)] if seen[found] <= _MOST_PLACES else []
        return
    yield Link(None, "mentions", found, citation, topic=topic)
    yield from (Value(name, value, citation, found) for name, value in mention.fields.items())
    if mention.type == "Url" and (account := account_at(normalise_url(mention.value))):
        yield Link(None, "mentions", Ref("Account", account), citation)
