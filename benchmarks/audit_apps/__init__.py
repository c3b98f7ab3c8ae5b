"""Apps to try the audit on, written from the definition of a live event and not from the audit's code."""

from collections.abc import Callable
from typing import Any

from readerloop import Story

from .faulty import FAULTY
from .right import NOISY, RIGHT, Server

__all__ = ["FAULTY", "NOISY", "PARTS", "RIGHT", "new"]

PARTS = {"written before the design was frozen": FAULTY}


def new(name: str) -> Callable[[Story], Any]:
    """A factory for the named app. Its instances share one server, which no other factory has touched."""
    app = (RIGHT | FAULTY)[name]
    return type(app.__name__, (app,), {"server": Server(), "__doc__": app.__doc__})
