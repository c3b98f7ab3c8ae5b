"""What the run found, in plain words."""

import math
from collections import Counter
from dataclasses import dataclass

from readerloop.core.results import Figure
from readerloop.report.cells import counted
from readerloop.report.compare.declared import better
from readerloop.report.compare.figures import clear_sign, measured
from readerloop.report.html.run import Run
from readerloop.report.html.wording import figure, interval, name
from readerloop.report.outcome import Outcome, outcome, stoppages, tally

Words = tuple[str, list[str]]
"""A headline, and the sentences under it."""
_TONES = {Outcome.PASSED: "good", Outcome.NO_GATE_SET: "plain", Outcome.NOT_CHECKED: "unknown"}


@dataclass(frozen=True)
class Verdict:
    tone: str
    badge: str
    headline: str
    sentences: list[str]


def verdict(run: Run) -> Verdict:
    ended = outcome(run.result)
    return Verdict(_TONES.get(ended, "bad"), ended.capitalize(), *_words(run, ended))


def _words(run: Run, ended: Outcome) -> Words:
    if ended is Outcome.COULD_NOT_FINISH:
        first = stoppages(run.result)[0]
        return "The run could not finish", [f"It stopped on {name(first.subject)}: {first.message}", *_tally(run)]
    if run.command == "compare" and (ended is Outcome.FAILED or any(map(measured, run.result.results))):
        return _compare(run, ended)
    if ended is Outcome.NOT_CHECKED or (run.command != "continuity" and not any(map(measured, run.result.results))):
        reasons = dict.fromkeys(row.reason.rstrip(".") for row in run.result.results if row.reason)
        why = [f"{reason[:1].upper()}{reason[1:]}." for reason in list(reasons)[:2]]
        return "Nothing was measured", ["This is not a pass.", *why, *_tally(run)]
    if writer := {"audit": _audit, "check": _check, "continuity": _continuity, "write": _continuity}.get(run.command):
        return writer(run)
    headline, sentences = _fit(run) if run.command == "fit" else _ranking(run)
    return headline, [*sentences, *_gate(run, ended)]


def _gate(run: Run, ended: Outcome) -> list[str]:
    if ended is Outcome.FAILED:
        errors = [finding for finding in run.result.findings if finding.severity == "error"]
        return [f"It failed on {name(first.subject)}: {first.message}" for first in errors[:1]]
    required = run.setting("require", list)
    return [f"It met {', '.join(map(str, required))}."] if required else []


def _ranking(run: Run) -> Words:
    subjects = [subject for subject in run.subjects if run.role(subject) not in ("reference", "gold")]
    rows = [row for row in map(run.figure, subjects) if row and row.value is not None]
    if run.headline in ("ncfu", "uplift"):
        rows = [row for row in rows if run.role(row.subject) != "control"]
    if not rows:
        return "There is nothing to rank", ["The figures that were measured are below.", *_tally(run)]
    first, where = rows[0], " on simulated readers" if run.simulated else ""
    sentences = [_standing(first)]
    if run.headline in ("ncfu", "uplift"):
        harmful = [name(row.subject) for row in rows if clear_sign(row) < 0]
        harm = [f"Clearly worse than the control: {', '.join(harmful[:5])}."] if harmful else []
        if absent := [name(subject) for subject in subjects if run.value(subject) is None and not run.role(subject)]:
            harm.append(f"Not measured: {', '.join(absent[:5])}.")
        if (first.value or 0) <= 0:
            return f"Nothing beats the control{where}", ["No measured uplift is above 0.", *harm]
        if len(rows) == 1 or (rows[1].value or 0) <= 0:
            doubt = "clearly beats" if clear_sign(first) > 0 else "is not clearly ahead of"
            return f"{name(first.subject)} {doubt} the control{where}", [*sentences, *harm]
        if not clear_sign(first):
            sentences.append("That is not clearly above the control.")
        sentences += harm
    if len(rows) == 1:
        return f"{name(first.subject)} has a {first.metric} of {figure(first.value or 0)}{where}", sentences
    standing, gap = _lead(run, first, rows[1])
    caution = ["With no control named, this is no measure of uplift."] if _uncontrolled(run) else []
    return f"{name(first.subject)} {standing} {name(rows[1].subject)}{where}", [
        sentences[0],
        gap,
        *sentences[1:],
        *caution,
    ]


def _uncontrolled(run: Run) -> bool:
    return run.command == "score" and run.setting("control", str) is None


def _standing(row: Figure) -> str:
    value = row.value or 0
    exact = f"{figure(value)} " + (f"(95% interval {interval(row)})" if interval(row) else "(no interval)")
    if row.metric == "ncfu" and abs(value) < 100:
        return f"It earns {value:.0%} of the uplift of an oracle that sees each reader's tastes: NCFU {exact}."
    return f"Its {row.metric} is {exact}."


