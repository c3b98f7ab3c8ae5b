"""The result as text for a terminal."""

from contextlib import suppress
from importlib import import_module

from readerloop.records.results import Result
from readerloop.report.screen import Screen

_LAID_OUT = ("audit", "bench", "check", "compare", "continuity", "fit", "score")


def as_text(result: Result, screen: Screen | None = None) -> str:
    """The whole report, fitted to standard output unless another screen is given."""
    screen = screen or Screen.detect()
    # Only the layout in use is imported: some load NumPy, and `check` starts faster without it.
    if result.command in _LAID_OUT:
        name = f"{result.command}_text"
        layout = getattr(import_module(f"readerloop.report.{name}"), name)
        # Settings are free-form. A record without those that its layout reads gets the plain tables.
        with suppress(LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
            return str(layout(result, screen))
    from readerloop.report.figure_tables import generic_text

    return generic_text(result, screen)
