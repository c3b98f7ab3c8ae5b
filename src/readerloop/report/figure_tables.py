"""Tables for any figures, so that a new metric or command is shown without new code."""

from collections.abc import Sequence

from readerloop.core.results import ALL, Figure, Result
from readerloop.report.cells import Cells
from readerloop.report.compare.declared import outline
from readerloop.report.screen import Screen, page
from readerloop.report.verdict import finding_lines, verdict_lines

MARGIN_NOTE = "± is the wider side of the 95% interval. For meanings: readerloop explain"


def generic_text(result: Result, screen: Screen) -> str:
    """A table for each scenario and segment, the overall one first."""
    groups: dict[tuple[str, str], list[Figure]] = {(ALL, ALL): []}
    for figure in result.results:
        groups.setdefault((figure.scenario, figure.segment), []).append(figure)
    subjects = list(dict.fromkeys(figure.subject for figure in result.results))
    tables = [metric_table(_title(*group), figures, subjects, screen) for group, figures in groups.items()]
    has_margins = any(figure.low is not None for figure in result.results)
    return page(
        [screen.text(f"readerloop {result.command}", "bold")],
        *tables,
        screen.prose(MARGIN_NOTE, "dim") if has_margins else [],
        finding_lines(result, screen),
        verdict_lines(result, screen),
    )


def metric_table(
    title: str, figures: Sequence[Figure], subjects: Sequence[str], screen: Screen, *, margins: bool = True
) -> list[str]:
    """Metrics down and subjects across, with each composite's components indented under it."""
    if not figures:
        return []
    found = {(figure.metric, figure.subject): figure for figure in figures}
    present = {figure.subject for figure in figures}
    shown = [subject for subject in subjects if subject in present]
    cells = Cells()
    cell = cells.with_margin if margins else cells.value
    rows = [
        ["  " * depth + metric, *(cell(found.get((metric, subject))) for subject in shown)]
        for depth, metric in outline(list(dict.fromkeys(figure.metric for figure in figures)))
    ]
    return [screen.text(title, "bold"), *screen.table(["metric", *shown], rows), *cells.footnotes(screen)]


def _title(scenario: str, segment: str) -> str:
    named = [f"{kind} {name}" for kind, name in (("Scenario", scenario), ("Segment", segment)) if name != ALL]
    return ", ".join(named) or "Overall"
