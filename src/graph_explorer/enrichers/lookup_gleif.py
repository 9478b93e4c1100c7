import re
from collections.abc import AsyncIterator

from graph_explorer import Claim, Context, JsonReply, Outcome, Subject, TaskError, Value, enricher, message, parsers
from graph_explorer.enrichers._registers.entries import (
    CitedFields,
    CreditedService,
    RecordListParams,
    RegisterEntry,
    candidates,
    no_record,
    one_line,
    parts,
    reworded,
)
from graph_explorer.enrichers._registers.subjects import field_text, field_values

_GLEIF = CreditedService(
    "gleif",
    "GLEIF",
    "https://api.gleif.org/api/v1",
    credit="Global Legal Entity Identifier Foundation (GLEIF), CC0",
    headers={"Accept": "application/vnd.api+json"},
    errors=["errors"],
)
_LEI = re.compile(r"[A-Z0-9]{18}[0-9]{2}")
_NATIONAL_AUTHORITIES = {"RA000585", "RA000586", "RA000587", "RA000189", "RA000192"}  # of the UK and of France
_BASIS = "accounting consolidation"  # all that GLEIF means by a parent; it gives no share


@enricher(
    "lookup_gleif",
    applies_to=["Organization"],
    produces=["Organization"],
    params=RecordListParams,
    exposure="third_party",
    settings=[_GLEIF],
)
async def lookup_gleif(node: Subject, params: RecordListParams, ctx: Context) -> AsyncIterator[Claim]:
    """Read a company's record, parents and subsidiaries at GLEIF by its `lei`, or search for its name."""
    if not (lei := _lei_of(node)):
        found = await _GLEIF.ask(ctx, "/lei-records", {"filter[fulltext]": node.label, "page[size]": params.hits})
        hits = [_entry(each).candidate() for each in found["data"].expect(list)]
        for hit in candidates(ctx, _GLEIF, node, hits, params.hits):
            yield hit
        return
    path = f"/lei-records/{lei}"
    if (reply := await _GLEIF.find(ctx, path)) is None:
        no_record(ctx, _GLEIF, lei)
        return
    record = reply["data"]
    claims: list[Claim] = [*_entry(record, is_target=True).facts_of(node)]
    # An ultimate parent owns through the direct one, so a second `owns` link would count its holding twice.
    for level, relation in (("direct", "owns"), ("ultimate", "ultimate_parent_of")):
        links = record[f"relationships.{level}-parent.links"]
        if "reporting-exception" in links:
            if excuse := await _GLEIF.find(ctx, f"{path}/{level}-parent-reporting-exception"):
                reason = excuse["data.attributes.reason"].expect()
                claims.append(Value(f"{level}_parent_exception", reason.value, reason.citation))
        elif links and (parent := await _GLEIF.find(ctx, f"{path}/{level}-parent")):
            claims += _entry(parent["data"]).linked(relation, to_target=True, basis=_BASIS)
    if record["relationships.direct-children"]:
        first = await _GLEIF.find(ctx, f"{path}/direct-children", {"page[size]": min(params.limit, 200)})
        async for child in _GLEIF.records(ctx, first, "data", next_page=_next_page, limit=params.limit):
            claims += _entry(child).linked("owns", to_target=False, basis=_BASIS)
    for claim in claims:
        yield claim


def _lei_of(node: Subject) -> str:
    stated = parsers.plain_number(field_text(node, "lei")).removeprefix("LEI")
    if stated and not _LEI.fullmatch(stated):
        raise TaskError(Outcome.FAILED, message("register.bad_number", field="lei", number=field_text(node, "lei")))
    others = [*map(parsers.plain_number, field_values(node, "registry_number")), node.label]
    return stated or next(filter(_LEI.fullmatch, others), "")


def _next_page(reply: JsonReply, _count: int) -> dict[str, int] | None:
    page, last = (reply[f"meta.pagination.{each}"].expect(int).value for each in ("currentPage", "lastPage"))
    return {"page[number]": page + 1} if page < last else None


def _entry(record: JsonReply, *, is_target: bool = False) -> RegisterEntry:
    """Any entry but the target's becomes a node of its own, which its `registry_number` identifies."""
    attributes, entity = record["attributes"], record["attributes.entity"]
    lei, name, number = attributes["lei"].expect(str), entity["legalName.name"].expect(str), entity["registeredAs"]
    others = [*entity["otherNames"], *entity["transliteratedOtherNames"]]
    english = (each["name"] for each in others if each["language"].text == "en" and "ALTERN" in each["type"].text)
    shown = name if re.search("[A-Za-z]{3}", name.text) else next(english, name)
    # The number may be a charity's or a fund's. A German one is unique only within its court, as `ocid` shows.
    in_company_register = parsers.plain_number(attributes["ocid"].text.partition("/")[2])
    is_unique = entity["registeredAt.id"].text in _NATIONAL_AUTHORITIES or (
        in_company_register == parsers.plain_number(number.text)
    )
    fields: CitedFields = {
        "name": shown,
        "aliases": [each for each in (name, *(other["name"] for other in others)) if each.text != shown.text],
        "lei": lei,
        "registry_number" if is_unique or (in_company_register and is_target) else "registered_as": number,
        "address": one_line(entity["legalAddress"], ("addressLines", "postalCode", "city", "country")),
        "headquarters": one_line(entity["headquartersAddress"], ("addressLines", "postalCode", "city", "country")),
        "status": reworded(entity["status"], entity["status"].text.lower()),
        **parts(entity, jurisdiction="jurisdiction", successor_lei="successorEntity.lei"),
        **parts(attributes, lei_status="registration.status", opencorporates_id="ocid"),
    }
    return RegisterEntry(_GLEIF, "Organization", lei.text, record, fields)
