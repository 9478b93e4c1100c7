"""Putting a visit's bytes into the evidence folder."""

from dataclasses import fields

from graph_explorer.ingest.content import FileContent, ReadProblem
from graph_explorer.messages import message
from graph_explorer.model.captures import Capture, Part, RawVisit, Visit, VisitSummary
from graph_explorer.model.network_log import LoggedResponse, write_network_log
from graph_explorer.model.pages import join_pages, ocr_facts
from graph_explorer.store.evidence import Evidence


def keep_part(evidence: Evidence, part: Part, at: str, profile: str | None = None, logged_in: bool = False) -> Capture:
    return Capture(
        kind=part.kind,
        url=part.url,
        sha256=evidence.put(part.data, part.media_type),
        size=len(part.data),
        media_type=part.media_type,
        captured_at=at,
        profile=profile,
        logged_in=logged_in,
    )


def keep_visit(evidence: Evidence, raw: RawVisit, *, with_text: bool) -> Visit:
    """Adds the `text` and `network` captures to those that the visit brought."""
    summary = {each.name: getattr(raw, each.name) for each in fields(VisitSummary)}
    parts = list(raw.parts)
    if with_text and (content := raw.part("dom", "file")):
        read, warnings = _text_of(content, raw.headers.get("content-type", ""))
        problem = read.problem.message if read.problem else None
        if read.text.strip() or (content.kind == "dom" and not problem):
            text = join_pages(read.pages).encode(errors="replace")
            parts.append(Part(kind="text", url=content.url, data=text, media_type="text/plain"))
            summary["cut_short"] = raw.cut_short or problem
        elif problem:
            warnings.append(problem)
        summary |= {"warnings": (*raw.warnings, *warnings), "unread": problem, "ocr": ocr_facts(read.pages)}
    captures = [keep_part(evidence, part, raw.captured_at, raw.profile, raw.logged_in) for part in parts]
    if responses := _keep_responses(evidence, raw):
        log = Part(kind="network", url=raw.final_url, data=write_network_log(responses), media_type="application/json")
        captures.append(keep_part(evidence, log, raw.captured_at, raw.profile, raw.logged_in))
    hashes = [*(each.sha256 for each in captures), *(each.sha256 for each in responses if each.sha256)]
    summary["warnings"] = (*summary["warnings"], *evidence.alteration_warnings(hashes))
    return Visit(**summary, captures=tuple(captures))


def _text_of(content: Part, content_type: str) -> tuple[FileContent, list[str]]:
    """Returns what was read, and warnings about its accuracy."""
    from graph_explorer.extract.embedded_files import embedded_file_warnings
    from graph_explorer.ingest.main_text import main_text

    try:
        read = main_text(content, content_type)
        warnings = embedded_file_warnings(content.data, content.url) if content.kind == "dom" else []
    except Exception as error:  # the page is evidence even when a parser chokes on it
        return FileContent(problem=ReadProblem("crashed", message("task.text_unreadable", cause=error))), []
    return read, [*warnings, read.warning] if read.warning else warnings


def _keep_responses(evidence: Evidence, raw: RawVisit) -> list[LoggedResponse]:
    return [
        LoggedResponse(
            url=each.url,
            method=each.method,
            status=each.status,
            headers=each.headers,
            time=each.time,
            resource_type=each.resource_type,
            sha256=None if each.body is None else evidence.put(each.body),
        )
        for each in raw.exchanges
    ]
