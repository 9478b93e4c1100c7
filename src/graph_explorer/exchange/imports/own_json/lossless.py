"""Importing our own JSON export. Facts keep the sources that they had; the file itself is not one."""

import re
from collections.abc import Iterator
from dataclasses import asdict, fields
from itertools import groupby
from typing import Any

from graph_explorer.exchange.imports.items import ImportNotes
from graph_explorer.exchange.imports.own_json import records
from graph_explorer.exchange.imports.own_json.json_sections import Sections
from graph_explorer.exchange.report.transfer import DraftRecord, import_draft
from graph_explorer.messages import message
from graph_explorer.model.captures import Capture
from graph_explorer.model.network_log import read_network_log
from graph_explorer.model.types import Types
from graph_explorer.store.documents import KEY_PREFIX, PATH_PREFIX
from graph_explorer.store.drafts import DraftStore
from graph_explorer.store.facts import LINK, MENTION, VISIT, encode
from graph_explorer.store.store import Store
from graph_explorer.store.writing.observation import Observer
from graph_explorer.store.writing.restore import Restorer, StoredFact

_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)


class LosslessImport:
    """Call `write`, and `keep_evidence` once nothing can fail any more, in one transaction."""

    def __init__(self, store: Store, sections: Sections, types: Types, remarks: ImportNotes) -> None:
        self._store, self._sections, self._types, self._remarks = store, sections, types, remarks
        self._restorer = Restorer(store)
        self._cited: set[str] = set()
        self._captures: dict[int, int] = {}

    def write(self, run: int) -> tuple[dict[str, int], int]:
        """Returns how many of the file's nodes, by type, and links are visible now."""
        self._sections.unpack_evidence()
        self._write_nodes()
        self._write_links()
        self._write_captures()
        self._write_facts(run)
        self._write_draft()
        if ignored := self._restorer.deletions_ignored:
            self._remarks.warn(message("import.deletions_ignored", count=ignored))
        evidence = self._store.evidence
        if absent := sum(
            not self._sections.evidence(each) and not evidence.path(each).exists() for each in self._cited
        ):
            self._remarks.warn(message("import.evidence_absent", count=absent))
        return self._restorer.finish()

    def keep_evidence(self) -> None:
        for sha256 in self._cited:
            if (path := self._sections.evidence(sha256)) and self._store.evidence.problem_with(sha256):
                self._store.evidence.put_file(path, sha256)
                self._restorer.index_text(sha256)

    def _write_draft(self) -> None:
        with self._sections.at(1):
            record = DraftRecord.model_validate(self._sections.head.get("draft") or {})
        for warning in import_draft(DraftStore(self._store.db), record, self._restorer.here):
            self._remarks.warn(warning)

    def _local_id(self, name: str) -> int:
        if (found := self._restorer.here(name)) is None:
            raise ValueError(message("import.unknown_id", id=name))
        return found

    def _write_nodes(self) -> None:
        for section in ("nodes", "hidden_nodes"):
            for line, node in self._sections.records(section, records.NodeRecord):
                self._remarks.rows += 1
                family, key = node["family"], node["key"]
                with self._sections.at(line):
                    if node["type"] in self._types and self._types[node["type"]].family != family:
                        raise ValueError(message("import.type_family_differs", type=node["type"], family=family))
                    if family == "Url" and not (_WEB_ADDRESS.match(key) or key.startswith((KEY_PREFIX, PATH_PREFIX))):
                        raise ValueError(message("import.record_not_url", value=key))
                self._restorer.add_node(node["id"], family, key, node["type"], node["label"], node.get("position"))

    def _write_links(self) -> None:
        for section in ("links", "hidden_links"):
            for line, link in self._sections.records(section, records.LinkRecord):
                self._remarks.rows += 1
                with self._sections.at(line):
                    source, target = map(self._local_id, link.get("stated") or (link["source"], link["target"]))
                self._restorer.add_link(link["id"], (source, target), link["relation"], link["key"])

    def _write_captures(self) -> None:
        for line, record in self._sections.records("captures", records.CaptureRecord):
            given: dict[str, Any] = dict(record)
            capture = Capture(**{each.name: given[each.name] for each in fields(Capture)})
            self._cited.add(capture.sha256)
            with self._sections.at(line):
                if capture.kind == "network":
                    self._cited.update(self._bodies(capture.sha256))
            self._captures[record["id"]] = self._store.captures.record(capture)

    def _bodies(self, sha256: str) -> list[str]:
        path = self._sections.evidence(sha256) or self._store.evidence.path(sha256)
        try:
            hashes = (
                [each.sha256 for each in read_network_log(path.read_bytes()) if each.sha256] if path.exists() else []
            )
            return [each for each in hashes if self._store.evidence.path(each)]
        except (TypeError, RecursionError):
            raise ValueError(message("import.bad_network_log")) from None

    def _write_facts(self, run: int) -> None:
        groups = groupby(self._sections.records("facts", records.FactRecord), key=lambda each: each[1]["observation"])
        observations = {
            each["id"]: (at, each) for at, each in self._sections.records("observations", records.ObservationRecord)
        }
        unused = dict.fromkeys(observations)
        for number, group in groups:
            unused.pop(number, None)
            facts = list(self._stored(group, known=number in observations))
            self._write_observation(run, *observations[number], facts)
        for number in unused:  # a reading that found nothing still replaces the one before it
            self._write_observation(run, *observations[number], [])

    def _write_observation(self, run: int, line: int, seen: records.ObservationRecord, facts: list[StoredFact]) -> None:
        with self._sections.at(line):
            node = None if seen["node"] is None else self._local_id(seen["node"])
        observer = Observer(
            run=run,
            origin=seen["origin"],
            node=node,
            enricher=seen["enricher"],
            profile=seen["profile"],
            complete=seen["complete"],
            looked_for=tuple(seen["looked_for"]),
            observed_at=seen["observed_at"],
        )
        self._restorer.add_observation(observer, seen["replaced"], facts)

    def _stored(self, group: Iterator[tuple[int, records.FactRecord]], *, known: bool) -> Iterator[StoredFact]:
        for line, fact in group:
            try:
                if not known or ("node" in fact) == ("link" in fact) or ("link" in fact) != (fact["field"] == LINK):
                    raise ValueError(message("import.incomplete_fact"))
                value = self._checked_value(fact)
                yield StoredFact(
                    fact.get("topic", ""),
                    self._local_id(fact["node"]) if "node" in fact else None,
                    self._local_id(fact["link"]) if "link" in fact else None,
                    fact["field"],
                    fact.get("item"),
                    None if value is None else encode(value),
                    encode(fact["volatile"]) if fact.get("volatile") else None,
                    self._capture(fact["capture"]) if "capture" in fact else None,
                    fact.get("locator", ""),
                )
            except ValueError as error:  # not `at`, which would take as long as the rest
                raise self._sections.broken(line, error) from None

    def _capture(self, number: object) -> int:
        if not isinstance(number, int) or number not in self._captures:
            raise ValueError(message("import.unknown_capture", number=number))
        return self._captures[number]

    def _checked_value(self, fact: records.FactRecord) -> Any:
        field, value = fact["field"], fact["value"]
        if field == VISIT:
            summary = asdict(records.VISIT_VALUE.validate_python(value))
            captures = value.get("captures")
            return summary | {
                "captures": [self._capture(each) for each in captures] if isinstance(captures, list) else []
            }
        if field == MENTION and value is not None:
            records.MENTION_VALUE.validate_python(value)
            if not _WEB_ADDRESS.match(str(value[3].get("url", "http://"))):
                raise ValueError(message("import.record_not_url", value=value[3]["url"]))
        elif field in records.STORE_FIELDS:
            kind, is_item = records.STORE_FIELDS[field]
            if not isinstance(value, kind | None) or ("item" in fact) != is_item:
                raise ValueError(message("import.bad_value", field=field))
        return value
