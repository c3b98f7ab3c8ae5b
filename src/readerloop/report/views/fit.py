"""`fit`: how well the fitted world predicts, and how like the log its readers are."""

import shlex
from collections.abc import Iterator, Mapping
from typing import Self

from pydantic import model_validator

from readerloop.report.charts import (
    CHAPTERS,
    MOST_ITEMS,
    MOST_PANELS,
    SHARES,
    Chart,
    ChartData,
    ChartScale,
    Mark,
    Series,
    percent,
)
from readerloop.report.figures import counts, left_out
from readerloop.report.parts import (
    Block,
    Cell,
    Level,
    Note,
    Panels,
    Preformatted,
    ReportTable,
    TableColumn,
    TableRow,
    ViewSection,
    notes,
)
from readerloop.report.ranking import RankingSettings, RankingView, in_words, number_cell
from readerloop.report.view import PlainVerdict

_BAR = 20
_CHAPTERS_LISTED = ("2", "3", "5", "10", "20", "40", "100")
_LEGEND = {"real": 0, "simulated": 1}


class FitSettings(RankingSettings):
    out: str = "FILE"
    training_rows: int | None = None
    test_rows: int | None = None
    test_from: str | int | float | None = None


class Distributions(ChartData):
    """Of one thing, among real readers and among simulated ones."""

    name: str
    labels: list[str]
    real: Series
    simulated: Series

    @model_validator(mode="after")
    def _aligned(self) -> Self:
        if not len(self.labels) == len(self.real) == len(self.simulated):
            raise ValueError("each label needs both values")
        return self


class FitView(RankingView):
    settings: FitSettings
    ranked_by = ("behavior_fidelity", "auc_continue", "auprc_comment")

    def roles(self) -> Mapping[str, str]:
        return {"base_rate": "control"}

    def summary(self) -> str:
        return "A fit only measures."

    def standings(self) -> PlainVerdict:
        fitted, base = (self.overall.get((subject, self.headline)) for subject in ("fitted", "base_rate"))
        if fitted is None or base is None or fitted.value is None or base.value is None:
            return super().standings()
        if fitted.value <= base.value:
            return PlainVerdict("The fit predicts readers no better than the base rate", [in_words(fitted)])
        standing, gap = self.lead(fitted, base)
        return PlainVerdict(f"In predicting readers, the fit {standing} the base rate", [in_words(fitted), gap])

    def facts(self) -> list[str]:
        settings = self.settings
        rows = counts(training_row=settings.training_rows, test_row=settings.test_rows)
        tested = "" if settings.test_from is None else f"tested one step ahead from {settings.test_from}"
        return list(filter(None, [*super().facts(), *rows, tested]))

    def layout(self) -> Iterator[ViewSection]:
        yield self.leaderboard()
        yield from self.curves(self.heat_maps(level=Level.SUMMARY), level=Level.PICTURES)
        every = self.chart_data("distributions", Distributions)
        shown = every[:MOST_PANELS]
        panels = [Panels(list(map(_chart, shown)), list(map(_table, shown)))] if shown else []
        blocks: list[Block] = [*panels, *notes(left_out(len(every), MOST_PANELS, "distribution"))]
        yield ViewSection("distributions", "Real against simulated readers", blocks)
        yield self.all_figures()
        command = Preformatted([f"readerloop bench --world {shlex.quote(self.settings.out)}"], "bash")
        rates = Note("Its scenario `implicit` has the log's own feedback rates.")
        yield ViewSection("use", "Run the fitted world", [command, rates], appendix=True)


def _chart(each: Distributions) -> Chart:
    both = each.real, each.simulated
    if each.name == "retention":
        curves = [Mark("curve", list(enumerate(values, 1)), style) for style, values in enumerate(both)]
        summary = f"Real ends at {percent(each.real[-1])}, simulated at {percent(each.simulated[-1])}"
        return Chart(each.name, curves, CHAPTERS, SHARES, summary, _LEGEND)
    labels, marks = each.labels[:MOST_ITEMS], []
    for style, values in enumerate(both):
        ends = [(value, at + 0.36 * style - 0.18) for at, value in enumerate(values[:MOST_ITEMS]) if value is not None]
        marks += [*(Mark("rule", [(0, y), (x, y)], style) for x, y in ends), Mark("dots", ends, style, 45)]
    rows = zip(labels, *both, strict=False)
    summary = "; ".join(f"{label}: real {percent(real)}, simulated {percent(made)}" for label, real, made in rows)
    across, down = ChartScale("share", 0, 0.01, ".1~%"), ChartScale(None, labels=labels)
    caption = left_out(len(each.labels), MOST_ITEMS, "label")
    return Chart(each.name, marks, across, down, summary, _LEGEND, caption, height=max(220, 50 + 22 * len(labels)))


def _table(each: Distributions) -> ReportTable:
    top = max(1e-9, *(value or 0 for value in (*each.real, *each.simulated)))

    def bar(sign: str, value: float | None) -> Cell:
        return Cell(sign * round(_BAR * max(value or 0, 0) / top))

    rows = [
        TableRow(label, [number_cell(real, 4), number_cell(made, 4), bar("#", real), bar("=", made)])
        for label, real, made in zip(each.labels, each.real, each.simulated, strict=True)
        if each.name != "retention" or label in _CHAPTERS_LISTED
    ]
    corner = {"retention": "kept at chapter", "dwell": "dwell, 2,500 words"}.get(each.name, each.name)
    return ReportTable(corner, [TableColumn(label, words=words) for words in (False, True) for label in _LEGEND], rows)
