"""A view as JUnit XML: a suite for each subject, with a case for each overall figure and each broken rule.

It keeps to the attributes that Jenkins's schema allows.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from readerloop.core.results import ALL, Figure
from readerloop.core.text import printable
from readerloop.report.evidence import FindingCard
from readerloop.report.figures import NO_REASON, measured
from readerloop.report.outcome import Outcome, stoppages
from readerloop.report.parts import Note, Passages, PlainBlock, Preformatted, ReportTable, plain
from readerloop.report.view import View

_NOT_XML = re.compile("[\ufffe\uffff]")
_COUNTED = {"failures": "failure", "errors": "error", "tests": "testcase"}
_UNTIMED = "0"
"""CI servers require a time, and a result holds none."""


def write(view: View, details: bool) -> str:
    """It holds an error if the run exits with 2, failures and no error if with 1, and neither if with 0."""
    result = view.result
    subjects: dict[str, tuple[list[Figure], list[FindingCard]]] = {}
    for row in view.overall.values():
        subjects.setdefault(row.subject, ([], []))[0].append(row)
    for card in view.cards(result.findings):
        subjects.setdefault(card.finding.subject, ([], []))[1].append(card)
    stopping = {finding.rule for finding in stoppages(result)}
    suites = []
    for subject, (figures, cards) in subjects.items():
        errors = [] if result.passed else [each for each in cards if each.finding.severity == "error"]
        remarks = [each for each in cards if result.passed or each.finding.severity != "error"]
        suites.append(_suite(result.command, subject, list(_cases(figures, errors, stopping)), remarks))
    if not result.passed and all(finding.severity != "error" for finding in result.findings):
        suites.append(_suite(result.command, "verdict", [_case("passed", "failure", "The run did not pass.")], []))
    if view.outcome is Outcome.NOT_CHECKED and not stopping:
        suites.append(_suite(result.command, "verdict", [_case("checked", "error", "Nothing was checked.")], []))
    return _document(result.command, suites)


def write_error(command: str, message: str) -> str:
    """For a run that gave no result at all."""
    return _document(command, [_suite(command, ALL, [_case("could-not-run", "error", message)], [])])


def _cases(figures: list[Figure], errors: list[FindingCard], stopping: set[str]) -> Iterator[Element]:
    """An error fails the measured figure that it names. Any other is a case of its own, by its rule."""
    known = {row.metric for row in figures if measured(row)}
    by_name: dict[str, list[FindingCard]] = {}
    for card in errors:
        finding = card.finding
        metric = str(finding.evidence.get("metric", finding.rule))
        is_of_figure = metric in known and finding.rule not in stopping
        by_name.setdefault(metric if is_of_figure else f"rule {finding.rule}", []).append(card)
    for row in figures:
        if row.metric not in known or row.value is None:
            yield _case(row.metric, "skipped", row.reason or NO_REASON)
            continue
        case = _failed(row.metric, by_name.pop(row.metric), stopping) if row.metric in by_name else _case(row.metric)
        interval = "" if row.low is None or row.high is None else f", 95% interval {row.low:.6g} to {row.high:.6g}"
        SubElement(case, "system-out").text = f"{row.value:.6g}{interval}, n = {row.n}"
        yield case
    for name, cards in by_name.items():
        yield _failed(name, cards, stopping)


def _failed(name: str, cards: list[FindingCard], stopping: set[str]) -> Element:
    first = cards[0].finding
    case = _case(name, "error" if first.rule in stopping else "failure", first.message)
    case[0].set("type", _safe(first.rule))
    case[0].text = _lines(cards)
    return case


def _case(name: str, ending: str | None = None, message: str = "") -> Element:
    case = Element("testcase", name=_safe(name), time=_UNTIMED)
    if ending:
        SubElement(case, ending, message=_safe(message))
    return case


def _suite(command: str, subject: str, cases: list[Element], remarks: list[FindingCard]) -> Element:
    suite = Element("testsuite", name=_safe(f"readerloop {command}: {subject}"))
    for case in cases:
        case.set("classname", _safe(f"{command}.{subject}"))
    suite.extend(cases)
    if remarks:
        SubElement(suite, "system-out").text = _lines(remarks)
    return suite


def _document(command: str, suites: list[Element]) -> str:
    root = Element("testsuites", name=_safe(f"readerloop {command}"))
    root.extend(suites)
    for element in (root, *suites):
        element.set("time", _UNTIMED)
        for attribute, tag in (_COUNTED if element is root else _COUNTED | {"skipped": "skipped"}).items():
            element.set(attribute, str(sum(1 for _ in element.iter(tag))))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _lines(cards: list[FindingCard]) -> str:
    lines = []
    for card in cards:
        lines.append(f"{card.finding.severity} {card.finding.rule} in {card.place}: {card.finding.message}")
        lines += (f"  {line}" for block in plain(card.blocks) for line in _block(block))
    return "\n".join(map(_safe, lines))


def _block(block: PlainBlock) -> list[str]:
    match block:
        case ReportTable():
            rows = [[row.label, *(cell.text or cell.reason for cell in row.cells)] for row in block.rows]
            return [" | ".join(line) for line in ([block.corner, *(each.label for each in block.columns)], *rows)]
        case Passages():
            return [f"> {each.text} ({each.place})" for each in block.passages]
        case Preformatted():
            return list(block.lines)
        case Note():
            return [block.text]


def _safe(text: str) -> str:
    """With what XML cannot hold spelled out."""
    return _NOT_XML.sub(lambda match: f"\\u{ord(match[0]):x}", printable(text))
