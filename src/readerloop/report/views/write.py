"""`write`: the continuity check of the one new chapter."""

from readerloop.report.view import PlainVerdict
from readerloop.report.views.continuity import ContinuityView


class WriteView(ContinuityView):
    def checked_something(self) -> bool:
        """With nothing to check, `write` has still done its job, though it has passed no gate."""
        return True

    def has_gate(self) -> bool:
        return super().checked_something()

    def found(self) -> PlainVerdict:
        return self.not_checked() if self.result.passed and not self.has_gate() else super().found()
