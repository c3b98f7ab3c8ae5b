"""A result record drawn for people and for programs.

A view (`views/VERB.py`) says what to show of one verb's result, in the parts of `parts.py`. A writer
(`formats/NAME.py`) draws any view.
"""

from typing import TYPE_CHECKING

from readerloop.report.formats import writer
from readerloop.report.views import view_of

if TYPE_CHECKING:
    from readerloop.core.results import Result

__all__ = ["render"]


def render(result: "Result", form: str, *, details: bool = False) -> str:
    """The report in one of `formats.FORMATS`. With `details`, a format that gives a summary gives the rest too."""
    return writer(form).write(view_of(result), details)
