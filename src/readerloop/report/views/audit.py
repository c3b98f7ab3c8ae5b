"""`audit`: each figure beside what it should be."""

from collections.abc import Iterator

from readerloop.core.results import Finding
from readerloop.report.figures import counted, counts, measured, name
from readerloop.report.parts import Block, Cell, Preformatted, ReportTable, TableColumn, TableRow, ViewSection
from readerloop.report.view import PlainVerdict, RunSettings, View

_WANTED = {"behavioral_scar_rate": "0", "contamination_leakage": "0"}
_BASIS = "n counts the heard events that were tested. Reranking rests on the method's own trace, and n counts plans."


class AuditSettings(RunSettings):
    method: str = ""
    trials: int | None = None
    calls: int | None = None
    seed: int | None = None


class AuditView(View):
    settings: AuditSettings

    def found(self) -> PlainVerdict:
        method = name(self.settings.method or next(iter(self.subjects), "The method"))
        known = sum(map(measured, self.overall.values()))
        coverage = f"{known} of {counted(len(self.overall), 'check')} could be measured."
        if self.result.passed:
            return PlainVerdict(f"The audit found no fault in {method}", [coverage, "A pass is evidence, not proof."])
        rules = dict.fromkeys(finding.rule for finding in self.result.findings if finding.severity == "error")
        broken = [f"It broke: {', '.join(rules)}."] if rules else []
        return PlainVerdict(f"{method} failed the audit", [*broken, coverage])

    def evidence(self, finding: Finding) -> list[Block]:
        """The steps, then the words that should not be there, then the test to paste."""
        blocks, quote, test = super().evidence(finding), finding.evidence.get("quote"), finding.evidence.get("test")
        if isinstance(quote, str) and quote:
            lead = (
                "no longer shows"
                if finding.evidence.get("lost")
                else f"{finding.evidence.get('field', 'prompt')} holds"
            )
            blocks.append(Preformatted([f"{lead}: {line}" for line in quote.splitlines()]))
        if isinstance(test, str):
            blocks.append(
                Preformatted(["# To keep it fixed, paste this into a test file.", *test.splitlines()], "python")
            )
        return blocks

    def summary(self) -> str:
        done = ", ".join(counts(trial=self.settings.trials, call=self.settings.calls))
        return done and f"{done}."

    def facts(self) -> list[str]:
        return [*super().facts(), *([] if self.settings.seed is None else [f"seed {self.settings.seed}"])]

    def layout(self) -> Iterator[ViewSection]:
        rows = [
            TableRow(row.metric, [self.cell(row), Cell(_WANTED.get(row.metric, "1")), Cell(f"{row.n:,}")], row.metric)
            for row in self.overall.values()
        ]
        table = ReportTable(
            "metric", [TableColumn("value"), TableColumn("wanted"), TableColumn("n")], rows, notes=[_BASIS]
        )
        yield ViewSection("figures", "All figures", [table] if rows else [], appendix=True)
