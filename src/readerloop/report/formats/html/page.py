"""A view put into the template, within the page's limits. All text is escaped here."""

import json
import re
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from typing import get_args

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from readerloop.core.declaration import Declaration
from readerloop.core.results import Finding, Result, Severity
from readerloop.core.text import printable
from readerloop.report.catalog import DECLARED
from readerloop.report.figures import left_out, name, number
from readerloop.report.formats.html import plots
from readerloop.report.outcome import Outcome, tally
from readerloop.report.parts import Leaderboard, Level, ReplayStep, ViewSection
from readerloop.report.view import View

_MOST = {"findings": 60, "events": 40, "fields": 12, "columns": 12, "reasons": 30, "blocks": 60, "settings": 40}
_LONGEST_TEXT = 1200
_TONES = {Outcome.PASSED: "good", Outcome.NO_GATE_SET: "plain", Outcome.NOT_CHECKED: "unknown"}


class PageTerms:
    """Remembers which metrics the page names, so that it explains just those."""

    def __init__(self) -> None:
        self._used: dict[str, Declaration] = {}

    def use(self, metric: str) -> Declaration | None:
        if metric in DECLARED:
            self._used[metric] = DECLARED[metric]
        return DECLARED.get(metric)

    def __iter__(self) -> Iterator[Declaration]:
        return iter(self._used.values())


@dataclass(frozen=True)
class BarTrack:
    """The scale of a leaderboard's bars. `least` and `most` are in units of `size`, so that nothing overflows."""

    size: float
    least: float
    most: float

    def at(self, value: float | None) -> float:
        """As a percentage of the track's width."""
        return round(2 + 96 * ((value or 0) / self.size - self.least) / (self.most - self.least or 1), 2)


def write(view: View, details: bool) -> str:
    """The page always has the details."""
    templates, sections, findings = _templates(), view.sections(Level.PICTURES), view.findings()
    style = templates.get_template("style.css").render()
    return templates.get_template("page.html").render(
        view=view,
        style=Markup(style),
        style_hash=Markup(b64encode(sha256(style.encode()).digest()).decode()),
        tone=_TONES.get(view.outcome, "bad"),
        tally=tally(view.result),
        bands=_bands([section for section in sections if not section.appendix]),
        appendices=[section for section in sections if section.appendix],
        cards=view.cards(_gravest(findings)),
        cards_cut=left_out(len(findings), _MOST["findings"], "finding", "gravest"),
        rules=_rules(findings),
        settings=list(_settings(view.result))[: _MOST["settings"]],
        terms=PageTerms(),
    )


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {
        "number": number,
        "name": name,
        "minus": lambda text: re.sub(r"(?<!\S)-(?=\d)", "−", text),
        "kind": lambda block: type(block).__name__,
        "spans": lambda text: re.split(r"`(\w+)`", text),
        "whole": lambda text: Markup.escape(printable(text)),
        "svg": plots.draw,
        "track": _track,
        "telling": _telling,
    }
    templates.globals |= {"shapes": plots.SHAPES, "dashes": plots.DASHES, "most": _MOST, "left_out": left_out}
    return templates


def _as_text(value: object) -> object:
    if not isinstance(value, str) or isinstance(value, Markup):
        return value
    return printable(value if len(value) <= _LONGEST_TEXT else f"{value[:_LONGEST_TEXT]}…")


def _bands(sections: Sequence[ViewSection]) -> list[list[ViewSection]]:
    """Those that stand side by side, together."""
    bands: list[list[ViewSection]] = []
    for section in sections:
        if section.beside and bands:
            bands[-1].append(section)
        else:
            bands.append([section])
    return bands


def _track(board: Leaderboard) -> BarTrack:
    rows = [bar.figure for bar in board.bars if bar.figure]
    known = [0, *(end for row in rows for end in (row.value, row.low, row.high) if end is not None)]
    size = max(map(abs, known)) or 1
    return BarTrack(size, min(known) / size, max(known) / size)


def _gravest(findings: Sequence[Finding]) -> list[Finding]:
    """Within a severity the rules take turns, so that a common one does not crowd out a rare one."""
    counts: Counter[tuple[Severity, str]] = Counter()
    turns = []
    for at, finding in enumerate(findings):
        counts[finding.severity, finding.rule] += 1
        turns.append((get_args(Severity).index(finding.severity), counts[finding.severity, finding.rule], at))
    chosen = sorted((severity, at) for severity, _, at in sorted(turns)[: _MOST["findings"]])
    return [findings[at] for _, at in chosen]


def _rules(findings: Sequence[Finding]) -> list[tuple[tuple[Severity, str], int]]:
    counts = Counter((finding.severity, finding.rule) for finding in findings).most_common()
    return sorted(counts, key=lambda each: get_args(Severity).index(each[0][0]))[: _MOST["findings"]]


def _telling(steps: Sequence[ReplayStep]) -> list[ReplayStep]:
    chosen = sorted(steps, key=lambda step: (not step.twin, -step.number))[: _MOST["events"]]
    return sorted(chosen, key=lambda step: step.number)


def _settings(result: Result) -> Iterator[tuple[str, str]]:
    for key, value in result.settings.items():
        if key != "charts":
            yield key, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
