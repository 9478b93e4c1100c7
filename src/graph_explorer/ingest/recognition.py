"""Tells a file's format from its bytes. Its name counts only where the bytes leave a doubt."""

import mimetypes
import re
from dataclasses import dataclass
from functools import cache

from graph_explorer.ingest.source import SourceFile
from graph_explorer.model.decoding import encoding_of, is_wide_or_binary

HEAD_BYTES = 16_384
UNKNOWN_TYPE = "application/octet-stream"
TEXT_READER = "text.read_text"
# The oldest kind has no signature. Its header has a name, and then numbers in octal at fixed places.
TAR_START = rb".{257}ustar(\x0000|  \0)|[^\0].{98}\0[0-7 \0]{48}[0-7 ]{6}\0 "


@dataclass(frozen=True)
class FileFormat:
    media_type: str  # a reader may find a more exact one
    reader: str | None  # a function in `formats`, which is imported at first need


PDF = FileFormat("application/pdf", "pdf.read_pdf")
ZIP = FileFormat("application/zip", "zip.read_zip")
COMPOUND = FileFormat("application/x-ole-storage", "compound.read_compound_file")
_MAIL = FileFormat("message/rfc822", "mail.eml.read_eml")
_HTML = FileFormat("text/html", "text.read_html")

_IMAGES = {
    rb"\xff\xd8\xff": "jpeg",
    rb"\x89PNG\r\n": "png",
    rb"GIF8[79]a": "gif",
    rb"II[*+]\0|MM\0[*+]": "tiff",
    rb"RIFF....WEBP": "webp",
    rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0": "bmp",
    rb"P[4-6]\s+(#[^\n]*\n\s*)*\d+\s+\d+\s": "x-portable-anymap",
    rb"\0\0\0\x0cjP  ": "jp2",
    rb"....ftypavi[fs]": "avif",
    rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)": "heic",
}
_BINARY_SIGNATURES = {
    TAR_START: FileFormat("application/x-tar", "tar.read_tar"),
    rb"\s*%PDF-": PDF,
    rb"(PK00|PK\x07\x08)?PK(\x03\x04|\x05\x06)": ZIP,
    rb"\xd0\xcf\x11\xe0": COMPOUND,
    rb"!BDN.{4}S[MO]": FileFormat("application/vnd.ms-outlook-pst", "mail.pst.read_pst"),
    rb"7z\xbc\xaf\x27\x1c": FileFormat("application/x-7z-compressed", "seven_zip.read_7z"),
    rb"\x1f\x8b\x08": FileFormat("application/gzip", "tar.read_compressed"),
    rb"BZh[1-9](1AY&SY|\x17rE8P)": FileFormat("application/x-bzip2", "tar.read_compressed"),
    rb"\xfd7zXZ\0": FileFormat("application/x-xz", "tar.read_compressed"),
    rb"Rar!\x1a\x07": FileFormat("application/vnd.rar", None),
    rb"(\xef\xbb\xbf)?\s*\{\\rtf": FileFormat("application/rtf", "office.rtf.read_rtf"),
    **{start: FileFormat(f"image/{name}", "image.read_image") for start, name in _IMAGES.items()},
}
_HEADER = r"[!-9;-~]+[ \t]*:.*\n(?:[ \t].*\n)*"
_PROLOGUE = r"\s*(?:<\?(?:xml|mso-)[^>]*>\s*)*(?:<!--(?:(?!-->)[\s\S])*-->\s*)*"
_TEXT_SIGNATURES = {
    rf"\s*From .*\n{_HEADER}": FileFormat("application/mbox", "mail.mbox.read_mbox"),
    rf"\d+[ \t]*\r?\n(?:From .*\n)?{_HEADER}{_HEADER}": FileFormat("message/x-emlx", "mail.eml.read_emlx"),
    r"(?i)\s*BEGIN:VCARD": FileFormat("text/vcard", "cards.read_cards"),
    r"(?i)\s*BEGIN:VCALENDAR": FileFormat("text/calendar", "cards.read_cards"),
    rf"{_PROLOGUE}<office:document\s": FileFormat("application/xml", "office.opendocument.read_flat_opendocument"),
    rf"{_PROLOGUE}<pkg:package\s": FileFormat("application/xml", "office.word_xml.read_flat_package"),
    rf"{_PROLOGUE}<w:wordDocument\s": FileFormat("application/xml", "office.word_xml.read_word_2003"),
    rf"(?i){_PROLOGUE}<(!doctype\s+html|html|head|body|meta|table|div|p|h1)[\s>]": _HTML,
}
_MAIL_HEADERS = re.compile(
    r"(?im)^(from|to|subject|date|received|message-id|mime-version|content-type|return-path|delivered-to)[ \t]*:"
)
_TEXT_TYPES = re.compile(r"text/.*|application/(.*[+-])?(json|ndjson|xml|yaml|javascript|sql|csv|toml)|image/svg\+xml")
_READABLE_TYPES = re.compile(r"text/|message/|.*(officedocument|opendocument|msword|ms-excel|ms-powerpoint)")
_READABLE_NAMES = re.compile(r"(?i).*\.(docx|xlsx|pptx|od[tsp]|msg|pst|7z|rtf)")


def recognise(source: SourceFile) -> FileFormat:
    with source.open() as file:
        head = file.read(HEAD_BYTES)
    if found := next((each for start, each in _BINARY_SIGNATURES.items() if re.match(start, head, re.DOTALL)), None):
        return found
    encoding = encoding_of(head, source.charset) if is_wide_or_binary(head) else "utf-8"
    text = head.decode(encoding, "replace").removeprefix("\ufeff") if encoding else ""
    text = text if "\n" in text else text.replace("\r", "\n")  # as old Macs end their lines
    claimed = _claimed_type(source)
    if found := next((each for start, each in _TEXT_SIGNATURES.items() if re.match(start, text)), None):
        return found
    headers = re.match(rf"\s*(?:{_HEADER})+", text + "\n")
    known = {name.lower() for name in _MAIL_HEADERS.findall(headers[0])} if headers else set()
    if len(known) >= 2 or (headers and claimed == _MAIL.media_type):
        return _MAIL
    if re.search(rb"%PDF-\d\.\d\s+(%.*\s+)*\d+ \d+ obj", head[:2048]):  # readers allow other bytes before it
        return PDF
    if encoding is None:
        return FileFormat(UNKNOWN_TYPE, None)
    if claimed == _HTML.media_type:
        return _HTML
    return FileFormat(claimed if _TEXT_TYPES.fullmatch(claimed) else "text/plain", TEXT_READER)


def claims_readable_format(source: SourceFile) -> bool:
    """Whether its name or its server promises a format that is read. A file that then fits none is damaged."""
    claimed = _claimed_type(source)
    is_known = any(each.media_type == claimed and each.reader for each in _BINARY_SIGNATURES.values())
    return is_known or bool(_READABLE_TYPES.match(claimed) or _READABLE_NAMES.fullmatch(source.name))


def _claimed_type(source: SourceFile) -> str:
    if source.declared_type and not source.declared_type.endswith(("octet-stream", "force-download")):
        return source.declared_type
    return _types_by_extension().get("." + source.name.rpartition(".")[2].lower(), UNKNOWN_TYPE)


@cache
def _types_by_extension() -> dict[str, str]:
    """Python's own table, because that of the system differs from one computer to the next."""
    return mimetypes.MimeTypes().types_map[True]
