"""A view as text for a terminal: the verdict, the figures, every finding, and the outcome in the last line."""

from collections.abc import Iterator
from textwrap import wrap

from readerloop.core.results import Severity
from readerloop.report.evidence import FindingCard
from readerloop.report.figures import counted
from readerloop.report.outcome import Outcome, tally
from readerloop.report.parts import (
    Cell,
    Level,
    Note,
    Passages,
    PlainBlock,
    Preformatted,
    ReportTable,
    ViewSection,
    plain,
)
from readerloop.report.terminal import Terminal, page
from readerloop.report.view import View

_SEVERITY_STYLES: dict[Severity, str] = {"error": "bold red", "warning": "yellow", "note": "dim"}
_OUTCOME_STYLES = {
    Outcome.PASSED: "bold green",
    Outcome.FAILED: "bold red",
    Outcome.COULD_NOT_FINISH: "bold red",
    Outcome.NOT_CHECKED: "yellow",
}
_MORE = {"--details": "the other figures", "--format html > report.html": "a page with charts"}


def write(view: View, details: bool, terminal: Terminal | None = None) -> str:
    """Fitted to standard output, unless another terminal is given."""
    terminal = terminal or Terminal.detect()
    sections = view.sections(Level.DETAILS)
    shown = [section for section in sections if details or section.level is Level.SUMMARY]
    findings = [finding for finding in view.findings() if details or not view.is_aside(finding)]
    steps = (_MORE if len(shown) < len(sections) else {}) | view.next_steps()
    if asides := len(view.findings()) - len(findings):
        steps["--details"] = f"the other figures, and {counted(asides, 'finding')} about them"
    closing = f"{view.summary()} {tally(view.result)}.".lstrip()
    return page(
        _opening(view, terminal),
        *(lines for section in shown for lines in _section(section, details, terminal)),
        *_findings(view.cards(findings), details, terminal),
        _next_steps(steps, terminal),
        terminal.prose(closing, _OUTCOME_STYLES.get(view.outcome, ""), lead=f"{view.outcome}: "),
    )


def _opening(view: View, terminal: Terminal) -> list[str]:
    setup = ". ".join(filter(None, [", ".join(view.facts()), *view.caveats()]))
    return [
        *terminal.prose(view.verdict.headline, "bold"),
        *terminal.prose(" ".join(view.verdict.sentences)),
        *terminal.prose(setup, "dim"),
    ]


def _section(section: ViewSection, details: bool, terminal: Terminal) -> list[list[str]]:
    blocks = [_block(block, details, terminal) for block in plain(section.blocks)]
    heading = [*terminal.prose(section.title, "bold"), *terminal.prose(section.about.replace("`", ""), "dim")]
    return [heading + blocks[0], *blocks[1:]] if blocks else []


def _block(block: PlainBlock, details: bool, terminal: Terminal) -> list[str]:
    match block:
        case ReportTable():
            return _table(block if details else block.cut(block.most_rows), terminal)
        case Passages():
            quoted = (f"“{each.text}”" + (f" ({each.place})" if each.place else "") for each in block.passages)
            return [line for text in quoted for line in terminal.prose(text, lead="> ")]
        case Preformatted():
            return list(map(terminal.text, block.lines))
        case Note():
            return terminal.prose(block.text)


def _table(table: ReportTable, terminal: Terminal) -> list[str]:
    marks = table.footnotes("missing")
    header = [table.corner, *(column.label for column in table.columns)]
    rows = [["  " * row.depth + row.label, *(_cell(cell, marks) for cell in row.cells)] for row in table.rows]
    if rows and table.columns and table.columns[-1].wraps:
        rows = _wrapped(rows, terminal.width)
    left = {0, *(at for at, column in enumerate(table.columns, 1) if column.words)}
    unchecked = "* nothing to check" * any(cell.tone == "unchecked" for cell in table.cells())
    return [
        *terminal.prose(table.title, "bold"),
        *terminal.table([header, *rows], left=left, split=table.by_subject),
        *(line for reason, mark in marks.items() for line in terminal.prose(reason, lead=f"({mark}) ")),
        *(line for note in (unchecked, table.key(), *table.notes) for line in terminal.prose(note, "dim")),
    ]


def _wrapped(rows: list[list[str]], width: int) -> list[list[str]]:
    """What does not fit of each row's last cell goes on in rows of its own."""
    taken = sum(max(map(len, column)) + 2 for column in list(zip(*rows, strict=True))[:-1])
    return [
        [*([""] * len(first) if at else first), line]
        for *first, last in rows
        for at, line in enumerate(wrap(last, max(20, width - taken)) or [""])
    ]


def _cell(cell: Cell, marks: dict[str, int]) -> str:
    if cell.tone == "absent":
        return "-"
    if cell.tone == "missing":
        return f"null ({marks[cell.reason]})"
    return f"{cell.text}*" if cell.tone == "unchecked" else f"{cell.text} {cell.margin}".rstrip()


def _findings(cards: list[FindingCard], details: bool, terminal: Terminal) -> Iterator[list[str]]:
    """One unwrapped line each, as `path:line: severity rule: message`, which editors and `grep` understand."""
    lines = []
    for card in cards:
        finding = card.finding
        severity = terminal.text(finding.severity, _SEVERITY_STYLES[finding.severity])
        said = terminal.text(f"{finding.rule}: {finding.message}")
        lines.append(f"{terminal.text(card.place, 'bold')}: {severity} {said}")
        if blocks := [*(card.quotes if details else ()), *(() if card.repeated else card.blocks)]:
            for block in plain(blocks):
                indent = "" if isinstance(block, Preformatted) and block.language == "python" else "  "  # for pasting
                lines += [indent + line for line in _block(block, details, terminal)]
            yield lines
            lines = []
    yield lines


def _next_steps(steps: dict[str, str], terminal: Terminal) -> list[str]:
    width = max(map(len, steps), default=0)
    leads = (f"{'' if at else 'Next:':6}{step:{width}}  " for at, step in enumerate(steps))
    return [
        line for lead, gives in zip(leads, steps.values(), strict=True) for line in terminal.prose(gives, lead=lead)
    ]