def _lead(run: Run, first: Figure, second: Figure) -> tuple[str, str]:
    """By the paired interval if the run has one for these two, or else by whether their own intervals overlap."""
    gap = (first.value or 0) - (second.value or 0)
    if gap == 0:
        return "is level with", "The two have the same figure."
    said = f"It leads by {figure(gap)}"
    for row, sign in ((first, 1), (second, -1)):
        lead = run.figure(row.subject, f"{row.metric}_lead")
        if lead and lead.low is not None and lead.high is not None and _same(sign * (lead.value or 0), gap):
            low, high = sorted((sign * lead.low, sign * lead.high))
            standing = "is clearly ahead of" if low > 0 else "is not clearly ahead of"
            return standing, f"{said} ({figure(low)} to {figure(high)}) on the same readers."
    if first.low is None or second.high is None:
        return "is not clearly ahead of", f"{said}, with no interval to tell that from chance."
    if first.low > second.high:
        return "is clearly ahead of", f"{said}, and their intervals do not overlap."
    return "is not clearly ahead of", f"{said}, but their intervals overlap."


def _same(one: float, other: float) -> bool:
    return math.isclose(one, other, abs_tol=2e-6)


def _audit(run: Run) -> Words:
    method = name(run.setting("method", str) or run.subjects[0])
    rules = dict.fromkeys(finding.rule for finding in run.result.findings if finding.severity == "error")
    known = sum(map(measured, run.overall.values()))
    coverage = f"{known} of {counted(len(run.overall), 'check')} could be measured."
    if not run.result.passed:
        return f"{method} failed the audit", [
            *([f"It broke: {', '.join(rules)}."] if rules else []),
            coverage,
            *_tally(run),
        ]
    return f"The audit found no fault in {method}", [coverage, "A pass is evidence, not proof.", *_tally(run)]


def _check(run: Run) -> Words:
    failed = {finding.subject for finding in run.result.findings if finding.severity == "error"}
    count, total = len(failed.intersection(run.subjects)), len(run.subjects)
    scores = [score for subject in run.subjects if (score := run.value(subject, "semantic_score")) is not None]
    ends = dict.fromkeys(figure(pick(scores)) for pick in (min, max) if scores)
    sentences = [f"The semantic_score is {' to '.join(ends)}, where 1 matches the brief in full."] if scores else []
    if count:
        headline = "The plan did not pass" if total == 1 else f"{count:,} of {total:,} plans did not pass"
    elif failed or not run.result.passed:
        headline = "The check did not pass"
    else:
        headline = "The plan passed" if total == 1 else f"All {total:,} plans passed"
    return headline, [*sentences, *_tally(run)]


def _continuity(run: Run) -> Words:
    counts = Counter(finding.severity for finding in run.result.findings)
    unread = len(run.setting("chapters_unread", list) or ())
    sentences = [*([f"{counted(unread, 'chapter')} could not be read."] if unread else []), *_tally(run)]
    if not run.result.passed:
        return "The chapters did not pass the continuity check", sentences
    headline = "No error, but there are warnings to read" if counts["warning"] else "No break in the story was found"
    return headline, ["That covers only the claims that could be checked.", *sentences]


def _compare(run: Run, ended: Outcome) -> Words:
    """Only the gated figures decide, since among many others a few move by chance."""
    if ended is Outcome.NOT_CHECKED:
        return "No gated figure could be compared", ["This is not a pass.", *_tally(run)]
    rows = [row for row in run.overall.values() if measured(row)]
    gated, exempt = run.setting("gated", list) or [], run.setting("exempt", list) or []
    deciding = [row for row in rows if row.metric in gated and row.subject not in exempt]
    moves = Counter(clear_sign(row) * better(row.metric) for row in deciding)
    counts = f"{moves[1]:,} clearly got better and {moves[-1]:,} clearly got worse"
    sentences = [f"Of {counted(len(deciding), 'gated figure')}, {counts}."]
    if unsure := sum(bool(row.value) and not interval(row) for row in deciding):
        sentences.append(f"{unsure:,} changed with no interval to judge by.")
    leading = [row for row in rows if row.metric == run.headline and row.value]
    if row := max(leading, key=lambda row: abs(row.value or 0), default=None):
        within = f" (95% interval {interval(row)})" if interval(row) else ""
        moved = figure(row.value or 0, signed=True)
        sentences.append(f"The largest change in {row.metric} is {moved}{within}, for {name(row.subject)}.")
    if ended is Outcome.FAILED:
        headline = _setback(run)
    elif moves[-1]:
        headline = "The second run passes, but is worse in places"
    else:
        headline = "The second run is better" if moves[1] else "No gated figure clearly changed"
    return headline + (" on simulated readers" if run.simulated else ""), [*sentences, *_tally(run)]


def _setback(run: Run) -> str:
    rules = {finding.rule for finding in run.result.findings if finding.severity == "error"}
    if "unfinished-run" in rules:
        return "The second run could not finish"
    return "The second run has a regression" if "regression" in rules else "The second run lacks a gated figure"


def _fit(run: Run) -> Words:
    fitted, base = run.figure("fitted"), run.figure("base_rate")
    if fitted is None or base is None or fitted.value is None or base.value is None:
        return _ranking(run)
    if fitted.value <= base.value:
        return "The fit predicts readers no better than the base rate", [_standing(fitted)]
    standing, gap = _lead(run, fitted, base)
    return f"In predicting readers, the fit {standing} the base rate", [_standing(fitted), gap]


def _tally(run: Run) -> list[str]:
    return [f"Findings: {tally(run.result)}."] if run.result.findings else []
