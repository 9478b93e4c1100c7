"""The headers of a message, read as leniently as mail programs read them."""

import re
from email import utils
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from typing import Any

from graph_explorer.ingest.content import FileMetadata, MailParty, PartyRole
from graph_explorer.model.decoding import decode

_ROLES: tuple[PartyRole, ...] = ("from", "to", "cc", "bcc")
_ENCODED_WORDS = re.compile(r"(?:=\?[^?\s]+\?[bBqQ]\?[^?]*\?=(?:\s+(?==\?))?)+")
_ADDRESS = re.compile(r'("[^"]+"|[^\s"@]+)@[^\s"@]+')
_FOR_MACHINES = re.compile(
    r"(?i)content-|mime-|x-(?!originating-ip)|received|dkim|domainkey|arc-|authentication|references|in-reply-to"
    r"|message-id|thread-|list-|autocrypt|ironport-"
)
# Newer Pythons drop all of a header's addresses when one of them is malformed.
_LENIENT: dict[str, Any] = {"strict": False} if getattr(utils, "supports_strict_parsing", False) else {}


def raw_headers(part: Message, charset: str | None = None) -> list[tuple[str, str]]:
    """Each on one line. Bytes beyond ASCII are decoded, and encoded words are not."""
    values = ((name, " ".join(value.split()).encode("utf-8", "surrogateescape")) for name, value in part.raw_items())
    return [(name, decode(value, None if value.isascii() else charset).text) for name, value in values]


def header_lines(headers: list[tuple[str, str]]) -> list[str]:
    return [f"{name}: {decoded_words(value)}" for name, value in headers if value and not _FOR_MACHINES.match(name)]


def mail_metadata(headers: list[tuple[str, str]]) -> FileMetadata:
    first = {name.lower(): value for name, value in reversed(headers)}
    parties = [
        party for role in _ROLES for name, value in headers if name.lower() == role for party in _parties(role, value)
    ]
    return FileMetadata(
        title=decoded_words(first.get("subject", "")),
        author=next((each.name or each.address for each in parties if each.role == "from"), None),
        created=_time(first.get("date", "")),
        parties=list(dict.fromkeys(parties)),
        message_id=first.get("message-id"),
    )


def decoded_words(value: str) -> str:
    return _ENCODED_WORDS.sub(_decoded_run, value)


def _decoded_run(words: re.Match[str]) -> str:
    try:
        pieces = decode_header(words[0])
    except HeaderParseError:
        return words[0]
    return "".join(each if isinstance(each, str) else decode(each, known_codec(name)).text for each, name in pieces)


def known_codec(charset: str | None) -> str | None:
    """None for a name that says nothing about bytes beyond ASCII."""
    from w3lib.encoding import resolve_encoding

    return resolve_encoding(charset) if charset and "ascii" not in charset.lower() else None


def _parties(role: PartyRole, value: str) -> list[MailParty]:
    if "@" not in value and "<" not in value:  # only names, as Outlook writes them
        names = [] if value.endswith(":;") else re.split(r';|(?<="),', decoded_words(value))
        return [MailParty(role, name, None) for each in names if (name := each.strip(" \"'"))]
    parties, surname = [], ""
    for name, address in utils.getaddresses([re.sub(r"(?<=[>\w]);(?= ?\S)", ",", value)], **_LENIENT):
        is_name = not name and f'"{address}"' in value and not re.search(r"@.+\.", address)
        is_address = bool(_ADDRESS.fullmatch(address)) and not is_name
        if not (is_address or is_name or name):
            surname = address and f"{address}, "  # of `Ruiz, Ana <ana@example.org>`, whose quotes are missing
            continue
        name, surname = decoded_words(surname + (name or address)).strip(" \"',"), ""
        parties.append(
            MailParty(role, None if is_address and name == address else name or None, address if is_address else None)
        )
    return parties


def _time(value: str) -> str | None:
    try:
        time = utils.parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    return time.isoformat() + ("+00:00" if time.tzinfo is None and "-0000" in value else "")
