"""The columns that fill the declared fields `aliases` and `jurisdiction`, whatever their headings."""

import re

from graph_explorer.exchange.imports.tabular.columns import TableColumn
from graph_explorer.exchange.imports.tabular.headings import words_of
from graph_explorer.exchange.imports.tabular.layout import Layout
from graph_explorer.resolution.field_values import ALIASES
from graph_explorer.resolution.register_numbers import JURISDICTION

JURISDICTION_HEADING = re.compile(
    r"(?:(?:company|legal|incorporation|registration)_)?"
    r"(?:jurisdiction|jurisdiccion|juridiction|jurisdicao|giurisdizione)"
    r"(?:_code|_name|_of_\w+)?|(?:country|state|place)_of_(?:incorporation|registration)"
    r"|(?:incorporation|registration)_country|(?:incorporated|registered)_in|pais_de_(?:registro|constitucion)"
)
ALIAS_HEADING = re.compile(
    r"(?:\w+_)?(?:alias|aliases|aka|akas|a_k_a)|(?:also_)?known_as|otros_nombres"
    r"|(?:other|alternative|alternate|former|previous)_names?"
)


def standard_fields(layout: Layout) -> dict[TableColumn, tuple[str, TableColumn]]:
    """Each such column, with the field that it fills and the column of the node that has the field."""
    company = next((each for each in layout.nodes if each.type and each.type.registry_field), None)
    found: dict[TableColumn, tuple[str, TableColumn]] = {}
    for column in sorted(layout.table.columns, key=lambda each: (each.name != JURISDICTION, each.name)):
        name = "_".join(words_of(column.name)) if column.read_as == "field" else ""
        if ALIAS_HEADING.fullmatch(name):
            found[column] = ALIASES, column.owner or layout.nodes[0]
        elif JURISDICTION_HEADING.fullmatch(name):
            fills = JURISDICTION, column.owner or company or layout.nodes[0]
            if fills not in found.values():
                found[column] = fills
    return found
