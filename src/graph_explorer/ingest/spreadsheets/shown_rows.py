"""The rows of a sheet, with each cell's number format applied."""

from collections.abc import Iterator
from typing import cast

from python_calamine import CalamineSheet

from graph_explorer.ingest.spreadsheets.cell_formats import Formats
from graph_explorer.ingest.spreadsheets.number_formats import plain_text, shown_text


def shown_rows(sheet: CalamineSheet, formats: Formats) -> Iterator[list[str]]:
    """Yields every row from the sheet's first, with the columns from the first that is used."""
    if not sheet.start:
        return
    left = sheet.start[1]
    for index, values in enumerate(sheet.iter_rows()):
        if values.count("") == len(values):  # one stray cell can make a sheet of millions
            yield cast(list[str], values)
            continue
        cells = [value if isinstance(value, str) else plain_text(value) for value in values]
        for column, codes in formats.items():
            if index in codes and 0 <= column - left < len(cells):
                cells[column - left] = shown_text(values[column - left], codes[index])
        yield cells
