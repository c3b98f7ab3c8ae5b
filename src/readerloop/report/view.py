"""What to show of a result. `View` suits any record, and each verb's view overrides what it can say better."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError

from readerloop.core.declaration import Declaration
from readerloop.core.results import ALL, NOTHING_CHECKED, Figure, Finding, Result
from readerloop.report.charts import ChartData
from readerloop.report.evidence import FindingCard, replay_of
from readerloop.report.figures import NO_REASON, measured, name
from readerloop.report.outcome import Outcome, stoppages
from readerloop.report.parts import Block, Cell, Level, ReportTable, TableColumn, TableRow, ViewSection, notes

_Data = TypeVar("_Data", bound=ChartData)


class RunSettings(BaseModel):
    """The settings that a view reads. Each needs a default, since older and edited records lack some."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    story: str | None = None
    charts: dict[str, Any] = {}


@dataclass(frozen=True)
class PlainVerdict:
    headline: str
    sentences: Sequence[str] = ()
    cause: str = ""
    """The finding that decided it, for a format whose findings stand far below."""


class View:
    settings: RunSettings
    """A subclass names its own model here, and the result's settings are parsed into that."""
    simulated = False

    def __init__(self, result: Result) -> None:
        self.result = result
        self.malformed: dict[str, None] = {}
        """Sentences on what the record holds but cannot be shown. Reading `sections` adds to them."""
        self.settings = self._parsed(get_type_hints(type(self))["settings"])
        self.overall = {(row.subject, row.metric): row for row in result.results if row.scenario == row.segment == ALL}

    # What a verb's view overrides.

    def has_gate(self) -> bool:
        """False if the run was only asked to measure."""
        return True

    def checked_something(self) -> bool:
        return any(map(measured, self.result.results))

    def found(self) -> PlainVerdict:
        """The verdict of a run that finished and checked something."""
        return PlainVerdict("The run passed" if self.result.passed else "The run did not pass")

    def summary(self) -> str:
        """What the outcome rests on, in a sentence."""
        return ""

    def caveats(self) -> list[str]:
        """What must be known to read any of the figures."""
        return ["Simulated readers: real ones may differ"] if self.simulated else []

    def facts(self) -> list[str]:
        """What was run, a few words at a time."""
        return [name(self.settings.story)] if self.settings.story else []

    def layout(self) -> Iterator[ViewSection]:
        """The sections in order. Those with no blocks are left out."""
        yield self.all_figures()
        groups: dict[tuple[str, str], list[Figure]] = {}
        for row in self.result.results:
            if not row.scenario == row.segment == ALL:
                groups.setdefault((row.scenario, row.segment), []).append(row)
        tables = [replace(self.metric_table(rows), title=_group(*group)) for group, rows in groups.items()]
        yield ViewSection("groups", "By scenario and segment", tables, level=Level.DETAILS, appendix=True)

    def evidence(self, finding: Finding) -> list[Block]:
        """What stands under a finding."""
        return [replay] if (replay := replay_of(finding)) else []

    def findings(self) -> Sequence[Finding]:
        """As people should read them. Programs get those of the result."""
        return self.result.findings

    def is_aside(self, finding: Finding) -> bool:
        """Whether a terminal shows it only among the details."""
        return False

    def next_steps(self) -> dict[str, str]:
        """Commands and options to try next, each with what it gives."""
        return {}

    def roles(self) -> Mapping[str, str]:
        """The subjects that are yardsticks and no contenders, each with what it is there for."""
        return {}

    def label(self, subject: str) -> str:
        return subject

    def cell(self, row: Figure | None) -> Cell:
        return Cell.of(row, 0 if row and row.metric == "canon_violation_count" else 3)

    @cached_property
    def subjects(self) -> list[str]:
        named = list(dict.fromkeys(row.subject for row in self.result.results))
        return [subject for subject in named if subject != ALL] or named

    @cached_property
    def declared(self) -> Mapping[str, Declaration]:
        from readerloop.report.catalog import DECLARED  # loads NumPy

        return DECLARED

    # What writers read, beside the above.

    @cached_property
    def outcome(self) -> Outcome:
        """What was not measured, or not gated, is no pass."""
        if stopping := {finding.rule for finding in stoppages(self.result)}:
            return Outcome.NOT_CHECKED if stopping.issubset(NOTHING_CHECKED) else Outcome.COULD_NOT_FINISH
        if not self.result.passed:
            return Outcome.FAILED
        if not self.checked_something():
            return Outcome.NOT_CHECKED
        return Outcome.PASSED if self.has_gate() else Outcome.NO_GATE_SET

    @cached_property
    def verdict(self) -> PlainVerdict:
        if self.outcome is Outcome.COULD_NOT_FINISH:
            first = stoppages(self.result)[0]
            return PlainVerdict(
                "The run could not finish", cause=f"It stopped on {name(first.subject)}: {first.message}"
            )
        if self.outcome is Outcome.NOT_CHECKED:
            return self.not_checked()
        return self.found()

    def sections(self, level: Level) -> list[ViewSection]:
        sections = [section for section in self.layout() if section.blocks and section.level <= level]
        return [*sections, *([ViewSection("malformed", "", notes(*self.malformed))] if self.malformed else [])]

    def cards(self, findings: Sequence[Finding]) -> list[FindingCard]:
        cards, seen = [], set()
        for finding in findings:
            blocks = self.evidence(finding)
            key = finding.subject, repr(blocks)
            cards.append(FindingCard(finding, blocks, repeated=key in seen))
            seen.add(key)
        return cards

    # What views build with.

    def not_checked(self) -> PlainVerdict:
        reasons = dict.fromkeys(row.reason.rstrip(".") for row in self.result.results if row.reason)
        why = [f"{reason[:1].upper()}{reason[1:]}." for reason in list(reasons)[:2]]
        return PlainVerdict("Nothing was measured", ["This is not a pass.", *why])

    def value(self, subject: str, metric: str) -> float | None:
        row = self.overall.get((subject, metric))
        return row.value if row else None

    def chart_data(self, key: str, shape: type[_Data]) -> list[_Data]:
        entries, kept = self.settings.charts.get(key, []), []
        for entry in entries if isinstance(entries, list) else [entries]:
            try:
                kept.append(shape.model_validate(entry))
            except ValidationError:
                self.malformed[f"Some {key} data is malformed, and is not drawn."] = None
        return kept

    def all_figures(self, level: Level = Level.SUMMARY) -> ViewSection:
        """Every overall figure. Among several subjects, a metric that none has is listed and takes no row."""
        rows = list(self.overall.values())
        valued = {row.metric for row in rows if row.value is not None or len(self.subjects) == 1}
        unmeasured: dict[str, dict[str, None]] = {}
        for row in rows:
            if row.metric not in valued:
                unmeasured.setdefault((row.reason or NO_REASON).rstrip("."), {})[row.metric] = None
        listed = notes(*(f"Not measured: {', '.join(metrics)}: {why}." for why, metrics in unmeasured.items()))
        tables = [self.metric_table([row for row in rows if row.metric in valued])] if valued else []
        return ViewSection("figures", "All figures", [*tables, *listed], level=level, appendix=True)

    def metric_table(self, rows: Sequence[Figure]) -> ReportTable:
        """Metrics down, with components under their composite, and subjects across, with the contenders first."""
        found, roles = {(row.subject, row.metric): row for row in rows}, self.roles()
        present = {row.subject for row in rows}
        subjects = [subject for subject in dict.fromkeys([*self.subjects, ALL]) if subject in present]
        subjects.sort(key=lambda subject: subject in roles)
        metrics = list(self._outline(list(dict.fromkeys(row.metric for row in rows))))
        if len(subjects) == 1:
            columns = [TableColumn("value" if subjects == [ALL] else self.label(subjects[0])), TableColumn("n")]
            lines = [TableRow(each, self._with_count(found[subjects[0], each]), each, depth) for depth, each in metrics]
            return ReportTable("metric", columns, lines)
        lines = [
            TableRow(metric, [self.cell(found.get((subject, metric))) for subject in subjects], metric, depth)
            for depth, metric in metrics
        ]
        return ReportTable("metric", [TableColumn(self.label(subject)) for subject in subjects], lines, by_subject=True)

    def _with_count(self, row: Figure) -> list[Cell]:
        return [replace(self.cell(row), n=None), Cell(f"{row.n:,}")]

    def _outline(self, metrics: list[str]) -> Iterator[tuple[int, str]]:
        """Each metric with its depth: a composite's components follow it."""

        def components(metric: str) -> list[str]:
            declaration = self.declared.get(metric)
            return [each for each in declaration.components if each in metrics] if declaration else []

        def branch(metric: str, depth: int) -> Iterator[tuple[int, str]]:
            yield depth, metric
            for each in components(metric):
                yield from branch(each, depth + 1)

        nested = {each for metric in metrics for each in components(metric)}
        for metric in metrics:
            if metric not in nested:
                yield from branch(metric, 0)

    def _parsed(self, model: type[RunSettings]) -> RunSettings:
        given = self.result.settings
        try:
            return model.model_validate(given)
        except ValidationError as error:
            wrong = dict.fromkeys(str(problem["loc"][0]) for problem in error.errors())
        self.malformed[f"These settings are malformed, and the report does without them: {', '.join(wrong)}."] = None
        return model.model_validate({key: value for key, value in given.items() if key not in wrong})


def _group(scenario: str, segment: str) -> str:
    return ", ".join(f"{kind} {each}" for kind, each in (("Scenario", scenario), ("Segment", segment)) if each != ALL)
