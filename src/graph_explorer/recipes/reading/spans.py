"""Table cells that span rows or columns, which put a row's other cells in places that its markup does not show."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import cached_property

from lxml.html import HtmlElement

from graph_explorer.messages import message


def _span(cell: HtmlElement, name: str) -> int:
    written = cell.get(name, "").strip()
    return int(written) if written.isdecimal() and len(written) < 9 else 1


def _cells(row: HtmlElement) -> list[HtmlElement]:
    return list(row.iterchildren("td", "th"))


class TableSpans:
    def __init__(self, root: HtmlElement) -> None:
        self._root = root

    @contextmanager
    def filled(self, row: HtmlElement) -> Iterator[dict[HtmlElement, HtmlElement]]:
        """Inside the block, `row` holds copies of the cells that reach into it. Gives the original of each element."""
        copies: list[HtmlElement] = []
        originals: dict[HtmlElement, HtmlElement] = {}
        for place, cell in self._from_above.get(row, ()) if row.tag == "tr" else ():
            copies.append(copy := deepcopy(cell))
            copy.tail = None
            originals.update(zip(copy.iter(), cell.iter(), strict=True))
            if later := _cells(row)[place:]:
                later[0].addprevious(copy)
            else:
                row.append(copy)
        try:
            yield originals
        finally:
            for copy in copies:
                row.remove(copy)

    def wide_cell(self, row: HtmlElement) -> str | None:
        """Names a cell that moves the later cells of `row` to the right."""
        return self._widened.get(row)

    def beside(self, elements: Iterable[HtmlElement]) -> str | None:
        """Names a cell that moves others in a table that one of `elements` is in."""
        rows = (next(each.iterancestors("tr"), None) for each in elements) if self._by_group else ()
        return next(filter(None, (self._by_group.get(row.getparent()) for row in rows if row is not None)), None)

    @cached_property
    def _by_group(self) -> dict[HtmlElement, str]:
        tall = {row.getparent(): cells[0][1] for row, cells in self._from_above.items()}
        wide = {row.getparent(): span for row, span in self._widened.items()}
        return wide | {group: _described(cell, "rowspan") for group, cell in tall.items()}

    @cached_property
    def _from_above(self) -> dict[HtmlElement, list[tuple[int, HtmlElement]]]:
        """For each row, the cells of earlier rows that reach into it, with their places among its cells."""
        found: dict[HtmlElement, list[tuple[int, HtmlElement]]] = {}
        for group in self._groups("rowspan"):
            reaching: dict[int, tuple[HtmlElement, float]] = {}  # by column: the cell, and the row that it ends before
            for number, row in enumerate(group.iterchildren("tr")):
                above = sorted((column, cell) for column, (cell, end) in reaching.items() if end > number)
                own, column, place = _cells(row), 0, 0
                while own or above:
                    if above and (above[0][0] <= column or not own):
                        column, cell = above.pop(0)
                        found.setdefault(row, []).append((place, cell))
                    else:
                        cell = own.pop(0)
                        reaching[column] = cell, number + (_span(cell, "rowspan") or float("inf"))
                    column, place = column + max(1, _span(cell, "colspan")), place + 1
        return found

    @cached_property
    def _widened(self) -> dict[HtmlElement, str]:
        """Rows in which a wide cell comes before another cell, unless all rows are alike in that."""
        found: dict[HtmlElement, str] = {}
        for group in self._groups("colspan"):
            rows = {row: _cells(row)[:-1] for row in group.iterchildren("tr") if row.find("td") is not None}
            if len({tuple(_span(cell, "colspan") for cell in cells) for cells in rows.values() if cells}) > 1:
                for row, cells in rows.items():
                    if wide := [cell for cell in cells if _span(cell, "colspan") > 1]:
                        found[row] = _described(wide[0], "colspan")
        return found

    def _groups(self, name: str) -> set[HtmlElement]:
        return {cell.getparent().getparent() for cell in self._root.xpath(f"//tr/*[@{name}][@{name} != '1']")}


def _described(cell: HtmlElement, name: str) -> str:
    return message(
        "selector.spanning_cell",
        text=" ".join(cell.text_content().split())[:60],
        attribute=name,
        count=_span(cell, name),
    )
