"""The result as text for a terminal."""

import os
from importlib import import_module

from readerloop.core.results import Result
from readerloop.report.screen import Screen

_LAID_OUT = ("audit", "bench", "check", "compare", "continuity", "fit", "score")
_PLAIN = "Plain tables, since the usual layout failed ({}). Set READERLOOP_DEBUG=1 for the traceback."


def as_text(result: Result, screen: Screen | None = None) -> str:
    """The whole report, fitted to standard output unless another screen is given."""
    screen = screen or Screen.detect()
    if result.command not in _LAID_OUT:
        return _plain(result, screen)
    # Only the layout in use is imported: some load NumPy, and `check` starts faster without it.
    name = f"{result.command}_text"
    layout = getattr(import_module(f"readerloop.report.{name}"), name)
    try:
        return str(layout(result, screen))
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        # Settings are free-form. A record without those that its layout reads gets the plain tables.
        if os.environ.get("READERLOOP_DEBUG"):
            raise
        notice = screen.text(_PLAIN.format(f"{type(error).__name__}: {error}"), "yellow")
        return f"{notice}\n\n{_plain(result, screen)}"


def _plain(result: Result, screen: Screen) -> str:
    from readerloop.report.figure_tables import generic_text

    return generic_text(result, screen)
