"""The events that show an audit's finding, and the difference in output, as plain lines."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from readerloop.core.results import Finding

_SAID = ("wants", "comment", "rating", "reread", "fast_swipe", "scope", "ttl_chapters")
_LISTED = 14
_MORE = "    ... more events (see --format json)"


def with_replays(findings: Iterable[Finding]) -> Iterator[tuple[Finding, list[str]]]:
    """Each finding with its lines, unless an earlier one had the same. The lines are not yet safe to print."""
    seen: set[tuple[str, ...]] = set()
    for finding in findings:
        lines = replay_lines(finding)
        key = (finding.subject, *lines)
        yield finding, [] if key in seen else lines
        seen.add(key)


def replay_lines(finding: Finding) -> list[str]:
    events = records_in(finding.evidence.get("events"))
    lines = []
    for number, event in enumerate(events, 1):
        if len(events) <= _LISTED or event.get("call") != "observe" or "twin" in event:
            lines.append(f"{number:>2}. {_step(event)}")
        elif lines[-1:] != [_MORE]:
            lines.append(_MORE)
        if isinstance(event.get("twin"), dict):
            lines.append(f"    twin: {_step(event['twin'])}")
    lead = "lost: " if finding.evidence.get("lost") else ""
    for each in records_in(finding.evidence.get("difference")):
        name = f"{each.get('field')} ({each['measure']})" if "measure" in each else each.get("field")
        lines.append(f"{lead}{name}: {literal(each.get('value'))} against {literal(each.get('twin'))}")
    return lines


def records_in(value: object) -> list[dict[str, Any]]:
    """Evidence is free-form, so whatever is not a list of records counts as none."""
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def literal(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else json.dumps(value, ensure_ascii=False, default=str)


def _step(event: dict[str, Any]) -> str:
    words = [event.get("call"), event.get("reader"), event.get("event_id")]
    words.append(f"chapter {event['chapter']}" if "chapter" in event else None)
    words.append(f"in {event['context']}" if event.get("context") else None)
    said = [f"{key}={literal(event[key])}" for key in _SAID if key in event]
    return " ".join([*(str(word) for word in words if word), *said])
