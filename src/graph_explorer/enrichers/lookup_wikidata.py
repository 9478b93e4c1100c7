import re
from collections.abc import AsyncIterator
from dataclasses import replace

from graph_explorer import Claim, Configuration, Context, JsonReply, Outcome, Subject, TaskError, enricher, message
from graph_explorer.enrichers._registers import wikidata_statements as read
from graph_explorer.enrichers._registers.entries import (
    CitedFields,
    CreditedService,
    NameSearchParams,
    RegisterEntry,
    candidates,
    no_record,
    parts,
    reworded,
)
from graph_explorer.enrichers._registers.identification import contact_setting, identifying_headers
from graph_explorer.enrichers._registers.subjects import field_text

_WIKIDATA = CreditedService(
    "wikidata", "Wikidata", "https://www.wikidata.org/w/api.php", credit="Wikidata, CC0", errors=["error"]
)
_CONTACT = contact_setting("wikidata_contact", "Wikidata", required=False)
_IDS_PER_CALL = 50
_VALUES = {"birth_date": "P569", "death_date": "P570", "incorporation_date": "P571", "url": "P856", "lei": "P1278"}
_VALUES |= {"cik": "P5531", "siren": "P1616", "opensanctions_id": "P10632"}
_LABELLED = {"nationality": "P27", "country": "P17", "gender": "P21", "occupations": "P106", "positions": "P39"}
# The relation, the role, whether the other item is the link's source, and its type if the property implies one.
_LINKS = {
    "P127": ("owns", "", True, None),
    "P749": ("parent_of", "", True, "Organization"),
    "P355": ("parent_of", "", False, "Organization"),
    "P169": ("officer_of", "chief executive", True, "Person"),
    "P488": ("officer_of", "chair", True, "Person"),
    "P3320": ("officer_of", "board member", True, "Person"),
    "P108": ("worked_at", "", False, "Organization"),
    "P22": ("relative_of", "father", True, "Person"),
    "P25": ("relative_of", "mother", True, "Person"),
    "P26": ("relative_of", "spouse", True, "Person"),
    "P40": ("relative_of", "child", True, "Person"),
    "P3373": ("relative_of", "sibling", True, "Person"),
}


def _check(_params: NameSearchParams, configuration: Configuration) -> None:
    identifying_headers(_CONTACT, configuration)


@enricher(
    "lookup_wikidata",
    applies_to=["Organization", "Person"],
    produces=["Organization", "Person"],
    params=NameSearchParams,
    exposure="third_party",
    settings=[_WIKIDATA, _CONTACT],
    check=_check,
)
async def lookup_wikidata(node: Subject, params: NameSearchParams, ctx: Context) -> AsyncIterator[Claim]:
    """Read dates, numbers, owners, officers and relatives at Wikidata by a `wikidata_id`, or search for a name."""
    claims: list[Claim] = []
    if not (written := field_text(node, "wikidata_id")):
        found = await _ask(ctx, action="wbsearchentities", search=node.label, language="en", limit=str(params.hits))
        things = (
            each for each in found["search"].expect(list) if "disambiguation page" not in each["description"].text
        )
        claims += candidates(ctx, _WIKIDATA, node, [_hit(each).candidate() for each in things], params.hits)
    elif not (item_id := re.fullmatch(r"(?:.*/)?(Q\d+)", written.upper())):
        raise TaskError(Outcome.FAILED, message("register.bad_number", field="wikidata_id", number=written))
    elif items := await _items(ctx, [item_id[1]], "labels|aliases|descriptions|claims"):
        claims = await _facts(ctx, node, next(iter(items.values())))  # a redirect answers with another id
    else:
        no_record(ctx, _WIKIDATA, item_id[1])
    for claim in claims:
        yield claim


async def _ask(ctx: Context, **query: str) -> JsonReply:
    async with ctx.alone("wikidata"):  # it asks for one request at a time
        headers = identifying_headers(_CONTACT, ctx.configuration)
        visit = await _WIKIDATA.fetch(ctx, "", query | {"format": "json"}, headers=headers)
    reply = replace(_WIKIDATA, errors=()).read(ctx, visit)
    is_unknown_id = reply["error.code"].text == "no-such-entity" and "|" not in query.get("ids", "|")
    return reworded(reply, {"entities": {}}) if is_unknown_id else _WIKIDATA.read(ctx, visit)


async def _items(ctx: Context, ids: list[str], props: str) -> dict[str, JsonReply]:
    items, ids = {}, list(dict.fromkeys(ids))
    for start in range(0, len(ids), _IDS_PER_CALL):
        reply = await _ask(ctx, action="wbgetentities", ids="|".join(ids[start : start + _IDS_PER_CALL]), props=props)
        entities = reply["entities"].expect(dict)
        for item in (entities[each] for each in entities.value if "missing" not in entities[each]):
            items[item["redirects.from"].text or item["id"].expect(str).text] = item
    return items


def _hit(hit: JsonReply) -> RegisterEntry:
    fields = parts(hit, wikidata_id="id", description="description", aliases="aliases")
    return RegisterEntry(_WIKIDATA, None, hit["id"].expect(str).text, hit, fields | {"name": hit["label"]})


def _entry(item: JsonReply, kind: str | None, **more: JsonReply | list[JsonReply]) -> RegisterEntry:
    fields: CitedFields = {"name": read.label_of(item), "wikidata_id": item["id"], **more}
    return RegisterEntry(_WIKIDATA, kind, item["id"].text, item, fields)


async def _facts(ctx: Context, node: Subject, item: JsonReply) -> list[Claim]:
    def ids_in(*props: str) -> list[str]:
        return [read.value_of(each["mainsnak"]).text for prop in props for each in read.statements(item, prop)]

    # Statements hold only ids. Whole items are large, so only an owner's is read, to learn whether it is a person.
    others = await _items(ctx, ids_in(*_LABELLED.values(), *_LINKS), "labels")
    others |= await _items(ctx, ids_in("P127"), "labels|claims")
    fields: CitedFields = {"description": item["descriptions.en.value"]}
    fields["aliases"] = [each["value"] for each in item["aliases.en"]]
    for field, prop in (_VALUES | _LABELLED).items():
        values = [read.value_of(each["mainsnak"]) for each in read.best_statements(item, prop)]
        if field in _LABELLED:
            values = [reworded(each, read.label_of(others[each.text]).text) for each in values if each.text in others]
        fields[field] = values[0] if len(values) == 1 else values
    claims: list[Claim] = [*_entry(item, None, **fields).facts_of(node)]
    for prop, (relation, role, to_target, kind) in _LINKS.items():
        for statement in read.statements(item, prop):
            if other := others.get(read.value_of(statement["mainsnak"]).text):
                entry = _entry(other, kind or ("Person" if read.is_human(other) else "Organization"))
                name = f"formerly_{relation}" if read.has_undated_end(statement) else relation
                claims += entry.linked(
                    name, to_target=to_target, cited=statement, role=role, **read.link_fields(statement)
                )
    return claims
