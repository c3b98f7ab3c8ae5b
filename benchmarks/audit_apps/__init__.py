"""Apps to try the audit on, model-written from the definition of a live event."""

from collections.abc import Callable
from typing import Any

from readerloop import Story

from . import bookkeeping, edges, right
from .faulty import FAULTY
from .held_out import HELD_OUT
from .right import NOISY, RIGHT
from .typed import TYPED

__all__ = ["FAULTY", "HELD_OUT", "NOISY", "PARTS", "RIGHT", "TYPED", "bookkeeping", "edges", "new"]

PARTS = {"development": FAULTY, "written after the freeze": HELD_OUT, "typed wishes": TYPED}


def new(name: str) -> Callable[[Story], Any]:
    """A factory for the named app. Its instances share one server, which no other factory has touched."""
    app = (RIGHT | FAULTY | HELD_OUT | TYPED)[name]
    return type(app.__name__, (app,), {"server": right.Server(), "__doc__": app.__doc__})
