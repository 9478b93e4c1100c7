"""Outlook's mailboxes, PST and OST. Each item becomes a message in the ordinary format."""

import io
from functools import partial
from typing import Any

import pypff

from graph_explorer.ingest.content import FileContent
from graph_explorer.ingest.formats.mail.mapi import OutlookItem, Properties, named_properties
from graph_explorer.ingest.source import SourceFile
from graph_explorer.ingest.unpacking import Unpacker
from graph_explorer.messages import message

_ATTACHED_DATA, _ATTACH_METHOD, _BY_VALUE, _EMBEDDED_MESSAGE = 0x3701, 0x3705, 1, 5
_NAME_ENTRIES = 3


def read_pst(source: SourceFile, content: FileContent) -> None:
    unpacker = Unpacker(source, content)
    with source.open() as file:
        mailbox = pypff.file()
        mailbox.open_file_object(file)
        named = _named(mailbox)
        folders = [(mailbox.root_folder, "")]
        for folder, path in folders:
            try:
                folders += [(each, f"{path}{each.name or 'folder'}/") for each in folder.sub_folders]
                count = folder.number_of_sub_messages
            except OSError as error:
                content.add_damage(error)
                continue
            for index in range(count):
                opener = partial(_open_message, content, folder, index, named)
                unpacker.add_stream(f"{path}message-{index + 1}.eml", opener)


def _named(mailbox: Any) -> dict[int, int]:
    names = mailbox.name_to_id_map
    return {} if names is None else named_properties(_properties(names.get_record_set(0)).data(_NAME_ENTRIES))


def _open_message(content: FileContent, folder: Any, index: int, named: dict[int, int]) -> io.BytesIO:
    return io.BytesIO(_item(content, folder.get_sub_message(index), named).as_eml())


def _item(content: FileContent, stored: Any, named: dict[int, int]) -> OutlookItem:
    item = OutlookItem(_properties(stored.get_record_set(0)), named=named)
    if (recipients := stored.recipients) is not None:
        item.recipients = list(map(_properties, recipients.record_sets))
    for attachment in stored.attachments:
        properties = _properties(attachment.get_record_set(0))
        method = properties.number(_ATTACH_METHOD)
        if method == _BY_VALUE:
            item.attachments.append((properties, properties.data(_ATTACHED_DATA)))
        elif method == _EMBEDDED_MESSAGE and attachment.number_of_sub_items:
            item.attachments.append((properties, _item(content, attachment.get_sub_item(0), named)))
        else:
            content.add_problem("unknown", message("reading.embedded_objects"))
    return item


def _properties(records: Any) -> Properties:
    return Properties({each.entry_type: (each.value_type, each.data or b"") for each in records.entries})
