"""The engine behind HTTP. It parses, calls and replies, and decides nothing about readers."""

from readerloop.service.server import run
from readerloop.service.settings import Settings

__all__ = ["Settings", "run"]
