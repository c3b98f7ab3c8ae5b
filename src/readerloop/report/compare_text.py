"""The terminal report of `compare`: for each subject, the gated figures and the others that moved."""

from collections.abc import Mapping
from typing import Any

from readerloop.core.results import ALL, Figure, Result
from readerloop.report.cells import ABSENT, Cells, counted, number
from readerloop.report.compare.figures import has_moved
from readerloop.report.screen import Screen, page
from readerloop.report.verdict import finding_lines, verdict_lines

_LEGEND = "* gated. Other figures are shown if they clearly moved; --format json has all, and each scenario."


def compare_text(result: Result, screen: Screen) -> str:
    settings = result.settings
    subjects: dict[str, list[Figure]] = {}
    for row in result.results:
        if row.scenario == row.segment == ALL:
            subjects.setdefault(row.subject, []).append(row)
    still = [
        subject for subject, rows in subjects.items() if not any(row.value or _is_lost(row, settings) for row in rows)
    ]
    whose = " on SIMULATED readers" if settings["simulated"] else ""
    title = f"Change in {settings['of']}{whose}: from {settings['before']} to {settings['after']}"
    gated = f"{counted(len(settings['gated']), 'metric')} gated, with a tolerance of {settings['tolerance']:g}."
    return page(
        screen.prose(title, "bold"),
        screen.prose("Paired: both runs had the same readers.", "dim") if settings["paired"] else [],
        *(_table(subject, rows, settings, screen) for subject, rows in subjects.items() if subject not in still),
        screen.prose(_LEGEND, "dim") if len(still) < len(subjects) else [],
        screen.prose(", ".join(still), lead="No change: "),
        finding_lines(result, screen),
        verdict_lines(result, screen, gated),
    )


def _is_lost(row: Figure, settings: Mapping[str, Any]) -> bool:
    before, after = settings["values"][row.subject][row.metric]
    return (before is None) != (after is None)


def _table(subject: str, figures: list[Figure], settings: Mapping[str, Any], screen: Screen) -> list[str]:
    cells, gated = Cells(), settings["gated"]
    mark = "" if subject in settings.get("exempt", ()) else "*"
    shown = [row for row in figures if row.metric in gated or has_moved(row) or _is_lost(row, settings)]
    intervals = any(row.low is not None for row in shown)
    rows = [
        [
            row.metric + mark * (row.metric in gated),
            *(ABSENT if value is None else number(value) for value in settings["values"][subject][row.metric]),
            cells.value(row),
            *([cells.interval(row)] if intervals else []),
        ]
        for row in sorted(shown, key=lambda row: row.metric not in gated)
    ]
    header = ["metric", "before", "after", "change", *(["95% interval"] if intervals else [])]
    return [screen.text(subject, "bold"), *screen.table(header, rows), *cells.footnotes(screen)]
