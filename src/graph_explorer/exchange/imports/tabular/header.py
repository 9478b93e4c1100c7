"""Finding the header of a table, below whatever title stands above it."""

import re
from collections.abc import Collection, Sequence
from itertools import takewhile

from graph_explorer.exchange.imports.tabular.cells import clean
from graph_explorer.exchange.imports.tabular.headings import field_name, is_known, suggested, words_of
from graph_explorer.exchange.imports.tabular.sheets import Row
from graph_explorer.model.ids import is_id
from graph_explorer.model.recognise import recognise

ROWS_TO_SEARCH = 40
_FIGURE = re.compile(r"[-+(]?\d[\d\s.,:/()T-]*")


def find_header(rows: Sequence[Row], named: Collection[str], *, is_list: bool) -> int | None:
    """Its index in `rows`, or None when the table has none. `named` are field names that the person used."""
    filled = [[text for text in map(clean, cells) if text] for _, cells in rows]
    widths = sorted(map(len, filled))
    if not widths or (widths[-1] == 1 and not any(cells[0].strip() == "" for _, cells in rows if len(cells) > 1)):
        return _single_heading([cells[0] for cells in filled], named, is_list)
    usual = widths[len(widths) * 3 // 4]
    best, best_score, below_data = None, (0, 0), False
    for index, cells in enumerate(filled):
        known = sum(is_known(cell) or field_name(cell) in named for cell in cells)
        wide = len(cells) >= max(0.6 * usual, min(2, usual))
        has_values = any(map(_is_value, cells)) or (known < 2 and any(map(_FIGURE.fullmatch, cells)))
        may_be_header = known >= 2 or (wide and not below_data and best is None)
        if may_be_header and not has_values and (known, len(cells)) > best_score:
            best, best_score = index, (known, len(cells))
        if wide and has_values and not cells[0].endswith(":"):
            if best_score[0] >= 2:
                break
            below_data = below_data or len(cells) > 2 or any(map(_is_value, cells))
    return best


def _is_value(cell: str) -> bool:
    return recognise(cell[:2000]) != "text"


def _single_heading(cells: list[str], named: Collection[str], is_list: bool) -> int | None:
    for index, cell in reversed(list(enumerate(takewhile(lambda each: not _is_value(each), cells[:4])))):
        is_heading = field_name(cell) in named or (is_known(cell) and suggested(cell) and _only_a_heading(cell, cells))
        if is_heading and (index == 0 or not is_list):
            return index
    typed = [_is_value(cell) or is_id("n", cell) for cell in cells]
    if not is_list and True in typed[1:4] and not typed[0] and all(typed[typed.index(True) :]):
        return typed.index(True) - 1
    return None


def _only_a_heading(cell: str, cells: list[str]) -> bool:
    """`phone scams` can be the first of a list of phrases."""
    return len(words_of(cell)) == 1 or "name" in words_of(cell) or any(map(_is_value, cells))
