from collections.abc import AsyncIterator
from typing import Any

from graph_explorer import (
    Claim,
    Context,
    JsonReply,
    Link,
    Outcome,
    PossibleMatch,
    Ref,
    Subject,
    TaskError,
    enricher,
    message,
)
from graph_explorer.enrichers._registers.entries import (
    CitedFields,
    CreditedService,
    NameSearchParams,
    RegisterEntry,
    candidates,
    no_record,
    reworded,
)
from graph_explorer.enrichers._registers.subjects import family, field_values

_ICIJ = CreditedService(
    "icij",
    "ICIJ Offshore Leaks",
    "https://offshoreleaks.icij.org/api/v1",
    credit="Offshore Leaks Database, International Consortium of Investigative Journalists (ICIJ), ODbL. "
    "Being listed there implies no wrongdoing",
)
_SITE = "https://offshoreleaks.icij.org"
_DETAILS = ("name", "data_source", "jurisdiction", "status", "incorporation_date", "dissolution_date", "valid_until")
_KINDS = {"Person": ("officer", "intermediary"), "Organization": ("entity", "officer", "intermediary")}


@enricher(
    "lookup_icij",
    applies_to=["Organization", "Person"],
    produces=["Url"],
    params=NameSearchParams,
    exposure="third_party",
    settings=[_ICIJ],
)
async def lookup_icij(node: Subject, params: NameSearchParams, ctx: Context) -> AsyncIterator[Claim]:
    """Search ICIJ's Offshore Leaks for a name, and read the records whose node ids are in its `icij_ids`."""
    numbers = list(dict.fromkeys(each.removesuffix(".0") for each in field_values(node, "icij_ids", "icij_id")))
    if wrong := next((each for each in numbers if not each.isdecimal()), None):
        raise TaskError(Outcome.FAILED, message("register.bad_number", field="icij_ids", number=wrong))
    missing = []
    for number in numbers:
        if record := await _ICIJ.find(ctx, f"/rest/nodes/{number}", {"renderer": "OLDB", "resolve": "true"}):
            yield Link(None, "mentioned_in", Ref("Url", f"{_SITE}/nodes/{number}"), record.citation, _details(record))
        else:
            missing.append(number)
            ctx.warn(message("register.no_record", service=_ICIJ.name, number=number))
    # The leaks often hold one party several times, so a name is searched for even when a record is known.
    hits = await _search(node, params, ctx) if any(map(str.isalpha, node.label)) or not numbers else []
    if (hits := [each for each in hits if each.entry_id not in numbers]) or not numbers:
        for hit in candidates(ctx, _ICIJ, node, hits, params.hits):
            yield hit
    elif missing == numbers:
        no_record(ctx, _ICIJ, ", ".join(missing))


async def _search(node: Subject, params: NameSearchParams, ctx: Context) -> list[PossibleMatch]:
    # Addresses crowd out the hits of a query with no type, and a list of types is ignored.
    found: list[JsonReply] = []
    for kind in _KINDS[family(node, ctx)]:
        query = {"query": node.label, "type": f"{_SITE}/schema/oldb/{kind}", "limit": params.hits}
        found += (await _ICIJ.ask(ctx, "/reconcile", json={"queries": {"q0": query}}))["q0.result"].expect(list)
    found.sort(key=lambda hit: (not hit["match"].value, -(hit["score"].value or 0)))
    return [each.candidate() for each in {entry.id: entry for entry in map(_entry, found)}.values()]


def _details(record: JsonReply) -> dict[str, Any]:
    """A leak is years old, so what it says stays on the link and does not become the node's present state."""
    stated = record["properties"].expect(dict)
    details: dict[str, Any] = {name: stated[name].text for name in _DETAILS}
    for name in ("officers", "intermediaries", "addresses"):
        details[name] = [text for each in stated[name] if (text := each["properties.name"].text)]
    return {name: value for name, value in details.items() if value} | {"credits": _ICIJ.credit}


def _entry(hit: JsonReply) -> RegisterEntry:
    number = hit["id"].expect()
    fields: CitedFields = {
        "name": hit["name"].expect(str),
        "icij_ids": [reworded(number, number.text)],  # the leaks often hold one party several times
        "icij_records": [reworded(hit, f"{hit['description'].text} {_SITE}/nodes/{number.text}".strip())],
    }
    return RegisterEntry(_ICIJ, None, number.text, hit, fields)  # an officer can be a person or a company
