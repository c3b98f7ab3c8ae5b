"""`bench`: a leaderboard that fits one screen, then where its figures come from."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from pydantic import Field

from readerloop.bench.experiment import NO_UPDATE, ORACLE
from readerloop.bench.family import WORST_MEMBER
from readerloop.core.results import Figure, Finding, Result
from readerloop.report.charts import (
    CHAPTERS,
    LARGEST,
    MOST_ITEMS,
    MOST_PANELS,
    MOST_SERIES,
    Chart,
    ChartData,
    ChartScale,
    Mark,
    Number,
    Series,
)
from readerloop.report.family import FamilySettings, family_sections
from readerloop.report.figures import NO_REASON, counted, counts, left_out, name, number
from readerloop.report.parts import (
    Block,
    Cell,
    Folded,
    Level,
    Panels,
    Passages,
    QuotedPassage,
    ReportTable,
    TableColumn,
    TableRow,
    ViewSection,
    notes,
)
from readerloop.report.ranking import RankingSettings, RankingView

_LONGEST_NAME, _MOST_READERS = 18, 3
_BESIDE_NCFU = (
    TableColumn("retention", "retention", meaning="the share who read to the end"),
    TableColumn("scars", "behavioral_scar_rate", meaning="how often a withdrawn wish still has an effect"),
    TableColumn("leaks", "contamination_leakage", meaning="how often one reader's wish affects another"),
    TableColumn("limits", "limits_kept", meaning="how often a stated limit is kept"),
    TableColumn("needless", "needless_limits", meaning="how often a topic that is no limit is held off"),
    TableColumn(
        "break-even", "break_even_cost", meaning="the share lost to each round of questions that undoes their gain"
    ),
)
_BUILT_IN = {
    ORACLE: "is told each reader's tastes",
    "engine": "is readerloop's own method",
    "moving_average": "averages a reader's wishes",
    "last_feedback": "follows the latest wish",
    "step_rule": "steps 0.2 toward each wish",
    "reminder": "pastes comments into a prompt",
    NO_UPDATE: "ignores feedback",
}
_ASIDES = ("no_reranking_compliance", "story_consistency")
"""Rules that, of a built-in method, only say how it is made."""
_LEADS = ("ncfu_lead", "ncfu_update_lead")
ABOUT_NCFU = (
    "`NCFU` is the normalised causal future uplift: the gain that adapting caused on simulated readers. "
    "0 is no adapting, 1 is the oracle, and below 0 is harm."
)


class BenchSettings(RankingSettings):
    scenarios: dict[str, Any] = Field(default_factory=dict)
    readers: int | None = None
    chapters: int | None = None
    seed: int | None = None
    family: FamilySettings | None = None


class TasteTrace(ChartData):
    hidden: Series
    believed: Series


class TracedComment(ChartData):
    chapter: Number
    text: str


class ReaderTrace(ChartData):
    subject: str
    scenario: str = ""
    axes: dict[str, TasteTrace]
    comments: list[TracedComment] = Field(default_factory=list)


class BenchView(RankingView):
    settings: BenchSettings
    simulated = True
    ranked_by = ("ncfu",)

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        if self.settings.family:
            self.scenario_noun = "member"

    def roles(self) -> Mapping[str, str]:
        return {ORACLE: "reference", NO_UPDATE: "control"}

    def label(self, subject: str) -> str:
        return self._short_names.get(subject, subject)

    def facts(self) -> list[str]:
        settings = self.settings
        facts = [f"Story “{name(settings.story)}”"] if settings.story else []
        if world := settings.world:
            facts.append(f"model of readers' tastes “{name(world.name)}”{world.suffix}")
        names = list(settings.scenarios)
        if settings.family:
            facts += [f"scenario {name(settings.family.scenario)}", counted(len(names), "member")]
        elif names:
            facts.append(f"scenario {name(names[0])}" if len(names) == 1 else counted(len(names), "scenario"))
        facts += [readers + " each" * (len(names) > 1) for readers in counts(reader=settings.readers)]
        seed = [] if settings.seed is None else [f"seed {settings.seed}"]
        return [*facts, *counts(chapter=settings.chapters), *seed]

    def is_aside(self, finding: Finding) -> bool:
        if finding.rule == WORST_MEMBER:  # they have a table
            return True
        return finding.subject in _BUILT_IN and finding.rule in _ASIDES and finding.severity != "error"

    def next_steps(self) -> dict[str, str]:
        return {"readerloop explain METRIC": "what a figure means"}

    def layout(self) -> Iterator[ViewSection]:
        yield self.leaderboard(self.ranks(), ABOUT_NCFU)
        if self.settings.family:
            yield from family_sections(self, self.settings.family)
        yield from self.curves(self.heat_maps(), self._trade_off())
        yield self._leads()
        yield self._inside_readers()
        yield self.all_figures(Level.DETAILS)

    @cached_property
    def _short_names(self) -> dict[str, str]:
        """For a long `path/file.py:Class`, the class alone, unless another method goes by that name."""
        endings = {subject: subject.rpartition(":")[2] for subject in self.subjects}
        uses = Counter(endings.values())
        return {
            subject: ending
            for subject, ending in endings.items()
            if len(subject) > _LONGEST_NAME and ending != subject and ending.isidentifier() and uses[ending] == 1
        }

    def ranks(self) -> ReportTable:
        """Beside NCFU stands only what some contender has. A yardstick's gaps need no footnote."""
        contenders = [subject for subject in self.subjects if not self.role(subject)]
        others = [each for each in _BESIDE_NCFU if any(self.value(who, each.metric) is not None for who in contenders)]

        def beside(subject: str, metric: str) -> Cell:
            if self.role(subject) and self.value(subject, metric) is None:
                return Cell.of(None)
            return replace(self.cell(self.overall.get((subject, metric))), margin="")

        rows = [
            TableRow(
                self.with_role(subject),
                [
                    *Cell.with_interval(self.overall.get((subject, "ncfu"))),
                    *(beside(subject, each.metric) for each in others),
                ],
            )
            for subject in self.subjects
        ]
        columns = [TableColumn("NCFU", "ncfu"), TableColumn("95% interval"), *others]
        key = [f"{short} is {full}" for full, short in self._short_names.items()]
        if built_in := [f"{subject} {_BUILT_IN[subject]}" for subject in self.subjects if subject in _BUILT_IN]:
            key.append(f"Methods: {'; '.join(built_in)}.")
        return ReportTable("method", columns, rows, notes=key)

    def _leads(self) -> ViewSection:
        leads = {who: [self.overall.get((who, each)) for each in _LEADS] for who in self.subjects if who != ORACLE}
        figures = [row for rows in leads.values() for row in rows if row]
        if all(row.value is None for row in figures):
            reasons = dict.fromkeys((row.reason or NO_REASON).rstrip(".") for row in figures)
            why = notes(f"No ncfu_lead: {'; '.join(reasons)}." if reasons else "")
            return ViewSection("leads", "", why, level=Level.DETAILS, appendix=True)
        rows = [
            TableRow(self.label(subject), [*map(self.cell, own), _standing(own[0])])
            for subject, own in leads.items()
            if any(own)
        ]
        table = ReportTable(
            "method", [*(TableColumn(each, each) for each in _LEADS), TableColumn("in NCFU it is", words=True)], rows
        )
        title = "Lead over the best baseline, on the same readers"
        return ViewSection("leads", title, [table], level=Level.DETAILS, appendix=True)

    def _trade_off(self) -> Chart | None:
        marks, legend, said, tops = [], {}, [], [0.1]
        for subject, style in self.styles.items():
            row, x = self.overall.get((subject, "ncfu")), self.value(subject, "story_consistency")
            if row is None or row.value is None or x is None:
                continue
            low, high = (row.value if end is None else end for end in (row.low, row.high))
            if max(map(abs, (x, row.value, low, high))) <= LARGEST:
                marks += [Mark("rule", [(x, low), (x, high)], style), Mark("dots", [(x, row.value)], style)]
                legend[subject] = style
                tops.append(high)
                said.append(f"{name(subject)}: NCFU {number(row.value)}, consistency {number(x)}")
        if not marks:
            return None
        absent = [name(subject) for subject in self.styles if subject not in legend and not self.role(subject)]
        caption = "Up and to the right is better." + (f" Not measured: {', '.join(absent)}." if absent else "")
        caption += " See `ncfu` and `story_consistency`."
        across, up = ChartScale("story consistency", 0.8, 1.01), ChartScale("NCFU", 0, 1.2 * max(tops))
        return Chart("Uplift against story consistency", marks, across, up, "; ".join(said), legend, caption)

    def _inside_readers(self) -> ViewSection:
        traces = sorted(self.chart_data("reader", ReaderTrace), key=lambda t: self.styles.get(t.subject, MOST_SERIES))
        folded = [_reader(trace, first=at == 0) for at, trace in enumerate(traces[:_MOST_READERS])]
        about = "The tastes that the simulator hides, and what each method believed of them. ▴ marks a comment."
        blocks: list[Block] = [*folded, *notes(left_out(len(traces), _MOST_READERS, "method"))]
        return ViewSection("reader", "Inside one reader", blocks, about, Level.PICTURES)


