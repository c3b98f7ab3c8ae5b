"""`train`: where readers lean, how their tastes go together, and how much variety they like."""

import shlex
from collections.abc import Iterator

from pydantic import Field

from readerloop.core.results import ALL
from readerloop.report.figures import name
from readerloop.report.parts import Cell, ReportTable, TableColumn, TableRow, ViewSection
from readerloop.report.view import PlainVerdict, RunSettings, View

_WORTH_SAYING = 0.03
_NAMED = 3


class TrainSettings(RunSettings):
    out: str = "FILE"
    readers: int = 0
    informative_readers: int = 0
    defaults: dict[str, float] = Field(default_factory=dict)
    correlations: list[tuple[str, str, float]] = Field(default_factory=list)


class TrainView(View):
    settings: TrainSettings

    def has_gate(self) -> bool:
        return False

    def summary(self) -> str:
        return "Training only measures."

    def found(self) -> PlainVerdict:
        centres = {axis: self.overall.get((axis, "centre")) for axis in self.settings.defaults}
        leans = {
            axis: round(row.value - self.settings.defaults[axis], 6)
            for axis, row in centres.items()
            if row and row.value is not None
        }
        strongest = sorted(leans, key=lambda axis: -abs(leans[axis]))[:_NAMED]
        said = [
            f"{'more' if leans[axis] > 0 else 'less'} {name(axis)}"
            for axis in strongest
            if abs(leans[axis]) >= _WORTH_SAYING
        ]
        headline = f"Readers lean toward {', '.join(said)}" if said else "No lean from the story's defaults was found"
        return PlainVerdict(headline, [self._together(), self._variety()])

    def facts(self) -> list[str]:
        settings = self.settings
        return [*super().facts(), f"learned from {settings.informative_readers:,} of {settings.readers:,} readers"]

    def layout(self) -> Iterator[ViewSection]:
        rows = []
        for axis in (subject for subject in self.subjects if subject != ALL):
            default = Cell(f"{self.settings.defaults[axis]:.2f}" if axis in self.settings.defaults else "")
            centre, spread = (self.overall.get((axis, metric)) for metric in ("centre", "spread"))
            readers = Cell(f"{centre.n:,}" if centre else "")
            rows.append(TableRow(name(axis), [default, Cell.of(centre, 2), Cell.of(spread, 2), readers]))
        columns = [TableColumn(label) for label in ("default", "centre", "spread", "readers")]
        yield ViewSection("tastes", "Where readers' ideals lie", [ReportTable("axis", columns, rows)])

    def next_steps(self) -> dict[str, str]:
        return {f"readerloop serve --story STORY --prior {shlex.quote(self.settings.out)}": "starts readers from there"}

    def _together(self) -> str:
        pairs = sorted(self.settings.correlations, key=lambda pair: -abs(pair[2]))[:_NAMED]
        said = ", ".join(f"{name(first)} and {name(second)} ({value:+.2f})" for first, second, value in pairs)
        return f"The most correlated tastes are {said}." if pairs else "No tastes were seen to go together."

    def _variety(self) -> str:
        row = self.overall.get((ALL, "variety"))
        if row is None or row.value is None:
            return "The log does not show how readers take sameness, so variety stays at 1."
        return f"Variety is {row.value:g}, where 1 is usual and at 0 sameness does not tire them."
