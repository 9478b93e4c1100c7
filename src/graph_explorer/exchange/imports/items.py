"""What every reader gives: nodes and links, each with its place in the file, and remarks on the rest."""

from dataclasses import dataclass, field
from typing import Any

from graph_explorer.messages import joined, message, rewritten
from graph_explorer.model.identity import Identity

MAX_LISTED_ROWS = 1_000


@dataclass(slots=True)
class ImportedNode:
    identity: Identity
    locator: str
    fields: list[tuple[str, Any, str]] = field(default_factory=list)  # name, value, locator
    handle: str | None = None  # the file's own id for it
    chosen: bool = False  # the person named its type
    whole_lists: bool = False  # a list is one value, with its order and its repeats
    label: str | None = None  # where it is not the identity's
    node: int = 0  # once it is written


@dataclass(slots=True)
class ImportedLink:
    """With no `key`, a link that the file states twice is two links."""

    source: ImportedNode | str
    relation: str
    target: ImportedNode | str
    fields: dict[str, Any]
    locator: str
    line: int
    key: str | None = None


Item = ImportedNode | ImportedLink


@dataclass(frozen=True, kw_only=True)
class RejectedRow:
    line: int
    problem: str
    left_out: bool  # False: only this cell gave no node
    sheet: str | None = None
    column: str | None = None
    value: str | None = None

    @property
    def located(self) -> str:
        return joined(message("import.line", line=self.line), self.problem)


def shortened(problem: str) -> str:
    """A problem can quote a cell of any length."""
    return rewritten(problem, lambda text: text[:400])


@dataclass
class ImportNotes:
    rows: int = 0
    bad_rows: list[RejectedRow] = field(default_factory=list)
    bad_row_count: int = 0
    warnings: list[str] = field(default_factory=list)

    def bad(self, row: RejectedRow) -> None:
        self.bad_row_count += 1
        if len(self.bad_rows) < MAX_LISTED_ROWS:
            self.bad_rows.append(row)

    def leave_out(self, line: int, problem: object, sheet: str | None = None) -> None:
        self.bad(RejectedRow(line=line, problem=shortened(str(problem)), left_out=True, sheet=sheet))

    def warn(self, warning: str) -> None:
        if len(self.warnings) < 100 and warning not in self.warnings:
            self.warnings.append(warning)


@dataclass(frozen=True, kw_only=True)
class ImportOptions:
    """The options that the person chose for this import."""

    mapping: dict[str, str] = field(default_factory=dict)
    type: str | None = None
    subject: str | None = None
    sheet: str | None = None
    header: int | None = None  # its line; 0 when there is none
    merge_names: bool = False
    link: tuple[str, str] | None = None  # each row is a link from one of these columns to the other
