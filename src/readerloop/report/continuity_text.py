"""The terminal report of `continuity`: what could be checked, the rates, and the findings."""

from readerloop.core.results import Result
from readerloop.report.cells import Cells, counted
from readerloop.report.screen import Screen, page
from readerloop.report.verdict import finding_lines, verdict_lines


def continuity_text(result: Result, screen: Screen) -> str:
    settings, cells = result.settings, Cells()
    claims, facts = counted(settings["claims"], "claim"), counted(settings["facts"], "fact")
    given, unread = len(settings["chapters"]), len(settings["chapters_unread"])
    read = (f"{given - unread} of " if unread else "") + counted(given, "chapter")
    covered = f"{read}: {claims} checked against {facts}"
    rows = [
        [("  " if place else "") + row.metric, cells.value(row), f"{row.n:,}"]
        for place, row in enumerate(result.results)
    ]
    about = "" if settings["claims"] else "The rules found no claim that they could check."
    return page(
        [screen.text("Continuity", "bold"), *screen.prose(covered, "dim")],
        [*screen.table(["metric", "value", "claims"], rows), *cells.footnotes(screen)],
        finding_lines(result, screen),
        verdict_lines(result, screen, about),
    )
