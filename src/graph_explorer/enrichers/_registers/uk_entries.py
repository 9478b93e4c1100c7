"""Reading the companies, officers and controlling persons in the replies of Companies House."""

import re
from collections.abc import Iterator

from graph_explorer import ApiKey, Claim, JsonReply, parsers
from graph_explorer.enrichers._registers.entries import (
    CitedFields,
    CreditedService,
    RegisterEntry,
    one_line,
    parts,
    reworded,
)

COMPANIES_HOUSE = CreditedService(
    "companies_house",
    "Companies House",
    "https://api.company-information.service.gov.uk",
    credit="Companies House. Contains public sector information licensed under the Open Government Licence v3.0",
    key=ApiKey(basic=True),
    delay_s=0.6,  # 600 requests in five minutes
    retry=False,  # HTTP 429 lasts for the rest of those minutes, and asking on can bring a ban
    errors=["errors", "error"],
    check_path="/search/companies?q=harbour&items_per_page=1",
)
_ADDRESS = ("premises", "address_line_1", "address_line_2", "locality", "region", "postal_code", "country")
_SHARE = re.compile(r"(?:ownership-of-shares|share-surplus-assets)-(?:(\d+)-to-(\d+)|more-than-(\d+))-percent")
_SEVERAL_REGISTERS = ("", "DE", "US", "CA", "AE")  # a number alone names no single company there


def padded(number: str) -> str:
    """The register knows a number only in eight characters, as in SC045439. Returns "" for anything else."""
    found = re.fullmatch(r"([A-Z]{0,2})(\d[0-9A-Z]*)", number)
    return found[1] + found[2].zfill(8 - len(found[1])) if found and len(number) <= 8 else ""


def company(record: JsonReply) -> RegisterEntry:
    """Reads a company's profile, a hit of a search, or the company of an appointment."""
    number, name = record["company_number"].expect(str), (record["company_name"] or record["title"]).expect(str)
    fields: CitedFields = {
        "name": reworded(name, " ".join(name.text.split())),
        "aliases": [each["name"] for each in record["previous_company_names"]],
        "registry_number": number,
        "jurisdiction": reworded(number, "GB"),
        "legal_form": record["type"] or record["company_type"],
        "address": one_line(record["registered_office_address"] or record["address"], _ADDRESS),
        **parts(record, status="company_status", incorporation_date="date_of_creation", sic_codes="sic_codes"),
        **parts(record, dissolution_date="date_of_cessation"),
    }
    return RegisterEntry(COMPANIES_HOUSE, "Organization", number.text, record, fields)


def officer(record: JsonReply) -> RegisterEntry:
    """Reads an item of a company's officers, a hit of a search, or the head of a list of appointments."""
    link, name = record["links.officer.appointments"] or record["links.self"], record["name"] or record["title"]
    officer_id = reworded(link, link.expect(str).text.removesuffix("/appointments").rpartition("/")[2])
    surname, *others = (each.strip() for each in name.expect(str).text.split(","))
    role = record["officer_role"].text
    # Old nominee companies have a person's role, but only people are listed as "SURNAME, Forename".
    is_company = "corporate" in role or record["identification"] or (role and not (others or record["date_of_birth"]))
    fields = _party(record) | {"companies_house_officer_id": officer_id}
    fields["name"] = name if is_company else reworded(name, " ".join((*others[:1], surname)))
    return RegisterEntry(COMPANIES_HOUSE, "Organization" if is_company else "Person", officer_id.text, record, fields)


def appointment(other: RegisterEntry, record: JsonReply, *, to_target: bool) -> Iterator[Claim]:
    role, start, end = (record[each].text for each in ("officer_role", "appointed_on", "resigned_on"))
    before = record["appointed_before"].text
    return other.linked(
        "officer_of", to_target=to_target, cited=record, role=role, start=start, end=end, appointed_before=before
    )


def control(record: JsonReply) -> Iterator[Claim]:
    """Only a holding of shares, or of a partnership's assets, is ownership. Votes and influence are control."""
    is_person = record["kind"].text.startswith("individual")
    name = record["name"].expect(str)
    untitled = " ".join(
        filter(None, (record[f"name_elements.{each}"].text for each in ("forename", "middle_name", "surname")))
    )
    fields = _party(record) | {"name": reworded(name, untitled or name.text)}
    entry_id = record["links.self"].expect(str).text
    entry = RegisterEntry(COMPANIES_HOUSE, "Person" if is_person else "Organization", entry_id, record, fields)
    natures = ", ".join(each.text for each in record["natures_of_control"])
    bounds = [int(each) for low, high, least in _SHARE.findall(natures) for each in (low or least, high or "100")]
    return entry.linked(
        "owns" if bounds else "controls",
        to_target=True,
        share=f"{min(bounds)}-{max(bounds)}%" if bounds else "",
        start=record["notified_on"].text,
        end=record["ceased_on"].text,
        control=natures,
    )


def _party(record: JsonReply) -> CitedFields:
    born, registration = record["date_of_birth"], record["identification"]
    month = f"-{born['month'].text:0>2}" if born["month"] else ""
    fields: CitedFields = {
        "birth_date": reworded(born, born["year"].text + month),
        "address": one_line(record["address"], _ADDRESS),
        **parts(record, nationality="nationality", country="country_of_residence", job_title="occupation"),
    }
    places = [registration[each].text for each in ("place_registered", "country_registered")]
    is_british = registration["identification_type"].text == "uk-limited-company"
    place = next(filter(None, map(parsers.jurisdiction_code, places)), "")
    if is_british or place[:2] == "GB" or (not place and "companies house" in places[0].lower()):
        place = "GB"
    number = registration["registration_number"]
    plain = parsers.plain_number(number.text)
    if place == "GB":  # charities and societies have numbers of other registers
        is_other_register = re.search(r"(?i)charit|mutual|financial conduct", places[0])
        plain = "" if is_other_register else padded(parsers.number_in_register(plain, "GB"))
    if plain and place not in _SEVERAL_REGISTERS:
        fields["registry_number"] = reworded(number, plain if place == "GB" else number.text)
    else:
        fields["registered_as"] = number
    return fields | {"jurisdiction": reworded(registration, place)}
