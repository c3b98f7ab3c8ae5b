"""From two results to the result of `compare`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from readerloop.bench.resamples import Resamples, load_resamples
from readerloop.core.errors import InputError, shown
from readerloop.core.results import ALL, Figure, Finding, Result, Severity
from readerloop.report.compare.comparability import cautions, refuse_unlike
from readerloop.report.compare.regressions import FigureChange, RegressionGate, new_errors, paired, unchanged, unpaired
from readerloop.report.figures import measured
from readerloop.report.outcome import Outcome
from readerloop.report.run_folder import load_run, result_file
from readerloop.report.views import view_of

Rows = dict[tuple[str, str, str], Figure]
"""One subject's, by scenario, segment and metric."""


@dataclass(frozen=True)
class SavedRun:
    name: str
    result: Result
    folder: Path
    """Where its resamples would be."""
    finished: bool = True

    @classmethod
    def open(cls, path: Path) -> Self:
        """From its folder, or its result.json."""
        result = load_run(path)
        finished = view_of(result).outcome is not Outcome.COULD_NOT_FINISH
        return cls(str(path), result, result_file(path).parent, finished)


def compare_runs(before: SavedRun, after: SavedRun, *, metrics: Sequence[str] = (), tolerance: float = 0.0) -> Result:
    """Rows are after minus before. Raises `InputError` for runs that are not alike, or that share nothing."""
    command = before.result.command
    refuse_unlike(before.result, after.result)
    gate = RegressionGate.of(command, metrics, tolerance)
    old, new = _by_subject(before.result), _by_subject(after.result)
    controls = _exempt(before.result, list(old))
    pairs = _pairs(list(old), list(new), controls)
    resamples, why_unpaired = _resamples(before, after)
    changes = [
        change
        for subject, (first, second) in pairs.items()
        for change in _changes(subject, old[first], new[second], resamples)
    ]
    overall = [each for each in changes if each.difference.scenario == each.difference.segment == ALL]
    on_trial = [each for each in overall if each.after.subject not in controls]
    _refuse_unmeasured(metrics, on_trial)
    gated = list(dict.fromkeys(each.difference.metric for each in on_trial if gate.judges(each)))
    held = {name for name, rows in old.items() if name not in controls and _has_gated(rows, gate)}

    findings = [finding for change in on_trial for finding in gate.findings(change)]
    findings += new_errors(before.result, after.result, pairs)
    findings += [*_unfinished(before, after), *cautions(before.result, after.result), *_left_out(old, new, pairs, held)]
    if why_unpaired and any(each.difference.low is not None for each in changes):
        message = f"The intervals are unpaired, and so wider, since {why_unpaired}."
        findings.append(_finding(ALL, "unpaired", "warning" if command == "bench" else "note", message))
    if not gated and all(finding.severity != "error" for finding in findings):
        message = "No gated figure could be compared. Use more readers, or give --metric one that has an interval."
        findings.append(_finding(ALL, "nothing-gated", "error", message))
    return Result(
        command="compare",
        passed=all(finding.severity != "error" for finding in findings),
        settings={
            "of": command,
            "before": before.name,
            "after": after.name,
            "simulated": command == "bench",
            "paired": not why_unpaired,
            "tolerance": tolerance,
            "gated": gated,
            "exempt": controls,
            "values": _values(overall),
        },
        results=[change.difference for change in changes],
        findings=sorted(findings, key=lambda finding: ("error", "warning", "note").index(finding.severity)),
    )


def _by_subject(result: Result) -> dict[str, Rows]:
    """A benchmark's segments are left out, since their resamples are not kept."""
    subjects: dict[str, Rows] = {}
    for row in result.results:
        if row.segment == ALL or result.command != "bench":
            subjects.setdefault(row.subject, {})[row.scenario, row.segment, row.metric] = row
    return subjects


def _exempt(result: Result, subjects: list[str]) -> list[str]:
    """Shown, but not gated. A log's `all` pools its control and gold arms, which are gated only if no other is left."""
    names = list(view_of(result).roles())
    if result.command != "score" or not names:
        return names
    return [*names, ALL] if set(subjects) - {*names, ALL} else []


