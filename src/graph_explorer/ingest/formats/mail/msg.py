"""A message that Outlook saved (MS-OXMSG): a compound file with a stream for each property."""

import re
import struct
from typing import Any

import olefile

from graph_explorer.ingest.content import FileContent
from graph_explorer.ingest.formats.mail.eml import read_message
from graph_explorer.ingest.formats.mail.mapi import OutlookItem, Properties, named_properties
from graph_explorer.ingest.source import SourceFile
from graph_explorer.messages import message

_STREAM = re.compile(r"__substg1\.0_([0-9A-F]{4})([0-9A-F]{4})", re.IGNORECASE)
_ATTACHED_DATA, _ATTACHED_OBJECT = 0x3701, "__substg1.0_3701000D"
_FIXED_PROPERTIES = "__properties_version1.0"
_NAME_ENTRIES = "__nameid_version1.0/__substg1.0_00030102"


def read_msg(source: SourceFile, content: FileContent, ole: Any) -> None:
    if source.options.with_text:
        read_message(source, content, _item(content, ole, ole.root).as_eml())


def _item(content: FileContent, ole: Any, storage: Any) -> OutlookItem:
    item = OutlookItem(_properties(ole, storage, header_bytes=32 if storage is ole.root else 24))
    item.named = named_properties(ole.openstream(_NAME_ENTRIES).read()) if ole.exists(_NAME_ENTRIES) else {}
    for child in storage.kids:
        if child.name.startswith("__recip_"):
            item.recipients.append(_properties(ole, child))
        elif child.name.startswith("__attach_"):
            properties = _properties(ole, child)
            attached = child.kids_dict.get(_ATTACHED_OBJECT.lower())
            if attached and _FIXED_PROPERTIES in attached.kids_dict:
                item.attachments.append((properties, _item(content, ole, attached)))
            elif data := properties.data(_ATTACHED_DATA):
                item.attachments.append((properties, data))
            else:
                content.add_problem("unknown", message("reading.embedded_objects"))
    return item


def _properties(ole: Any, storage: Any, header_bytes: int = 8) -> Properties:
    values = {}
    if _FIXED_PROPERTIES in storage.kids_dict:
        table = _stream(ole, storage.kids_dict[_FIXED_PROPERTIES])[header_bytes:]
        for kind, key, data in struct.iter_unpack("<HH4x8s", table[: len(table) // 16 * 16]):
            if kind in (0x3, 0x40):  # a number or a time; of other types the table has only the size
                values[key] = kind, data
    for child in storage.kids:
        if (named := _STREAM.fullmatch(child.name)) and child.entry_type == olefile.STGTY_STREAM:
            values[int(named[1], 16)] = int(named[2], 16), _stream(ole, child)
    return Properties(values)


def _stream(ole: Any, entry: Any) -> bytes:
    """Opening it by its path would search the whole folder, for each property of each recipient."""
    return bytes(ole._open(entry.isectStart, entry.size).read())
