"""Evidence and values as they leave the project: masked if that was asked for, else as they are."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from graph_explorer.exchange.redaction import Redaction
from graph_explorer.home.atomic import replacing_file
from graph_explorer.messages import message
from graph_explorer.model.captures import Visit
from graph_explorer.model.errors import GxError, InputError
from graph_explorer.model.network_log import LoggedResponse, read_network_log
from graph_explorer.store.evidence import Evidence


@dataclass(frozen=True)
class Outgoing:
    """Every hash given to it is that of the project's own file."""

    evidence: Evidence
    redaction: Redaction | None

    def read(self, sha256: str) -> bytes | None:
        return self.redaction.copy(sha256) if self.redaction else self.evidence.read(sha256)

    def hash_of(self, sha256: str) -> str | None:
        return self.redaction.hash_of(sha256) if self.redaction else sha256

    def text(self, text: str) -> str:
        return self.redaction.text(text) if self.redaction else text

    def message(self, text: str) -> str:
        return self.redaction.message(text) if self.redaction else text

    def value(self, value: Any, name: str | None = None) -> Any:
        return self.redaction.value(value, name) if self.redaction else value

    def responses(self, visit: Visit) -> list[LoggedResponse]:
        """As they were logged, not yet masked."""
        log = visit.capture("network")
        return read_network_log(self.evidence.read(log.sha256)) if log else []


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """A temporary file beside `file`, which takes its place if the block ends well."""
    if file.is_dir():
        raise InputError(message("file.is_folder", file=file))
    with ExitStack() as stack:
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            partial = stack.enter_context(replacing_file(file))
        except OSError as error:
            raise InputError(message("file.folder_unwritable", file=file, reason=error.strerror)) from None
        try:
            yield partial
            stack.close()
        except OSError as error:
            raise GxError(message("file.write_failed", file=file, reason=error.strerror)) from error
