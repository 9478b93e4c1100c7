from collections.abc import AsyncIterator, Iterator
from urllib.parse import quote

from graph_explorer import (
    ApiKey,
    Claim,
    Configuration,
    Context,
    JsonReply,
    Outcome,
    Subject,
    TaskError,
    Value,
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
    parts,
)
from graph_explorer.enrichers._registers.subjects import family, field_text, field_values

_SERVICE = CreditedService(
    "opensanctions",
    "OpenSanctions",
    "https://api.opensanctions.org",
    credit="OpenSanctions, CC BY-NC 4.0",
    key=ApiKey(prefix="ApiKey ", required=False),  # a yente server of one's own needs none
    delay_s=0.2,
    retry=False,  # HTTP 429 lasts until next month
)
_THRESHOLD = 0.5  # the service's default of 0.7 hides candidates that are worth a look
_ASKED = {
    "Person": {"birthDate": "birth_date", "nationality": "nationality", "passportNumber": "passport_number"},
    "Organization": {"jurisdiction": "jurisdiction", "registrationNumber": "registry_number", "leiCode": "lei"},
}
# The property that nests a link, the relation, the link's property for its other end, and whether that end is first.
_LINKS = (
    ("ownershipAsset", "owns", "owner", True),
    ("ownershipOwner", "owns", "asset", False),
    ("directorshipOrganization", "officer_of", "director", True),
    ("directorshipDirector", "officer_of", "organization", False),
    ("familyPerson", "relative_of", "relative", False),
    ("familyRelative", "relative_of", "person", True),
)
_LINK_FIELDS = {"share": "percentage", "start": "startDate", "end": "endDate"}
_SANCTION_FIELDS = {"authority": "authority", "program": "program", "start": "startDate", "end": "endDate"}


def _check(_params: NameSearchParams, configuration: Configuration) -> None:
    address, key = _SERVICE.settings
    if address.value(configuration).rstrip("/") == _SERVICE.url:
        key.require(configuration, "lookup_opensanctions")


@enricher(
    "lookup_opensanctions",
    applies_to=["Organization", "Person"],
    produces=["Organization", "Person"],
    params=NameSearchParams,
    exposure="third_party",
    settings=[_SERVICE],
    check=_check,
)
async def lookup_opensanctions(node: Subject, params: NameSearchParams, ctx: Context) -> AsyncIterator[Claim]:
    """Read sanctions, owners and officers at OpenSanctions by an `opensanctions_id`, or search for a name."""
    claims: list[Claim] = []
    if not (entity_id := field_text(node, "opensanctions_id")):
        hits = [_entry(each).candidate(listed=_is_listed(each)) for each in await _match(ctx, node, params.hits)]
        claims += candidates(ctx, _SERVICE, node, hits, params.hits)
    elif (record := await _SERVICE.find(ctx, f"/entities/{quote(entity_id, safe='')}")) is None:
        no_record(ctx, _SERVICE, entity_id)
    else:
        claims = [*_entry(record).facts_of(node), *_nested(record["properties"])]
    for claim in claims:
        yield claim


async def _match(ctx: Context, node: Subject, limit: int) -> JsonReply:
    schema = family(node, ctx)
    known = {name: values for name, field in _ASKED[schema].items() if (values := field_values(node, field))}
    query = {"schema": schema, "properties": {"name": [node.label, *field_values(node, "aliases")], **known}}
    options = {"limit": limit, "threshold": _THRESHOLD}
    answer = (await _SERVICE.ask(ctx, "/match/default", options, json={"queries": {"q1": query}}))["responses.q1"]
    if answer["status"].value not in (None, 200):
        raise TaskError(Outcome.FAILED, message("register.partial_search", service=_SERVICE.name))
    return answer["results"].expect(list)


def _is_listed(entity: JsonReply) -> bool:
    """The database also holds officials, and the relatives and companies of listed people."""
    return any(
        each.text in ("sanction", "debarment", "export.control", "wanted") for each in entity["properties.topics"]
    )


def _entry(entity: JsonReply) -> RegisterEntry:
    stated, name = entity["properties"], entity["caption"].expect(str)
    fields: CitedFields = {
        "name": name,
        "aliases": [
            each for kind in ("name", "alias", "previousName") for each in stated[kind] if each.text != name.text
        ],
        **parts(entity, opensanctions_id="id", opensanctions_datasets="datasets"),
        # The lists give numbers of many registers without saying which, so none of them identifies a company.
        **parts(stated, topics="topics", registered_as="registrationNumber", addresses="address"),
    }
    names = {
        "birth_date": "birthDate",
        "passport_number": "passportNumber",
        "tax_number": "taxNumber",
        "lei": "leiCode",
    }
    names |= {"wikidata_id": "wikidataId", "nationality": "nationality", "country": "country", "gender": "gender"}
    for field, values in parts(stated, **names).items():
        fields[field] = each[0] if len(each := list(values)) == 1 else each
    if len(places := list(stated["jurisdiction"])) == 1:
        fields["jurisdiction"] = places[0]
    kind = {"Person": "Person", "LegalEntity": None}.get(entity["schema"].text, "Organization")
    return RegisterEntry(_SERVICE, kind, entity["id"].expect(str).text, entity, fields)


def _nested(properties: JsonReply) -> Iterator[Claim]:
    """A property's values mix ids and whole entities. An id alone says too little to become a node."""
    for sanction in properties["sanctions"]:
        if about := _first_values(sanction, _SANCTION_FIELDS):
            yield Value("sanctions", about, sanction.citation, many=True)
    for name, relation, end, to_target in _LINKS:
        for link in properties[name]:
            about = _first_values(link, _LINK_FIELDS | {"role": "relationship" if "family" in name else "role"})
            for other in link["properties"][end]:
                if other["caption"] and other["schema"].text not in ("Security", "Vessel", "Airplane", "RealEstate"):
                    yield from _entry(other).linked(relation, to_target=to_target, cited=link, **about)


def _first_values(entity: JsonReply, names: dict[str, str]) -> dict[str, str]:
    return {field: text for field, name in names.items() if (text := entity["properties"][name][0].text)}
