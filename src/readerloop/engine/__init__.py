"""The shipped method: it learns each reader from their own events, and plans their next chapter."""

from readerloop.engine.engine import Engine

__all__ = ["Engine"]
