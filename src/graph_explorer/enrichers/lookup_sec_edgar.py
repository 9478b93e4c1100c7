import re
from collections.abc import AsyncIterator
from dataclasses import replace
from itertools import islice

from pydantic import Field

from graph_explorer import (
    Claim,
    Configuration,
    Context,
    JsonReply,
    Link,
    Outcome,
    Ref,
    Subject,
    TaskError,
    Value,
    enricher,
    message,
    parsers,
)
from graph_explorer.enrichers._registers.entries import (
    CitedFields,
    CreditedService,
    NameSearchParams,
    RegisterEntry,
    candidates,
    no_record,
    one_line,
    parts,
    reworded,
)
from graph_explorer.enrichers._registers.identification import contact_setting, identifying_headers
from graph_explorer.enrichers._registers.subjects import field_text

_CREDIT = "EDGAR, US Securities and Exchange Commission, public domain"
# The two hosts share a limit of ten requests a second. The search reports its errors with HTTP 200.
_FILERS = CreditedService("sec_edgar", "SEC EDGAR", "https://data.sec.gov", credit=_CREDIT, delay_s=0.25)
_SEARCH = CreditedService(
    "sec_edgar_search", "SEC EDGAR Search", "https://efts.sec.gov", delay_s=0.25, errors=["errorType", "error"]
)
_CONTACT = contact_setting("sec_edgar_contact", "SEC EDGAR", required=True)
_SEARCH_PATH = "/LATEST/search-index"


class EdgarParams(NameSearchParams):
    limit: int = Field(default=100, ge=1, le=10_000, description="The most filings or documents to keep")
    mentions: bool = Field(default=False, description="Find the documents since 2001 that mention the name instead")


def _check(_params: EdgarParams, configuration: Configuration) -> None:
    identifying_headers(_CONTACT, configuration)


@enricher(
    "lookup_sec_edgar",
    applies_to=["Organization", "Person"],
    produces=["Url"],
    params=EdgarParams,
    exposure="third_party",
    settings=[_FILERS, _SEARCH, _CONTACT],
    check=_check,
)
async def lookup_sec_edgar(node: Subject, params: EdgarParams, ctx: Context) -> AsyncIterator[Claim]:
    """Read a filer's record and filings at the SEC by its `cik`, or search for its name."""
    headers, written = identifying_headers(_CONTACT, ctx.configuration), field_text(node, "cik")
    claims: list[Claim] = []
    if params.mentions:
        ctx.looked_for("mentions")
        claims += await _mentions(ctx, node.label, params.limit, headers)
    elif not written:
        found = _complete(ctx, await _SEARCH.ask(ctx, _SEARCH_PATH, {"keysTyped": node.label}, headers=headers))
        hits = [_hit(each).candidate() for each in found["hits.hits"].expect(list)]
        claims += candidates(ctx, _FILERS, node, hits, min(params.hits, 10))  # it never gives more
    elif not (digits := re.fullmatch(r"(?i)(?:CIK\W*)?(\d{1,10})(?:\.0)?", written)):
        raise TaskError(Outcome.FAILED, message("register.bad_number", field="cik", number=written))
    elif (record := await _FILERS.find(ctx, f"/submissions/CIK{digits[1]:0>10}.json", headers=headers)) is None:
        ctx.looked_for("record")
        no_record(ctx, _FILERS, written)
    else:
        facts = [*_filer(record).facts_of(node), *await _filings(ctx, record, params.limit, headers)]
        claims += (replace(each, topic="record") for each in facts)  # a search for mentions leaves these standing
    for claim in claims:
        yield claim


def _hit(hit: JsonReply) -> RegisterEntry:
    name, cik = hit["_source.entity"].expect(str), hit["_id"].expect().text.zfill(10)
    bare = name.text.rpartition(" (")[0] if hit["_source.tickers"] else ""  # as in "Tern Inc. (TRN)"
    fields: CitedFields = {"name": reworded(name, bare or name.text), "cik": reworded(hit["_id"], cik)}
    return RegisterEntry(_FILERS, None, cik, hit, fields)  # people are filers too


