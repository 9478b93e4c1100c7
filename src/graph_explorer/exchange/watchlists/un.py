"""The XML of the United Nations Security Council's Consolidated List."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from graph_explorer.exchange.imports.input_file import InputFile
from graph_explorer.exchange.watchlists.reading import ListReading, birth_dates, entry_fields
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.resolution.periods import dates_in
from graph_explorer.store.watchlists.records import ListEntry

# An alias can be followed by its Arabic spelling in brackets.
_BETWEEN_NAMES = re.compile(r";|\((?=\s*[\u0600-\u06ff])|(?<=[\u0600-\u06ff])\s*\)")
_NAME_PARTS = ("FIRST_NAME", "SECOND_NAME", "THIRD_NAME", "FOURTH_NAME")


def un_entries(file: InputFile, reading: ListReading) -> Iterator[ListEntry]:
    with file.path.open("rb") as opened:
        opened.seek(len(file.head) - len(file.head.lstrip()))
        tags = ("{*}INDIVIDUAL", "{*}ENTITY")
        events: Any = etree.iterparse(opened, tag=tags, resolve_entities=False, no_network=True, remove_comments=True)
        try:
            for _, element in events:
                yield _entry(element, file)
                element.clear()
        except etree.XMLSyntaxError as error:
            raise InputError(message("import.invalid_xml", file=file.name, reason=error.msg)) from error
    reading.dates += dates_in(events.root.get("dateGenerated", "")[:10])


def _entry(element: Any, file: InputFile) -> ListEntry:
    kind = etree.QName(element).localname
    is_person = kind == "INDIVIDUAL"
    id = _text(element, "REFERENCE_NUMBER") or _text(element, "DATAID")
    aliases = [name for each in _texts(element, f"{kind}_ALIAS/ALIAS_NAME") for name in _BETWEEN_NAMES.split(each)]
    names = [_text(element, *_NAME_PARTS), *_texts(element, "NAME_ORIGINAL_SCRIPT"), *aliases]
    births = [*map(_birth, element.iterfind("{*}INDIVIDUAL_DATE_OF_BIRTH")), *_texts(element, "*/DATE_OF_BIRTH")]
    documents: dict[str, list[str]] = {"passport_number": [], "id_number": []}
    for document in element.iterfind("{*}INDIVIDUAL_DOCUMENT"):
        is_passport = "passport" in _text(document, "TYPE_OF_DOCUMENT").lower()
        documents["passport_number" if is_passport else "id_number"] += _texts(document, "NUMBER")
    fields = {
        "birth_date": [date for text in births for date in birth_dates(text)],
        "nationality": _texts(element, "NATIONALITY/VALUE"),
        "country": _texts(element, "ENTITY_ADDRESS/COUNTRY"),
        "gender": _texts(element, "GENDER"),
        **documents,
        "program": _texts(element, "UN_LIST_TYPE"),
        "listed_on": _texts(element, "LISTED_ON"),
        "remarks": _texts(element, "COMMENTS1"),
    }
    return ListEntry(
        id=id,
        family="Person" if is_person else "Organization",
        fields=entry_fields(names, fields),
        file=file.sha256,
        locator=f"line {element.sourceline}, entry {id}",
    )


def _birth(element: Any) -> str:
    """The list gives a date, a year, a range of years, or only a note."""
    between = " to ".join(filter(None, (_text(element, "FROM_YEAR"), _text(element, "TO_YEAR"))))
    stated = _text(element, "DATE")[:10] or _text(element, "YEAR") or between or _text(element, "NOTE")
    return f"circa {stated}" if _text(element, "TYPE_OF_DATE") == "APPROXIMATELY" else stated


def _texts(element: Any, path: str) -> list[str]:
    found = element.iterfind("/".join(f"{{*}}{step}" for step in path.split("/")))
    return [text for each in found if (text := (each.text or "").strip())]


def _text(element: Any, *paths: str) -> str:
    return " ".join(text for path in paths for text in _texts(element, path))
