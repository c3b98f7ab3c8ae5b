"""The terminal report of `check`: one plan in full, or many at a line each."""

from collections import Counter

from readerloop.core.results import Figure, Finding, Result
from readerloop.report.cells import ABSENT, Cells, counted, number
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
_LEGEND = "M1 themes, M2 fidelity, M3 canon, M4 emotion, M5 constraints. * nothing to check"
Plans = dict[str, dict[str, Figure]]


def check_text(result: Result, screen: Screen) -> str:
    result = result.model_copy(update={"findings": _without_repeats(result.findings)})
    plans: Plans = {}
    for figure in result.results:
        plans.setdefault(figure.subject, {})[figure.metric] = figure
    errors = Counter(finding.subject for finding in result.findings if finding.severity == "error")
    figures = _many_plans(plans, errors, screen) if len(plans) > 1 else _one_plan(plans, screen)
    failed, checked = len(plans.keys() & errors.keys()), counted(len(plans), "plan")
    about = f"{failed:,} of {checked} did not pass." if failed else f"{checked} checked."
    return page(figures, finding_lines(result, screen), verdict_lines(result, screen, about))


def _without_repeats(findings: list[Finding]) -> list[Finding]:
    """What there was nothing to check is mostly a matter of the brief, so it is said once for all plans."""
    counts = Counter(finding.message for finding in findings if finding.rule == "nothing-to-check")
    shared = {f.message: f for f in findings if f.rule == "nothing-to-check" and counts[f.message] > 1}
    once = [
        finding.model_copy(update={"subject": counted(counts[message], "plan"), "path": None, "line": None})
        for message, finding in shared.items()
    ]
    return once + [finding for finding in findings if finding.message not in shared]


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
    rows = [
        [*(_short(figures.get(metric)) for metric in _COLUMNS), str(errors[subject]), _label(subject, figures)]
        for subject, figures in plans.items()
    ]
    header = [*_COLUMNS.values(), "errors", "plan"]
    table = screen.table(header, rows, left=(*range(len(_PARTS)), len(header) - 1), split=False)
    return [*table, "", *screen.prose(_LEGEND, "dim")]


def _short(figure: Figure | None) -> str:
    if figure is None:
        return ABSENT
    if figure.value is None:
        return "null"
    value = number(figure.value, _digits(figure.metric, 3 if figure.metric == "semantic_score" else 2))
    return f"{value}*" if figure.metric in _PARTS and _unchecked(figure) else value


def _label(subject: str, figures: dict[str, Figure]) -> str:
    """The plan's name. Why it was not checked stands among the findings."""
    return f"{subject} (not checked)" if any(figure.value is None for figure in figures.values()) else subject


def _unchecked(figure: Figure) -> bool:
    return figure.n == 0 and figure.value is not None


def _digits(metric: str, usual: int) -> int:
    return 0 if metric == "canon_violation_count" else usual
