"""A finding with what shows it. Evidence is free-form, so whatever has another shape than expected is not drawn."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from readerloop.core.results import ALL, Finding
from readerloop.report.parts import Block, EventReplay, Passages, QuotedPassage, ReplayStep

_NAMED = ("call", "reader", "event_id")
_SAID = ("wants", "comment", "rating", "reread", "fast_swipe", "scope", "ttl_chapters")
_NOT_LISTED = (*_NAMED, *_SAID, "chapter", "context", "twin", "axes")


@dataclass(frozen=True)
class FindingCard:
    finding: Finding
    blocks: Sequence[Block]
    """What stands under its message."""
    repeated: bool
    """Whether an earlier finding on the same subject had the same blocks."""

    @property
    def place(self) -> str:
        """As editors understand it: `path:line`."""
        finding = self.finding
        if finding.path is None:
            return finding.subject
        return finding.path if finding.line is None else f"{finding.path}:{finding.line}"

    @property
    def full_place(self) -> str:
        """With the subject and the chapter."""
        subject = "" if self.finding.subject in (ALL, self.finding.path) else self.finding.subject
        return ", ".join(filter(None, [subject, self._quoted_at]))

    @property
    def quotes(self) -> list[Passages]:
        """In full, the text that it is about and what that goes against. The message has them only in short."""
        evidence, passages = self.finding.evidence, []
        quote, against = evidence.get("quote"), evidence.get("against")
        if isinstance(quote, str) and quote:
            passages.append(QuotedPassage(quote, self._quoted_at))
        if isinstance(against, dict) and isinstance(against.get("text"), str):
            where = _place(against.get("path"), against.get("line"), against.get("chapter"))
            passages.append(QuotedPassage(against["text"], f"goes against {where or 'the story'}"))
        elif isinstance(canon := evidence.get("statement") or evidence.get("fact"), str):
            passages.append(QuotedPassage(canon, "goes against the canon"))
        return [Passages(passages)] if passages else []

    @property
    def gist(self) -> str:
        """The message for where the quotes stand below it."""
        return _without_quotes(self.finding.message, self.finding.evidence)

    @property
    def _quoted_at(self) -> str:
        return _place(self.finding.path, self.finding.line, self.finding.evidence.get("chapter"))


def replay_of(finding: Finding) -> EventReplay | None:
    evidence = finding.evidence
    steps = [
        ReplayStep(
            number,
            _step(event),
            " ".join(f"{key}={_literal(value)}" for key, value in event.items() if key not in _NOT_LISTED),
            _step(event["twin"]) if isinstance(event.get("twin"), dict) else "",
            telling=event.get("call") != "observe" or "twin" in event,
        )
        for number, event in enumerate(_records(evidence.get("events")), 1)
    ]
    lead = "lost: " if evidence.get("lost") else ""
    differences = [
        (
            f"{lead}{each.get('field')}" + (f" ({each['measure']})" if "measure" in each else ""),
            _literal(each.get("value")),
            _literal(each.get("twin")),
        )
        for each in _records(evidence.get("difference"))
    ]
    return EventReplay(steps, differences) if steps or differences else None


def _step(event: dict[str, Any]) -> str:
    words = [event.get(key) for key in _NAMED]
    words.append(f"chapter {event['chapter']}" if "chapter" in event else None)
    words.append(f"in {event['context']}" if event.get("context") else None)
    said = [f"{key}={_literal(event[key])}" for key in _SAID if key in event]
    return " ".join([*(str(word) for word in words if word), *said])


def _records(value: object) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _literal(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else json.dumps(value, ensure_ascii=False, default=str)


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
