"""The terminal report of `audit`: the figures, then each finding with the events that show it."""

import json
from typing import Any

from readerloop.records.results import Finding, Result
from readerloop.report.cells import Cells, counted
from readerloop.report.screen import Screen, page
from readerloop.report.verdict import finding_lines, verdict_lines

_WANTED = {"behavioral_scar_rate": "0", "contamination_leakage": "0"}
_BASIS = "n counts trials whose feedback had an effect. Reranking rests on the method's own trace, and n counts plans."
_SAID = ("wants", "comment", "rating", "reread", "fast_swipe", "scope", "ttl_chapters")
_LISTED = 14


def audit_text(result: Result, screen: Screen) -> str:
    cells = Cells()
    rows = [[row.metric, cells.value(row, 2), _WANTED.get(row.metric, "1"), f"{row.n:,}"] for row in result.results]
    table = screen.table(["metric", "value", "wanted", "n"], rows) + cells.footnotes(screen)
    settings = result.settings
    findings, shown = [], []
    for finding, line in zip(result.findings, finding_lines(result, screen), strict=True):
        findings.append([line, *([] if finding.evidence in shown else _evidence(finding, screen))])
        shown.append(finding.evidence)
    about = f"{counted(settings.get('trials', 0), 'trial')}, {counted(settings.get('calls', 0), 'call')}."
    return page(
        [screen.text(f"readerloop audit {settings.get('method', '')}", "bold")],
        table,
        screen.prose(_BASIS, "dim"),
        *findings,
        verdict_lines(result, screen, about),
    )


def _evidence(finding: Finding, screen: Screen) -> list[str]:
    events = finding.evidence.get("events", [])
    lines = []
    for number, event in enumerate(events, 1):
        if len(events) <= _LISTED or event["call"] != "observe" or "twin" in event:
            lines.append(f"  {number:>2}. {_step(event)}")
        elif not lines or not lines[-1].endswith("(see --format json)"):
            lines.append("      ... more events (see --format json)")
        if "twin" in event:
            lines.append(f"      twin: {_step(event['twin'])}")
    lead = "lost: " if finding.evidence.get("lost") else ""
    for each in finding.evidence.get("difference", []):
        name = f"{each['field']} ({each['measure']})" if "measure" in each else each["field"]
        lines.append(f"  {lead}{name}: {_value(each['value'])} against {_value(each['twin'])}")
    return [screen.text(line) for line in lines]


def _step(event: dict[str, Any]) -> str:
    words = [event["call"], event.get("reader"), event.get("event_id")]
    words.append(f"chapter {event['chapter']}" if "chapter" in event else None)
    words.append(f"in {event['context']}" if event.get("context") else None)
    said = [f"{key}={_value(event[key])}" for key in _SAID if key in event]
    return " ".join([*filter(None, words), *said])


def _value(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else json.dumps(value, ensure_ascii=False)
