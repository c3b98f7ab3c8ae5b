"""The parts that a view is made of. They hold plain text, which each writer makes safe in its own way.

A writer that draws no pictures passes blocks through `plain`, and is left with four kinds: `ReportTable`, `Passages`,
`Preformatted` and `Note`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Literal, Self

from readerloop.core.results import Figure
from readerloop.report.charts import Chart
from readerloop.report.figures import NO_REASON, interval, left_out, margin, measured, number

Tone = Literal["plain", "absent", "missing", "unchecked", "better", "worse", "harm", "clear-harm"]


@dataclass(frozen=True, slots=True)
class Cell:
    text: str = ""
    margin: str = ""
    tone: Tone = "plain"
    reason: str = ""
    """Why there is no text: the figure is `missing` its value, or is `absent` from the run."""
    n: int | None = None
    heat: float = 0
    """In a heat map, from 0 to 1."""

    @classmethod
    def of(cls, row: Figure | None, digits: int = 3, *, signed: bool = False) -> Self:
        if row is None:
            return cls(tone="absent", reason="the run has no such figure")
        if row.value is None:
            return cls(tone="missing", reason=row.reason or NO_REASON)
        if not measured(row):
            return cls(number(row.value, digits, signed), tone="unchecked")
        return cls(number(row.value, digits, signed), margin(row), n=row.n)

    @classmethod
    def with_interval(cls, row: Figure | None, *, signed: bool = False) -> list[Self]:
        """The value and its interval, as two cells."""
        value = replace(cls.of(row, signed=signed), margin="")
        if row is None or row.value is None:
            return [value, cls.of(None)]
        if not interval(row):
            return [value, cls(tone="missing", reason=row.reason or f"there is no interval, with n = {row.n:,}")]
        return [value, cls(interval(row))]


@dataclass(frozen=True, slots=True)
class TableColumn:
    label: str
    metric: str = ""
    """The metric that the label names, or is short for."""
    words: bool = False
    """Whether it holds words, which align left."""
    meaning: str = ""
    """What the key says of it, in place of the metric's name."""
    wraps: bool = False
    """Whether it is a last column of sentences, which a terminal breaks into lines."""


@dataclass(frozen=True, slots=True)
class TableRow:
    label: str
    cells: Sequence[Cell]
    metric: str = ""
    depth: int = 0


@dataclass(frozen=True)
class ReportTable:
    corner: str
    """What each row is, as in `metric`."""
    columns: Sequence[TableColumn]
    rows: Sequence[TableRow]
    title: str = ""
    notes: Sequence[str] = ()
    heat_map: bool = False
    by_subject: bool = False
    """Whether each column is a subject, so that there may be any number of them."""
    most_rows: int = 80
    """As many as a person would read."""
    order: Literal["first", "worst"] = "first"

    def cut(self, rows: int, columns: int | None = None) -> Self:
        """With at most so many rows and columns, and a note of what is left out."""
        columns = len(self.columns) if columns is None else columns
        cuts = left_out(len(self.columns), columns, "subject"), left_out(len(self.rows), rows, self.corner, self.order)
        kept = [replace(row, cells=row.cells[:columns]) for row in self.rows[:rows]]
        return replace(self, columns=self.columns[:columns], rows=kept, notes=[*self.notes, *filter(None, cuts)])

    def cells(self) -> Iterator[Cell]:
        return (cell for row in self.rows for cell in row.cells)

    def footnotes(self, *tones: Tone) -> dict[str, int]:
        """The reasons of the cells with those tones, each with its number."""
        reasons = dict.fromkeys(cell.reason for cell in self.cells() if cell.tone in tones)
        return {reason: mark for mark, reason in enumerate(reasons, 1)}

    def key(self) -> str:
        """What its short labels and its signs stand for, as plain sentences."""
        short = [each for each in self.columns if each.meaning or each.metric not in ("", each.label.lower())]
        names = "; ".join(f"{each.label}: {each.meaning or each.metric}" for each in short)
        margins = any(cell.margin for cell in self.cells())
        return " ".join(filter(None, [names and f"{names}.", "± is the wider side of the 95% interval." * margins]))


