"""The terminal report of `audit`: the figures, then each finding with the events that show it."""

from readerloop.core.results import Result
from readerloop.report.cells import Cells, counted
from readerloop.report.replay_lines import with_replays
from readerloop.report.screen import Screen, page
from readerloop.report.verdict import finding_lines, verdict_lines

_WANTED = {"behavioral_scar_rate": "0", "contamination_leakage": "0"}
_BASIS = "n counts trials whose feedback had an effect. Reranking rests on the method's own trace, and n counts plans."


def audit_text(result: Result, screen: Screen) -> str:
    cells = Cells()
    rows = [[row.metric, cells.value(row, 2), _WANTED.get(row.metric, "1"), f"{row.n:,}"] for row in result.results]
    table = screen.table(["metric", "value", "wanted", "n"], rows) + cells.footnotes(screen)
    settings = result.settings
    findings = [
        [line, *(screen.text(f"  {each}") for each in replay)]
        for line, (_, replay) in zip(finding_lines(result, screen), with_replays(result.findings), strict=True)
    ]
    about = f"{counted(settings.get('trials', 0), 'trial')}, {counted(settings.get('calls', 0), 'call')}."
    return page(
        [screen.text(f"readerloop audit {settings.get('method', '')}", "bold")],
        table,
        screen.prose(_BASIS, "dim"),
        *findings,
        verdict_lines(result, screen, about),
    )
