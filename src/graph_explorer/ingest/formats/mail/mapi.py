"""Outlook keeps a message as numbered properties (MS-OXPROPS). This writes them as an ordinary message."""

import hashlib
import struct
from base64 import encodebytes
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email import message_from_string
from email.utils import encode_rfc2231, format_datetime

from graph_explorer.ingest.formats.code_pages import codec_of
from graph_explorer.model.decoding import decode

CLASS, SUBJECT, TRANSPORT_HEADERS, MESSAGE_ID = 0x1A, 0x37, 0x7D, 0x1035
TEXT_BODY, RTF_BODY, HTML_BODY = 0x1000, 0x1009, 0x1013
_TIMES = (0x39, 0xE06, 0x3007)  # sent, delivered and created
_SENDER = ((0x42, 0xC1A), (0x5D02, 0x65, 0x5D01, 0xC1F))  # names, then addresses
_RECIPIENT = ((0x3001,), (0x39FE, 0x3003, 0x3001))
_RECIPIENT_TYPE, _MESSAGE_CODE_PAGE, _INTERNET_CODE_PAGE = 0xC15, 0x3FFD, 0x3FDE
_ROLES = {1: ("To", 0xE04), 2: ("Cc", 0xE03), 3: ("Bcc", 0xE02)}  # each with the property that lists its names
_FILE_NAMES = (0x3707, 0x3704, 0x3001)
_NARROW, _WIDE = 0x1E, 0x1F
_FIRST_NAMED, _USERS_OWN_FIELDS = 0x8000, 2
_NAMED_TIMES = {0x820D: "Start", 0x820E: "End", 0x8104: "Start", 0x8105: "Due"}  # of an appointment, and of a task
_EXCHANGE_PREFACE = "Microsoft Mail Internet Headers Version 2.0"


@dataclass
class Properties:
    values: dict[int, tuple[int, bytes]]  # the type and the bytes, by the property's number
    codec: str | None = None

    def data(self, key: int) -> bytes:
        return self.values.get(key, (0, b""))[1]

    def number(self, key: int, size: int = 4) -> int:
        return int.from_bytes(self.data(key)[:size], "little")

    def text(self, *keys: int) -> str:
        """The first that has a value."""
        for kind, data in (self.values[key] for key in keys if key in self.values):
            text = data.decode("utf-16-le", "replace") if kind == _WIDE else decode(data.rstrip(b"\0"), self.codec).text
            if text := text.rstrip("\0"):
                return text
        return ""

    def time(self, key: int) -> datetime | None:
        ticks = self.number(key, 8)
        is_set = 0 < ticks < 9 * 10**17  # Outlook writes the year 4501 for no date
        return datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=ticks // 10) if is_set else None


