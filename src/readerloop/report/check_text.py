"""The terminal report of `check`: one plan in full, or many at a line each."""

from collections import Counter

from readerloop.records.results import ALL, Figure, Result
from readerloop.report.cells import Cells, counted
from readerloop.report.screen import Screen, page
from readerloop.report.verdict import finding_lines, verdict_lines

_PARTS = {
    "intent_theme_coverage": "M1",
    "theme_fidelity": "M2",
    "canon_respect": "M3",
    "emotion_trajectory_alignment": "M4",
    "constraint_satisfaction": "M5",
}
_COLUMNS = {**_PARTS, "semantic_score": "score", "theme_recall": "recall", "canon_violation_count": "violations"}
_LEGEND = "M1 themes covered, M2 theme fidelity, M3 canon, M4 emotion, M5 constraints. * marks nothing to check."
Plans = dict[str, dict[str, Figure]]


def check_text(result: Result, screen: Screen) -> str:
    plans: Plans = {}
    for figure in result.results:
        plans.setdefault(figure.subject, {})[figure.metric] = figure
    errors = Counter(finding.subject for finding in result.findings if finding.severity == "error")
    for subject in errors:
        plans.setdefault(subject, {})  # a plan that could not be read has no figures
    figures = _many_plans(plans, errors, screen) if len(plans) > 1 else _one_plan(plans, screen)
    about = _about(result, len(plans.keys() - {ALL}), len(errors.keys() - {ALL}))
    return page(figures, finding_lines(result, screen), verdict_lines(result, screen, about))


def _one_plan(plans: Plans, screen: Screen) -> list[str]:
    subject, figures = next(iter(plans.items()), ("", {}))
    if not figures:
        return []
    cells = Cells()
    rows = [
        [
            f"{_PARTS.get(metric, ''):2} {metric}",
            cells.value(figure, _digits(metric, 3)),
            f"{figure.n:,}",
            "nothing to check" if _unchecked(figure) else "",
        ]
        for metric, figure in figures.items()
    ]
    table = screen.table(["   metric", "value", "n", ""], rows, left=(0, 3), split=False)
    return [screen.text(subject, "bold"), "", *(line.rstrip() for line in table), *cells.footnotes(screen)]


def _many_plans(plans: Plans, errors: Counter[str], screen: Screen) -> list[str]:
    cells = Cells()

    def cell(figure: Figure | None, metric: str) -> str:
        value = cells.value(figure, _digits(metric, 3 if metric == "semantic_score" else 2))
        return value + "*" if figure and metric in _PARTS and _unchecked(figure) else value

    rows = [
        [*(cell(figures.get(metric), metric) for metric in _COLUMNS), str(errors[subject]), subject]
        for subject, figures in plans.items()
    ]
    header = [*_COLUMNS.values(), "errors", "plan"]
    table = screen.table(header, rows, left=(*range(len(_PARTS)), len(header) - 1), split=False)
    return [*table, *cells.footnotes(screen), *screen.prose(_LEGEND, "dim")]


def _unchecked(figure: Figure) -> bool:
    return figure.n == 0 and figure.value is not None


def _digits(metric: str, usual: int) -> int:
    return 0 if metric == "canon_violation_count" else usual


def _about(result: Result, plans: int, with_errors: int) -> str:
    if with_errors:
        return f"{with_errors:,} of {counted(plans, 'plan')} did not pass."
    severities = {finding.severity for finding in result.findings}
    if not result.passed and "error" not in severities and "warning" in severities:
        return f"{counted(plans, 'plan')} checked, and warnings fail this run."
    return f"{counted(plans, 'plan')} checked."
