"""The masked copy of each evidence file."""

import hashlib
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile

from graph_explorer.exchange.redaction.elements import without_elements
from graph_explorer.exchange.redaction.masker import MASK, Masker
from graph_explorer.ingest.files import read_file
from graph_explorer.messages import message
from graph_explorer.model.captures import Visit
from graph_explorer.model.decoding import decode_served
from graph_explorer.model.network_log import read_network_log, write_network_log
from graph_explorer.store.evidence import Evidence

_PACKED = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8")
_MOST_UNPACKED = 200_000_000
_UTF_16 = (b"\xff\xfe", b"\xfe\xff")


@dataclass(frozen=True)
class MaskedFile:
    url: str
    kind: str
    original_sha256: str
    exported_sha256: str | None  # None: it could not be masked, and is left out


@dataclass(frozen=True)
class Original:
    kind: str
    url: str
    content_type: str
    visit: Visit


class Redaction:
    """Made by `redaction_for`. `changes` grows as copies are asked for."""

    def __init__(
        self,
        evidence: Evidence,
        originals: dict[str, Original],
        mask: Masker,
        selectors: Sequence[str],
        pictures: set[str],
        warnings: list[str],
        *,
        chosen_texts: Sequence[str],
        profiles: Iterable[str],
    ) -> None:
        self._evidence, self._originals, self._mask = evidence, originals, mask
        self._selectors, self._pictures, self._warnings = selectors, pictures, warnings
        self._chosen_texts, self._profile_names = chosen_texts, _profile_pattern(profiles)
        self._hashes: dict[str, str | None] = {}
        self._changes: dict[str, MaskedFile] = {}
        self._stand_ins: dict[str, int] = {}

    @property
    def changes(self) -> list[MaskedFile]:
        return list(self._changes.values())

    @property
    def warnings(self) -> list[str]:
        left_out = sum(change.exported_sha256 is None for change in self._changes.values())

        unmatched = [
            message("redaction.text_unmatched", text=each)
            for each in self._chosen_texts
            if each not in self._mask.matched_terms
        ]
        return self._warnings + unmatched + [message("redaction.files_left_out", count=left_out)] * bool(left_out)

    def text(self, text: str) -> str:
        return self._mask(text)

    def message(self, text: str) -> str:
        """Masks the product's own words, which can also name a profile."""
        return self._mask(self._profile_names.sub(MASK, text))

    def value(self, value: Any, name: object = None) -> Any:
        """`name` is that of the field which holds the value."""
        if name in ("profile", "browser_profile") and isinstance(value, str) and self._profile_names.fullmatch(value):
            # Different profiles stay different, since each has its own readings of a page.
            return f"{MASK}-{self._stand_ins.setdefault(value, len(self._stand_ins) + 1)}"
        if isinstance(value, dict):
            return {self.value(key): self.value(each, key) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [self.value(each) for each in value]
        if isinstance(value, int) and not isinstance(value, bool):  # an account's number, say
            return value if (masked := self._mask(str(value))) == str(value) else masked
        return self._mask(value) if isinstance(value, str) else value

    def copy(self, sha256: str) -> bytes | None:
        """None for a file that shows something masked and cannot be edited."""
        data = self._evidence.read(sha256)
        if self._hashes.get(sha256) == sha256:
            return data
        original = self._originals.get(sha256) or Original("file", "", "", _NO_VISIT)
        copy = self._masked(data, original)
        self._note(sha256, original, copy)
        return copy

    def hash_of(self, sha256: str) -> str | None:
        if sha256 not in self._hashes:
            self.copy(sha256)
        return self._hashes[sha256]

    def stand_in(self, sha256: str, picture: bytes) -> None:
        """Records the picture that was drawn in place of a screenshot."""
        exported = hashlib.sha256(picture).hexdigest()
        self._changes[sha256] = replace(self._changes[sha256], exported_sha256=exported)

    def _note(self, sha256: str, original: Original, copy: bytes | None) -> None:
        exported = self._hashes[sha256] = None if copy is None else hashlib.sha256(copy).hexdigest()
        if exported != sha256:
            self._changes.setdefault(sha256, MaskedFile(self._mask(original.url), original.kind, sha256, exported))

    def _masked(self, data: bytes, original: Original) -> bytes | None:
        if original.kind == "screenshot":
            page = original.visit.capture("dom")
            return data if page and self.hash_of(page.sha256) == page.sha256 else None
        if original.kind == "network":
            return self._masked_log(data)
        if original.url in self._pictures:
            return None
        if data.startswith(_PACKED + _PICTURES) or (b"\0" in data[:4096] and not data.startswith(_UTF_16)):
            return None if self._shows_something(data, original) else data
        return self._masked_text(data, original)

    def _masked_text(self, data: bytes, original: Original) -> bytes:
        encoding, text = decoded(data, original)
        is_page = original.kind == "dom" or "html" in original.content_type
        masked = self._mask(without_elements(text, self._selectors) if is_page and self._selectors else text)
        if masked == text:
            return data
        return masked.encode("utf-16" if data.startswith(_UTF_16) else encoding, "xmlcharrefreplace")

    def _masked_log(self, data: bytes) -> bytes:
        log = read_network_log(data)
        masked = [
            replace(
                each,
                url=self._mask(each.url),
                headers=self.value(each.headers),
                sha256=each.sha256 and self.hash_of(each.sha256),
            )
            for each in log
        ]
        return data if masked == log else write_network_log(masked)

    def _shows_something(self, data: bytes, original: Original) -> bool:
        texts = [data.decode(errors="ignore")]
        if not data.startswith(_PICTURES):  # old office files and Windows text hold UTF-16
            texts += [data.replace(b"\0", b"").decode("latin-1"), data.decode("utf-16-le", "ignore")]
        if data.startswith(_PACKED):
            if (parts := _zipped_texts(data)) is None:
                return True
            texts += parts
            content = read_file(data, original.content_type.partition(";")[0], original.url, with_ocr=False)
            if content.problem or not content.text:  # a scan or a locked file could hold anything
                return original.visit.logged_in or any(self._mask(text) != text for text in texts)
            texts += [content.text, content.metadata.title or "", content.metadata.author or ""]
        return any(self._mask(text) != text for text in texts)


_NO_VISIT = Visit(url="", final_url="", status=None, captured_at="")


def _profile_pattern(profiles: Iterable[str]) -> re.Pattern[str]:
    """A profile is often named after its site, so a name inside an address is left alone."""
    names = sorted(set(profiles) - {"default"}, key=len, reverse=True)
    return re.compile(rf"(?<![\w./-])(?:{'|'.join(map(re.escape, names)) or '(?!)'})(?![\w/-]|\.\w)")


def _zipped_texts(data: bytes) -> list[str] | None:
    """An office file also names people in its properties, comments and headers. None if it cannot be looked into."""
    if not data.startswith(b"PK"):
        return []
    try:
        with ZipFile(BytesIO(data)) as archive:
            if sum(each.file_size for each in archive.infolist()) > _MOST_UNPACKED:
                return None
            parts = (archive.read(each) for each in archive.infolist())
            return [
                *archive.namelist(),
                *(each.decode(errors="ignore") for each in parts if not each.startswith(_PICTURES)),
            ]
    except (BadZipFile, zlib.error, RuntimeError, EOFError):
        return None


def decoded(data: bytes, original: Original) -> tuple[str, str]:
    """The encoding and the text. UTF-8 is read as such whatever the page declares, or a name in it would be missed."""
    found = decode_served(data, original.content_type)
    if found.encoding is None:
        return "utf-8", data.decode(errors="replace")
    return "utf-8-sig" if data.startswith(BOM_UTF8) else found.encoding, found.text
