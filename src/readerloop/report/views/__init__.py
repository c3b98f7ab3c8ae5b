"""A view for each verb. Each module here is named for its verb, and holds a subclass of `View`: `bench.BenchView`."""

from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from readerloop.core.results import Result
    from readerloop.report.view import View

VERBS = tuple(module.name for module in iter_modules(__path__))


def view_of(result: "Result") -> "View":
    """Only the view in use is imported: some load NumPy, and `check` starts faster without it."""
    from readerloop.report.view import View

    if result.command not in VERBS:
        return View(result)
    module = import_module(f"{__name__}.{result.command}")
    view: View = getattr(module, f"{result.command.capitalize()}View")(result)
    return view