def _filer(record: JsonReply) -> RegisterEntry:
    place, tax_number = record["stateOfIncorporation"], record["ein"]
    # Two letters are a US state, so DE is Delaware. Any other place has a code with a digit.
    named = f"US-{place.text}" if place.text.isalpha() else record["stateOfIncorporationDescription"].text
    fields: CitedFields = {
        "name": record["name"].expect(str),
        "aliases": [each["name"] for each in record["formerNames"]],
        "jurisdiction": reworded(place, parsers.jurisdiction_code(named)),
        "tax_number": reworded(tax_number, parsers.plain_number(tax_number.text)),
        "address": one_line(
            record["addresses.business"],
            ("street1", "street2", "city", "stateOrCountryDescription", "zipCode", "country"),
        ),
        **parts(
            record, cik="cik", lei="lei", phone="phone", url="website", tickers="tickers", industry="sicDescription"
        ),
    }
    return RegisterEntry(_FILERS, None, record["cik"].expect().text, record, fields)


async def _filings(ctx: Context, record: JsonReply, limit: int, headers: dict[str, str]) -> list[Value]:
    """The newest filings. They come as parallel arrays, and the older ones are in further files."""
    filings: list[Value] = []
    table, older = record["filings.recent"], list(record["filings.files"])
    while True:
        numbers, room = table["accessionNumber"].expect(list), limit - len(filings)
        for row, number in enumerate(islice(numbers, room)):
            form, date, file = (table[each][row].text for each in ("form", "filingDate", "primaryDocument"))
            filing = {"form": form, "date": date, "url": _document(record["cik"].text, number.text, file)}
            filings.append(Value("filings", filing, number.citation, many=True, item_key=number.text))
        if len(numbers.value) > room or (older and len(filings) == limit):
            ctx.cut_short(message("service.limit_reached", service=_FILERS.name, limit=limit))
        if len(filings) == limit or not older:
            return filings
        table = await _FILERS.ask(ctx, f"/submissions/{older.pop(0)['name'].expect(str).text}", headers=headers)


async def _mentions(ctx: Context, name: str, limit: int, headers: dict[str, str]) -> list[Claim]:
    claims: list[Claim] = []
    phrase = '"' + name.replace('"', " ") + '"'
    while True:  # `records` would not send the contact address with later pages
        reply = _complete(
            ctx, await _SEARCH.ask(ctx, _SEARCH_PATH, {"q": phrase, "from": len(claims)}, headers=headers)
        )
        total, hits = reply["hits.total.value"].expect(int).value, reply["hits.hits"].expect(list)
        for hit in islice(hits, limit - len(claims)):
            accession, _, file = hit["_id"].expect(str).text.partition(":")
            about = {"form": hit["_source.form"].text, "filed": hit["_source.file_date"].text, "credits": _CREDIT}
            about["filer"] = "; ".join(each.text for each in hit["_source.display_names"])
            document = Ref("Url", _document(hit["_source.ciks.0"].expect().text, accession, file))
            claims.append(Link(None, "mentioned_in", document, hit.citation, about, topic="mentions"))
        if not hits or len(claims) >= min(total, limit):
            break
    if len(claims) < total:
        ctx.cut_short(message("service.limit_reached", service=_SEARCH.name, limit=len(claims)))
    elif not claims:
        ctx.nothing_there(message("register.no_hits", service=_SEARCH.name, name=name))
    return claims


def _complete(ctx: Context, reply: JsonReply) -> JsonReply:
    if reply["timed_out"].value or reply["_shards.failed"].value:
        problem = message("register.partial_search", service=_SEARCH.name)
        if not reply["hits.hits"]:
            raise TaskError(Outcome.FAILED, problem)
        ctx.cut_short(problem)
    return reply


def _document(cik: str, accession: str, file: str) -> str:
    return f"https://www.sec.gov/Archives/edgar/data/{cik.lstrip('0')}/{accession.replace('-', '')}/{file}"
