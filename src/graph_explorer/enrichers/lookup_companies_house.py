from collections.abc import AsyncIterator
from urllib.parse import quote

from graph_explorer import Claim, Context, JsonReply, Subject, Value, enricher, message
from graph_explorer.enrichers._registers import uk_entries as uk
from graph_explorer.enrichers._registers.entries import RecordListParams, candidates, no_record
from graph_explorer.enrichers._registers.subjects import country_of, family, field_text, is_surely, register_number

_REGISTER = uk.COMPANIES_HOUSE
_PAGE = {"items_per_page": 100}


@enricher(
    "lookup_companies_house",
    applies_to=["Organization", "Person"],
    produces=["Organization", "Person"],
    params=RecordListParams,
    exposure="third_party",
    settings=[_REGISTER],
)
async def lookup_companies_house(node: Subject, params: RecordListParams, ctx: Context) -> AsyncIterator[Claim]:
    """Read a UK company's officers and owners, or an officer's companies, at Companies House, or search for a name."""
    is_person, officer_id = family(node, ctx) == "Person", field_text(node, "companies_house_officer_id")
    number = "" if is_person else uk.padded(register_number(node, ctx, "GB"))
    profile = await _REGISTER.find(ctx, f"/company/{number}") if number else None
    claims: list[Claim] = []
    if profile is not None:
        entry = uk.company(profile)
        if is_surely(node, [entry.name, *(each.text for each in entry.fields["aliases"])]):
            claims = [*entry.facts_of(node), *await _people(ctx, profile, number, params.limit)]
        else:
            ctx.say(message("register.other_name", service=_REGISTER.name, number=number, name=entry.name))
            claims = [entry.candidate()]
    elif number and country_of(node):
        no_record(ctx, _REGISTER, number)
    elif officer_id:
        claims = await _appointments(ctx, node, officer_id, params.limit)
    else:
        path, read = ("/search/officers", uk.officer) if is_person else ("/search/companies", uk.company)
        found = await _REGISTER.ask(ctx, path, {"q": node.label, "items_per_page": params.hits})
        hits = [read(each).candidate() for each in _items(found)]
        claims += candidates(ctx, _REGISTER, node, hits, params.hits)
    for claim in claims:
        yield claim


async def _people(ctx: Context, profile: JsonReply, number: str, limit: int) -> list[Claim]:
    async def listed(name: str) -> list[JsonReply]:
        # HTTP 404 means an empty list, unless the profile says that there is one.
        ask = _REGISTER.ask if name.replace("-", "_") in profile["links"] else _REGISTER.find
        return await _all(ctx, await ask(ctx, f"/company/{number}/{name}", _PAGE), limit)

    claims: list[Claim] = []
    for item in await listed("officers"):
        claims += uk.appointment(uk.officer(item), item, to_target=True)
    controllers = await listed("persons-with-significant-control")
    for item in controllers:
        if item["kind"].text.startswith("super-secure"):
            ctx.warn(message("register.protected_person"))
        else:
            claims += uk.control(item)
    if profile["links.persons_with_significant_control_statements"]:
        statements = await listed("persons-with-significant-control-statements")
        standing = (each["statement"] for each in statements if not each["ceased_on"])
        claims += (Value("control_statements", each.value, each.citation, many=True) for each in standing)
    if not controllers:
        ctx.say(message("register.no_controllers"))
    return claims


async def _appointments(ctx: Context, node: Subject, officer_id: str, limit: int) -> list[Claim]:
    first = await _REGISTER.find(ctx, f"/officers/{quote(officer_id, safe='')}/appointments", {"items_per_page": 50})
    if first is None:
        no_record(ctx, _REGISTER, officer_id)
        return []
    claims: list[Claim] = [*uk.officer(first).facts_of(node)]
    for item in await _all(ctx, first, limit):
        claims += uk.appointment(uk.company(item["appointed_to"]), item, to_target=False)
    return claims


async def _all(ctx: Context, first: JsonReply | None, limit: int) -> list[JsonReply]:
    def next_page(reply: JsonReply, count: int) -> dict[str, int] | None:
        return {"start_index": count} if count < reply["total_results"].expect(int).value else None

    if first is None or not _items(first):
        return []
    return [each async for each in _REGISTER.records(ctx, first, "items", next_page=next_page, limit=limit)]


def _items(reply: JsonReply) -> list[JsonReply]:
    """An empty list may come without `items`."""
    return [] if reply["total_results"].value == 0 else list(reply["items"].expect(list))
