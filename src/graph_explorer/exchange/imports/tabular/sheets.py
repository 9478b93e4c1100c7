"""Delimited text and plain lists, as numbered rows of text."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from graph_explorer.exchange.imports.input_file import MAX_LINE_CHARS, InputFile
from graph_explorer.exchange.imports.tabular.headings import is_known
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError

Row = tuple[int, list[str]]  # the line on which it starts, and its cells
_SEPARATORS = "\t;|,"  # of two that fit equally, the rarer in text wins
_ONE_COLUMN = "\x1f"
_NOT_DATA = re.compile(r'\s*(```\w*|"?sep=.?"?[,;\t]*|\x1a)\s*$', re.IGNORECASE)


@dataclass(frozen=True)
class Sheet:
    """`rows` can be called again. It passes over empty rows."""

    rows: Callable[[], Iterator[Row]]
    name: str | None = None  # in a workbook
    is_list: bool = False
    writes_decimal_point: bool = False


def text_sheet(file: InputFile, *, maybe_list: bool) -> Sheet:
    """A .txt file is a list, unless it has tabs on most lines or a header: that is how spreadsheets save text."""
    csv.field_size_limit(MAX_LINE_CHARS)
    lines = [line for line in islice(file.lines(), 200) if not _NOT_DATA.match(line)]
    separator = _separator([line for line in lines if line.strip() and not _is_comment(line)], maybe_list)
    if maybe_list and separator == _ONE_COLUMN:
        return Sheet(lambda: _list_rows(file), is_list=True)
    return Sheet(lambda: _delimited_rows(file, separator), writes_decimal_point=separator == ",")


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("#") and line.lstrip()[1:2] not in tuple(_SEPARATORS)


def _separator(lines: list[str], maybe_list: bool) -> str:
    scores = {}
    for separator in _SEPARATORS:
        with suppress(csv.Error):
            rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
            split = [row for row in rows if len(row) > 1]
            if not split:
                continue
            headings = max(sum(map(is_known, row)) for row in split[:30])
            most = len(split) > len(rows) / 2 and not (len(rows[0]) == 1 and is_known(rows[0][0]))
            if headings >= (2 if maybe_list else 1) or (most and (separator == "\t" or not maybe_list)):
                scores[separator] = headings, Counter(map(len, split)).most_common(1)[0][1]
    return max(scores, key=scores.__getitem__, default=_ONE_COLUMN)


def _list_rows(file: InputFile) -> Iterator[Row]:
    for number, line in enumerate(file.lines(), 1):
        if line.strip() and not line.lstrip().startswith("#") and not _NOT_DATA.match(line):
            yield number, [re.sub(r"^\s*[-*•]\s+", "", line.strip())]


def _delimited_rows(file: InputFile, separator: str) -> Iterator[Row]:
    taken: list[str] = []

    def lines() -> Iterator[str]:
        for line in file.lines():
            taken.append(line)
            yield line

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        number = reader.line_num + 1
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if "expected after" not in str(error) or len(taken) > 1:
                raise InputError(message("table.open_quote", file=file.name, line=number)) from error
            cells = next(csv.reader(taken, delimiter=separator, skipinitialspace=True))  # as in `"Bud" Smith`
        is_remark = not any(cells[1:]) and (_NOT_DATA.match(taken[0]) or taken[0].startswith("# "))
        if not is_remark and any(map(str.strip, cells)):
            yield number, cells
