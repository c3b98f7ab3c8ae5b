"""`check`: one plan in full, or many at a line each, and their emotion paths."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from readerloop.checks.plan import PLAN_METRICS
from readerloop.checks.plan.empty_scenes import HOLLOW
from readerloop.checks.plan.semantic_score import LABELS
from readerloop.core.declaration import Declaration
from readerloop.core.results import Finding
from readerloop.report.charts import MOST_ITEMS, MOST_PANELS, Chart, ChartData, ChartScale, Mark, Number
from readerloop.report.figures import counted, left_out, name, number
from readerloop.report.parts import Cell, Level, Panels, ReportTable, TableColumn, TableRow, ViewSection
from readerloop.report.view import PlainVerdict, View

_MOST_PLANS = 50
_UNREAD = Cell(tone="missing", reason="the plan could not be checked, or its scenes are empty; its finding says why")
_COLUMNS = {"semantic_score": "score", **LABELS, "theme_recall": "recall", "canon_violation_count": "violations"}


class PlottedEmotion(ChartData):
    position: Number
    emotion: str


class JudgedWaypoint(PlottedEmotion):
    hit: bool


class EmotionPath(ChartData):
    subject: str
    points: list[PlottedEmotion]
    waypoints: list[JudgedWaypoint]
    reach: Number
    resolution: JudgedWaypoint | None = None


class CheckView(View):
    @cached_property
    def declared(self) -> Mapping[str, Declaration]:
        return PLAN_METRICS

    def found(self) -> PlainVerdict:
        total, failed = len(self.subjects), len(self._failed)
        scores = [score for plan in self.subjects if (score := self.value(plan, "semantic_score")) is not None]
        ends = dict.fromkeys(number(pick(scores)) for pick in (min, max) if scores)
        sentences = [f"The semantic_score is {' to '.join(ends)}, where 1 matches the brief in full."] if scores else []
        if hollow := sum(row.reason == HOLLOW for row in self.result.results if row.metric == "semantic_score"):
            sentences.append(f"There is no score for {counted(hollow, 'plan')} with mostly empty scenes.")
        if failed:
            headline = "The plan did not pass" if total == 1 else f"{failed:,} of {total:,} plans did not pass"
        elif not self.result.passed:
            headline = "The check did not pass"
        else:
            headline = "The plan passed" if total == 1 else f"All {total:,} plans passed"
        return PlainVerdict(headline, sentences)

    def summary(self) -> str:
        checked = counted(len(self.subjects), "plan")
        return f"{len(self._failed):,} of {checked} did not pass." if self._failed else f"{checked} checked."

    def findings(self) -> Sequence[Finding]:
        """What there was nothing to check is mostly a matter of the brief, so it is said once for all plans."""
        findings = self.result.findings
        uses = Counter(each.message for each in findings if each.rule == "nothing-to-check")
        shared = {each.message: each for each in findings if each.rule == "nothing-to-check" and uses[each.message] > 1}
        once = [
            finding.model_copy(update={"subject": counted(uses[message], "plan"), "path": None, "line": None})
            for message, finding in shared.items()
        ]
        return once + [finding for finding in findings if finding.message not in shared]

    def layout(self) -> Iterator[ViewSection]:
        if len(self.subjects) > 1:
            yield ViewSection("plans", "Plans, worst first", [self._plans()])
        yield self._emotions()
        if len(self.subjects) == 1 and self.overall:
            table = self.metric_table(list(self.overall.values()))
            rows = [replace(row, label=f"{LABELS.get(row.metric, '')} {row.label}".lstrip()) for row in table.rows]
            yield ViewSection("figures", "All figures", [replace(table, rows=rows)], appendix=True)

    @cached_property
    def _failed(self) -> set[str]:
        """An error in the story is not one of a plan."""
        return {each.subject for each in self.result.findings if each.severity == "error"}.intersection(self.subjects)

    def _plans(self) -> ReportTable:
        """Those that failed first, then from the lowest score."""
        worst = sorted(
            self.subjects, key=lambda plan: (plan not in self._failed, self.value(plan, "semantic_score") or 0)
        )
        rows = []
        for plan in worst:
            ended = Cell("✕ failed", tone="worse") if plan in self._failed else Cell("no error")
            cells = (self.cell(self.overall.get((plan, metric))) for metric in _COLUMNS)
            rows.append(TableRow(plan, [ended, *(_UNREAD if cell.tone == "missing" else cell for cell in cells)]))
        columns = [
            TableColumn("outcome", words=True),
            *(TableColumn(label, metric) for metric, label in _COLUMNS.items()),
        ]
        return ReportTable("plan", columns, rows, most_rows=_MOST_PLANS, order="worst")

    def _emotions(self) -> ViewSection:
        paths = self.chart_data("emotion", EmotionPath)[:MOST_PANELS]
        charts = [_chart(path) for path in paths if path.points or path.waypoints or path.resolution]
        about = "The line is the plan, and each band is where the brief asks for an emotion."
        about += " See `emotion_trajectory_alignment`."
        if len(self.subjects) > len(charts):
            about += f" Only the first few of the {len(self.subjects):,} plans are drawn."
        return ViewSection("emotion", "Emotion path", [Panels(charts)] if charts else [], about, Level.PICTURES)


def _chart(path: EmotionPath) -> Chart:
    points = sorted(path.points, key=lambda point: point.position)[:MOST_ITEMS]
    asked = [*path.waypoints[:MOST_ITEMS], *([path.resolution] if path.resolution else [])]
    emotions = list(dict.fromkeys(each.emotion for each in sorted([*points, *asked], key=lambda each: each.position)))
    marks = []
    for wanted in asked:
        reach, row = 0.04 if wanted is path.resolution else path.reach, emotions.index(wanted.emotion)
        start, end = max(0, wanted.position - reach), min(1, wanted.position + reach)
        marks.append(Mark("hit" if wanted.hit else "missed", [(start, row), (end, row)]))
    marks.append(Mark("path", [(each.position, emotions.index(each.emotion)) for each in points], 0))
    x, y = ChartScale("position in the story", 0, 1), ChartScale(None, labels=emotions)
    missed = [f"{name(each.emotion)} at {each.position:g}" for each in asked if not each.hit]
    hits = f"Missed: {', '.join(missed)}." if missed else "All are hit." if asked else "The brief asks for none."
    cuts = left_out(len(path.points), MOST_ITEMS, "point"), left_out(len(path.waypoints), MOST_ITEMS, "waypoint")
    summary = " then ".join(name(point.emotion) for point in points) or "The plan has no emotion path"
    caption = " ".join(filter(None, [hits, *cuts]))
    return Chart(path.subject, marks, x, y, summary, caption=caption, height=60 + 38 * len(emotions))
