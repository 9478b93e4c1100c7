"""The files of a watchlist: where the official ones are published, and which format a given one has."""

import gzip
import hashlib
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from graph_explorer.exchange.imports.input_file import MAX_FILE_BYTES, InputFile, input_file
from graph_explorer.exchange.watchlists.ofac import MAIN, ofac_part
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.store.watchlists.folder import list_name
from graph_explorer.store.watchlists.records import DateOrigin, SourceFile

Format = Literal["un", "ofac", "ftm", "table"]
_OFAC = "https://sanctionslistservice.ofac.treas.gov/api/PublicationPreview/exports"
OFFICIAL_ADDRESSES = {
    "un": ["https://scsanctions.un.org/resources/xml/en/consolidated.xml"],
    "ofac": [f"{_OFAC}/{part}.CSV" for part in ("SDN", "ALT", "ADD", "SDN_COMMENTS")],
    "ofac-consolidated": [f"{_OFAC}/CONS_{part}.CSV" for part in ("PRIM", "ALT", "ADD")],
    "opensanctions": ["https://data.opensanctions.org/datasets/latest/sanctions/targets.simple.csv"],
}
_MEDIA_TYPES = {"un": "application/xml", "ofac": "text/csv", "ftm": "application/json", "table": "text/csv"}


@dataclass(frozen=True, kw_only=True)
class Origin:
    """A file on disk, and where and when it came from."""

    path: Path
    name: str
    url: str
    captured_at: str
    date: str
    date_origin: DateOrigin
    list_name: str | None = None


@dataclass(frozen=True)
class ListFile:
    origin: Origin
    file: InputFile
    format: Format

    @property
    def source(self) -> SourceFile:
        is_binary = self.file.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))
        media_type = "application/octet-stream" if is_binary else _MEDIA_TYPES[self.format]
        url, time = self.origin.url, self.origin.captured_at
        return SourceFile(
            url=url, sha256=self.file.sha256, size=self.file.size, media_type=media_type, captured_at=time
        )

    @property
    def default_name(self) -> str:
        if self.origin.list_name:
            return self.origin.list_name
        if self.format == "ofac" and re.search(r"(?i)cons(?:olidated)?[_-]", self.file.name):
            return "ofac-consolidated"
        if self.format in ("un", "ofac"):
            return self.format
        stem = re.sub(r"(?i)(?:\.(?:ftm|simple|nested))?\.\w+$", "", self.file.name)
        if stem in ("entities", "targets") and self.origin.url.startswith("http"):  # every dataset's files are named so
            stem = urlsplit(self.origin.url).path.split("/")[-2] or stem
        return list_name(stem)

    @property
    def holds_entries(self) -> bool:
        return self.format != "ofac" or ofac_part(self.file) == MAIN


@contextmanager
def list_file(origin: Origin) -> Iterator[ListFile]:
    """The content decides the format. A gzipped file is unpacked, and it is the unpacked file that is kept."""
    with input_file(origin.path, origin.name) as given:
        file = _unpacked(given) if given.head.startswith(b"\x1f\x8b") else given
        yield ListFile(origin, file, _format(file))


def _format(file: InputFile) -> Format:
    start = file.head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if start.startswith(b"<"):
        if b"CONSOLIDATED_LIST" not in start:
            raise InputError(message("lists.unknown_markup", file=file.name))
        return "un"
    if re.match(rb"[\[\s]*\{", start) or file.name.lower().endswith((".json", ".jsonl", ".ndjson", ".ijson")):
        return "ftm"
    return "ofac" if ofac_part(file) else "table"


def _unpacked(file: InputFile) -> InputFile:
    path, hashed, size = file.path.with_name("unpacked"), hashlib.sha256(), 0
    try:
        with gzip.open(file.path) as source, path.open("wb") as target:
            while chunk := source.read(1 << 20):
                if (size := size + len(chunk)) > MAX_FILE_BYTES:
                    raise InputError(message("import.too_large", file=file.name, limit=MAX_FILE_BYTES // 1024**3))
                hashed.update(chunk)
                target.write(chunk)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(message("file.unreadable", file=file.name, reason=error)) from error
    return replace(file, name=re.sub(r"(?i)\.gz$", "", file.name), path=path, sha256=hashed.hexdigest(), size=size)
