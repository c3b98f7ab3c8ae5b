"""Comparing and showing text in any script."""

from readerloop.text.folding import fold

__all__ = ["fold"]
