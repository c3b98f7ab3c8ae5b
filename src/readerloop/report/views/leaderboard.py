"""`leaderboard`: the view of `bench` over several runs, with each method's rank, run and lead over the next."""

from collections.abc import Iterator

from pydantic import BaseModel, Field

from readerloop.core.results import Figure
from readerloop.report.figures import counted, number
from readerloop.report.parts import Cell, Level, ReportTable, TableColumn, TableRow, ViewSection
from readerloop.report.views.bench import ABOUT_NCFU, BenchSettings, BenchView


class Lead(BaseModel, frozen=True, defer_build=True):
    over: str
    value: float | None = None
    low: float | None = None
    high: float | None = None
    paired: bool = False
    within_noise: bool = True

    def __str__(self) -> str:
        ends = "no interval" if self.low is None or self.high is None else f"{number(self.low)} to {number(self.high)}"
        return f"{number(self.value or 0)} ({ends}{'' if self.paired else ', unpaired'})"


class Place(BaseModel, frozen=True, defer_build=True):
    rank: int
    method: str
    runs: list[str]
    lead: Lead | None = None


class LeaderboardSettings(BenchSettings):
    runs: list[object] = Field(default_factory=list)
    ranking: list[Place] = Field(default_factory=list)


class LeaderboardView(BenchView):
    settings: LeaderboardSettings

    def facts(self) -> list[str]:
        return [counted(len(self.settings.runs), "run"), *super().facts()]

    def summary(self) -> str:
        return ""

    def lead(self, first: Figure, second: Figure) -> tuple[str, str]:
        for place in self.settings.ranking:
            if (lead := place.lead) and lead.value and (place.method, lead.over) == (first.subject, second.subject):
                if lead.within_noise:
                    return "is not clearly ahead of", f"It leads by {lead}, which is within noise."
                return "is clearly ahead of", f"It leads by {lead}."
        return super().lead(first, second)

    def layout(self) -> Iterator[ViewSection]:
        yield self.leaderboard(self.ranks(), ABOUT_NCFU)
        rows = [
            TableRow(
                self.label(place.method),
                [
                    Cell(str(place.rank)),
                    Cell(str(place.lead or "")),
                    Cell("" if place.lead is None else "within noise" if place.lead.within_noise else "clear"),
                    Cell(", ".join(place.runs)),
                ],
            )
            for place in self.settings.ranking
        ]
        columns = [TableColumn("rank"), *(TableColumn(each, words=True) for each in ("lead", "which is", "from"))]
        title = "Each method's lead in NCFU over the next, with its 95% interval"
        yield ViewSection("leads", title, [ReportTable("method", columns, rows)] if rows else [])
        yield self.heat_maps()
        yield self.all_figures(Level.DETAILS)
