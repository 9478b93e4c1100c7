"""The CSV files of the US Office of Foreign Assets Control. They have no header, so their widths tell them apart."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from graph_explorer.exchange.imports.input_file import InputFile
from graph_explorer.exchange.watchlists.reading import ListReading, birth_dates, entry_fields
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.resolution.matching.entity import Family
from graph_explorer.store.watchlists.records import ListEntry

MAIN, ADDRESSES, ALIASES, COMMENTS = 12, 6, 5, 2
_NO_VALUE = "-0-"
_MOST_ROWS_ABOVE = 10
_ROW_START = re.compile(r'\s*"?[0-9]+(?:\.0+)?"? *([,;\t])')
_FAMILIES: dict[str, Family] = {
    "individual": "Person",
    **dict.fromkeys(("", "entity", "vessel", "aircraft"), "Organization"),
}
_ALIAS = re.compile(r"[afn]\.k\.a\.,? '(.+)'")
_NUMBER = re.compile(
    r"(?P<label>.+?) #?(?P<number>(?:(?!ID )[A-Z]{1,3} )?[\w./-]*\d[\w ./-]*?)(?: \(.*| issued .*| expires .*)?"
)
_NUMBER_FIELDS = {
    "imo_number": re.compile(r"\bIMO\b"),
    "lei": re.compile(r"Legal Entity Number|LE Number"),
    "passport_number": re.compile(r"Passport"),
    "tax_number": re.compile(r"\bTax\b|V\.A\.T\.|R\.?F\.?C|\bNIT\b|\bRUC\b|Fiscal Code"),
    "registry_number": re.compile(r"Regist(?:ration|ered) (?:ID|N|Doc)|Commercial Regist|Company N|Mercantil|USCC"),
    "id_number": re.compile(r"Cedula|National ID|Identification Number|Personal ID|C\.U\.R\.P|D\.N\.I|SSN"),
}


def ofac_part(file: InputFile) -> int | None:
    """Which of OFAC's files this is, by its width. None if it is none of them."""
    if file.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return None
    try:
        rows = [cells for _, cells in islice(_raw_rows(file), 20)]
    except InputError:
        return None
    if not (rows := [row for row in rows if row[0].isdecimal() or _NO_VALUE in row]):
        return None
    width = len(rows[0])
    if _NO_VALUE in (cell for row in rows for cell in row):  # OFAC leaves no cell blank, so a spreadsheet added those
        width = max(at for row in rows for at, cell in enumerate(row, 1) if cell)
    if width == COMMENTS:
        return width if "comments" in file.name.lower() else None
    is_marked = any(_NO_VALUE in row for row in rows) or (width == ALIASES and rows[0][2] in ("aka", "fka", "nka"))
    return width if is_marked and width in (MAIN, ADDRESSES, ALIASES) else None


def ofac_entries(files: list[InputFile], reading: ListReading) -> Iterator[ListEntry]:
    parts: defaultdict[int | None, list[InputFile]] = defaultdict(list)
    for file in files:
        parts[ofac_part(file)].append(file)
    if not parts[MAIN]:
        raise InputError(message("lists.ofac_no_main", files=[each.name for each in files]))
    if not parts[ALIASES]:
        reading.gaps.append(message("lists.ofac_no_aliases", name=reading.name))
    related: dict[int, defaultdict[str, list[list[str]]]] = {}
    for width in (ALIASES, ADDRESSES, COMMENTS):
        related[width] = defaultdict(list)
        for file in parts[width]:
            for _, cells in _rows(file, width):
                related[width][cells[0]].append(cells)
    for file in parts[MAIN]:
        for line, cells in _rows(file, MAIN):
            aliases, addresses, comments = (each.pop(cells[0], []) for each in related.values())
            details = _details(cells[11] + "".join(each[1] for each in comments))
            family = _FAMILIES.get(cells[2].lower())  # an entry of an unknown kind is searched as both
            is_person = family == "Person"
            names = [cells[1], *(each[3] for each in aliases), *details.pop("aliases", ())]
            details["address"] = [", ".join(filter(None, each[2:5])) for each in addresses]
            details["country"] = [] if is_person else [cells[9], *(each[4] for each in addresses)]
            details |= {"kind": [] if is_person else [cells[2]], "program": cells[3].split("] [")}
            fields = entry_fields(names, details)
            locator = f"line {line}, entry {cells[0]}"
            yield ListEntry(id=cells[0], family=family, fields=fields, file=file.sha256, locator=locator)
    if orphans := len(related[ALIASES].keys() | related[ADDRESSES].keys()):
        reading.gaps.append(message("lists.ofac_mixed_editions", name=reading.name, count=orphans))


def _details(remarks: str) -> dict[str, list[str]]:
    """The remarks hold the birth dates, nationalities, document numbers and weak aliases, between semicolons."""
    found: defaultdict[str, list[str]] = defaultdict(list)
    for part in remarks.removesuffix(".").split(";"):
        remark = part.strip().removeprefix("alt. ")
        label, _, value = remark.partition(" ")
        if label == "DOB":
            found["birth_date"] += birth_dates(value)
        elif label.lower() in ("nationality", "citizen", "gender") and not value.startswith("of "):
            found["gender" if label.lower() == "gender" else "nationality"].append(value)
        elif alias := _ALIAS.fullmatch(remark):
            found["aliases"].append(alias[1])
        elif len(remark) < 200 and (number := _NUMBER.fullmatch(remark.replace(" IMO ", " IMO #"))):
            fields = (name for name, known in _NUMBER_FIELDS.items() if known.search(number["label"]))
            for field in islice(fields, 1):
                found[field].append(number["number"])
    return found | {"remarks": [remarks]}


def _rows(file: InputFile, width: int) -> Iterator[tuple[int, list[str]]]:
    for line, cells in _raw_rows(file):
        if len(cells) < width or any(cells[width:]) or not cells[0].isdecimal():
            raise InputError(message("lists.broken_row", file=file.name, line=line))
        yield line, ["" if each == _NO_VALUE else each for each in cells[:width]]


def _raw_rows(file: InputFile) -> Iterator[tuple[int, list[str]]]:
    """Reads the file also as a spreadsheet saves it: with another separator, and a title or headings above the rows."""
    starts = (found[1] for line in islice(file.lines(), _MOST_ROWS_ABOVE) if (found := _ROW_START.match(line)))
    lines = (line.replace("\x1a", "") for line in file.lines())  # the end-of-file character
    reader, has_begun = csv.reader(lines, delimiter=next(starts, ","), strict=True), False
    try:
        for raw in reader:
            if any(cells := [each.strip() for each in raw]):
                cells[0] = re.sub(r"\.0+$", "", cells[0])
                has_begun |= cells[0].isdecimal() or _NO_VALUE in cells or reader.line_num > _MOST_ROWS_ABOVE
                if has_begun:
                    yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(message("lists.broken_row", file=file.name, line=reader.line_num)) from error
