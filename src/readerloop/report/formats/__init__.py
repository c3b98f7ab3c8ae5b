"""A writer for each format. Each module here is one, and `--format` offers it under the module's name.

It has `write(view, details)`. If its readers expect a document even from a run that gave no result, it also has
`write_error(command, message)`.
"""

from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Protocol, cast

from readerloop.core.errors import unknown_name

if TYPE_CHECKING:
    from readerloop.report.view import View

FORMATS = tuple(module.name for module in iter_modules(__path__))


class FormatWriter(Protocol):
    def write(self, view: "View", details: bool) -> str: ...


def writer(form: str) -> FormatWriter:
    """Loads that one format. Raises `InputError` if it needs an extra that is not installed."""
    if form not in FORMATS:
        raise unknown_name("format", form, FORMATS)
    return cast(FormatWriter, import_module(f"{__name__}.{form}"))
