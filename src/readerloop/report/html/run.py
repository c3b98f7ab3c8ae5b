"""A result, indexed for the page. Settings may have been edited by hand, so each is read with its type."""

from typing import TypeVar

from readerloop.core.results import ALL, Figure, Result
from readerloop.report.compare.figures import measured
from readerloop.report.compare.roles import roles

_Kind = TypeVar("_Kind")
_HEADLINES = {
    "bench": ("ncfu",),
    "score": ("uplift", "dynamic_return", "retention"),
    "fit": ("behavior_fidelity", "auc_continue", "auprc_comment"),
    "compare": ("ncfu", "uplift", "dynamic_return", "semantic_score", "behavior_fidelity", "story_consistency"),
}


class Run:
    def __init__(self, result: Result) -> None:
        self.result, self.command = result, result.command
        self._roles = roles(result)
        self.differences = result.command == "compare"
        self.simulated = result.command == "bench" or result.settings.get("simulated") is True
        self.overall = {(row.subject, row.metric): row for row in result.results if row.scenario == row.segment == ALL}
        valued = {row.metric for row in self.overall.values() if measured(row)}
        self.headline = next((metric for metric in _HEADLINES.get(self.command, ()) if metric in valued), None)
        """The metric that subjects are ranked by."""
        named = list(dict.fromkeys(row.subject for row in result.results))
        self.subjects = sorted([subject for subject in named if subject != ALL] or named, key=self._rank)
        """Best first, and those without a figure last."""

    def setting(self, key: str, kind: type[_Kind]) -> _Kind | None:
        value = self.result.settings.get(key)
        return value if isinstance(value, kind) else None

    def figure(self, subject: str, metric: str | None = None) -> Figure | None:
        """An overall figure, by default of the headline metric."""
        return self.overall.get((subject, metric or self.headline or ""))

    def value(self, subject: str, metric: str | None = None) -> float | None:
        figure = self.figure(subject, metric)
        return figure.value if figure else None

    def role(self, subject: str) -> str:
        """What a subject is there for, if it is a yardstick and no contender."""
        return self._roles.get(subject, "")

    def _rank(self, subject: str) -> tuple[bool, float]:
        value = self.value(subject)
        if value is None and self.headline == "uplift" and self.role(subject) == "control":
            value = 0
        return value is None, (value or 0) * (1 if self.differences else -1)
