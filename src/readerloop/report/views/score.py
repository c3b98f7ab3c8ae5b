"""`score`: the arms of a log side by side, and how long each kept its readers."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from pydantic import BaseModel, Field

from readerloop.report.figures import clear_sign, counted, counts, name
from readerloop.report.parts import Cell, Level, ReportTable, TableColumn, TableRow, ViewSection
from readerloop.report.ranking import RankingSettings, RankingView, in_words
from readerloop.report.view import PlainVerdict

_OWN = ("dynamic_return", "retention")


class ReadersNeeded(BaseModel):
    """How far a store's holdout is from a verdict."""

    more: int | None = None
    total: int | None = None
    effect: float | None = None
    level: float
    power: float
    reason: str | None = None

    def sentences(self) -> list[str]:
        if self.more is None or self.total is None:
            return [f"How many more readers a verdict needs is not known: {self.reason}."]
        aim = f"an uplift of {self.effect:g} with {self.power:.0%} power at the {self.level:.0%} level"
        more = f"about {counted(self.more, 'more reader')}" if self.more else "no more readers"
        return [
            f"A verdict needs {more}: it takes {self.total:,} in all to find {aim}.",
            "Fix that number beforehand. Stopping at the first look that excludes 0 finds uplifts that are not there.",
        ]


class ScoreSettings(RankingSettings):
    path: str = ""
    rows: int | None = None
    readers: int | None = None
    horizon: dict[str, int] = Field(default_factory=dict)
    control: str | None = None
    gold: str | None = None
    readers_needed: ReadersNeeded | None = None


class ScoreView(RankingView):
    settings: ScoreSettings
    ranked_by = ("uplift", *_OWN)

    def example_requirement(self) -> str:
        return "retention>=0.3" if self.settings.control is None else "uplift.low>0"

    def roles(self) -> Mapping[str, str]:
        arms = {"gold": self.settings.gold, "control": self.settings.control}
        return {arm: role for role, arm in arms.items() if arm is not None}

    def standings(self) -> PlainVerdict:
        verdict = self._undecided() or super().standings()
        if needed := self.settings.readers_needed:
            no_uplift = [f"There is no uplift: {needed.reason}."] if self.settings.control is None else []
            return replace(verdict, sentences=[*verdict.sentences, *(no_uplift or needed.sentences())])
        if self.settings.control is not None or len(self.subjects) < 2:
            return verdict
        return replace(verdict, sentences=[*verdict.sentences, "With no control named, this is no measure of uplift."])

    def not_checked(self) -> PlainVerdict:
        return self.standings() if self._undecided() else super().not_checked()

    def _undecided(self) -> PlainVerdict | None:
        """A store's trial whose interval has yet to exclude 0 says nothing against adapting."""
        needed, control = self.settings.readers_needed, self.settings.control
        uplifts = (self.overall.get((arm, "uplift")) for arm in self.subjects if arm != control)
        if not needed or control is None or not (uplift := next(filter(None, uplifts), None)) or clear_sign(uplift):
            return None
        found = f"There is no uplift to show, as {uplift.reason}." if uplift.value is None else in_words(uplift)
        if needed.more == 0:
            return PlainVerdict("The arms cannot be told apart", [found])
        return PlainVerdict("It is too early to tell whether adapting helps", [found])

    def facts(self) -> list[str]:
        settings = self.settings
        facts = [*super().facts(), name(settings.path), *counts(row=settings.rows, reader=settings.readers)]
        if lengths := sorted(set(settings.horizon.values())):
            shortest = f"{lengths[0]:,} to " if len(lengths) > 1 else ""
            facts.append(f"a horizon of {shortest}{counted(lengths[-1], 'chapter')}")
        return list(filter(None, facts))

    def layout(self) -> Iterator[ViewSection]:
        yield self.leaderboard(self._arms())
        yield from self.curves(self.heat_maps("behavior_fidelity"), level=Level.SUMMARY)
        yield self.all_figures(Level.DETAILS)

    def _arms(self) -> ReportTable:
        control, rows = self.settings.control, []
        for arm in self.subjects:
            earned, kept = (self.overall.get((arm, metric)) for metric in _OWN)
            cells = [Cell(f"{earned.n:,}") if earned else Cell.of(None), self.cell(earned), self.cell(kept)]
            if control is not None:
                cells += Cell.with_interval(None if arm == control else self.overall.get((arm, "uplift")))
            rows.append(TableRow(self.with_role(arm), cells))
        compared = [] if control is None else [TableColumn("uplift", "uplift"), TableColumn("95% interval")]
        return ReportTable(
            "arm", [TableColumn("readers"), *(TableColumn(each, each) for each in _OWN), *compared], rows
        )
