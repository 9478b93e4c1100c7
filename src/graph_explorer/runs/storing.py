"""Putting a visit's bytes into the evidence folder."""

from dataclasses import fields

from graph_explorer.messages import message
from graph_explorer.model.captures import Capture, Part, RawVisit, Visit, VisitSummary
from graph_explorer.model.network_log import LoggedResponse, write_network_log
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
        texts, problem, warnings = _text_of(content, raw.headers.get("content-type", ""))
        parts += texts
        summary["warnings"] = (*raw.warnings, *warnings)
        if problem and texts:
            summary["cut_short"] = raw.cut_short or problem
        elif problem:
            summary["warnings"] = (*summary["warnings"], problem)
    captures = [keep_part(evidence, part, raw.captured_at, raw.profile, raw.logged_in) for part in parts]
    if responses := _keep_responses(evidence, raw):
        log = Part(kind="network", url=raw.final_url, data=write_network_log(responses), media_type="application/json")
        captures.append(keep_part(evidence, log, raw.captured_at, raw.profile, raw.logged_in))
    hashes = [*(each.sha256 for each in captures), *(each.sha256 for each in responses if each.sha256)]
    summary["warnings"] = (*summary["warnings"], *evidence.alteration_warnings(hashes))
    return Visit(**summary, captures=tuple(captures))


def _text_of(content: Part, content_type: str) -> tuple[list[Part], str | None, list[str]]:
    """Returns the text, the reason why all or part of it is missing, and warnings about its accuracy."""
    from graph_explorer.extract.embedded_files import embedded_file_warnings
    from graph_explorer.ingest.main_text import main_text

    try:
        read = main_text(content, content_type)
        warnings = embedded_file_warnings(content.data, content.url) if content.kind == "dom" else []
    except Exception as error:  # the page is evidence even when a parser chokes on it
        return [], message("task.text_unreadable", cause=error), []
    text = Part(kind="text", url=content.url, data=read.text.encode(errors="replace"), media_type="text/plain")
    warnings += [read.warning] if read.warning else []
    return [text] if read.text or content.kind == "dom" else [], read.problem, warnings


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
