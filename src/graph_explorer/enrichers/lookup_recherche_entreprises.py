import re
from collections.abc import AsyncIterator

from graph_explorer import Claim, Context, JsonReply, Outcome, Subject, TaskError, enricher, message, parsers
from graph_explorer.enrichers._registers.entries import (
    CitedFields,
    CreditedService,
    NameSearchParams,
    RegisterEntry,
    candidates,
    parts,
    reworded,
)
from graph_explorer.enrichers._registers.identification import USER_AGENT
from graph_explorer.enrichers._registers.subjects import country_of, field_text, is_surely, register_number

_REGISTER = CreditedService(
    "recherche_entreprises",
    "recherche-entreprises",
    "https://recherche-entreprises.api.gouv.fr",
    credit="API Recherche d'entreprises (DINUM, with data of INSEE and INPI), Licence Ouverte 2.0",
    delay_s=0.2,
    headers={"User-Agent": USER_AGENT},
    errors=["erreur"],
)
_SHORTEST_QUERY = 3
_MASK = "[NON-DIFFUSIBLE]"
_STATUSES = {"A": "active", "C": "ceased"}


@enricher(
    "lookup_recherche_entreprises",
    applies_to=["Organization"],
    produces=["Organization", "Person"],
    params=NameSearchParams,
    exposure="third_party",
    settings=[_REGISTER],
)
async def lookup_recherche_entreprises(node: Subject, params: NameSearchParams, ctx: Context) -> AsyncIterator[Claim]:
    """Read a French company's record and officers by its SIREN or SIRET, or search for its name."""
    siren = _siren_of(node, ctx)
    # The search is fuzzy even for a number, so the first hit can be another company.
    record = (
        next((each for each in await _search(ctx, siren, 25) if each["siren"].text == siren), None) if siren else None
    )
    claims: list[Claim] = []
    if record is not None:
        entry = _company(record)
        if field_text(node, "siren", "siret") or is_surely(node, [entry.name, record["nom_complet"].text]):
            claims += entry.facts_of(node)
            for item in record["dirigeants"]:
                if officer := _officer(item, siren):
                    claims += officer.linked("officer_of", to_target=True, role=item["qualite"].text)
            if record["statut_diffusion"].text not in ("", "O"):
                ctx.warn(message("register.withheld"))
        else:
            ctx.say(message("register.other_name", service=_REGISTER.name, number=siren, name=entry.name))
            claims = [entry.candidate()]
    elif siren and (country_of(node) or field_text(node, "siren", "siret")):
        ctx.nothing_there(message("register.not_in_open_data", service=_REGISTER.name, number=siren))
    elif len(node.label) < _SHORTEST_QUERY:
        raise TaskError(Outcome.FAILED, message("register.short_name", service=_REGISTER.name, count=_SHORTEST_QUERY))
    else:
        hits = [_company(each).candidate() for each in await _search(ctx, node.label, params.hits)]
        claims += candidates(ctx, _REGISTER, node, hits, params.hits)
    for claim in claims:
        yield claim


def _siren_of(node: Subject, ctx: Context) -> str:
    """A SIRET starts with the SIREN, and a VAT number ends with it. A spreadsheet drops its leading zeros."""
    number = parsers.plain_number(field_text(node, "siren", "siret")) or register_number(node, ctx, "FR")
    found = re.fullmatch(r"FR\w\w(\d{9})|[A-Z]*(\d{7,9})(?:\d{5})?", number)
    return (found[1] or found[2]).zfill(9) if found else ""


async def _search(ctx: Context, query: str, count: int) -> list[JsonReply]:
    return list((await _REGISTER.ask(ctx, "/search", {"q": query, "per_page": count}))["results"].expect(list))


def _company(record: JsonReply) -> RegisterEntry:
    siren, status = record["siren"].expect(str), record["etat_administratif"]
    fields: CitedFields = {
        "name": record["nom_raison_sociale"] or record["nom_complet"],
        "aliases": record["sigle"],
        "registry_number": siren,
        "jurisdiction": reworded(siren, "FR"),
        "status": reworded(status, _STATUSES.get(status.text, status.text)),
        **parts(record, address="siege.adresse", siret="siege.siret", legal_form="nature_juridique"),
        **parts(record, incorporation_date="date_creation", dissolution_date="date_fermeture"),
        **parts(record, activity_code="activite_principale"),
    }
    return RegisterEntry(_REGISTER, "Organization", siren.text, record, _unmasked(fields))


def _officer(record: JsonReply, siren: str) -> RegisterEntry | None:
    """People have no id in this register, so each is known by company, name and birth date."""
    is_company = record["type_dirigeant"].text == "personne morale"
    name = record["denomination"].text if is_company else f"{record['prenoms'].text} {record['nom'].text}".strip()
    if _MASK in name or not (name or record["siren"]):
        return None
    born = record["date_de_naissance"] or record["annee_de_naissance"]
    fields: CitedFields = {"name": reworded(record, name), "birth_date": born, "nationality": record["nationalite"]}
    if record["siren"]:
        fields |= {"registry_number": record["siren"], "jurisdiction": reworded(record["siren"], "FR")}
    entry_id = record["siren"].text or f"{siren} {name} {born.text}"
    return RegisterEntry(_REGISTER, "Organization" if is_company else "Person", entry_id, record, _unmasked(fields))


def _unmasked(fields: CitedFields) -> CitedFields:
    return {name: [] if any(_MASK in each.text for each in part) else part for name, part in fields.items()}
