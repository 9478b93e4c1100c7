"""A report as plain data, already worded and masked. `html` and `word` turn it into files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Point = tuple[float, float]
SpanStyle = Literal["", "strong", "faint", "emphasis", "cite", "code", "alarm"]
ParagraphStyle = Literal["", "prose", "claim", "step", "lead", "notice"]


class Span(NamedTuple):
    text: str
    style: SpanStyle = ""
    target: str = ""  # an anchor of the document; the span is a link only if the document has it


Line = list[Span]


@dataclass(frozen=True)
class Heading:
    level: int  # 0 is the title
    line: Line


@dataclass(frozen=True)
class Paragraph:
    line: Line
    style: ParagraphStyle = ""


@dataclass(frozen=True)
class Row:
    cells: Sequence[list[Line]]
    anchor: str = ""

    @property
    def is_long(self) -> bool:
        """Whether it may break across pages. Kept whole, a long row would leave much of a page empty."""
        return sum(80 + sum(len(span.text) for span in line) for cell in self.cells for line in cell) > 1600


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    widths: tuple[int, ...] = (30, 70)  # percentages
    headers: Sequence[str] = ()


@dataclass(frozen=True)
class Screenshot:
    jpeg: bytes
    size: tuple[int, int]
    caption: Line


@dataclass(frozen=True)
class Box:
    corner: Point
    size: Point
    type: str
    colour: str
    lines: list[str]
    is_group: bool
    is_chosen: bool


@dataclass(frozen=True)
class Arrow:
    start: Point
    end: Point
    lines: list[str]
    label_at: Point
    label_size: Point


@dataclass(frozen=True)
class Diagram:
    boxes: list[Box]
    arrows: list[Arrow]
    view: tuple[float, float, float, float]
    caption: Line

    @property
    def description(self) -> str:
        """What a screen reader says in its place."""
        return "; ".join(" ".join(box.lines) for box in self.boxes)


Block = Heading | Paragraph | Table | Screenshot | Diagram


@dataclass(frozen=True)
class Section:
    anchor: str
    blocks: list[Block]
    starts_page: bool = False


@dataclass(frozen=True)
class Document:
    title: str
    author: str
    language: str
    sections: list[Section] = field(default_factory=list)

    @property
    def blocks(self) -> Iterator[Block]:
        return (block for section in self.sections for block in section.blocks)

    @property
    def anchors(self) -> set[str]:
        rows = (row for block in self.blocks if isinstance(block, Table) for row in block.rows)
        return {*(each.anchor for each in self.sections), *(row.anchor for row in rows)} - {""}


def heading(level: int, text: str) -> Heading:
    return Heading(level, [Span(text)])


def lead(text: str) -> Paragraph:
    return Paragraph([Span(text)], "lead")


def faint(text: str) -> Line:
    return [Span(text, "faint")]


def separated(lines: Sequence[Line], separator: str) -> Line:
    return [span for at, line in enumerate(lines) for span in [*[Span(separator)] * bool(at), *line]]
