"""Contacts (vCard) and calendars (iCalendar), as one line for each field."""

import binascii
import io
import re
from typing import Any

from vobject.base import getLogicalLines, textLineToContentLine

from graph_explorer.ingest.content import ContactCard, FileContent
from graph_explorer.ingest.formats.text import decoded_text
from graph_explorer.ingest.source import SourceFile
from graph_explorer.ingest.unpacking import Unpacker

_UNSHOWN = {"VERSION", "PRODID", "CALSCALE", "SEQUENCE", "TRANSP", "DTSTAMP", "END"}
_TIME = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)\d\d(Z?))?")


def read_cards(source: SourceFile, content: FileContent) -> None:
    """Each line is parsed alone, because one odd line makes the library refuse a whole file."""
    text = re.sub(r"(?ims)^BEGIN:VTIMEZONE.*?(?:^END:VTIMEZONE|\Z)", "", decoded_text(source, content))
    lines, titles, attachments, cards = [], [], [], content.metadata.contacts
    for line, _ in getLogicalLines(io.StringIO(text, newline=None), allowQP=True):
        try:
            field = textLineToContentLine(line)
        except Exception:
            lines.append(line)
            continue
        if field.name == "BEGIN":
            lines.append("")
            cards += [ContactCard()] if field.value.strip().upper() == "VCARD" else []
        elif {"B", "BASE64"} & {each.upper() for each in (*field.params.get("ENCODING", ()), *field.singletonparams)}:
            attachments += [field] if field.name == "ATTACH" else []
        elif field.name not in _UNSHOWN and not field.value.startswith("data:") and (value := _value(field)):
            lines.append(f"{field.name}: {value}")
            titles += [value] if field.name in ("FN", "SUMMARY") else []
            if cards:
                _add_to_card(cards[-1], field, value)
    content.metadata.title = titles[0] if len(titles) == 1 else None
    content.add_text("\n".join(lines))
    for field in attachments:
        name = next((values[0] for key, values in field.params.items() if key.endswith("FILENAME")), "attachment")
        Unpacker(source, content).add_bytes(name, binascii.a2b_base64(field.value))


def _add_to_card(card: ContactCard, field: Any, value: str) -> None:
    parts = [re.sub(r"\\(.)", r"\1", each).strip() for each in re.split(r"(?<!\\);", field.value)]
    match field.name:
        case "FN":
            card.name = value
        case "N":  # the family name comes first, and then the given and the middle names
            card.name = card.name or " ".join(filter(None, [*parts[1:3], parts[0]]))
        case "EMAIL":
            card.emails.append(value)
        case "TEL":
            card.phones.append(value.removeprefix("tel:"))
        case "ORG":  # the other parts are departments
            card.organization = parts[0] or None
        case "TITLE":
            card.job_title = value
        case "BDAY":
            card.birth_date = value


def _value(field: Any) -> str:
    if field.name.startswith(("DT", "BDAY", "DUE")) and (time := _TIME.fullmatch(field.value.strip())):
        clock = f"{time[4]}:{time[5]}" if time[4] else ""
        zone = "UTC" if time[6] else "".join(field.params.get("TZID", ()))
        return f"{time[1]}-{time[2]}-{time[3]} {clock} {zone}".strip()
    value = re.sub(r"\\(.)|;+", _unescaped, field.value).strip(", ").removeprefix("mailto:").removeprefix("MAILTO:")
    return " ".join([*field.params.get("CN", ()), value])


def _unescaped(found: re.Match[str]) -> str:
    return ", " if found[1] is None else "\n" if found[1] in "nN" else found[1]
