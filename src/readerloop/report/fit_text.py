"""The terminal report of `fit`: how well it predicts, and how like the log its readers are."""

import shlex
from collections.abc import Mapping
from typing import Any

from readerloop.core.results import ALL, Result
from readerloop.report.cells import Cells, number
from readerloop.report.figure_tables import MARGIN_NOTE, metric_table
from readerloop.report.outcome import Outcome, outcome
from readerloop.report.screen import Screen, page
from readerloop.report.verdict import finding_lines, verdict_lines

_SUBJECTS = ("fitted", "base_rate")
_BAR = 20
_CHAPTERS = ("2", "3", "5", "10", "20", "40", "100")


def fit_text(result: Result, screen: Screen) -> str:
    settings = result.settings
    split = f"Trained on {settings['training_rows']:,} rows, and tested one step ahead on {settings['test_rows']:,}"
    command = f"readerloop bench --world {shlex.quote(settings.get('out', 'FILE'))}"
    return page(
        [
            screen.text("A world fitted to the log", "bold"),
            *screen.prose(f"{split} from {settings['test_from']}", "dim"),
        ],
        metric_table("Predictions", [row for row in result.results if row.segment == ALL], _SUBJECTS, screen),
        _segments(result, screen),
        screen.prose(MARGIN_NOTE, "dim"),
        *(_distribution(each, screen) for each in settings["charts"]["distributions"]),
        finding_lines(result, screen),
        [] if outcome(result) is Outcome.NO_GATE_SET else verdict_lines(result, screen),
        [
            screen.text(f"Run it with: {command}"),
            screen.text("Its scenario `implicit` has the log's own feedback rates."),
        ],
    )


def _segments(result: Result, screen: Screen) -> list[str]:
    found = {(row.segment, row.subject): row for row in result.results if row.metric == "behavior_fidelity"}
    cells = Cells()
    rows = [
        [segment, *(cells.with_margin(found.get((segment, each))) for each in _SUBJECTS), f"{row.n:,}"]
        for (segment, subject), row in found.items()
        if segment != ALL and subject == _SUBJECTS[0]
    ]
    table = [*screen.table(["segment", *_SUBJECTS, "rows"], rows), *cells.footnotes(screen)]
    return [screen.text("Fidelity by segment", "bold"), *table] if rows else []


def _distribution(chart: Mapping[str, Any], screen: Screen) -> list[str]:
    top = max(*chart["real"], *chart["simulated"], 1e-9)
    rows = [
        [label, number(real, 4), number(made, 4), "#" * round(_BAR * real / top), "=" * round(_BAR * made / top)]
        for label, real, made in zip(chart["labels"], chart["real"], chart["simulated"], strict=True)
        if chart["name"] != "retention" or label in _CHAPTERS
    ]
    name = {"retention": "kept at chapter", "dwell": "dwell, 2,500 words"}.get(chart["name"], chart["name"])
    return screen.table([name, "real", "simulated", "real", "simulated"], rows, left=(0, 3, 4), split=False)
