"""Bytes become text here and nowhere else: pages, files, imports, cookies and settings."""

import codecs
import re
from dataclasses import dataclass

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError

SAMPLE_BYTES = 100_000
_HEAD_BYTES = 4096
_UNICODE = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
# What sites, spreadsheets and editors write, of the hundred encodings that the detector knows.
_LEGACY = (
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874", "iso8859-2"),
    *("koi8-r", "cp866", "cp850", "mac-roman", "cp932", "euc-jp", "gb18030", "cp949", "big5"),
)
# Most text that is not UTF-8 comes from a Western Windows. That counts for more where a few letters say little.
_WESTERN_ODDS = 1.45
_WESTERN_ODDS_OF_ONE_LETTER = 3.0
# No word has a symbol or an accented capital in its middle, or runs from Latin letters into another alphabet.
# Polish has no ń before a vowel, where Spanish has the same byte as ñ.
_GARBLED = re.compile(
    r"[a-z][\x80-\x9f¡-¬¯-³µ¶¸¹»-¿×÷][a-z]|[a-zß-ÿ][À-Þ]|ń[aeiouáéíóú]"
    r"|[A-Za-z][\u0370-\u06ff\u0e00-\u0e7f]|[\u0370-\u06ff\u0e00-\u0e7f][a-z]"
)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_PHRASE = re.compile(rb'[^,;\t\r\n"<>\0]+')


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: str | None  # None when the bytes are not text; `text` is then empty
    is_guess: bool = False
    is_damaged: bool = False

    @property
    def doubt(self) -> str | None:
        """A warning, when the text may not be what its author wrote."""
        if self.is_damaged:
            return message("encoding.damaged", encoding=self.encoding)
        return message("encoding.guessed", encoding=self.encoding) if self.is_guess else None


def decode(data: bytes, declared: str | None = None) -> Decoded:
    """A byte order mark decides, then being valid UTF-8, then the `declared` encoding, and last a guess."""
    encoding = encoding_of(data, declared)
    if encoding is None:
        return Decoded("", None)
    is_guess = encoding != declared and not encoding.startswith("utf")
    try:
        return Decoded(data.decode(encoding).removeprefix("\ufeff"), encoding, is_guess)
    except UnicodeError:
        return Decoded(data.decode(encoding, "replace").removeprefix("\ufeff"), encoding, is_guess, is_damaged=True)


def decode_served(data: bytes, content_type: str | None = None) -> Decoded:
    """Reads a page or a response, which its header or its own markup may give an encoding."""
    from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding

    return decode(data, http_content_type_encoding(content_type) or html_body_declared_encoding(data))


def decode_unicode(data: bytes, name: str) -> str:
    """Reads YAML or TOML, whose standards allow no older encoding. A wrong guess would change a selector unseen."""
    decoded = decode(data)
    if decoded.encoding is None or decoded.doubt:
        line = data.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
        raise InputError(message("encoding.not_utf8", file=name, line=line))
    return decoded.text


def encoding_of(data: bytes, declared: str | None = None) -> str | None:
    """The name of a Python codec, or None for bytes that are not text."""
    if is_wide_or_binary(data):
        found = _detect(data[:_HEAD_BYTES], _UNICODE)
        if found != "utf-8" and (found or not data.lstrip().startswith(b"<")):
            return found or (declared if declared in _UNICODE[1:] else None)
    older = None if data.startswith(codecs.BOM_UTF8) or (declared or "").startswith("utf") else declared
    if data.isascii():
        return older or "utf-8"  # ISO-2022-JP is written in ASCII bytes
    text = data.decode(errors="ignore")
    invalid, valid = len(data) - len(text.encode()), len(text) - len(text.encode("ascii", "ignore"))
    # Older encodings seldom make a valid UTF-8 letter by chance, and servers declare one without looking.
    if not invalid or data.startswith(codecs.BOM_UTF8) or valid >= invalid * (1 if declared == "utf-8" else 3):
        return "utf-8"
    return older or _detect(beyond_ascii(data), _LEGACY) or "cp1252"


def is_wide_or_binary(data: bytes) -> bool:
    """Whether the bytes are UTF-16, UTF-32 or no text, so that they cannot be cut at ASCII characters."""
    head = data[:_HEAD_BYTES]
    return head.startswith((codecs.BOM_LE, codecs.BOM_BE)) or len(_CONTROL.findall(head)) > max(2, len(head) / 20)


def beyond_ascii(data: bytes) -> bytes:
    """The phrases that are not ASCII. Only they tell encodings apart, and the first may come late."""
    sample = bytearray()
    for phrase in _PHRASE.finditer(data):
        if not phrase[0].isascii():
            sample += phrase[0] + b"\n"
            if len(sample) > SAMPLE_BYTES:
                break
    return bytes(sample)


def _detect(sample: bytes, among: tuple[str, ...]) -> str | None:
    import chardet

    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=among, no_match_encoding=among[0])
    odds = {codecs.lookup(name).name: each["confidence"] for each in guesses if (name := each["encoding"])}
    if "cp1252" in odds:
        letters = max(1, sum(byte > 127 for byte in sample))
        odds["cp1252"] *= _WESTERN_ODDS + _WESTERN_ODDS_OF_ONE_LETTER / letters**2

    def likelihood(name: str) -> float:
        garbled = len(_GARBLED.findall(sample.decode(name, "replace")))
        return odds[name] / (1 + 100 * garbled / max(1, sample.count(b"\n")))

    return max(odds, key=likelihood, default=None)
