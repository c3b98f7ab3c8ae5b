"""The terminal report of `score`: the arms side by side, then retention, the breakdowns and what is missing."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, Literal

from readerloop.core.results import ALL, Figure, Result
from readerloop.report.cells import ABSENT, Cells, counted, number
from readerloop.report.figure_tables import MARGIN_NOTE, metric_table
from readerloop.report.screen import Screen, page
from readerloop.report.verdict import finding_lines, requirement_lines

_HEADLINE = ("dynamic_return", "retention", "uplift")
_CHAPTERS_SHOWN = 7


def score_text(result: Result, screen: Screen) -> str:
    subjects = list(dict.fromkeys(row.subject for row in result.results))
    arms = [subject for subject in subjects if subject != ALL] or subjects
    overall = [row for row in result.results if row.scenario == row.segment == ALL and row.subject in arms]
    measured = {row.metric for row in overall if row.n}
    others = [row for row in overall if row.metric in measured.difference(_HEADLINE)]
    return page(
        _heading(result.settings, screen),
        _arms(overall, arms, result.settings, screen),
        _retention(result.settings.get("charts", {}).get("retention", []), screen),
        *(
            _breakdown(result, metric, by, arms, screen)
            for by in ("scenario", "segment")
            for metric in ("uplift" if "uplift" in measured else "dynamic_return", "behavior_fidelity")
        ),
        metric_table("Other figures (--format json has each by scenario and segment)", others, arms, screen),
        screen.prose(MARGIN_NOTE, "dim"),
        _unmeasured([row for row in overall if row.metric not in measured], screen),
        finding_lines(result, screen),
        requirement_lines(
            result, screen, "retention>=0.3" if result.settings.get("control") is None else "uplift.low>0"
        ),
    )


def _heading(settings: Mapping[str, Any], screen: Screen) -> list[str]:
    facts = [counted(settings[f"{noun}s"], noun) for noun in ("row", "reader") if f"{noun}s" in settings]
    if lengths := sorted(set(settings.get("horizon", {}).values())):
        shortest = f"{lengths[0]:,} to " if len(lengths) > 1 else ""
        facts.append(f"a horizon of {shortest}{counted(lengths[-1], 'chapter')}")
    return [
        *screen.prose(f"Logged readers: {settings.get('path', '')}", "bold"),
        *screen.prose(", ".join(facts), "dim"),
    ]


def _arms(overall: list[Figure], arms: list[str], settings: Mapping[str, Any], screen: Screen) -> list[str]:
    found, cells = {(row.subject, row.metric): row for row in overall}, Cells()
    roles = {settings.get(role): f" ({role})" for role in ("control", "gold")}
    compared = settings.get("control") is not None
    rows = []
    for arm in arms:
        earned, kept, uplift = (found.get((arm, metric)) for metric in _HEADLINE)
        row = [arm + roles.get(arm, ""), f"{earned.n:,}" if earned else ABSENT, *map(cells.with_margin, (earned, kept))]
        if compared:
            uplift = None if arm == settings["control"] else uplift
            row += [cells.value(uplift), cells.interval(uplift)]
        rows.append(row)
    header = ["arm", "readers", *_HEADLINE[:2], *(("uplift", "95% interval") if compared else ())]
    return [*screen.table(header, rows), *cells.footnotes(screen)]


def _retention(curves: list[dict[str, Any]], screen: Screen) -> list[str]:
    shares = {curve["subject"]: dict(zip(curve["chapters"], curve["values"], strict=True)) for curve in curves}
    every = sorted({chapter for each in shares.values() for chapter in each})
    if len(every) < 2:
        return []
    steps = (max(1, len(every) * step // (_CHAPTERS_SHOWN - 2)) for step in range(_CHAPTERS_SHOWN - 1))
    chapters = [every[place - 1] for place in sorted({1, 2, *steps})]
    rows = [[arm, *(number(each[at]) if at in each else ABSENT for at in chapters)] for arm, each in shares.items()]
    return [screen.text("Share who read chapter", "bold"), *screen.table(["arm", *map(str, chapters)], rows)]


def _breakdown(
    result: Result, metric: str, by: Literal["scenario", "segment"], arms: list[str], screen: Screen
) -> list[str]:
    pooled = "segment" if by == "scenario" else "scenario"
    found = {
        (getattr(row, by), row.subject): row
        for row in result.results
        if row.metric == metric and getattr(row, pooled) == ALL and getattr(row, by) != ALL and row.subject in arms
    }
    groups, present = sorted({group for group, _ in found}), {arm for _, arm in found}
    if len(groups) < 2:
        return []
    cells, shown = Cells(), [arm for arm in arms if arm in present]
    rows = [[group, *(cells.with_margin(found.get((group, arm))) for arm in shown)] for group in groups]
    return [screen.text(f"{metric} by {by}", "bold"), *screen.table([by, *shown], rows), *cells.footnotes(screen)]


def _unmeasured(figures: list[Figure], screen: Screen) -> list[str]:
    by_reason: dict[str | None, dict[str, None]] = defaultdict(dict)
    for figure in figures:
        by_reason[figure.reason][figure.metric] = None
    lines = [
        line
        for reason, metrics in by_reason.items()
        for line in screen.prose(f"{', '.join(metrics)}: {reason}.", lead="- ")
    ]
    return [screen.text("Not measured", "bold"), *lines] if lines else []
