"""Contacts (vCard) and calendars (iCalendar), as one line for each field."""

import binascii
import io
import re
from typing import Any

from vobject.base import getLogicalLines, textLineToContentLine

from graph_explorer.ingest.content import FileContent
from graph_explorer.ingest.formats.text import decoded_text
from graph_explorer.ingest.source import SourceFile
from graph_explorer.ingest.unpacking import Unpacker

_UNSHOWN = {"VERSION", "PRODID", "CALSCALE", "SEQUENCE", "TRANSP", "DTSTAMP", "END"}
_TIME = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)\d\d(Z?))?")


def read_cards(source: SourceFile, content: FileContent) -> None:
    """Each line is parsed alone, because one odd line makes the library refuse a whole file."""
    text = re.sub(r"(?ims)^BEGIN:VTIMEZONE.*?(?:^END:VTIMEZONE|\Z)", "", decoded_text(source, content))
    lines, titles, attachments = [], [], []
    for line, _ in getLogicalLines(io.StringIO(text, newline=None), allowQP=True):
        try:
            field = textLineToContentLine(line)
        except Exception:
            lines.append(line)
            continue
        if field.name == "BEGIN":
            lines.append("")
        elif {"B", "BASE64"} & {each.upper() for each in (*field.params.get("ENCODING", ()), *field.singletonparams)}:
            attachments += [field] if field.name == "ATTACH" else []
        elif field.name not in _UNSHOWN and not field.value.startswith("data:") and (value := _value(field)):
            lines.append(f"{field.name}: {value}")
            titles += [value] if field.name in ("FN", "SUMMARY") else []
    content.metadata.title = titles[0] if len(titles) == 1 else None
    content.add_text("\n".join(lines))
    for field in attachments:
        name = next((values[0] for key, values in field.params.items() if key.endswith("FILENAME")), "attachment")
        Unpacker(source, content).add_bytes(name, binascii.a2b_base64(field.value))


def _value(field: Any) -> str:
    if field.name.startswith(("DT", "BDAY", "DUE")) and (time := _TIME.fullmatch(field.value)):
        clock = f"{time[4]}:{time[5]}" if time[4] else ""
        zone = "UTC" if time[6] else "".join(field.params.get("TZID", ()))
        return f"{time[1]}-{time[2]}-{time[3]} {clock} {zone}".strip()
    value = re.sub(r"\\(.)|;+", _unescaped, field.value).strip(", ").removeprefix("mailto:").removeprefix("MAILTO:")
    return " ".join([*field.params.get("CN", ()), value])


def _unescaped(found: re.Match[str]) -> str:
    return ", " if found[1] is None else "\n" if found[1] in "nN" else found[1]
