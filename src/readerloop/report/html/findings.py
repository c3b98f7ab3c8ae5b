"""Findings with their evidence, the gravest first."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_args

from readerloop.core.results import ALL, Finding, Result, Severity
from readerloop.report.html.wording import left_out
from readerloop.report.replay_lines import literal, records_in

MOST_FINDINGS, MOST_EVENTS = 60, 40
_MOST_FIELDS = 12
_NAMED = ("call", "reader", "event_id")


@dataclass(frozen=True)
class Event:
    number: int
    words: str
    twin: str


@dataclass(frozen=True)
class Card:
    finding: Finding
    message: str
    """Without the quotes, which stand below it."""
    place: str
    quotes: list[tuple[str, str]]
    """Each with where it stands."""
    events: list[Event]
    events_cut: str
    differences: list[tuple[str, str, str]]


@dataclass(frozen=True)
class Findings:
    cards: list[Card]
    rules: list[tuple[tuple[Severity, str], int]]
    cut: str


def listed(result: Result) -> Findings:
    """Within a severity the rules take turns, so that a common one does not crowd out a rare one."""
    counts: Counter[tuple[Severity, str]] = Counter()
    severities, turns = get_args(Severity), []
    for at, finding in enumerate(result.findings):
        counts[finding.severity, finding.rule] += 1
        turns.append((severities.index(finding.severity), counts[finding.severity, finding.rule], at))
    chosen = sorted((severity, at) for severity, _, at in sorted(turns)[:MOST_FINDINGS])
    rules = sorted(counts.items(), key=lambda each: (severities.index(each[0][0]), -each[1]))[:MOST_FINDINGS]
    cut = left_out(len(turns), MOST_FINDINGS, "finding", "gravest")
    return Findings([_card(result.findings[at]) for _, at in chosen], rules, cut)


def _card(finding: Finding) -> Card:
    evidence = finding.evidence
    events = [
        Event(number, _step(event), _step(event["twin"]) if isinstance(event.get("twin"), dict) else "")
        for number, event in enumerate(records_in(evidence.get("events")), 1)
    ]
    telling = sorted(events, key=lambda event: (not event.twin, -event.number))[:MOST_EVENTS]
    differences = [
        (
            " ".join(str(each[key]) for key in ("field", "measure") if key in each),
            literal(each.get("value")),
            literal(each.get("twin")),
        )
        for each in records_in(evidence.get("difference"))[:_MOST_FIELDS]
    ]
    place = _place(finding.path, finding.line, evidence.get("chapter"))
    subject = "" if finding.subject in (ALL, finding.path) else finding.subject
    return Card(
        finding,
        _without_quotes(finding.message, evidence),
        ", ".join(filter(None, [subject, place])),
        list(_quotes(evidence, place)),
        sorted(telling, key=lambda event: event.number),
        left_out(len(events), MOST_EVENTS, "event", "most telling"),
        differences,
    )


def _quotes(evidence: dict[str, Any], place: str) -> Iterator[tuple[str, str]]:
    quote, against = evidence.get("quote"), evidence.get("against")
    if isinstance(quote, str) and quote:
        yield quote, place
    if isinstance(against, dict) and isinstance(against.get("text"), str):
        where = _place(against.get("path"), against.get("line"), against.get("chapter"))
        yield against["text"], f"goes against {where or 'the story'}"
    elif isinstance(canon := evidence.get("statement") or evidence.get("fact"), str):
        yield canon, "goes against the canon"


def _without_quotes(message: str, evidence: dict[str, Any]) -> str:
    """A continuity message opens with `"quote": ` or `"quote" goes against "other" (place). `."""
    rest, against = _after(message, "", evidence.get("quote")), evidence.get("against")
    lead = ": "
    if isinstance(against, dict):
        rest = _after(rest, " goes against ", against.get("text"))
        lead = f" ({_place(against.get('path'), against.get('line'), against.get('chapter')) or 'the story'}). "
    return rest.removeprefix(lead) if rest.startswith(lead) else message


def _after(message: str, lead: str, quote: object) -> str:
    """What follows `lead` and the quote, which may be cut short. Nothing, if the message opens otherwise."""
    if not isinstance(quote, str) or not message.startswith(f'{lead}"'):
        return ""
    rest = message[len(lead) + 1 :]
    shared = next((at for at, char in enumerate(quote) if rest[at : at + 1] != char), len(quote))
    closed = re.match(r'\.{0,3}"(.*)', rest[shared:], re.DOTALL)
    return closed[1] if closed else ""


def _place(path: object, line: object, chapter: object) -> str:
    file = ":".join(str(part) for part in (path, line) if part) if path else ""
    return ", ".join(filter(None, [f"chapter {chapter}" if chapter else "", file]))


def _step(event: dict[str, Any]) -> str:
    """Without the chapter's own axes, which are no part of what the reader said."""
    said = [f"{key}={literal(value)}" for key, value in event.items() if key not in (*_NAMED, "twin", "axes")]
    return " ".join([*(str(event[key]) for key in _NAMED if key in event), *said])