def _has_gated(rows: Rows, gate: RegressionGate) -> bool:
    return any(row.scenario == row.segment == ALL and gate.covers(row) for row in rows.values())


def _pairs(old: list[str], new: list[str], controls: Sequence[str]) -> dict[str, tuple[str, str]]:
    """The subject before and after, by the name that the pair has in the result."""
    shared = set(old).intersection(new)
    pairs = {name: (name, name) for name in new if name in shared}
    gone, come = ([name for name in names if name not in shared] for names in (old, new))
    if len(gone) == len(come) == 1:
        pairs = {f"{gone[0]} -> {come[0]}": (gone[0], come[0])} | pairs
    if not pairs.keys() - set(controls):
        cause = f"the runs have no subject in common to compare: {shown(gone)} before, and {shown(come)} after"
        raise InputError(cause, mend="Use the same names in both, or change only one")
    return pairs


def _resamples(before: SavedRun, after: SavedRun) -> tuple[tuple[Resamples, Resamples], str | None]:
    """Both runs' resamples, or none and the reason."""
    if before.result.command != "bench":
        return ({}, {}), "only runs of bench keep their resamples"
    for key, what in (("seed", "seeds"), ("readers", "numbers of readers")):
        if before.result.settings.get(key) != after.result.settings.get(key):
            return ({}, {}), f"the runs have different {what}"
    loaded = []
    for run in (before, after):
        try:
            loaded.append(load_resamples(run.result, run.folder))
        except InputError as error:
            return ({}, {}), f"{run.name} cannot be paired: {error.cause}. bench --out saves them"
    return (loaded[0], loaded[1]), None


def _changes(subject: str, old: Rows, new: Rows, resamples: tuple[Resamples, Resamples]) -> Iterator[FigureChange]:
    same = old == new
    for key, before in old.items():
        after = new.get(key)
        if after is None and before.scenario == before.segment == ALL:
            lost = {"value": None, "low": None, "high": None, "n": 0, "reason": "the run has no such row"}
            after = before.model_copy(update=lost)
        if after is None:
            continue
        first, second = (
            kept.get((row.subject, row.scenario, row.metric))
            for kept, row in zip(resamples, (before, after), strict=True)
        )
        if first and second:
            yield FigureChange(before, after, paired(subject, before, after, first, second))
        else:
            yield FigureChange(before, after, unchanged(subject, after) if same else unpaired(subject, before, after))


def _refuse_unmeasured(metrics: Sequence[str], changes: list[FigureChange]) -> None:
    known = {change.before.metric for change in changes if measured(change.before)}
    for metric in metrics:
        if metric not in known:
            raise InputError(f"the earlier run did not measure {metric}", mend="Give --metric one that it did")


def _unfinished(before: SavedRun, after: SavedRun) -> Iterator[Finding]:
    if not after.finished:
        yield _finding(ALL, "unfinished-run", "error", f"The later run, {after.name}, could not finish.")
    if not before.finished:
        yield _finding(ALL, "unfinished-run", "warning", f"The earlier run, {before.name}, could not finish.")


def _left_out(
    old: dict[str, Rows], new: dict[str, Rows], pairs: dict[str, tuple[str, str]], held: set[str]
) -> Iterator[Finding]:
    """The subjects in `held` had a gated figure, so the later run may not drop them."""
    compared = {name for pair in pairs.values() for name in pair}
    for subjects, when in ((old, "earlier"), (new, "later")):
        for subject in subjects:
            if subject in held and subject not in compared:
                yield _finding(subject, "missing-subject", "error", "It was gated, and is not in the later run.")
            elif subject not in compared:
                yield _finding(subject, "not-compared", "warning", f"It is only in the {when} run.")


def _values(overall: list[FigureChange]) -> dict[str, dict[str, list[float | None]]]:
    """Each overall figure before and after, by subject and metric."""
    values: dict[str, dict[str, list[float | None]]] = {}
    for each in overall:
        values.setdefault(each.difference.subject, {})[each.difference.metric] = [each.before.value, each.after.value]
    return values


def _finding(subject: str, rule: str, severity: Severity, message: str) -> Finding:
    return Finding(subject=subject, rule=rule, severity=severity, message=message)
