"""Figures arranged as a leaderboard, as heat maps and as plain tables."""

import math
from collections import Counter
from dataclasses import dataclass, field

from readerloop.checks.plan.semantic_score import WEIGHTS
from readerloop.core.results import ALL, Figure
from readerloop.report.compare.declared import better, outline
from readerloop.report.compare.figures import clear_sign, measured
from readerloop.report.html.run import Run
from readerloop.report.html.wording import figure, interval, left_out

MOST_RANKED, MOST_COLUMNS, MOST_ROWS, MOST_PLANS = 20, 12, 80, 50
_SHADES = 5
_MOST_REASONS = 30


@dataclass(frozen=True)
class Cell:
    text: str
    under: str = ""
    kind: str = ""
    """Its classes in the style sheet."""
    note: int = 0
    n: int | None = None


@dataclass(frozen=True)
class Row:
    label: str
    cells: list[Cell]
    depth: int = 0


@dataclass
class Table:
    corner: str
    columns: list[str]
    rows: list[Row] = field(default_factory=list)
    reasons: dict[str, int] = field(default_factory=dict)
    """Why cells are empty, each with its footnote's number."""
    cuts: list[str] = field(default_factory=list)

    def missing(self, row: Figure | None) -> Cell:
        reason = (row.reason or "no reason was recorded") if row else "the run has no such figure"
        if reason not in self.reasons and len(self.reasons) >= _MOST_REASONS:
            reason = "another reason, given in the JSON record"
        return Cell("n/a", kind="missing", note=self.reasons.setdefault(reason, len(self.reasons) + 1))


@dataclass(frozen=True)
class Bar:
    """One line of the leaderboard. Places are percentages of the track's width."""

    subject: str
    figure: Figure | None
    interval: str
    harm: str
    """The sign of harm, or nothing."""
    at: float
    low: float
    high: float


@dataclass(frozen=True)
class Board:
    bars: list[Bar]
    zero: float
    cut: str


def leaderboard(run: Run) -> Board | None:
    if run.headline is None:
        return None
    rows = {subject: run.figure(subject) for subject in run.subjects[:MOST_RANKED]}
    known = [end for row in rows.values() if row for end in (row.value, row.low, row.high) if end is not None]
    size = max(map(abs, known), default=0) or 1
    least, most = min([0, *known]) / size, max([0, *known]) / size

    def place(value: float | None) -> float:
        return round(2 + 96 * ((value or 0) / size - least) / (most - least or 1), 2)

    def bar(subject: str, row: Figure | None) -> Bar:
        if row is None or row.value is None:
            return Bar(subject, row, "", "", 0, 0, 0)
        return Bar(subject, row, interval(row), _harm(run, row), *map(place, (row.value, row.low, row.high)))

    cut = left_out(len(run.subjects), MOST_RANKED, "subject", "worst" if run.differences else "best")
    return Board([bar(*each) for each in rows.items()], place(0), cut)


def heat_maps(run: Run) -> list[Table]:
    return [table for by in ("scenario", "segment") if (table := _heat_map(run, by))]


def _heat_map(run: Run, by: str) -> Table | None:
    pooled = "segment" if by == "scenario" else "scenario"
    found = {
        (getattr(row, by), row.subject): row
        for row in run.result.results
        if row.metric == run.headline and getattr(row, pooled) == ALL and getattr(row, by) != ALL
    }
    groups, present = list(dict.fromkeys(group for group, _ in found)), {subject for _, subject in found}
    fixed = ("reference", "control") if run.headline in ("ncfu", "uplift") else ()  # 1 and 0 by definition
    subjects = [subject for subject in run.subjects if subject in present and run.role(subject) not in fixed]
    if len(groups) < 2 or not subjects:
        return None
    table = Table(by, subjects[:MOST_COLUMNS])
    table.cuts = [left_out(len(subjects), MOST_COLUMNS, "subject"), left_out(len(groups), MOST_ROWS, by)]
    grid = {group: [found.get((group, subject)) for subject in table.columns] for group in groups[:MOST_ROWS]}
    size = max((abs(row.value) for rows in grid.values() for row in rows if row and row.value), default=1)
    table.rows = [Row(group, [_shaded(run, table, row, size) for row in rows]) for group, rows in grid.items()]
    return table


def _shaded(run: Run, table: Table, row: Figure | None, size: float) -> Cell:
    if row is None or row.value is None:
        return table.missing(row)
    shade = math.ceil(min(abs(round(row.value, 3)) / size, 1) * _SHADES)
    value = figure(row.value, signed=run.differences)
    if not (sign := _harm(run, row)):
        return Cell(value, _margin(row), f"gain{shade if row.value > 0 else 0}", n=row.n)
    return Cell(f"{sign} {value}", _margin(row), "harm clear" if clear_sign(row) else "harm", n=row.n)


def _harm(run: Run, row: Figure) -> str:
    if not (run.differences or row.metric in ("ncfu", "uplift")) or round(row.value or 0, 3) >= 0:
        return ""
    return "▼" if clear_sign(row) else "▽"


def _margin(row: Figure) -> str:
    if row.value is None or row.low is None or row.high is None:
        return ""
    return f"±{figure(max(row.high - row.value, row.value - row.low))}"


def plans(run: Run) -> Table | None:
    """Many plans, a line each: those that failed first, then from the lowest score."""
    if run.command != "check" or len(run.subjects) < 2:
        return None
    errors = Counter(finding.subject for finding in run.result.findings if finding.severity == "error")
    worst = sorted(run.subjects, key=lambda plan: (not errors[plan], run.value(plan, "semantic_score") or 0))
    table = Table("plan", ["semantic_score", *WEIGHTS, "canon_violation_count"])
    table.cuts = [left_out(len(worst), MOST_PLANS, "plan", "worst")]
    for plan in worst[:MOST_PLANS]:
        outcome = Cell("✕ failed", kind="worse") if errors[plan] else Cell("no error")
        table.rows.append(Row(plan, [outcome, *(_cell(run, table, run.figure(plan, each)) for each in table.columns)]))
    return table


def overall(run: Run) -> Table | None:
    """Every overall figure: metrics down, with components under their composite, and subjects across."""
    if not run.overall or (run.command == "check" and len(run.subjects) > 1):
        return None
    present = {subject for subject, _ in run.overall}
    subjects = [subject for subject in dict.fromkeys([*run.subjects, ALL]) if subject in present]
    subjects.sort(key=lambda subject: bool(run.role(subject)))  # contenders first, where a phone shows them
    metrics = list(dict.fromkeys(metric for _, metric in run.overall))
    table = Table("metric", subjects[:MOST_COLUMNS])
    table.cuts = [left_out(len(subjects), MOST_COLUMNS, "subject"), left_out(len(metrics), MOST_ROWS, "metric")]
    for depth, metric in outline(metrics[:MOST_ROWS]):
        cells = [_cell(run, table, run.figure(subject, metric)) for subject in table.columns]
        table.rows.append(Row(metric, cells, depth))
    return table


def _cell(run: Run, table: Table, row: Figure | None) -> Cell:
    if row is None or row.value is None:
        return table.missing(row)
    value = figure(row.value, 0 if row.metric == "canon_violation_count" else 3, run.differences)
    if not measured(row):
        return Cell(value, "nothing to check", "unchecked")
    if run.differences and (move := clear_sign(row) * better(row.metric)):
        kind = "better" if move > 0 else "worse"
        return Cell(f"{value} {kind}", _margin(row), kind, n=row.n)
    return Cell(value, _margin(row), n=row.n)
