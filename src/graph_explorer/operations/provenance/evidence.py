"""Checking and reading evidence."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from graph_explorer.messages import message
from graph_explorer.model import captures
from graph_explorer.model.decoding import decode_served
from graph_explorer.model.errors import InputError
from graph_explorer.model.network_log import read_network_log
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import CaptureView, View, capture_view
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.evidence import Evidence

Hash = Annotated[str, Field(description="A capture's sha256")]


class Damage(View):
    path: str
    problem: Literal["missing", "changed"]
    sha256: str
    url: str
    restored: bool = Field(False, description="The true bytes were captured again, and `path` is the altered file")


class Verification(View):
    ok: bool
    checked: int
    problems: list[Damage]


class CaptureText(View):
    capture: CaptureView
    text: str
    offset: int
    total: int = Field(description="The length of the whole text, in characters")


@operation(Effect.READ)
def verify_project(workspace: Workspace, /) -> Verification:
    """Hashes every evidence file again, and names each that is changed or missing."""
    return verify_captures(workspace.store.evidence, workspace.store.captures)


def verify_captures(evidence: Evidence, stored: Iterable[captures.Capture]) -> Verification:
    """Checks the captures, and the responses that their network logs list."""
    seen: set[str] = set()
    problems: list[Damage] = []

    def check_once(sha256: str, url: str, media_type: str = "") -> bool:
        if sha256 in seen:
            return False
        seen.add(sha256)
        if problem := evidence.problem_with(sha256):
            path = evidence.path(sha256, media_type)
            problems.append(Damage(path=str(path), problem=problem, sha256=sha256, url=url))
        for path in evidence.altered_copies(sha256):
            problems.append(Damage(path=str(path), problem="changed", sha256=sha256, url=url, restored=True))
        return problem is None

    for capture in stored:
        if check_once(capture.sha256, capture.url, capture.media_type) and capture.kind == "network":
            for response in read_network_log(evidence.read(capture.sha256)):
                if response.sha256:
                    check_once(response.sha256, response.url)
    return Verification(ok=not problems, checked=len(seen), problems=problems)


@operation(Effect.READ)
def get_capture(workspace: Workspace, /, sha256: Hash) -> CaptureView:
    """What is known of one capture."""
    capture = workspace.store.captures.with_hash(sha256)
    if capture is None:
        raise InputError(message("capture.unknown", sha256=sha256))
    return capture_view(workspace.store, capture)


@operation(Effect.READ)
def read_capture(
    workspace: Workspace,
    /,
    sha256: Hash,
    offset: Annotated[int, Field(ge=0)] = 0,
    length: Annotated[int, Field(ge=1)] = 10_000,
) -> CaptureText:
    """A part of a capture, as UTF-8 text. The bytes are checked against their hash first."""
    capture = get_capture(workspace, sha256)
    data = workspace.store.evidence.read(sha256)
    decoded = decode_served(data)
    if decoded.encoding is None or capture.media_type == "application/pdf":
        raise InputError(message("capture.not_text", kind=capture.kind, media_type=capture.media_type))
    text = decoded.text
    return CaptureText(capture=capture, text=text[offset : offset + length], offset=offset, total=len(text))
