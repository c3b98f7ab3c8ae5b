"""`--require`: conditions that each named method has to meet, overall or in every scenario or member."""

import operator
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from readerloop.core.errors import InputError, shown, unknown_name
from readerloop.core.results import ALL, Figure, Finding

_TESTS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "==": operator.eq, "=": operator.eq}
_FORM = re.compile(r"\s*(each\.)?(\w+)(?:\.(low|high))?\s*([<>=]=?)\s*([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?)\s*")
_EQUAL_WITHIN = 6
"""Decimals. A rate of 1 is a hair less in its epsilon form."""


@dataclass(frozen=True)
class Requirement:
    text: str
    metric: str
    part: str
    test: str
    bound: float
    in_each: bool = False

    @classmethod
    def parse(cls, text: str, metrics: Collection[str]) -> Self:
        """`ncfu>=0.3` bounds the overall value, `ncfu.low>0` an end of its interval, and `each.ncfu>0` every row."""
        match = _FORM.fullmatch(text.lower())
        if not match:
            raise InputError(
                f"--require {shown(text)} cannot be read",
                mend="Write it like 'ncfu>=0.3' or 'ncfu.low>0', in quotes so that the shell keeps the > sign",
            )
        each, metric, part, test, bound = match.groups()
        if metric not in metrics:
            raise unknown_name("metric", metric, metrics)
        return cls(text.strip(), metric, part or "value", test, float(bound.replace(",", ".")), bool(each))

    def failures(self, subjects: Iterable[str], figures: Iterable[Figure]) -> Iterator[Finding]:
        held = [row for row in figures if (row.metric, row.segment) == (self.metric, ALL)]
        apart = [row for row in held if row.scenario != ALL] if self.in_each else []
        held = apart or [row for row in held if row.scenario == ALL]
        for subject in subjects:
            rows = [row for row in held if row.subject == subject]
            for row in rows or (None,):
                yield from self._failure(subject, row)

    def _failure(self, subject: str, row: Figure | None) -> Iterator[Finding]:
        label = self.metric if self.part == "value" else f"{self.metric}.{self.part}"
        if row and row.scenario != ALL:
            label += f" in {row.scenario}"
        value = getattr(row, self.part, None)
        if value is None:
            message = f"{label} was not measured ({row.reason if row else 'it does not apply to this method'})"
        elif not _TESTS[self.test](round(value, _EQUAL_WITHIN), self.bound):
            message = f"{label} is {value:.4g}"
        else:
            return
        yield Finding(
            subject=subject,
            rule="require",
            severity="error",
            message=f"{message}, but {self.text} is required.",
            evidence={"requirement": self.text, "metric": self.metric, "value": value},
        )