@dataclass(frozen=True)
class Bar:
    subject: str
    role: str
    style: int
    """As in the charts."""
    figure: Figure | None
    """One that has a value."""
    remark: str
    """Its interval, or why it has no figure."""
    harm: str = ""
    """The sign of harm, if it does any."""


@dataclass(frozen=True)
class Leaderboard:
    bars: Sequence[Bar]
    signed: bool
    note: str
    table: ReportTable | None
    """In its place, where there are no pictures."""


@dataclass(frozen=True)
class Panels:
    charts: Sequence[Chart]
    tables: Sequence[ReportTable] = ()
    """In their place, where there are no pictures."""
    legend: Mapping[str, int] = field(default_factory=dict)
    """One for them all, which makes them small multiples."""


@dataclass(frozen=True)
class QuotedPassage:
    text: str
    place: str


@dataclass(frozen=True)
class Passages:
    """Quoted prose, side by side where there is room."""

    passages: Sequence[QuotedPassage]


@dataclass(frozen=True)
class Preformatted:
    """Lines that are never wrapped or cut, such as code to paste."""

    lines: Sequence[str]
    language: Literal["text", "bash", "python"] = "text"


@dataclass(frozen=True)
class Note:
    text: str


@dataclass(frozen=True)
class Folded:
    """Blocks under a title, which a page may hide until they are asked for."""

    title: str
    blocks: Sequence["Block"]
    open: bool = False


@dataclass(frozen=True)
class ReplayStep:
    number: int
    words: str
    rest: str
    """The fields that seldom matter."""
    twin: str
    telling: bool
    """Whether it is more than a piece of feedback that both runs had."""


@dataclass(frozen=True)
class EventReplay:
    """The events that show a finding, and how the output then differs from that of the twin run."""

    steps: Sequence[ReplayStep]
    differences: Sequence[tuple[str, str, str]]
    """The field, its value, and the twin's."""

    def lines(self, most: int = 14) -> list[str]:
        """Of more than `most` steps, only the telling ones."""
        lines, more = [], "    ... more events (see --format json)"
        for step in self.steps:
            if len(self.steps) <= most or step.telling:
                lines += [f"{step.number:>2}. {step.words}", *([f"    twin: {step.twin}"] if step.twin else [])]
            elif lines[-1:] != [more]:
                lines.append(more)
        return lines + [f"{what}: {value} against {twin}" for what, value, twin in self.differences]


PlainBlock = ReportTable | Passages | Preformatted | Note
Block = PlainBlock | Leaderboard | Panels | Folded | EventReplay


class Level(IntEnum):
    """How much a reader has to ask for, to be shown a section."""

    SUMMARY = 0
    DETAILS = 1
    PICTURES = 2


@dataclass(frozen=True)
class ViewSection:
    id: str
    title: str
    blocks: Sequence[Block]
    about: str = ""
    """A metric's name in backticks can be looked up."""
    level: Level = Level.SUMMARY
    beside: bool = False
    """Whether it stands beside the section before it, where there is room."""
    appendix: bool = False
    """Whether it is for looking things up, and so need not come before the findings."""


def plain(blocks: Iterable[Block]) -> Iterator[PlainBlock]:
    for block in blocks:
        match block:
            case Leaderboard():
                yield from [block.table] if block.table else []
            case Panels():
                yield from block.tables
            case Folded():
                yield from [Note(block.title), *plain(block.blocks)]
            case EventReplay():
                yield Preformatted(block.lines())
            case _:
                yield block


def notes(*texts: str) -> list[Note]:
    return [Note(text) for text in dict.fromkeys(texts) if text]
