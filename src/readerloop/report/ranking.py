"""The view of a verb that ranks its subjects by one metric: who leads, a leaderboard, heat maps and curves."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal

from pydantic import BaseModel

from readerloop.core.results import ALL, Figure
from readerloop.report.charts import (
    MOST_PANELS,
    MOST_SERIES,
    Chart,
    ReliabilityDiagram,
    RetentionCurve,
    Styles,
    reliability_charts,
    retention_chart,
)
from readerloop.report.figures import clear_sign, interval, left_out, measured, name, number
from readerloop.report.outcome import Outcome
from readerloop.report.parts import (
    Bar,
    Cell,
    Leaderboard,
    Level,
    Panels,
    ReportTable,
    TableColumn,
    TableRow,
    ViewSection,
    notes,
)
from readerloop.report.view import PlainVerdict, RunSettings, View

UPLIFTS = ("ncfu", "uplift")
"""The metrics by which the control has 0, and below which is harm."""
_MOST_RANKED, _MOST_NAMED, _CHAPTERS_LISTED = 20, 5, 7


class WorldLabel(BaseModel, frozen=True, defer_build=True):
    name: str
    version: int | None = None
    held_out: bool = False

    @property
    def suffix(self) -> str:
        return ("" if self.version is None else f" v{self.version}") + " (held out)" * self.held_out


class RankingSettings(RunSettings):
    world: WorldLabel | None = None
    require: list[str] | None = None


class RankingView(View):
    settings: RankingSettings
    ranked_by: Sequence[str] = ()
    """The first of these that was measured is the headline metric."""
    scenario_noun = "scenario"
    changes = False
    """Whether the figures are differences between runs, of which the worst comes first."""

    def example_requirement(self) -> str:
        return f"{self.ranked_by[0]}.low>0"

    def has_gate(self) -> bool:
        return bool(self.settings.require)

    @cached_property
    def headline(self) -> str:
        valued = {row.metric for row in self.overall.values() if measured(row)}
        return next((metric for metric in self.ranked_by if metric in valued), "")

    @cached_property
    def subjects(self) -> list[str]:
        """Best first, and those without a figure last."""

        def rank(subject: str) -> tuple[bool, float]:
            value = self.value(subject, self.headline)
            if value is None and self.headline == "uplift" and self.role(subject) == "control":
                value = 0
            return value is None, (value or 0) * (1 if self.changes else -1)

        return sorted(super().subjects, key=rank)

    @cached_property
    def styles(self) -> Styles:
        charted = [*self.subjects, *(each.subject for each in self._curves), *(each.subject for each in self._diagrams)]
        ranked = sorted(dict.fromkeys(charted), key=lambda subject: bool(self.role(subject)))
        return {subject: style for style, subject in enumerate(ranked[:MOST_SERIES])}

    def role(self, subject: str) -> str:
        return self.roles().get(subject, "")

    def with_role(self, subject: str) -> str:
        return self.label(subject) + (f" ({role})" if (role := self.role(subject)) else "")

    def facts(self) -> list[str]:
        if not (world := self.settings.world):
            return super().facts()
        return [*super().facts(), f"world {name(world.name)}{world.suffix}"]

    # The verdict.

    def summary(self) -> str:
        required = ", ".join(self.settings.require or ())
        if self.outcome is Outcome.NO_GATE_SET:
            return f"To set a gate, add --require '{self.example_requirement()}'."
        if self.outcome is Outcome.PASSED:
            return f"Met {required}."
        return f"Required: {required}." if required else ""

    def found(self) -> PlainVerdict:
        verdict = self.standings() if any(map(measured, self.result.results)) else self.not_checked()
        errors = [each for each in self.result.findings if each.severity == "error" and not self.result.passed]
        if not errors:
            return verdict
        return replace(verdict, cause=f"It failed on {name(errors[0].subject)}: {errors[0].message}")

    def standings(self) -> PlainVerdict:
        is_uplift, where = self.headline in UPLIFTS, " on simulated readers" if self.simulated else ""
        yardsticks = ("reference", "gold", *(["control"] if is_uplift else []))
        figures = (self.overall.get((each, self.headline)) for each in self.subjects)
        rows = [row for row in figures if row and row.value is not None and self.role(row.subject) not in yardsticks]
        if not rows:
            return PlainVerdict("There is nothing to rank", ["No contender has the figure that a ranking needs."])
        first, leader, remarks = rows[0], name(self.label(rows[0].subject)), []
        if is_uplift:
            remarks = self._harm_and_gaps(rows)
            if (first.value or 0) <= 0:
                return PlainVerdict(f"Nothing beats the control{where}", ["No measured uplift is above 0.", *remarks])
            if len(rows) == 1 or (rows[1].value or 0) <= 0:
                doubt = "clearly beats" if clear_sign(first) > 0 else "is not clearly ahead of"
                return PlainVerdict(f"{leader} {doubt} the control{where}", [in_words(first), *remarks])
            if not clear_sign(first):
                remarks.insert(0, "That is not clearly above the control.")
        if len(rows) == 1:
            headline = f"{leader} has a {first.metric} of {number(first.value or 0)}{where}"
            return PlainVerdict(headline, [in_words(first)])
        withheld = [self.overall.get((row.subject, "uplift")) for row in rows if not is_uplift]
        if reasons := [row.reason for row in withheld if row and row.reason and self.role(row.subject) != "control"]:
            return PlainVerdict("The arms were not compared", [f"There is no uplift: {reasons[0]}.", in_words(first)])
        standing, gap = self.lead(first, rows[1])
        headline = f"{leader} {standing} {name(self.label(rows[1].subject))}{where}"
        return PlainVerdict(headline, [in_words(first), gap, *remarks])

    def lead(self, first: Figure, second: Figure) -> tuple[str, str]:
        """By the paired interval if the run has one for these two, or else by whether their own intervals overlap."""
        gap = (first.value or 0) - (second.value or 0)
        if gap == 0:
            return "is level with", "The two have the same figure."
        said = f"It leads by {number(gap)}"
        for row, sign in ((first, 1), (second, -1)):
            lead = self.overall.get((row.subject, f"{row.metric}_lead"))
            if not lead or lead.low is None or lead.high is None:
                continue
            if math.isclose(sign * (lead.value or 0), gap, abs_tol=2e-6):
                low, high = sorted((sign * lead.low, sign * lead.high))
                standing = "is clearly ahead of" if low > 0 else "is not clearly ahead of"
                return standing, f"{said} ({number(low)} to {number(high)}) on the same readers."
        if first.low is None or second.high is None:
            return "is not clearly ahead of", f"{said}, with no interval to tell that from chance."
        if first.low > second.high:
            return "is clearly ahead of", f"{said}, and their intervals do not overlap."
        return "is not clearly ahead of", f"{said}, but their intervals overlap."

    def _harm_and_gaps(self, rows: Sequence[Figure]) -> list[str]:
        harmful = [row.subject for row in rows if clear_sign(row) < 0]
        absent = [each for each in self.subjects if self.value(each, self.headline) is None and not self.role(each)]
        lists = {"Clearly worse than the control": harmful, "Not measured": absent}
        return [f"{words}: {_first_few(names)}." for words, names in lists.items() if names]

    # The sections.

    def leaderboard(self, table: ReportTable | None = None, about: str = "", title: str = "Leaderboard") -> ViewSection:
        """`table` stands in for the bars where there are no pictures, or nothing to rank by."""
        if not self.headline:
            return ViewSection("leaderboard", title, [table] if table and table.rows else [])
        cut = left_out(len(self.subjects), _MOST_RANKED, "subject", "worst" if self.changes else "best")
        board = Leaderboard(list(map(self._bar, self.subjects[:_MOST_RANKED])), self.changes, cut, table)
        about = about or f"`{self.headline}`: {self.declared[self.headline].meaning}."
        return ViewSection("leaderboard", title, [board], about)

    def heat_maps(self, *others: str, level: Level = Level.DETAILS) -> ViewSection:
        """The headline metric, and any `others`, by scenario and by segment."""
        metrics = dict.fromkeys([self.headline, *others])
        tables = [table for each in metrics for by in ("scenario", "segment") if (table := self._heat_map(each, by))]
        if not tables:
            return ViewSection("heat", "", [])
        harm = "clearly worse" if self.changes else "clear harm"
        signs = f"▼ is {harm}, and ▽ is below 0 but not clearly." * (self.changes or self.headline in UPLIFTS)
        return ViewSection("heat", tables[0].title, [replace(tables[0], title=""), *tables[1:]], signs, level)

    def curves(self, heat: ViewSection, *more: Chart | None, level: Level = Level.DETAILS) -> Iterator[ViewSection]:
        """The heat maps with the retention curves and `more` beside them, then the reliability diagrams."""
        charts = [chart for chart in (retention_chart(self._curves, self.styles), *more) if chart]
        diagrams = list(reliability_charts(self._diagrams, self.styles))
        cuts = notes(
            left_out(len(self.subjects), MOST_SERIES, "subject") if charts or diagrams else "",
            left_out(len(diagrams), MOST_PANELS, "reliability diagram"),
        )
        diagrams = diagrams[:MOST_PANELS]
        if not heat.blocks:
            charts, diagrams = charts + diagrams, []
        panels = [Panels(charts, self._retention_table())] if charts else []
        yield heat
        yield ViewSection("curves", "", panels, level=level, beside=bool(heat.blocks))
        yield ViewSection("reliability", "", [Panels(diagrams)] if diagrams else [], level=Level.PICTURES)
        yield ViewSection("not-drawn", "", cuts, level=Level.PICTURES)

    @cached_property
    def _curves(self) -> list[RetentionCurve]:
        return self.chart_data("retention", RetentionCurve)

    @cached_property
    def _diagrams(self) -> list[ReliabilityDiagram]:
        return self.chart_data("reliability", ReliabilityDiagram)

    def _bar(self, subject: str) -> Bar:
        row, role, style = self.overall.get((subject, self.headline)), self.role(subject), self.styles.get(subject, 0)
        if row is not None and row.value is not None:
            remark = "by definition" if role and self.headline == "ncfu" else interval(row) or "no interval"
            return Bar(subject, role, style, row, remark, self._harm(row))
        if role == "control" and self.headline == "uplift":
            return Bar(subject, role, style, None, "The other arms are measured against this one.")
        return Bar(subject, role, style, None, "Not measured" + (f": {row.reason}" if row and row.reason else ""))

    def _heat_map(self, metric: str, by: Literal["scenario", "segment"]) -> ReportTable | None:
        pooled = "segment" if by == "scenario" else "scenario"
        found = {
            (getattr(row, by), row.subject): row
            for row in self.result.results
            if row.metric == metric and getattr(row, pooled) == ALL and getattr(row, by) != ALL
        }
        groups, present = dict.fromkeys(group for group, _ in found), {subject for _, subject in found}
        fixed = ("reference", "control") if metric in UPLIFTS else ()  # 1 and 0 by definition
        subjects = [subject for subject in self.subjects if subject in present and self.role(subject) not in fixed]
        grid = {group: [found.get((group, subject)) for subject in subjects] for group in groups}
        values = [abs(row.value) for rows in grid.values() for row in rows if row and row.value is not None]
        if len(groups) < 2 or not subjects or not (values or metric == self.headline):
            return None
        size = max(values, default=0) or 1
        rows = [TableRow(group, [self._shaded(row, size) for row in rows]) for group, rows in grid.items()]
        columns, title = [TableColumn(self.label(each)) for each in subjects], "NCFU" if metric == "ncfu" else metric
        noun = self.scenario_noun if by == "scenario" else by
        return ReportTable(noun, columns, rows, f"{title} by {noun}", heat_map=True, by_subject=True)

    def _shaded(self, row: Figure | None, size: float) -> Cell:
        cell = Cell.of(row, signed=self.changes)
        if row is None or row.value is None:
            return cell
        if sign := self._harm(row):
            return replace(cell, text=f"{sign} {cell.text}", tone="clear-harm" if clear_sign(row) else "harm")
        return replace(cell, heat=min(max(round(row.value, 3), 0) / size, 1))

    def _harm(self, row: Figure) -> str:
        if not (self.changes or row.metric in UPLIFTS) or round(row.value or 0, 3) >= 0:
            return ""
        return "▼" if clear_sign(row) else "▽"

    def _retention_table(self) -> list[ReportTable]:
        shares = {curve.subject: dict(curve.points()) for curve in self._curves}
        every = sorted({chapter for each in shares.values() for chapter in each})
        if len(every) < 2:
            return []
        steps = (max(1, len(every) * step // (_CHAPTERS_LISTED - 2)) for step in range(_CHAPTERS_LISTED - 1))
        chapters = [every[place - 1] for place in sorted({1, 2, *steps})]
        rows = [TableRow(self.label(who), [number_cell(own.get(at)) for at in chapters]) for who, own in shares.items()]
        return [ReportTable("subject", [TableColumn(f"{at:g}") for at in chapters], rows, "Share who read chapter")]


def in_words(row: Figure) -> str:
    value = row.value or 0
    exact = f"{number(value)} " + (f"(95% interval {interval(row)})" if interval(row) else "(no interval)")
    if row.metric == "ncfu" and abs(value) < 100:
        return f"It earns {value:.0%} of the uplift of an oracle that sees each reader's tastes: NCFU {exact}."
    return f"Its {row.metric} is {exact}."


def number_cell(value: float | None, digits: int = 3) -> Cell:
    return Cell.of(None) if value is None else Cell(number(value, digits))


def _first_few(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(map(name, names[:_MOST_NAMED])) + (f" and {more:,} more" if more > 0 else "")
