"""Apps to try the audit on, model-written from the definition of a live event and not from the audit's code."""

from collections.abc import Callable
from typing import Any

from readerloop import Story

from . import right, unseen
from .faulty import FAULTY

__all__ = ["FAULTY", "NOISY", "PARTS", "RIGHT", "new"]

RIGHT = right.RIGHT | unseen.UNSEEN_RIGHT
NOISY = [*right.NOISY, *unseen.UNSEEN_NOISY]
PARTS = {"written before the design was frozen": FAULTY, "written after": unseen.UNSEEN}


def new(name: str) -> Callable[[Story], Any]:
    """A factory for the named app. Its instances share one server, which no other factory has touched."""
    app = (RIGHT | FAULTY | unseen.UNSEEN)[name]
    return type(app.__name__, (app,), {"server": right.Server(), "__doc__": app.__doc__})
