"""`continuity`: how much of the chapters could be checked, and whether it broke the story."""

from collections.abc import Iterator

from pydantic import BaseModel, Field

from readerloop.report.figures import counted, name
from readerloop.report.parts import Cell, Level, ReportTable, TableColumn, TableRow, ViewSection
from readerloop.report.view import PlainVerdict, RunSettings, View


class ReadChapter(BaseModel, frozen=True, defer_build=True):
    number: int
    title: str | None = None
    path: str | None = None
    line: int | None = None
    words: int = 0


class ContinuitySettings(RunSettings):
    order: list[ReadChapter] = Field(default_factory=list)
    prose_checked: bool = False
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
        by_rules = settings.prose_checked or (settings.claims != 0 and super().checked_something())
        return by_rules or settings.nli or settings.chat

    def layout(self) -> Iterator[ViewSection]:
        rows = [
            TableRow(
                str(each.number),
                [Cell(name(each.title or "")), Cell(f"{each.words:,}"), Cell(name(f"{each.path}:{each.line or 1}"))],
            )
            for each in self.settings.order
        ]
        columns = [TableColumn("title", words=True), TableColumn("words"), TableColumn("from", words=True)]
        yield ViewSection("order", "The order that was read", [ReportTable("chapter", columns, rows)] if rows else [])
        if not self.settings.prose_checked:
            yield from super().layout()
        else:  # they count broken facts alone, and a perfect one would mislead beside other findings
            yield self.all_figures(Level.DETAILS)

    def found(self) -> PlainVerdict:
        unread = len(self.settings.chapters_unread)
        sentences = [f"{counted(unread, 'chapter')} could not be read."] if unread else []
        if not self.result.passed:
            return PlainVerdict("The chapters did not pass the continuity check", sentences)
        warned = any(finding.severity == "warning" for finding in self.result.findings)
        headline = "No error, but there are warnings to read" if warned else "No break in the story was found"
        return PlainVerdict(headline, ["That covers only what the rules can see.", *sentences])

    def summary(self) -> str:
        found_none = self.settings.claims == 0 and not self.settings.prose_checked
        return "The rules found no claim that they could check." if found_none else ""

    def facts(self) -> list[str]:
        settings, facts = self.settings, super().facts()
        if given := len(settings.chapters):
            unread = len(settings.chapters_unread)
            facts.append((f"{given - unread} of " if unread else "") + counted(given, "chapter"))
        if settings.prose_checked:
            facts.append("read for damage, time and drift")
        if settings.claims is not None and settings.facts is not None:
            facts.append(f"{counted(settings.claims, 'claim')} checked against {counted(settings.facts, 'fact')}")
        return facts
