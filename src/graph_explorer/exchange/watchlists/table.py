"""A spreadsheet as a watchlist: one entry in each row, with its fields recognised by their headings."""

import re
from collections import defaultdict
from collections.abc import Iterator

from graph_explorer.exchange.imports.input_file import InputFile
from graph_explorer.exchange.imports.items import ImportNotes, ImportOptions
from graph_explorer.exchange.imports.tabular.cells import NOTHING
from graph_explorer.exchange.imports.tabular.columns import TableColumn
from graph_explorer.exchange.imports.tabular.headings import field_name, suggested, words_of
from graph_explorer.exchange.imports.tabular.standard_fields import ALIAS_HEADING, JURISDICTION_HEADING
from graph_explorer.exchange.imports.tabular.table import ParsedTable, read_tables
from graph_explorer.exchange.imports.tabular.values import is_company_name
from graph_explorer.exchange.watchlists.ftm import SCHEMA_FAMILIES
from graph_explorer.exchange.watchlists.reading import ListReading, birth_dates, entry_fields
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.resolution.matching.entity import Family, as_family
from graph_explorer.store.watchlists.records import ListEntry

_HEADINGS = {
    "id": r"id|uid|ref|reference(?:_number|_no)?|referencia|(?:entry|entity|list|unique|record)_(?:id|number|no)",
    "aliases": ALIAS_HEADING.pattern,
    "jurisdiction": JURISDICTION_HEADING.pattern,
    "birth_place": r"\w*(?:place|country|city|town|lugar|lieu)\w*(?:birth|nacimiento|naissance)"
    r"|birth_?(?:place|country)",
    "birth_date": r"d_?o_?b|born|\w*(?:birth|nacimiento|naissance|nascimento|nascita)\w*|geburts(?:datum|jahr|tag)",
    "middle_name": r"middle(?:_?names?)?|patronymic|segundo_nombre",
    "nationality": r"nationalit(?:y|ies|e|at)|citizenships?|nacionalidade?|staatsangehorigkeit",
    "country": r"countr(?:y|ies)(?:_code)?|pais|pays|land|paese",
    "gender": r"gender|sex|sexo|sexe|genero|geschlecht",
    "lei": r"lei(?:_code)?",
    "passport_number": r"(?:passports?|pasaporte|passeport)(?:_number|_no)?",
    "id_number": r"(?:national_)?id_(?:number|no)|national_id|dni|cedula|identifiers",
    "tax_number": r"(?:tax|vat)(?:_id|_number|_no)?|nif|inn|tin",
    "imo_number": r"imo(?:_number|_no)?",
}
_NAME_ROLES = ("name", "Person", "Organization", "first_name", "last_name")
_FIELD_ROLES = {*_HEADINGS, *_NAME_ROLES, "type", "registry_number"}
_KINDS: dict[str, Family | None] = {
    **SCHEMA_FAMILIES,
    "individual": "Person",
    "natural_person": "Person",
    "entity": "Organization",
}
_MOST_OTHER_COLUMNS = 20


def table_entries(file: InputFile, reading: ListReading) -> Iterator[ListEntry]:
    remarks = ImportNotes()
    format = {"txt": "list", "xlsx": "xlsx"}.get(file.name.lower().rpartition(".")[2], "csv")
    tables = read_tables(file, format, reading.types, ImportOptions(), remarks)
    if not any(column.samples for table in tables for column in table.columns):
        return
    roles = [_about_one_party(_roles(table), reading) for table in tables]
    if not any(roles):
        headings = [each.heading for table in tables for each in table.columns]
        raise InputError(message("lists.no_name_column", file=file.name, headings=headings[:20]))
    for table, role_of in zip(tables, roles, strict=True):
        if not role_of:
            reading.gaps.append(message("lists.sheet_left_out", name=reading.name, sheet=table.sheet.name))
            continue
        sheet = f"{table.sheet.name}, " if len(tables) > 1 else ""
        for line, cells in table.rows(remarks):
            yield _entry(role_of, cells, f"{sheet}row {line}", file)
    reading.notices += remarks.warnings
    if unread := [each for each in remarks.bad_rows if each.left_out]:
        reading.gaps.append(
            message("lists.rows_left_out", name=reading.name, count=len(unread), first=unread[0].located)
        )


def _roles(table: ParsedTable) -> dict[TableColumn, str]:
    """What each column holds. It is empty if none holds names."""
    filled = [each for each in table.columns if each.samples and each.read_as != "skip"]
    roles = {each: _role(each.heading) for each in filled}
    if len(filled) == 1 and roles[filled[0]] not in _NAME_ROLES:
        return {filled[0]: "name"}
    if "last_name" in roles.values() and "first_name" not in roles.values():  # as in `Name` and `Surname`
        roles = {column: "first_name" if role == "name" else role for column, role in roles.items()}
    if set(roles.values()).isdisjoint(_NAME_ROLES):  # as in `Entity`, or `Name of the listed party`
        likely = (each for each, role in roles.items() if role == "any" or "name" in words_of(each.heading))
        return roles | {named: "name"} if (named := next(likely, None)) else {}
    return roles


def _about_one_party(roles: dict[TableColumn, str], reading: ListReading) -> dict[TableColumn, str]:
    """A row with a company and a person, such as its director, is about whichever comes first."""
    is_company = {column: role == "Organization" for column, role in roles.items() if role in _NAME_ROLES}
    others = [column for column, each in is_company.items() if each != next(iter(is_company.values()))]
    if others:
        headings = [each.heading for each in others]
        reading.gaps.append(message("lists.columns_not_searched", name=reading.name, headings=headings))
    return roles | dict.fromkeys(others, "")


def _role(heading: str) -> str:
    words = "_".join(words_of(heading))
    known = (name for name, pattern in _HEADINGS.items() if re.fullmatch(pattern, words))
    return next(known, None) or suggested(heading) or ""


def _entry(roles: dict[TableColumn, str], cells: list[str], place: str, file: InputFile) -> ListEntry:
    values: defaultdict[str, list[str]] = defaultdict(list)
    others: dict[str, list[str]] = {}
    for column, role in roles.items():
        text = cells[column.index]
        if not text or (text.casefold() in NOTHING and role not in ("first_name", "last_name")):
            continue
        if role == "birth_date":
            converted = column.convert(text) if column.read_as == "date" and column.convert else None
            values[role] += [date for each in str(converted or text).split(";") for date in birth_dates(each)]
        elif role in _FIELD_ROLES:
            values[role] += [each.strip() for each in text.replace("|", ";").split(";")] if role != "id" else [text]
        elif len(others) < _MOST_OTHER_COLUMNS:
            others[field_name(column.heading) or column.name] = [text]
    parts = [each for role in ("first_name", "middle_name", "last_name") for each in values.pop(role, ())]
    named, people, companies = (values.pop(role, []) for role in ("name", "Person", "Organization"))
    names = [*named, *people, *([" ".join(parts)] if parts else [])]
    family = _family(values.pop("type", []), next(iter(names), ""), bool(people or parts or values["birth_date"]))
    names, id = [*(names or companies), *values.pop("aliases", ())], next(iter(values.pop("id", ())), place)
    return ListEntry(id=id, family=family, fields=entry_fields(names, values | others), file=file.sha256, locator=place)


def _family(stated: list[str], name: str, is_personal: bool) -> Family | None:
    for word in stated:
        family: Family | None = _KINDS.get(field_name(word)) or as_family(suggested(word))
        if family:
            return family
    return "Organization" if not name or is_company_name(name) else "Person" if is_personal else None
