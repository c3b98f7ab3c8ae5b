"""The engine behind HTTP. It parses, calls and replies, and decides nothing about readers."""

from readerloop.service.server import run
from readerloop.service.settings import ServiceSettings

__all__ = ["ServiceSettings", "run"]
