"""`continuity`: how much of the chapters could be checked, and whether it broke the story."""

from pydantic import Field

from readerloop.report.figures import counted
from readerloop.report.view import PlainVerdict, RunSettings, View


class ContinuitySettings(RunSettings):
    chapters: list[int] = Field(default_factory=list)
    chapters_unread: list[int] = Field(default_factory=list)
    claims: int | None = None
    facts: int | None = None
    nli: bool = False
    chat: bool = False


class ContinuityView(View):
    settings: ContinuitySettings

    def checked_something(self) -> bool:
        """Models give warnings and no figures, so a run of them may have checked something and measured nothing."""
        settings = self.settings
        return settings.nli or settings.chat or (settings.claims != 0 and super().checked_something())

    def found(self) -> PlainVerdict:
        unread = len(self.settings.chapters_unread)
        sentences = [f"{counted(unread, 'chapter')} could not be read."] if unread else []
        if not self.result.passed:
            return PlainVerdict("The chapters did not pass the continuity check", sentences)
        warned = any(finding.severity == "warning" for finding in self.result.findings)
        headline = "No error, but there are warnings to read" if warned else "No break in the story was found"
        return PlainVerdict(headline, ["That covers only the claims that could be checked.", *sentences])

    def summary(self) -> str:
        return "The rules found no claim that they could check." if self.settings.claims == 0 else ""

    def facts(self) -> list[str]:
        settings, facts = self.settings, super().facts()
        if given := len(settings.chapters):
            unread = len(settings.chapters_unread)
            facts.append((f"{given - unread} of " if unread else "") + counted(given, "chapter"))
        if settings.claims is not None and settings.facts is not None:
            facts.append(f"{counted(settings.claims, 'claim')} checked against {counted(settings.facts, 'fact')}")
        return facts
