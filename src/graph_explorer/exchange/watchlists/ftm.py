"""FollowTheMoney entities, in which OpenSanctions publishes its lists."""

import re
from collections.abc import Iterator

from graph_explorer.exchange.imports.ftm import entity_properties, entity_records
from graph_explorer.exchange.imports.input_file import InputFile
from graph_explorer.exchange.watchlists.reading import ListReading, entry_fields
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.folding import fold
from graph_explorer.resolution.matching.entity import Family
from graph_explorer.resolution.periods import dates_in
from graph_explorer.store.watchlists.records import ListEntry

SCHEMA_FAMILIES: dict[str, Family | None] = {
    "person": "Person",
    "legalentity": None,
    **dict.fromkeys(("organization", "company", "publicbody", "vessel", "airplane"), "Organization"),
}
_NAMES = ("name", "alias", "previousName", "abbreviation", "weakAlias")
_NAME_PARTS = ("firstName", "secondName", "middleName", "fatherName", "lastName")
_FIELDS = {
    "birth_date": ("birthDate",),
    "nationality": ("nationality", "citizenship"),
    "country": ("country", "mainCountry", "flag"),
    "jurisdiction": ("jurisdiction",),
    "gender": ("gender",),
    "registry_number": ("registrationNumber", "ogrnCode"),
    "lei": ("leiCode",),
    "passport_number": ("passportNumber",),
    "id_number": ("idNumber",),
    "tax_number": ("taxNumber", "innCode", "vatCode"),
    "imo_number": ("imoNumber",),
    "wikidata_id": ("wikidataId",),
    "topics": ("topics",),
    "program": ("programId", "program"),
}


def ftm_entries(file: InputFile, reading: ListReading) -> Iterator[ListEntry]:
    """OpenSanctions marks with `target: false` the relatives and companies that it only mentions."""
    latest, unlisted, other_kinds = "", 0, set[str]()
    for line, record in entity_records(file):
        if not isinstance(record, dict) or not record.get("schema") or record.get("id") in (None, ""):
            raise InputError(message("lists.not_an_entity", file=file.name, line=line))
        latest = max(latest, str(record.get("last_seen") or "")[:10])
        if (schema := re.sub(r"\W", "", fold(str(record["schema"])))) not in SCHEMA_FAMILIES:
            if record.get("target") is True:
                other_kinds.add(str(record["schema"])[:40])
            continue
        if record.get("target") is False:
            unlisted += 1
            continue
        given = entity_properties(record)
        names = [each for name in _NAMES for each in given.get(name, ())]
        caption, parts = str(record.get("caption") or ""), [given[each][0] for each in _NAME_PARTS if each in given]
        whole = " ".join(parts) if len(parts) > 1 or not names else None
        first = caption if caption in names else next(iter(given.get("name", ())), whole or caption)
        others = {field: [each for name in known for each in given.get(name, ())] for field, known in _FIELDS.items()}
        others["datasets"] = list(map(str, datasets)) if isinstance(datasets := record.get("datasets"), list) else []
        others["kind"] = [schema] if schema in ("vessel", "airplane") else []
        yield ListEntry(
            id=str(record["id"]),
            family=SCHEMA_FAMILIES[schema],
            fields=entry_fields([first, *names], others),
            file=file.sha256,
            locator=f"line {line}, entity {record['id']}",
        )
    reading.dates += dates_in(latest)
    if other_kinds:
        reading.notices.append(message("lists.other_kinds", file=file.name, kinds=sorted(other_kinds)[:20]))
    if unlisted:
        reading.notices.append(message("lists.not_targets", file=file.name, count=unlisted))
