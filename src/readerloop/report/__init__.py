"""A result record drawn for people and for programs."""

from collections.abc import Callable
from importlib import import_module

from readerloop.core.errors import unknown_name
from readerloop.core.results import Result

__all__ = ["render"]

_MODULES = {"text": "terminal", "json": "json_record", "markdown": "markdown", "junit": "junit", "html": "html"}


def render(result: Result, form: str) -> str:
    """The whole report as `text` for the terminal, or as `json`, `markdown`, `junit` or `html`."""
    return renderer(form)(result)


def renderer(form: str) -> Callable[[Result], str]:
    """Loads that one format. Raises `InputError` if it needs an extra that is not installed."""
    if form not in _MODULES:
        raise unknown_name("format", form, _MODULES)
    module = import_module(f"{__name__}.{_MODULES[form]}")
    draw: Callable[[Result], str] = getattr(module, f"as_{form}")
    return draw
