"""The result as a pull-request comment: the verdict, the findings, then the main figures."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import get_args

from readerloop.core.results import ALL, Figure, Result, Severity
from readerloop.core.text import printable
from readerloop.report.cells import ABSENT, number
from readerloop.report.compare.figures import has_moved
from readerloop.report.outcome import outcome, place, tally
from readerloop.report.replay_lines import with_replays

_SECTION_BYTES = 16_000
"""For each of three sections. GitHub takes 65,536 characters in a comment."""
_REPLAY_BYTES = 10_000
_MOST_LINES = 40
_LONGEST_TEXT = 500
_MOST_COLUMNS = 6
_HEADLINES = {
    "bench": ("ncfu", "ncfu_update", "retention", "behavioral_scar_rate", "contamination_leakage", "story_consistency"),
    "score": ("dynamic_return", "retention", "uplift", "ncfu", "behavior_fidelity"),
    "check": ("semantic_score", "canon_violation_count", "intent_theme_coverage", "constraint_satisfaction"),
}
_PLAIN_WORD = re.compile(r"""[("']*(?:[-+](?=\d))?(?:[^\W_]|(?<=\w)[-'’/](?=\w)|(?<=\d)[.,](?=\d))+[%)"'.,;:?!]*""")
_WORD = re.compile(r"\(?(?P<code>`[^`\s][^`]*+`)[).,;:?!]*(?!\S)|\S+")
"""What a message already has in a code span counts as one word."""


def as_markdown(result: Result) -> str:
    overall = [row for row in result.results if row.scenario == row.segment == ALL]
    table, shown = _differences(result, overall) if result.command == "compare" else _figures(result, overall)
    blocks = [
        [f"## {outcome(result)}: readerloop {_text(result.command)}"],
        [" ".join(_about(result))],
        _findings(result),
        [*table[:2], *_capped(table[2:], "rows")] if table[2:] else [],
        _capped(_reasons(shown), "reasons"),
        ["Brackets hold 95% intervals."] if any(row.low is not None for row in shown) else [],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _about(result: Result) -> Iterator[str]:
    settings = result.settings
    yield f"{tally(result)}."
    if isinstance(required := settings.get("require"), list) and required:
        yield f"Required: {_code(', '.join(map(str, required)))}."
    if result.command == "compare" and {"before", "after"} <= settings.keys():
        yield f"Each change is {_code(str(settings['after']))} minus {_code(str(settings['before']))}."
    if result.command == "bench" or settings.get("simulated"):
        yield "The readers are simulated, and real ones may differ."
    if result.command == "bench" and {"readers", "seed"} <= settings.keys():
        setup = (
            f"{settings.get('story') or 'untitled'}, {settings['readers']} readers a scenario, seed {settings['seed']}"
        )
        yield f"Story: {_code(setup)}."


def _findings(result: Result) -> list[str]:
    """The events that show a finding have room of their own, so that they never crowd out another finding."""
    ordered = sorted(result.findings, key=lambda finding: get_args(Severity).index(finding.severity))
    items = [
        f"- **{each.severity}** {_code(each.rule)} in {_code(place(each))}: {_text(each.message)}" for each in ordered
    ]
    lines, room = _capped(items, "findings"), _REPLAY_BYTES
    for at, (_, replay) in enumerate(with_replays(ordered[: _fitting(items)])):
        block = _fenced(replay) if replay else ""
        if len(block.encode()) > room:
            lines[at] += " Its events are in `--format json`."
        else:
            lines[at] += block
            room -= len(block.encode())
    return lines


def _figures(result: Result, overall: list[Figure]) -> tuple[list[str], list[Figure]]:
    """The table, and the figures in it. One subject gets a row for each metric, and several a row each."""
    subjects, metrics = (list(dict.fromkeys(getattr(row, key) for row in overall)) for key in ("subject", "metric"))
    if len(subjects) == 1:
        rows = ([_code(row.metric), _cell(row), f"{row.n:,}"] for row in overall)
        return _table(["metric", _code(subjects[0]), "n"], rows), overall
    chosen = [metric for metric in _HEADLINES.get(result.command, ()) if metric in metrics] or metrics[:_MOST_COLUMNS]
    found = {(row.subject, row.metric): row for row in overall if row.metric in chosen}
    rows = ([_code(subject), *(_cell(found.get((subject, metric))) for metric in chosen)] for subject in subjects)
    return _table(["subject", *map(_code, chosen)], rows), list(found.values())


def _differences(result: Result, overall: list[Figure]) -> tuple[list[str], list[Figure]]:
    """The gated figures that changed at all, then the others that clearly did."""
    metrics, exempt = (
        each if isinstance(each := result.settings.get(key), list) else [] for key in ("gated", "exempt")
    )

    def gated(row: Figure) -> bool:
        return row.metric in metrics and row.subject not in exempt

    shown = [row for row in overall if gated(row) and row.value]
    shown += [row for row in overall if not gated(row) and has_moved(row)]
    rows = ([_code(row.subject), _code(row.metric), _cell(row), "yes" if gated(row) else "no"] for row in shown)
    return _table(["subject", "metric", "change", "gated"], rows), shown


def _reasons(figures: list[Figure]) -> list[str]:
    metrics: dict[str, dict[str, None]] = {}
    for row in figures:
        if row.value is None:
            metrics.setdefault(row.reason or "no reason was recorded", {})[row.metric] = None
    return [f"- Not measured, {_code(', '.join(names))}: {_text(reason)}" for reason, names in metrics.items()]


def _cell(figure: Figure | None) -> str:
    if figure is None:
        return ABSENT
    if figure.value is None:
        return "not measured"
    if figure.low is None or figure.high is None:
        return number(figure.value) + ("" if figure.n else " (nothing to check)")
    return f"{number(figure.value)} \\[{number(figure.low)}, {number(figure.high)}\\]"


def _table(header: list[str], rows: Iterable[list[str]]) -> list[str]:
    lines = [header, ["---"] * len(header), *rows]
    return ["| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines]


def _capped(lines: list[str], noun: str) -> list[str]:
    count = _fitting(lines)
    if count == len(lines):
        return lines.copy()
    return [*lines[:count], "", f"And {len(lines) - count:,} more {noun}, which `--format json` has."]


def _fitting(lines: list[str]) -> int:
    sizes = accumulate(len(line.encode()) + 1 for line in lines[:_MOST_LINES])
    return sum(size <= _SECTION_BYTES for size in sizes)


def _text(text: str) -> str:
    """Any word that is not plain goes in a code span. A backslash would not stop a link or a mention.

    >>> _text("Ask @ada about <b>, or run `bench --resume`.")
    'Ask `@ada` about `<b>,` or run `bench --resume`.'
    """
    words = _WORD.finditer(_clipped(text))
    return " ".join(word[0] if word["code"] or _PLAIN_WORD.fullmatch(word[0]) else _span(word[0]) for word in words)


def _fenced(lines: list[str]) -> str:
    """A block of code inside a list item."""
    safe = [printable(line) for line in lines]
    fence = _fence("\n".join(safe), shortest=3)
    return "".join(f"\n  {line}" for line in (f"{fence}text", *safe, fence))


def _code(text: str) -> str:
    return _span(_clipped(text) or " ")


def _span(text: str) -> str:
    fence = _fence(text, shortest=1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _clipped(text: str) -> str:
    safe = printable(text[: _LONGEST_TEXT + 1])
    return safe if len(safe) <= _LONGEST_TEXT else f"{safe[:_LONGEST_TEXT]}…"