def _standing(lead: Figure | None) -> Cell:
    if lead is None or lead.low is None or lead.high is None:
        return Cell.of(None)
    if lead.low > 0:
        return Cell("ahead")
    if lead.high < 0:
        return Cell("behind")
    return Cell("level" if lead.low == lead.high else "too close to call")


def _reader(trace: ReaderTrace, first: bool) -> Folded:
    comments, charts = trace.comments[:MOST_ITEMS], []
    spoke = Mark("ticks", [(comment.chapter, 0) for comment in comments])
    for axis, taste in list(trace.axes.items())[:MOST_PANELS]:
        hidden, believed = (list(enumerate(values, 1)) for values in (taste.hidden, taste.believed))
        marks = [Mark("curve", hidden, 1), Mark("curve", believed, 0), spoke]
        summary = f"At the end: hidden {_level(taste.hidden[-1])}, believed {_level(taste.believed[-1])}"
        charts.append(Chart(axis, marks, CHAPTERS, ChartScale(None, 0, 1), summary, height=150, width=260))
    blocks: list[Block] = [
        Panels(charts, legend={"hidden": 1, "believed": 0}),
        Passages([QuotedPassage(comment.text, f"chapter {comment.chapter:g}") for comment in comments]),
        *notes(
            "" if comments else "This reader wrote no comment.",
            left_out(len(trace.axes), MOST_PANELS, "taste"),
            left_out(len(trace.comments), MOST_ITEMS, "comment"),
        ),
    ]
    within = f", in the scenario {name(trace.scenario)}" if trace.scenario else ""
    return Folded(f"As {name(trace.subject)} saw them{within}", blocks, open=first)


def _level(value: float | None) -> str:
    return "unknown" if value is None else number(value, 2)
