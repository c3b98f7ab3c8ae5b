"""From saved runs of `bench` to one ranking."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from readerloop.bench.experiment import NO_UPDATE, ORACLE
from readerloop.bench.resamples import Resamples, load_resamples
from readerloop.core.errors import InputError, shown
from readerloop.core.results import ALL, Figure, Finding, Result
from readerloop.report.compare.comparability import OF_THE_SAMPLE, refuse_unrankable
from readerloop.report.compare.regressions import paired, unpaired
from readerloop.report.compare.run import SavedRun
from readerloop.report.figures import NO_REASON, measured

_CONTROLS = (ORACLE, NO_UPDATE)
_NCFU = (ALL, "ncfu")


@dataclass
class _Entry:
    method: str
    runs: list[SavedRun]
    """Those that agree on its figures."""
    rows: dict[tuple[str, str], Figure]
    """By scenario and metric."""
    name: str = ""

    @property
    def ncfu(self) -> float | None:
        return self.rows[_NCFU].value if _NCFU in self.rows and measured(self.rows[_NCFU]) else None


def merge_runs(runs: Sequence[SavedRun]) -> Result:
    """Raises `InputError` unless all are runs of `bench` that measured the same thing."""
    for run in runs:
        if run.result.command != "bench":
            raise InputError(f"it is a run of {shown(run.result.command)}", path=run.name, mend="Name runs of bench")
    first = max(runs, key=lambda run: bool(run.result.settings.get("story_digest")))
    for run in runs:
        refuse_unrankable(first.result, run.result, (first.name, run.name))
    entries = _entries(runs)
    contenders = [each for each in entries if each.ncfu is not None and each.method != ORACLE]
    contenders.sort(key=lambda each: (-(each.ncfu or 0), each.name))
    findings = [*_cautions(runs), *(finding for each in entries for finding in _findings(each))]
    if all(each.method in _CONTROLS for each in contenders):
        message = "No method but the controls has an NCFU, so there is nothing to rank."
        findings.insert(0, Finding(subject=ALL, rule="nothing-checked", severity="error", message=message))
    shared = {
        key: value
        for key, value in first.result.settings.items()
        if key not in ("methods", "require", "charts") and all(run.result.settings.get(key) == value for run in runs)
    }
    sources = [{"run": run.name} | {key: run.result.settings.get(key) for key in OF_THE_SAMPLE} for run in runs]
    return Result.judged(
        "leaderboard",
        shared | {"runs": sources, "ranking": list(_ranking(contenders, runs))},
        [row.model_copy(update={"subject": each.name}) for each in entries for row in each.rows.values()],
        findings,
    )


def _entries(runs: Sequence[SavedRun]) -> list[_Entry]:
    """A name stands once where its figures agree, and otherwise once for each run. A control always stands once."""
    by_method: dict[str, list[_Entry]] = {}
    for run in runs:
        methods: dict[str, dict[tuple[str, str], Figure]] = {}
        for row in run.result.results:
            if row.segment == ALL and not row.metric.endswith("_lead"):  # a lead is over that run's own baselines
                methods.setdefault(row.subject, {})[row.scenario, row.metric] = row
        for method, rows in methods.items():
            namesakes = by_method.setdefault(method, [])
            same = next((each for each in namesakes if _agree(each.rows, rows)), None)
            if same:
                same.runs.append(run)
                same.rows = rows | same.rows
            elif method not in _CONTROLS or not namesakes:
                namesakes.append(_Entry(method, [run], rows))
    for namesakes in by_method.values():
        for each in namesakes:
            each.name = each.method if len(namesakes) == 1 else f"{each.method} ({each.runs[0].name})"
    entries = [each for namesakes in by_method.values() for each in namesakes]
    for name, uses in Counter(each.name for each in entries).items():
        if uses > 1:
            raise InputError(f"two methods would both be listed as {shown(name)}", mend="Rename a run's folder")
    return entries


def _agree(one: dict[tuple[str, str], Figure], other: dict[tuple[str, str], Figure]) -> bool:
    return all(one[key].value == other[key].value for key in one.keys() & other.keys())


def _ranking(entries: list[_Entry], runs: Sequence[SavedRun]) -> Iterator[dict[str, Any]]:
    """Each with its lead over the next. Equal figures share a rank."""
    resamples: dict[str, Resamples] = {}
    for run in runs:
        with suppress(InputError):  # the lead is then unpaired, and says so
            resamples[run.name] = load_resamples(run.result, run.folder)
    values = [each.ncfu for each in entries]
    for entry, following in zip_longest(entries, entries[1:]):
        yield {
            "rank": values.index(entry.ncfu) + 1,
            "method": entry.name,
            "runs": [run.name for run in entry.runs],
            "lead": _lead(entry, following, resamples) if following else None,
        }


def _lead(ahead: _Entry, behind: _Entry, resamples: dict[str, Resamples]) -> dict[str, Any]:
    pair = behind, ahead
    old, new = (resamples.get(each.runs[0].name, {}).get((each.method, *_NCFU)) for each in pair)
    alike = _readers(ahead.runs[0]) == _readers(behind.runs[0])
    figures = ahead.name, behind.rows[_NCFU], ahead.rows[_NCFU]
    lead = paired(*figures, old, new) if old and new and alike else unpaired(*figures)
    return {
        "over": behind.name,
        **lead.model_dump(include={"value", "low", "high"}),
        "paired": bool(old and new and alike),
        "within_noise": lead.low is None or lead.low <= 0,
    }


def _readers(run: SavedRun) -> str:
    return f"{shown(run.result.settings.get('readers'))} readers of seed {shown(run.result.settings.get('seed'))}"


def _cautions(runs: Sequence[SavedRun]) -> Iterator[Finding]:
    if len(set(map(_readers, runs))) > 1:
        listed = "; ".join(f"{run.name} has {_readers(run)}" for run in runs)
        yield _warning(
            ALL, "unlike-runs", f"The runs drew different readers, so leads between them are less sure: {listed}."
        )
    if len(models := {shown(model) for run in runs if (model := run.result.settings.get("prompt_reader"))}) > 1:
        yield _warning(ALL, "unlike-runs", f"Different chat models read the prompts: {', '.join(sorted(models))}.")
    for run in runs:
        if not run.result.settings.get("story_digest"):
            yield _warning(ALL, "unlike-runs", f"{run.name} has no digest of its story, so the stories may differ.")
        if not run.finished:
            yield _warning(ALL, "unfinished-run", f"{run.name} could not finish.")


def _findings(entry: _Entry) -> Iterator[Finding]:
    """What its own run held against a method still stands beside it, but fails nothing here."""
    if entry.name != entry.method:
        message = f"Another run has other figures for {entry.method}, so each is listed under its run's name."
        yield _warning(entry.name, "same-name", message)
    if entry.ncfu is None:
        reason = entry.rows[_NCFU].reason if _NCFU in entry.rows else None
        yield _warning(entry.name, "not-ranked", f"It has no NCFU: {(reason or NO_REASON).rstrip('.')}.")
    for finding in entry.runs[0].result.findings:
        if finding.subject == entry.method and finding.severity != "note":
            yield _warning(entry.name, finding.rule, finding.message)


def _warning(subject: str, rule: str, message: str) -> Finding:
    return Finding(subject=subject, rule=rule, severity="warning", message=message)
