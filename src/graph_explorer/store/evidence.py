"""Evidence files, each named by the SHA-256 of its bytes."""

import hashlib
import io
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from itertools import count, takewhile
from pathlib import Path
from typing import BinaryIO, Literal

from graph_explorer.home.atomic import replacing_file
from graph_explorer.messages import message
from graph_explorer.model.errors import GxError, InputError, TaskError
from graph_explorer.model.outcomes import Outcome

# Pages get no suffix: opened by a double click, they would run their scripts and contact their site.
_SUFFIXES = {"image/png": ".png", "application/pdf": ".pdf", "text/plain": ".txt", "application/json": ".json"}
_SIGNATURES = {b"%PDF-": "application/pdf", b"\x89PNG": "image/png"}
_READ_WHOLE_BYTES = 2 << 20


class Evidence:
    def __init__(self, folder: Path, *, durable: bool = True) -> None:
        """A scratch folder need not be `durable`, which spares waiting for the disk."""
        self.folder, self._durable = folder, durable

    def path(self, sha256: str, media_type: str = "") -> Path:
        """Where the file is or, if there is none, where one of `media_type` would be."""
        return Path(self._existing(sha256, media_type) or self._bare(sha256) + _SUFFIXES.get(media_type, ""))

    def put(self, data: bytes, media_type: str = "") -> str:
        """The bytes are on disk when this returns their hash."""
        sha256 = hashlib.sha256(data).hexdigest()
        self._write(sha256, media_type, io.BytesIO(data))
        return sha256

    def put_file(self, file: Path, sha256: str) -> None:
        """Copies a file whose hash is known, without holding it in memory."""
        with file.open("rb") as source:
            self._write(sha256, "", source)

    def put_stream(self, source: BinaryIO) -> str:
        """Copies an open file of any size, and returns its hash. Raises `TaskError` if it changes meanwhile."""
        start = source.read(_READ_WHOLE_BYTES)
        media_type = next((name for mark, name in _SIGNATURES.items() if start.startswith(mark)), "")
        if len(start) < _READ_WHOLE_BYTES:
            return self.put(start, media_type)
        digest = hashlib.sha256(start)
        while chunk := source.read(_READ_WHOLE_BYTES):
            digest.update(chunk)
        source.seek(0)
        self._write(digest.hexdigest(), media_type, source, check=True)
        return digest.hexdigest()

    def altered_copies(self, sha256: str) -> list[Path]:
        """The altered files that were found under this hash, and set aside when the true bytes were stored again."""
        return list(takewhile(Path.exists, self._altered_names(sha256)))

    def alteration_warnings(self, hashes: Iterable[str]) -> list[str]:
        return [
            message("store.evidence_restored", hash=sha256[:12], copy=copy)
            for sha256 in dict.fromkeys(hashes)
            for copy in self.altered_copies(sha256)
        ]

    def read(self, sha256: str) -> bytes:
        path = self.path(sha256)
        if not path.is_file():
            raise GxError(message("store.evidence_missing", path=path))
        data = path.read_bytes()
        if hashlib.sha256(data).hexdigest() != sha256:
            raise GxError(message("store.evidence_changed", path=path))
        return data

    def problem_with(self, sha256: str) -> Literal["missing", "changed"] | None:
        if (path := self._existing(sha256)) is None or not os.path.isfile(path):  # noqa: PTH113
            return "missing"
        with open(path, "rb") as file:  # noqa: PTH123
            return None if hashlib.file_digest(file, "sha256").hexdigest() == sha256 else "changed"

    def _bare(self, sha256: str) -> str:
        if not re.fullmatch(r"[0-9a-f]{64}", sha256):
            raise InputError(message("value.not_hash", value=sha256))
        return f"{self.folder}{os.sep}{sha256[:2]}{os.sep}{sha256}"

    def _existing(self, sha256: str, media_type: str = "") -> str | None:
        """It works on text, because making a Path for each suffix costs more than storing a small file."""
        bare, suffixes = self._bare(sha256), dict.fromkeys((_SUFFIXES.get(media_type, ""), "", *_SUFFIXES.values()))
        return next((bare + suffix for suffix in suffixes if os.access(bare + suffix, os.F_OK)), None)

    def _write(self, sha256: str, media_type: str, source: BinaryIO, *, check: bool = False) -> None:
        if (problem := self.problem_with(sha256)) is None:
            return
        path = self.path(sha256) if problem == "changed" else Path(self._bare(sha256) + _SUFFIXES.get(media_type, ""))
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing_file(path) as partial, partial.open("w+b") as file:
                shutil.copyfileobj(source, file)
                if check and file.seek(0) == 0 and hashlib.file_digest(file, "sha256").hexdigest() != sha256:
                    raise TaskError(Outcome.FAILED, message("ingest.changed_meanwhile"))
                if self._durable:
                    file.flush()
                    os.fsync(file.fileno())
                if problem == "changed":  # the altered file is evidence too
                    shutil.copy2(path, next(each for each in self._altered_names(sha256) if not each.exists()))
        except OSError as error:
            raise GxError(message("store.evidence_unwritable", folder=self.folder, reason=error.strerror)) from error

    def _altered_names(self, sha256: str) -> Iterator[Path]:
        return (Path(f"{self._bare(sha256)}.altered-{number}") for number in count(1))