def named_properties(entries: bytes) -> dict[int, int]:
    """Each file numbers the properties from 0x8000 on in its own way. Returns Outlook's id for each such number.

    A field that the user made has the id 0. Those that a server added for its own use are left out.
    """
    found = {}
    for known_as, kind, index in struct.iter_unpack("<IHH", entries[: len(entries) // 8 * 8]):
        if not kind & 1 or kind >> 1 == _USERS_OWN_FIELDS:
            found[_FIRST_NAMED + index] = 0 if kind & 1 else known_as
    return found


@dataclass
class OutlookItem:
    properties: Properties
    recipients: list[Properties] = field(default_factory=list)
    attachments: list[tuple[Properties, "bytes | OutlookItem"]] = field(default_factory=list)
    named: dict[int, int] = field(default_factory=dict)  # see `named_properties`

    def as_eml(self) -> bytes:
        """The same item always gives the same bytes."""
        own = self.properties
        if code_page := own.number(_MESSAGE_CODE_PAGE) or own.number(_INTERNET_CODE_PAGE):
            for each in (own, *self.recipients, *(properties for properties, _ in self.attachments)):
                each.codec = None if code_page == 65001 else codec_of(code_page)
        parts = [self._body()]
        for properties, attached in self.attachments:
            name = properties.text(*_FILE_NAMES)
            if isinstance(attached, OutlookItem):
                name, attached = f"{name.removesuffix('.msg') or 'message'}.eml", attached.as_eml()
            disposition = f"Content-Disposition: attachment; filename*={encode_rfc2231(name, 'utf-8')}\n"
            parts.append(_part("application/octet-stream", attached, disposition))
        headers = "".join(f"{name}: {' '.join(value.split())}\n" for name, value in self._headers().items() if value)
        boundary = b"=_" + hashlib.sha256(headers.encode()).hexdigest()[:24].encode()
        start = headers.encode() + b'MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary="%b"\n\n' % boundary
        return start + b"".join(b"--%b\n%b\n" % (boundary, each) for each in parts) + b"--%b--\n" % boundary

    def _headers(self) -> dict[str, str]:
        own = self.properties
        headers = {"From": _party(own, *_SENDER)}
        for kind, (name, listed) in _ROLES.items():
            parties = [
                _party(each, *_RECIPIENT) for each in self.recipients if each.number(_RECIPIENT_TYPE) & 3 == kind
            ]
            headers[name] = ", ".join(filter(None, parties)) or own.text(listed)
        # An appointment belongs on the timeline when it takes place, and not when it was entered.
        start = self._named_times().get("Start") if own.text(CLASS).startswith("IPM.Appointment") else None
        if time := start or next(filter(None, map(own.time, _TIMES)), None):
            headers["Date"] = format_datetime(time)
        subject = own.text(SUBJECT)
        headers |= {
            "Subject": subject[2:] if subject.startswith("\x01") else subject,
            "Message-ID": own.text(MESSAGE_ID),
        }
        # The headers that the message came with have addresses where Exchange has only names, and the sender's zone.
        received = message_from_string(own.text(TRANSPORT_HEADERS).removeprefix(_EXCHANGE_PREFACE).lstrip())
        for name in ("From", "To", "Cc"):
            if headers[name].count("@") < str(received.get(name, "")).count("@"):
                headers[name] = str(received[name])
        return headers | {name: str(received[name]) for name in ("Date", "Reply-To") if name in received}

    def _body(self) -> bytes:
        own = self.properties
        text = own.text(TEXT_BODY)
        if not text.strip() and own.data(HTML_BODY):
            from graph_explorer.ingest.formats.text import html_title_and_text

            html = Properties(own.values, codec_of(own.number(_INTERNET_CODE_PAGE))).text(HTML_BODY)
            text = html_title_and_text(html)[1]
        elif not text.strip() and own.data(RTF_BODY):
            from compressed_rtf import decompress

            from graph_explorer.ingest.formats.office.rtf import rtf_text

            text = rtf_text(decompress(own.data(RTF_BODY)))
        if own.text(CLASS).startswith(("IPM.Contact", "IPM.Appointment", "IPM.Task", "IPM.Schedule")):
            text = "\n".join([text, *self._details()])
        return _part("text/plain; charset=utf-8", text.encode(errors="replace"))

    def _details(self) -> list[str]:
        """Such as times, phones and places, but not Outlook's own data."""
        own = self.properties
        keys = [key for key, (kind, _) in own.values.items() if kind in (_NARROW, _WIDE)]
        wanted = (key for key in keys if 0x3A00 <= key < 0x3B00 or key in self.named)
        fields = [each for each in map(own.text, wanted) if each.strip() and not each.startswith(("{", "[", "/"))]
        times = [f"{name}: {time:%Y-%m-%d %H:%M} UTC" for name, time in self._named_times().items()]
        return [*times, *dict.fromkeys(fields)]

    def _named_times(self) -> dict[str, datetime]:
        keys = {known_as: key for key, known_as in self.named.items() if key in self.properties.values}
        times = ((name, self.properties.time(keys[each])) for each, name in _NAMED_TIMES.items() if each in keys)
        return {name: time for name, time in times if time}


def _party(properties: Properties, names: tuple[int, ...], addresses: tuple[int, ...]) -> str:
    address = next((each for each in map(properties.text, addresses) if "@" in each and not each.startswith("/")), "")
    name = properties.text(*names).replace("\\", "").replace('"', "").strip("'")
    if not address:
        return name and f'"{name}"'
    return f'"{name}" <{address}>' if name and name != address else address


def _part(media_type: str, data: bytes, headers: str = "") -> bytes:
    return f"Content-Type: {media_type}\n{headers}Content-Transfer-Encoding: base64\n\n".encode() + encodebytes(data)
