"""`compare`: the gated figures, and the others that moved."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from pydantic import Field

from readerloop.core.results import Figure, Result
from readerloop.report.catalog import better
from readerloop.report.figures import clear_sign, counted, has_moved, interval, measured, name, number
from readerloop.report.outcome import Outcome
from readerloop.report.parts import Block, Cell, Level, ReportTable, TableColumn, TableRow, ViewSection, notes
from readerloop.report.ranking import RankingSettings, RankingView, number_cell
from readerloop.report.view import PlainVerdict
from readerloop.report.views import view_of


class CompareSettings(RankingSettings):
    of: str = ""
    before: str = ""
    after: str = ""
    simulated: bool = False
    paired: bool | None = None
    tolerance: float = 0
    gated: list[str] = Field(default_factory=list)
    exempt: list[str] = Field(default_factory=list)
    values: dict[str, dict[str, tuple[float | None, float | None]]] = Field(default_factory=dict)
    """Each overall figure before and after, by subject and metric."""


class CompareView(RankingView):
    settings: CompareSettings
    ranked_by = ("ncfu", "uplift", "dynamic_return", "semantic_score", "behavior_fidelity", "story_consistency")
    changes = True

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.simulated = self.settings.simulated

    def has_gate(self) -> bool:
        return True

    def checked_something(self) -> bool:
        return bool(self.settings.gated)

    def roles(self) -> Mapping[str, str]:
        return self._roles

    def summary(self) -> str:
        return f"{counted(len(self.settings.gated), 'metric')} gated, with a tolerance of {self.settings.tolerance:g}."

    def caveats(self) -> list[str]:
        return [*super().caveats(), "Every figure is the second run minus the first"]

    def facts(self) -> list[str]:
        settings = self.settings
        runs = {"first": settings.before, "second": settings.after}
        paired = {True: ["paired: both had the same readers"], False: ["not paired"], None: []}[settings.paired]
        return [*(f"{which}: {name(run)}" for which, run in runs.items() if run), *paired]

    def not_checked(self) -> PlainVerdict:
        return PlainVerdict("No gated figure could be compared", ["This is not a pass."])

    def found(self) -> PlainVerdict:
        """Only the gated figures decide, since among many others a few move by chance."""
        rows = [row for row in self.overall.values() if measured(row)]
        deciding = list(filter(self._is_gated, rows))
        moves = Counter(clear_sign(row) * better(row.metric) for row in deciding)
        tally = f"{moves[1]:,} clearly got better and {moves[-1]:,} clearly got worse"
        sentences = [f"Of {counted(len(deciding), 'gated figure')}, {tally}."]
        if unsure := sum(bool(row.value) and not interval(row) for row in deciding):
            sentences.append(f"{unsure:,} changed with no interval to judge by.")
        leading = [row for row in rows if row.metric == self.headline and row.value]
        if row := max(leading, key=lambda row: abs(row.value or 0), default=None):
            within = f" (95% interval {interval(row)})" if interval(row) else ""
            moved = number(row.value or 0, signed=True)
            sentences.append(f"The largest change in {row.metric} is {moved}{within}, for {name(row.subject)}.")
        if self.outcome is Outcome.FAILED:
            headline = self._setback()
        elif moves[-1]:
            headline = "The second run passes, but is worse in places"
        else:
            headline = "The second run is better" if moves[1] else "No gated figure clearly changed"
        return PlainVerdict(headline + " on simulated readers" * self.simulated, sentences)

    def layout(self) -> Iterator[ViewSection]:
        yield self.leaderboard(title="Change by subject")
        about = "The gated figures, and the others that clearly moved."
        yield ViewSection("changes", f"Change in {name(self.settings.of) or 'the figures'}", self._changes(), about)
        yield self.heat_maps()
        yield self.all_figures(Level.DETAILS)

    def cell(self, row: Figure | None) -> Cell:
        cell = Cell.of(row, 0 if row and row.metric == "canon_violation_count" else 3, signed=True)
        if row is None or not measured(row) or not (move := clear_sign(row) * better(row.metric)):
            return cell
        moved = replace(cell, tone="better" if move > 0 else "worse")
        return replace(moved, text=f"{cell.text} {moved.tone}")

    @cached_property
    def _roles(self) -> Mapping[str, str]:
        return view_of(Result(command=self.settings.of, passed=True)).roles()

    def _is_gated(self, row: Figure) -> bool:
        return row.metric in self.settings.gated and row.subject not in self.settings.exempt

    def _values(self, row: Figure) -> tuple[float | None, float | None]:
        return self.settings.values.get(row.subject, {}).get(row.metric, (None, None))

    def _is_lost(self, row: Figure) -> bool:
        """Whether just one of the runs measured it."""
        before, after = self._values(row)
        return (before is None) != (after is None)

    def _changes(self) -> list[Block]:
        changed = {row.subject for row in self.overall.values() if row.value or self._is_lost(row)}
        shown = [
            row
            for row in sorted(self.overall.values(), key=lambda row: not self._is_gated(row))
            if row.subject in changed and (row.metric in self.settings.gated or has_moved(row) or self._is_lost(row))
        ]
        width = 2 if any(map(interval, shown)) else 1
        rows = [
            TableRow(
                row.metric,
                [
                    *map(number_cell, self._values(row)),
                    *Cell.with_interval(row, signed=True)[:width],
                    Cell("yes" if self._is_gated(row) else "no"),
                    Cell(row.subject),
                ],
                row.metric,
            )
            for row in shown
        ]
        labels = ["before", "after", *["change", "95% interval"][:width]]
        columns = [*map(TableColumn, labels), TableColumn("gated", words=True), TableColumn("subject", words=True)]
        still = ", ".join(dict.fromkeys(subject for subject, _ in self.overall if subject not in changed))
        return [*([ReportTable("metric", columns, rows)] if rows else []), *notes(still and f"No change: {still}")]

    def _setback(self) -> str:
        rules = {finding.rule for finding in self.result.findings if finding.severity == "error"}
        if "unfinished-run" in rules:
            return "The second run could not finish"
        return "The second run has a regression" if "regression" in rules else "The second run lacks a gated figure"
