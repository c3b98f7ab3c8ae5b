"""What `bench` shows of a run over the family: each method's worst member, and how the members work."""

from collections.abc import Iterator

from pydantic import BaseModel

from readerloop.bench.family import worst_member
from readerloop.report.parts import Cell, ReportTable, TableColumn, TableRow, ViewSection
from readerloop.report.ranking import RankingView


class FamilySettings(BaseModel, frozen=True, defer_build=True):
    scenario: str
    members: dict[str, dict[str, str]]


def family_sections(view: RankingView, family: FamilySettings) -> Iterator[ViewSection]:
    rows = [
        TableRow(
            view.label(subject),
            [Cell.of(view.overall.get((subject, "ncfu"))), Cell.of(worst), Cell(worst.scenario)],
        )
        for subject in view.subjects
        if not view.role(subject) and (worst := worst_member(subject, view.result.results))
    ]
    columns = [TableColumn("mean NCFU"), TableColumn("worst"), TableColumn("in", words=True)]
    note = "Intervals cover other readers of these members, not other members."
    tables = [ReportTable("method", columns, rows, notes=[note])] if rows else []
    yield ViewSection("worst", "Mean and worst member", tables)
    described = [TableRow(member, [Cell("; ".join(works.values()))]) for member, works in family.members.items()]
    table = ReportTable("member", [TableColumn("how its readers work", words=True, wraps=True)], described)
    yield ViewSection("members", "Members", [table] if described else [], appendix=True)
