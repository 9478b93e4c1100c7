"""What reading a file gives: its pages of text, its metadata, the files inside it, and what could not be read."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from graph_explorer.ingest.limits import Nesting
from graph_explorer.messages import joined, message
from graph_explorer.model.pages import TextPage as TextPage

ProblemKind = Literal["encrypted", "damaged", "unknown", "too_large", "timed_out", "crashed", "unavailable"]
PartyRole = Literal["from", "to", "cc", "bcc"]


@dataclass(frozen=True)
class MailParty:
    role: PartyRole
    name: str | None
    address: str | None  # Outlook sometimes keeps only a name


@dataclass(kw_only=True)
class ContactCard:
    name: str = ""
    emails: list[str] = field(default_factory=list)
    phones: list[str] = field(default_factory=list)
    organization: str | None = None
    job_title: str | None = None
    birth_date: str | None = None


@dataclass(kw_only=True)
class FileMetadata:
    """Times are in ISO 8601, with an offset where the file gives one."""

    title: str | None = None  # also a mail's subject
    author: str | None = None
    created: str | None = None  # also when a mail was sent, or a photo taken
    modified: str | None = None
    parties: list[MailParty] = field(default_factory=list)
    contacts: list[ContactCard] = field(default_factory=list)
    message_id: str | None = None
    camera: str | None = None
    coordinates: tuple[float, float] | None = None  # latitude and longitude


@dataclass(frozen=True)
class ReadProblem:
    kind: ProblemKind
    message: str


@dataclass(frozen=True, kw_only=True)
class Member:
    """An attachment, or a file in an archive. It has either a `path` or a `problem`."""

    name: str  # as its container spells it, with any folders; it is never used as a path
    path: Path | None = None  # a temporary file, which the caller moves or deletes
    modified: str | None = None
    problem: ReadProblem | None = None  # why it could not be unpacked
    nesting: Nesting = field(default_factory=Nesting)  # to pass on when the member is read


@dataclass(kw_only=True)
class FileContent:
    media_type: str = "application/octet-stream"  # as recognised from the bytes
    pages: list[TextPage] = field(default_factory=list)
    metadata: FileMetadata = field(default_factory=FileMetadata)
    members: list[Member] = field(default_factory=list)
    problem: ReadProblem | None = None  # why nothing was read, or not everything
    warning: str | None = None  # why the text may be wrong
    needs_ocr_program: bool = False  # the pool then installs it, and reads the file again

    @property
    def text(self) -> str:
        return "\n\n".join(page.text for page in self.pages).strip("\n")

    @property
    def is_partly_read(self) -> bool:
        return self.problem is not None and (any(page.text for page in self.pages) or bool(self.members))

    def add_text(self, *texts: str | None, number: int | None = None) -> None:
        """Adds one page, with each text on lines of its own."""
        text = "\n".join(each.strip("\r\n") for each in texts if each and not each.isspace())
        if text or number:
            self.pages.append(TextPage(text, number))

    def add_problem(self, kind: ProblemKind, cause: str) -> None:
        """The first problem gives the kind, and the messages add up."""
        if self.problem is None:
            self.problem = ReadProblem(kind, cause)
        elif cause not in self.problem.message:
            self.problem = ReadProblem(self.problem.kind, joined(self.problem.message, cause))

    def add_damage(self, error: BaseException) -> None:
        """Records a parser's error, unless one is recorded already."""
        if not self.problem or self.problem.kind != "damaged":
            said = str(error)[:200].rstrip(".") or type(error).__name__
            self.add_problem("damaged", message("reading.damaged", error=said))


class UnreadableError(Exception):
    """Raised by a reader that cannot go on. What it has read so far is kept."""

    def __init__(self, kind: ProblemKind, cause: str) -> None:
        super().__init__(cause)
        self.problem = ReadProblem(kind, cause)


def remark(kind: str, author: str | None, text: str) -> str:
    """Marks text that the printed document would not show."""
    label = f"{kind} ({author})" if author else kind
    return f"{label}: {text.strip()}" if text.strip() else ""
