"""The columns that fill declared fields, such as `birth_date` and `jurisdiction`, whatever their headings."""

import re
from typing import Any

from graph_explorer.exchange.imports.tabular.columns import TableColumn
from graph_explorer.exchange.imports.tabular.headings import stem, words_of
from graph_explorer.exchange.imports.tabular.layout import Layout
from graph_explorer.resolution.field_values import ALIASES, BIRTH_DATE, ENTITY_FAMILIES, exact_date
from graph_explorer.resolution.register_numbers import JURISDICTION

JURISDICTION_HEADING = re.compile(
    r"(?:(?:company|legal|incorporation|registration)_)?"
    r"(?:jurisdiction|jurisdiccion|juridiction|jurisdicao|giurisdizione)"
    r"(?:_code|_name|_description|_of_\w+)?|(?:country|state|place)_of_(?:incorporation|registration)"
    r"|(?:incorporation|registration)_country|(?:incorporated|registered)_in|pais_de_(?:registro|constitucion)"
)
ALIAS_HEADING = re.compile(
    r"(?:\w+_)?(?:alias|aliases|aka|akas|a_k_a)|(?:also_|formerly_)?known_as|trading_(?:as|names?)|otros_nombres"
    r"|(?:other|alternative|alternate|former|previous)_names?"
)
# These are matched with no spaces, so that `CompanyNumber` is `Company number`.
_HEADINGS = {
    BIRTH_DATE: re.compile(
        r"dob|born|(?:(?:date|year)of)?birth(?:date|day|year)?|(?:fecha|data|date)(?:de|di)?"
        r"(?:nacimiento|nascimento|naissance|nascita)|geburtsdatum"
    ),
    "address": re.compile(
        r"(?:company|business|legal|postal|registered)?(?:office)?address(?:infull)?|registeredoffice"
        r"|direccion|domicilio(?:social)?|adresse|siegesocial|anschrift"
    ),
    "registry_number": re.compile(
        r"(?:company)?(?:company|reg|register|registered|registry|registration)(?:number|no|nr)|crn|kvknummer"
    ),
}
_FAMILIES = {ALIASES: ENTITY_FAMILIES, BIRTH_DATE: ("Person",)}


def standard_fields(layout: Layout) -> dict[TableColumn, tuple[str, TableColumn]]:
    """Each such column, with the field that it fills and the column of the node that has the field."""
    company = next((each for each in layout.nodes if each.type and each.type.registry_field), None)
    person = next((each for each in layout.nodes if each.type and each.type.family == "Person"), None)
    owners = {JURISDICTION: company, "registry_number": company, BIRTH_DATE: person}

    def fills(column: TableColumn, field: str) -> tuple[str, TableColumn]:
        return field, column.owner or owners.get(field) or layout.nodes[0]

    taken = {fills(each, each.name) for each in layout.table.columns if each.name in _HEADINGS}
    found: dict[TableColumn, tuple[str, TableColumn]] = {}
    for column in sorted(layout.table.columns, key=lambda each: (each.name != JURISDICTION, each.name)):
        if (field := _field_of(column)) and (field == ALIASES or fills(column, field) not in taken):
            found[column] = fills(column, field)
            taken.add(found[column])
    return found


def families_with(field: str) -> tuple[str, ...]:
    return _FAMILIES.get(field, ("Organization",))


def standard_cell(field: str, column: TableColumn, text: str) -> Any:
    """A birth date is stored in ISO form. The other fields are names and codes, which stay as typed."""
    if field != BIRTH_DATE:
        return text
    value = str(column.value(text))
    return exact_date(value) or value


def _field_of(column: TableColumn) -> str | None:
    if column.read_as not in ("field", "date", "number"):
        return None
    words = words_of(column.name)
    if column.read_as == "field" and ALIAS_HEADING.fullmatch("_".join(words)):
        return ALIASES
    if column.read_as == "field" and JURISDICTION_HEADING.fullmatch("_".join(words)):
        return JURISDICTION
    own_words = [each for each in words if not column.owner or each != stem(column.owner.heading)]  # `Director DOB`
    names = "".join(words), "".join(own_words)
    return next((field for field, heading in _HEADINGS.items() if any(map(heading.fullmatch, names))), None)
