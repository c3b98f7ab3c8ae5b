"""`write`: the one new chapter, held to the story and to its reader's limits."""

from readerloop.report.figures import counted
from readerloop.report.view import PlainVerdict
from readerloop.report.views.continuity import ContinuitySettings, ContinuityView


class WriteSettings(ContinuitySettings):
    limits: int = 0


class WriteView(ContinuityView):
    settings: WriteSettings

    def checked_something(self) -> bool:
        """With nothing to check, `write` has still done its job, though it has passed no gate."""
        return True

    def has_gate(self) -> bool:
        return self.settings.limits > 0 or super().checked_something()

    def found(self) -> PlainVerdict:
        if broken := sum(finding.rule == "limit-broken" for finding in self.result.findings):
            return PlainVerdict(f"The chapter breaks {counted(broken, 'limit')} of this reader's, and is held back")
        if self.result.passed and not super().checked_something():
            if not self.settings.limits:
                return self.not_checked()
            return PlainVerdict("No broken limit was found", ["Nothing in it could be checked against the story."])
        return super().found()

    def facts(self) -> list[str]:
        limits = self.settings.limits
        return [*super().facts(), *([counted(limits, "limit")] if limits else [])]
