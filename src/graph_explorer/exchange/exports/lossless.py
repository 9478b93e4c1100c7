"""Our own JSON: one document, written one record to a line, that carries facts, sources, types and evidence."""

import base64
import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TextIO
from urllib.parse import unquote

from graph_explorer.exchange.exports.job import ExportJob
from graph_explorer.exchange.formats import JSON_FORMAT, JSON_VERSION
from graph_explorer.exchange.local_paths import PATHS
from graph_explorer.exchange.report.transfer import exported_draft
from graph_explorer.messages import message
from graph_explorer.model.captures import Capture
from graph_explorer.model.clock import now
from graph_explorer.model.errors import GxError
from graph_explorer.model.network_log import read_network_log
from graph_explorer.store.drafts import DraftStore
from graph_explorer.store.facts import encode
from graph_explorer.store.queries.dump import Record, dump

MAX_EVIDENCE_BYTES = 200_000_000
_AS_THEY_ARE = frozenset(
    {"id", "node", "link", "source", "target", "stated", "type", "family", "field", "origin", "enricher", "observed_at"}
)


def write_lossless(job: ExportJob, path: Path) -> None:
    dumped, evidence = dump(job.part), _Evidence(job)
    head = {"format": JSON_FORMAT, "version": JSON_VERSION, "exported_at": now(), "covers": job.part.description}
    head |= {"redacted": job.redaction is not None, "types": job.masked(job.types_text)}
    # A part is chosen in order to show nothing else, and the draft can speak of anything.
    if job.part.is_whole and (draft := exported_draft(DraftStore(job.part.store.db), job.masked)):
        head["draft"] = draft
        job.warnings.append(message("report.draft_exported"))
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(encode(head).removesuffix("}"))
        job.node_count = _section(file, "nodes", _masked(job, dumped.nodes(visible=True)))
        job.link_count = _section(file, "links", _masked(job, dumped.links(visible=True)))
        _section(file, "hidden_nodes", _masked(job, dumped.nodes(visible=False)))
        _section(file, "hidden_links", _masked(job, dumped.links(visible=False)))
        _section(file, "observations", _masked(job, dumped.observations()))
        _section(file, "facts", _masked(job, dumped.facts()))
        files = (each for _, capture in dumped.captures() for each in evidence.files(capture))
        _section(file, "evidence", files if job.with_evidence else ())
        _section(file, "captures", (evidence.record(*each) for each in dumped.captures()))
        file.write("}\n")
    if evidence.left_out:
        job.warnings.append(message("export.evidence_left_out", count=evidence.left_out))
    if evidence.withheld:
        job.warnings.append(message("export.shared_evidence", count=len(evidence.withheld)))
    if evidence.whole_files and not job.part.is_whole:
        job.warnings.append(message("export.holds_imports", files=sorted(evidence.whole_files)))


def _section(file: TextIO, name: str, records: Iterable[Record]) -> int:
    count = 0
    file.write(f',\n"{name}":[')
    for count, record in enumerate(records, 1):
        file.write(f"{',' if count > 1 else ''}\n{encode(record)}")
    file.write("\n]")
    return count


def _masked(job: ExportJob, records: Iterable[Record]) -> Iterable[Record]:
    records = (_with_short_paths(job, record) for record in records)
    if job.redaction is None:
        return records
    return (
        {
            name: each if name in _AS_THEY_ARE else job.masked(each, record.get("field", name))
            for name, each in record.items()
        }
        for record in records
    )


def _with_short_paths(job: ExportJob, record: Record) -> Record:
    if record.get("field") == PATHS:
        return record | {"value": job.shorten_paths(record["value"], PATHS)}
    return record | {"metadata": job.shorten_paths.fields(record["metadata"])} if "metadata" in record else record


class _Evidence:
    """Writes each evidence file once. A masked copy is named by its own hash, and its capture then lists both."""

    def __init__(self, job: ExportJob) -> None:
        self._job = job
        self._written: dict[str, tuple[str, int] | None] = {}
        self.left_out = 0
        self.withheld: set[str] = set()
        self.whole_files: set[str] = set()

    def record(self, number: int, capture: Capture) -> Record:
        masked = self._job.masked_values({"url": capture.url, "profile": capture.profile})
        record = {"id": number, **asdict(capture), **masked}
        sha256, size = self._written.get(capture.sha256) or (capture.sha256, capture.size)
        if sha256 != capture.sha256:
            record |= {"sha256": sha256, "size": size, "original_sha256": capture.sha256}
        return record

    def files(self, capture: Capture) -> Iterator[Record]:
        if capture.sha256 in self._job.part.shared_evidence:
            self.withheld.add(capture.sha256)
            return
        if capture.sha256 in self._written or (data := self._read(capture.sha256)) is None:
            return
        if capture.url.startswith("file:"):
            self.whole_files.add(unquote(capture.url.removeprefix("file:")))
        yield from self._copy(capture.sha256, data)
        for body in (each.sha256 for each in read_network_log(data)) if capture.kind == "network" else ():
            if body and body not in self._written and (body_data := self._read(body)) is not None:
                yield from self._copy(body, body_data)

    def _copy(self, original: str, data: bytes) -> Iterator[Record]:
        redaction, self._written[original] = self._job.redaction, None
        if (copy := data if redaction is None else redaction.copy(original)) is not None:
            sha256 = original if redaction is None else hashlib.sha256(copy).hexdigest()
            self._written[original] = sha256, len(copy)
            yield {"sha256": sha256, "base64": base64.b64encode(copy).decode()}

    def _read(self, sha256: str) -> bytes | None:
        evidence = self._job.part.store.evidence
        try:
            if evidence.path(sha256).stat().st_size <= MAX_EVIDENCE_BYTES:
                return evidence.read(sha256)
        except (GxError, FileNotFoundError):
            pass
        self._written[sha256] = None
        self.left_out += 1
        return None
