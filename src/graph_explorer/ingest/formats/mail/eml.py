"""A message in the internet's own format, and Apple Mail's wrapping of it."""

import codecs
import mimetypes
import re
from email import errors, message_from_bytes
from email.message import Message

from graph_explorer.ingest.content import FileContent
from graph_explorer.ingest.formats.mail.headers import (
    decoded_words,
    header_lines,
    known_codec,
    mail_metadata,
    raw_headers,
)
from graph_explorer.ingest.formats.text import html_title_and_text
from graph_explorer.ingest.source import SourceFile
from graph_explorer.ingest.unpacking import Unpacker
from graph_explorer.messages import message
from graph_explorer.model.decoding import decode

_BODIES = ("text/plain", "text/html", "text/enriched", "text/rfc822-headers")
_SIGNATURES = re.compile(r"application/(x-)?(pgp|pkcs7)-signature")


class _Part(Message):
    def get_content_type(self) -> str:
        """A report of a failed delivery is text."""
        found = super().get_content_type()
        return "text/plain" if found in ("message/delivery-status", "message/disposition-notification") else found

    def get_content_maintype(self) -> str:
        """Stops the parser from taking an attached message apart, so that its bytes stay as they were sent."""
        return "attached" if (found := super().get_content_maintype()) == "message" else found


def read_eml(source: SourceFile, content: FileContent) -> None:
    data = source.data
    if data.startswith((codecs.BOM_LE, codecs.BOM_BE)):
        data = decode(data).text.encode()
    read_message(source, content, data.removeprefix(codecs.BOM_UTF8).lstrip())


def read_emlx(source: SourceFile, content: FileContent) -> None:
    length, _, rest = source.data.partition(b"\n")
    end = rest.rfind(b"<?xml")  # Apple's own notes follow; the length is wrong once line ends have been converted
    read_message(source, content, rest[:end] if end > 0 and b"<plist" in rest[end:] else rest[: int(length)])


def read_message(source: SourceFile, content: FileContent, data: bytes) -> None:
    mail = message_from_bytes(data, _Part)
    charset = next(filter(None, mail.get_charsets()), None)
    headers = raw_headers(mail, known_codec(charset))
    content.metadata = mail_metadata(headers)
    attachments: list[Message] = []
    content.add_text(*header_lines(headers), _body(mail, content, attachments))
    unpacker = Unpacker(source, content)
    for number, part in enumerate(attachments, 1):
        name, attached = _file_name(part) or f"attachment-{number}{_extension(part)}", _payload(part)
        if not attached and "X-Apple-Content-Length" in part:
            content.add_problem("unavailable", message("reading.attachment_elsewhere", name=name))
        else:
            unpacker.add_bytes(name, attached, content.metadata.created)


def _body(part: Message, content: FileContent, attachments: list[Message]) -> str:
    kind = part.get_content_type()
    if kind == "multipart/encrypted" or (kind.endswith("pkcs7-mime") and part.get_param("smime-type") != "signed-data"):
        content.add_problem("encrypted", message("reading.unknown_encryption"))
        return ""
    if any(isinstance(each, errors.CloseBoundaryNotFoundDefect) for each in part.defects):
        content.add_problem("damaged", message("reading.cut_short"))
    if part.is_multipart():
        texts = [_body(each, content, attachments) for each in part.get_payload() if isinstance(each, Message)]
        return _merged(texts) if kind == "multipart/alternative" else "\n".join(filter(None, texts))
    is_text = kind in _BODIES or kind.startswith("multipart/")  # one whose boundary is missing is read as it stands
    if is_text and part.get_content_disposition() != "attachment" and not _file_name(part):
        decoded = decode(_payload(part), known_codec(part.get_content_charset()))
        content.warning = content.warning or decoded.doubt
        if decoded.encoding:
            text = decoded.text.replace("\r\n", "\n")
            return html_title_and_text(text)[1] if kind == "text/html" else text.strip()
    if not _SIGNATURES.fullmatch(kind):
        attachments.append(part)
    return ""


def _merged(versions: list[str]) -> str:
    """The first version, and the lines of the others that have words which it lacks."""
    lines = versions[:1]
    known = set(re.findall(r"\w+", "".join(lines)))
    lines += [
        line for each in versions[1:] for line in each.split("\n") if not known.issuperset(re.findall(r"\w+", line))
    ]
    return "\n".join(filter(None, lines))


def _payload(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _file_name(part: Message) -> str:
    decoded = Message()
    for name, value in raw_headers(part):
        if name.lower() in ("content-type", "content-disposition"):
            decoded[name] = value
    return decoded_words(decoded.get_filename(""))


def _extension(part: Message) -> str:
    return mimetypes.guess_extension(part.get_content_type()) or ""
