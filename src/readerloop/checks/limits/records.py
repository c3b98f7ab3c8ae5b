"""Where a chapter breaks a limit."""

from dataclasses import dataclass

QUOTED = 300
"""The most characters of a passage."""


@dataclass(frozen=True, slots=True)
class Breach:
    limit: str
    quote: str
    line: int
