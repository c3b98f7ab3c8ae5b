"""The terminal report of `bench`: the leaderboard, then where its figures come from."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, Literal

from readerloop.bench.experiment import NO_UPDATE, ORACLE
from readerloop.core.results import ALL, Figure, Result
from readerloop.report.cells import ABSENT, Cells, counted
from readerloop.report.figure_tables import MARGIN_NOTE, metric_table
from readerloop.report.screen import Screen, page
from readerloop.report.verdict import finding_lines, requirement_lines

_LONGEST_NAME = 18
_BESIDE_NCFU = ("ncfu_update", "ncfu_blind", "retention")
_LEADS = ("ncfu_lead", "ncfu_update_lead")
_RETURNS = ("dynamic_return", "regret_to_oracle")
_JSON_ONLY = ("probe_gain", "global_contribution", "theme_recall")
_HOW_TO_READ = (
    "NCFU is the uplift that adapting caused: 0 = no adapting, 1 = the oracle, which sees each reader's hidden "
    "tastes. Below 0 is harm. Real readers may differ."
)
Overall = dict[tuple[str, str], Figure]


def bench_text(result: Result, screen: Screen) -> str:
    short = _short_names(result)
    renamed = [row.model_copy(update={"subject": short.get(row.subject, row.subject)}) for row in result.results]
    result = result.model_copy(update={"results": renamed})
    overall = {(row.subject, row.metric): row for row in result.results if row.scenario == row.segment == ALL}
    subjects = _ranked(result, overall)
    measured = {row.metric for row in overall.values() if row.value is not None and row.subject != NO_UPDATE}
    others = [
        row
        for row in overall.values()
        if row.metric in measured.difference(["ncfu"], _BESIDE_NCFU, _LEADS, _RETURNS, _JSON_ONLY)
    ]
    return page(
        _heading(result.settings, screen),
        _leaderboard(overall, subjects, screen),
        [screen.text(f"{name} is {subject}", "dim") for subject, name in short.items()],
        screen.prose(_HOW_TO_READ, "dim"),
        _leads(overall, subjects, screen),
        _breakdown(result, "scenario", subjects, screen),
        _breakdown(result, "segment", subjects, screen),
        metric_table("Return", [row for row in overall.values() if row.metric in _RETURNS], subjects, screen),
        metric_table("Other figures (--format json has all, with intervals)", others, subjects, screen, margins=False),
        screen.prose(MARGIN_NOTE, "dim"),
        finding_lines(result, screen),
        requirement_lines(result, screen, "ncfu.low>0"),
    )


def _short_names(result: Result) -> dict[str, str]:
    """For a long `path/file.py:Class`, the class alone, unless another method goes by that name."""
    endings = {row.subject: row.subject.rpartition(":")[2] for row in result.results}
    uses = Counter(endings.values())
    return {
        subject: ending
        for subject, ending in endings.items()
        if len(subject) > _LONGEST_NAME and ending != subject and ending.isidentifier() and uses[ending] == 1
    }


def _ranked(result: Result, overall: Overall) -> list[str]:
    """Best NCFU first, and those without one last."""

    def rank(subject: str) -> tuple[bool, float]:
        figure = overall.get((subject, "ncfu"))
        return (True, 0) if figure is None or figure.value is None else (False, -figure.value)

    return sorted(dict.fromkeys(row.subject for row in result.results), key=rank)


def _heading(settings: Mapping[str, Any], screen: Screen) -> list[str]:
    title = "Causal uplift on SIMULATED readers" + (f": {settings['story']}" if settings.get("story") else "")
    return [*screen.prose(title, "bold"), *screen.prose(", ".join(_setup(settings)), "dim")]


def _setup(settings: Mapping[str, Any]) -> Iterator[str]:
    if world := settings.get("world"):
        yield f"world {world['name']} v{world['version']}" + (" (held out)" if world.get("held_out") else "")
    if names := list(settings.get("scenarios", ())):
        scenarios = f"scenario {names[0]}," if len(names) == 1 else f"{len(names)} scenarios of"
        yield f"{scenarios} {counted(settings['readers'], 'reader')}"
    if settings.get("chapters"):
        yield counted(settings["chapters"], "chapter")
    if "seed" in settings:
        yield f"seed {settings['seed']}"


def _leaderboard(overall: Overall, subjects: list[str], screen: Screen) -> list[str]:
    cells = Cells()
    rows = [
        [
            f"{subject} (control)" if subject == ORACLE else subject,
            cells.value(overall.get((subject, "ncfu"))),
            cells.interval(overall.get((subject, "ncfu"))),
            *(cells.value(overall.get((subject, metric))) for metric in _BESIDE_NCFU),
        ]
        for subject in subjects
    ]
    return [*screen.table(["method", "NCFU", "95% interval", *_BESIDE_NCFU], rows), *cells.footnotes(screen)]


def _leads(overall: Overall, subjects: list[str], screen: Screen) -> list[str]:
    cells = Cells()
    rows = []
    for subject in subjects:
        leads = [overall.get((subject, metric)) for metric in _LEADS]
        if any(leads) and subject != ORACLE:
            rows.append([subject, *map(cells.with_margin, leads), _standing(leads[0])])
    if not rows:
        return []
    figures = [row for (subject, metric), row in overall.items() if metric in _LEADS and subject != ORACLE]
    if all(figure.value is None for figure in figures):
        reasons = dict.fromkeys(figure.reason.rstrip(".") for figure in figures if figure.reason)
        return screen.prose(f"No ncfu_lead: {'; '.join(reasons) or 'no reason was recorded'}.", "dim")
    table = screen.table(["method", *_LEADS, "in NCFU it is"], rows, left=(0, 3))
    return [screen.text("Lead over the best baseline, on the same readers", "bold"), *table, *cells.footnotes(screen)]


def _standing(lead: Figure | None) -> str:
    if lead is None or lead.low is None or lead.high is None:
        return ABSENT
    if lead.low > 0:
        return "ahead"
    if lead.high < 0:
        return "behind"
    return "level" if lead.low == lead.high else "too close to call"


def _breakdown(result: Result, by: Literal["scenario", "segment"], subjects: list[str], screen: Screen) -> list[str]:
    pooled = "segment" if by == "scenario" else "scenario"
    found = {
        (getattr(row, by), row.subject): row
        for row in result.results
        if row.metric == "ncfu" and getattr(row, pooled) == ALL and getattr(row, by) != ALL
    }
    groups = dict.fromkeys(group for group, _ in found)
    methods = [subject for subject in subjects if subject != ORACLE]  # the control's NCFU is 1 by definition
    if len(groups) < 2 or not methods:
        return []
    cells = Cells()
    rows = [[group, *(cells.with_margin(found.get((group, method))) for method in methods)] for group in groups]
    return [screen.text(f"NCFU by {by}", "bold"), *screen.table([by, *methods], rows), *cells.footnotes(screen)]
