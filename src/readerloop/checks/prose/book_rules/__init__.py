"""The rules that hold a book against itself. Each module here that has a `RULE` is found without being listed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.records import ProseProblem


@dataclass(frozen=True)
class BookRule:
    names: tuple[str, ...]
    """Those of the problems that it gives, which a waiver can name."""
    check: Callable[[Book], Iterable[ProseProblem]]
    """A problem quotes the later passage, and is `against` the earlier one."""


@cache
def book_rules() -> list[BookRule]:
    modules = (import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__))
    return [module.RULE for module in modules if hasattr(module, "RULE")]
