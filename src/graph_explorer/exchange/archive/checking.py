"""Checking an archive against its own manifest. Nothing is unpacked to disk."""

import hashlib
import json
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Literal
from zipfile import BadZipFile, ZipFile

from graph_explorer.exchange.archive.package import DIGEST, MANIFEST, VISITS
from graph_explorer.messages import message
from graph_explorer.model.errors import GxError, InputError

MAX_MANIFEST_BYTES = 256 * 2**20
MAX_UNPACKED_BYTES = 200 * 2**30
_UNREADABLE = (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError)
_ALGORITHMS = ("sha256", "sha512", "sha1", "md5")  # other programs' archives use the last too


@dataclass(frozen=True)
class ArchiveProblem:
    path: str
    problem: Literal["missing", "changed", "unlisted"]
    sha256: str = ""
    url: str = ""


def check_archive(file: Path) -> tuple[int, list[ArchiveProblem]]:
    """How many files were checked, and what is wrong with them."""
    with _open(file) as zipped:
        if sum(each.file_size for each in zipped.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(message("archive.too_large", file=file, limit=MAX_UNPACKED_BYTES >> 30))
        names = Counter(each.filename for each in zipped.infolist() if not each.is_dir())
        if MANIFEST not in names and DIGEST not in names and not any(name.startswith("archive/") for name in names):
            raise InputError(message("archive.no_manifest", file=file, manifest=MANIFEST))
        listed = _listed(zipped)
        if listed is None:
            return 1, [ArchiveProblem(MANIFEST, "changed" if MANIFEST in names else "missing")]
        problems = list(_manifest_problems(zipped))
        addresses = _addresses(zipped)
        for path, expected in listed.items():
            if path not in names or not _matches(zipped, path, expected):
                found: Literal["missing", "changed"] = "changed" if path in names else "missing"
                problems.append(ArchiveProblem(path, found, expected.rpartition(":")[2], addresses.get(path, "")))
                if path in names and ".warc" in path:
                    problems += _changed_records(zipped, path)
        known = {MANIFEST, DIGEST, *listed}
        # Of two entries with one name, another program may read the one that was not checked.
        extra = (name for name, count in names.items() if count > 1 or name not in known)
        return len(listed) + 1, problems + [ArchiveProblem(name, "unlisted") for name in extra]


def _open(file: Path) -> ZipFile:
    try:
        return ZipFile(file)
    except OSError as error:
        raise InputError(message("archive.unreadable", file=file, reason=error.strerror)) from None
    except (BadZipFile, NotImplementedError, ValueError):
        with file.open("rb") as start:
            if start.read(4) == b"PK\x03\x04":
                raise GxError(message("archive.damaged", file=file)) from None
        raise InputError(message("archive.not_zip", file=file)) from None


def _read(zipped: ZipFile, path: str) -> bytes:
    """Empty when it is missing, damaged or too large."""
    with suppress(KeyError, *_UNREADABLE):
        if zipped.getinfo(path).file_size <= MAX_MANIFEST_BYTES:
            return zipped.read(path)
    return b""


def _json(data: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(data), dict):
            return value
    return {}


def _listed(zipped: ZipFile) -> dict[str, str] | None:
    resources = _json(_read(zipped, MANIFEST)).get("resources")
    if not isinstance(resources, list) or not resources or not all(isinstance(each, dict) for each in resources):
        return None
    return {str(each.get("path")): str(each.get("hash")) for each in resources}


def _manifest_problems(zipped: ZipFile) -> Iterator[ArchiveProblem]:
    """The format lets an archive go without a digest, but ours always have one."""
    if DIGEST in zipped.namelist():
        expected = str(_json(_read(zipped, DIGEST)).get("hash"))
        if not _matches(zipped, MANIFEST, expected):
            yield ArchiveProblem(MANIFEST, "changed", expected.rpartition(":")[2])
    elif VISITS in zipped.namelist():
        yield ArchiveProblem(DIGEST, "missing")


def _matches(zipped: ZipFile, path: str, expected: str) -> bool:
    with suppress(*_UNREADABLE), zipped.open(path) as member:
        return _has_hash(member, expected)
    return False


def _has_hash(stream: IO[bytes], expected: str) -> bool:
    algorithm, _, value = expected.lower().rpartition(":")
    if algorithm not in _ALGORITHMS:
        return False
    digest = hashlib.new(algorithm)
    while chunk := stream.read(2**20):
        digest.update(chunk)
    return digest.hexdigest() == value


def _addresses(zipped: ZipFile) -> dict[str, str]:
    addresses = {}
    for line in _read(zipped, VISITS).splitlines():
        with suppress(KeyError, TypeError):
            addresses.update({each["path"]: str(each["url"]) for each in _json(line)["captures"]})
    return addresses


def _changed_records(zipped: ZipFile, path: str) -> list[ArchiveProblem]:
    """The responses in a changed WARC that are no longer as the index lists them."""
    from warcio.archiveiterator import ArchiveIterator

    lines = (line.split(b" ", 2)[-1] for line in _read(zipped, "indexes/index.cdx").splitlines())
    indexed = {(str(entry.get("url")), str(entry.get("digest"))) for entry in map(_json, lines)}
    intact = set()
    with suppress(Exception), zipped.open(path) as member:  # warcio raises many kinds, and the rest is then unread
        for record in ArchiveIterator(member):
            url, digest = map(record.rec_headers.get_header, ("WARC-Target-URI", "WARC-Payload-Digest"))
            if (url, digest) in indexed and _has_hash(record.raw_stream, digest):
                intact.add((url, digest))
    ours = sorted(each for each in indexed - intact if each[1].startswith("sha256:"))
    return [ArchiveProblem(path, "changed", digest.removeprefix("sha256:"), url) for url, digest in ours]
