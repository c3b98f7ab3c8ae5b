"""What was done to a log on its way in, as counts and in words."""

from dataclasses import dataclass, field
from typing import Any

from readerloop.core.errors import shown
from readerloop.core.results import ALL, Finding, Severity


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


@dataclass
class Account:
    path: str
    facts: dict[str, Any] = field(default_factory=lambda: {"skipped": {}, "merged": {}, "converted": {}})
    findings: list[Finding] = field(default_factory=list)

    def note(self, rule: str, message: str) -> None:
        self._tell(rule, "note", message)

    def warn(self, rule: str, message: str) -> None:
        self._tell(rule, "warning", message)

    def skip(self, kind: str, count: int, detail: str = "") -> None:
        if count:
            self.facts["skipped"][f"{kind}s".replace(" ", "_")] = count
            self.note("log-skipped", f"Skipped {counted(count, kind)}{detail}.")

    def ignore(self, ours: str) -> None:
        """A column whose values show that it is not what its name suggested."""
        self.facts["ignored"].append(theirs := self.facts["columns"].pop(ours))
        self.note("log-ignored", f"Ignored {shown(theirs)}, whose values are not {ours}s.")

    def _tell(self, rule: str, severity: Severity, message: str) -> None:
        self.findings.append(Finding(subject=ALL, rule=rule, severity=severity, message=message, path=self.path))
