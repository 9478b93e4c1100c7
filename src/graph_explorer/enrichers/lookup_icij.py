from collections.abc import AsyncIterator

from graph_explorer import Claim, Context, JsonReply, Link, Ref, Subject, enricher
from graph_explorer.enrichers._registers.entries import (
    CitedFields,
    CreditedService,
    NameSearchParams,
    RegisterEntry,
    candidates,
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
    """Search ICIJ's Offshore Leaks for a name, and link the node to the records in its `icij_ids`."""
    # Addresses crowd out the hits of a query with no type, and a list of types is ignored.
    found: list[JsonReply] = []
    for kind in _KINDS[family(node, ctx)]:
        query = {"query": node.label, "type": f"{_SITE}/schema/oldb/{kind}", "limit": params.hits}
        found += (await _ICIJ.ask(ctx, "/reconcile", json={"queries": {"q0": query}}))["q0.result"].expect(list)
    found.sort(key=lambda hit: (not hit["match"].value, -(hit["score"].value or 0)))
    entries = {entry.id: entry for entry in map(_entry, found)}
    accepted = [entries.pop(each) for each in field_values(node, "icij_ids", "icij_id") if each in entries]
    for entry in accepted:
        about = {"record": entry.record["description"].text, "name": entry.name, "credits": _ICIJ.credit}
        yield Link(None, "mentioned_in", Ref("Url", f"{_SITE}/nodes/{entry.id}"), entry.record.citation, about)
    if entries or not accepted:
        for hit in candidates(ctx, _ICIJ, node, [each.candidate() for each in entries.values()], params.hits):
            yield hit


def _entry(hit: JsonReply) -> RegisterEntry:
    number = hit["id"].expect()
    fields: CitedFields = {
        "name": hit["name"].expect(str),
        "icij_ids": [reworded(number, number.text)],  # the leaks often hold one party several times
        "icij_records": [reworded(hit, f"{hit['description'].text} {_SITE}/nodes/{number.text}".strip())],
    }
    return RegisterEntry(_ICIJ, None, number.text, hit, fields)  # an officer can be a person or a company
