"""The result as text for a terminal."""

from readerloop.records.results import Result
from readerloop.report.audit_text import audit_text
from readerloop.report.check_text import check_text
from readerloop.report.continuity_text import continuity_text
from readerloop.report.screen import Screen


def as_text(result: Result, screen: Screen | None = None) -> str:
    """The whole report, fitted to standard output unless another screen is given."""
    screen = screen or Screen.detect()
    if result.command == "check":
        return check_text(result, screen)
    if result.command == "audit":
        return audit_text(result, screen)
    if result.command == "continuity":
        return continuity_text(result, screen)
    # These read the metrics' declarations, which load NumPy. `check` starts faster without it.
    from readerloop.report.bench_text import bench_text
    from readerloop.report.figure_tables import generic_text
    from readerloop.report.fit_text import fit_text
    from readerloop.report.score_text import score_text

    if result.command == "score":
        return score_text(result, screen)
    if result.command == "fit":
        return fit_text(result, screen)

    return bench_text(result, screen) if result.command == "bench" else generic_text(result, screen)
