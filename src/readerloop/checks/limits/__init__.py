"""Holding a chapter to one reader's limits, by words and by meaning, and to the length that was asked for."""

from readerloop.checks.limits.gate import LIMIT_BROKEN, WRONG_LENGTH, check_length, check_limits

__all__ = ["LIMIT_BROKEN", "WRONG_LENGTH", "check_length", "check_limits"]
