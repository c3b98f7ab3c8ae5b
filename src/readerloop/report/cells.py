"""Figures as the cells of a table."""

from readerloop.core.results import Figure
from readerloop.report.screen import Screen

ABSENT = "-"


def number(value: float, digits: int = 3) -> str:
    """
    >>> number(-0.0001), number(0.41256)
    ('0.000', '0.413')
    """
    return f"{value:z.{digits}f}"


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "plan"), counted(2000, "reader")
    ('1 plan', '2,000 readers')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


class Cells:
    """Writes the cells of one table, and keeps the reason for each null as a footnote."""

    def __init__(self) -> None:
        self._reasons: dict[str, int] = {}

    def value(self, figure: Figure | None, digits: int = 3) -> str:
        if figure is None:
            return ABSENT
        if figure.value is None:
            return self._null(figure.reason or "no reason was recorded")
        return number(figure.value, digits)

    def interval(self, figure: Figure | None) -> str:
        if figure is None or figure.value is None:
            return ABSENT
        if figure.low is None or figure.high is None:
            return self._null(figure.reason or f"there is no interval, with n = {figure.n:,}")
        return f"[{number(figure.low)}, {number(figure.high)}]"

    def with_margin(self, figure: Figure | None) -> str:
        """The value, and the wider side of its interval if it has one."""
        if figure is None or figure.value is None or figure.low is None or figure.high is None:
            return self.value(figure)
        return f"{number(figure.value)} ±{number(max(figure.high - figure.value, figure.value - figure.low))}"

    def footnotes(self, screen: Screen) -> list[str]:
        return [line for reason, mark in self._reasons.items() for line in screen.prose(reason, lead=f"({mark}) ")]

    def _null(self, reason: str) -> str:
        return f"null ({self._reasons.setdefault(reason, len(self._reasons) + 1)})"
