"""Run every arm, probe and replay on one shard of readers."""

import sys
from collections.abc import Callable, Collection
from contextlib import redirect_stdout
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from readerloop.bench.advice import failed
from readerloop.bench.arm import Arm, Chart, Watch, oracle
from readerloop.bench.credit import credit_sums
from readerloop.bench.experiment import NO_UPDATE, ORACLE, PROBED_READERS, Experiment, Shard
from readerloop.bench.selectivity import selectivity_sums
from readerloop.bench.start import Start
from readerloop.bench.story_checks import story_sums
from readerloop.bench.summary import CONTROL, Key, Summary
from readerloop.bench.trust import trust_sums
from readerloop.bench.watch_charts import RetentionWatch, traced_reader
from readerloop.bench.watch_plans import PlanWatch
from readerloop.bench.watch_predictions import BehaviourWatch, WhatIfWatch
from readerloop.bench.watch_state import StateWatch
from readerloop.blocks import Floats
from readerloop.core.results import Finding
from readerloop.methods.calls import MethodError
from readerloop.methods.cohort import Cohort
from readerloop.methods.loading import Method
from readerloop.metrics.intervals import Jackknifed

if TYPE_CHECKING:
    from readerloop.bench.watch_log import LogWatch


def run_shard(experiment: Experiment, shard: Shard, skip: Collection[str] = ()) -> Summary:
    """`skip` names methods that have already failed."""
    run, failures = _ShardRun(experiment, shard), {}
    run.controls()
    with redirect_stdout(sys.stderr):  # what a method prints must not end up in the report
        for name in experiment.methods:
            if name not in skip:
                try:
                    run.method(experiment.load(name))
                except MethodError as error:
                    failures[name] = error
    readers = run.start.fresh.readers
    summary = Summary.of(run.values, readers.who.segment, len(experiment.world.segments), readers.draws)
    summary.measured, summary.failures, summary.log = run.measured, failures, run.log
    summary.charts = run.charts
    summary.note(run.findings)
    return summary


class _ShardRun:
    """Probes, replays and the figures that need every row are for a scenario's first shard alone."""

    def __init__(self, experiment: Experiment, shard: Shard) -> None:
        self._experiment, self._shard, self._first = experiment, shard, shard.readers.start == 0
        self.start = Start.of(experiment, shard)
        self.values: dict[Key, Floats] = {}
        self.measured: dict[str, list[Jackknifed]] = {}
        self.findings: list[Finding] = []
        self.log: dict[str, bytes] = {}
        self.charts: dict[str, list[Chart]] = {}
        self._is_drawn = self._first and shard.scenario == experiment.scenarios[0]

    def controls(self) -> None:
        self._keep(CONTROL, {"return": self.start.control.returns})
        watches: list[Watch] = [PlanWatch(), WhatIfWatch(None), RetentionWatch()]
        logs = self._log_watches(ORACLE, None)
        gold = self.start.fresh.fork().run(oracle, watches=[*watches, *logs])
        self._keep_log(ORACLE, logs, gold)
        update = self.start.opened.fork().run(oracle)
        self._keep(ORACLE, {"return": gold.returns, "retention": gold.read_last, "update": update.returns})
        self._keep_watched(ORACLE, watches)

    def method(self, method: Method) -> None:
        start, name = self.start, method.name
        learner = start.instance(method, "met")
        members = learner.members
        watches: list[Watch] = [PlanWatch(), RetentionWatch()]
        watches += [StateWatch(learner)] if "state" in members else []
        watches += [WhatIfWatch(learner)] if "predict" in members else []
        behaviour = BehaviourWatch(learner, len(self._shard.readers)) if "predict" in members and self._first else None
        watches += [behaviour] if behaviour else []
        logs = self._log_watches(name, (behaviour or learner) if "predict" in members else None)
        met = start.met(learner, [*watches, *logs])
        self._keep_log(name, logs, met)
        self._keep(name, {"return": met.returns, "retention": met.read_last, "blind": start.blind(method).returns})
        self._keep_watched(name, watches)
        if "state" in members:
            self._keep(name, {"update": start.updated(method).returns})
        if members.isdisjoint({"state", "plan"}):
            message = "It gives only a prompt, so its steering was read out of that text by the shipped comment reader."
            self.findings.append(Finding(subject=name, rule="prompt-only", severity="note", message=message))
        if self._first and self._experiment.sample:
            self._examine(method, members)

    def _examine(self, method: Method, members: frozenset[str]) -> None:
        name, in_full, sample = method.name, replace(method, arrays=None), self._sample
        self._keep(name, {"sampled": np.ones(len(sample.fresh.readers))})
        probes: dict[str, Callable[[], dict[str, Floats]]] = {
            "selectivity": lambda: selectivity_sums(method, self._probed),
            "story": lambda: story_sums(in_full, members, sample, self.findings),
            "trust": lambda: trust_sums(in_full, sample, self._experiment.seed),
            "credit": lambda: credit_sums(in_full, sample) if "explain" in members else {},
        }
        if self._is_drawn and "state" in members and name != NO_UPDATE:
            probes["trace"] = lambda: self._trace(method)
        for probe, sums in probes.items():
            try:
                self._keep(name, sums())
            except MethodError as error:  # what was measured before stands
                self._keep(name, {f"{probe} failed": np.ones(1)})
                self.findings.append(failed(name, error))

    def _trace(self, method: Method) -> dict[str, Floats]:
        self._draw("reader", method.name, traced_reader(method, self._sample))
        return {}

    def _draw(self, kind: str, subject: str, chart: Chart) -> None:
        self.charts.setdefault(kind, []).append({"subject": subject, "scenario": self._shard.scenario.name, **chart})

    @cached_property
    def _probed(self) -> Start:
        return Start.of(self._experiment, replace(self._shard, readers=self._shard.readers[:PROBED_READERS]))

    @cached_property
    def _sample(self) -> Start:
        return Start.of(self._experiment, replace(self._shard, readers=self._shard.readers[: self._experiment.sample]))

    def _log_watches(self, subject: str, predictor: Cohort | BehaviourWatch | None) -> "list[LogWatch]":
        if not self._experiment.logged:
            return []
        from readerloop.bench.watch_log import LogWatch

        return [LogWatch(self._experiment, self._shard, subject, predictor)]

    def _keep_log(self, subject: str, logs: "list[LogWatch]", arm: Arm) -> None:
        for log in logs:
            self.log[subject] = log.rows(arm.readers)

    def _keep(self, subject: str, sums: dict[str, Floats]) -> None:
        """Sums from the first few readers count 0 for the rest."""
        for quantity, values in sums.items():
            self.values[subject, quantity] = np.pad(values, (0, len(self._shard.readers) - len(values)))

    def _keep_watched(self, subject: str, watches: list[Watch]) -> None:
        segment, segments = self.start.fresh.readers.who.segment, len(self._experiment.world.segments)
        for watch in watches:
            self._keep(subject, watch.sums)
            if self._first:
                self.measured.setdefault(subject, []).extend(watch.measured(segment, segments))
            for kind, chart in watch.charts() if self._is_drawn else ():
                self._draw(kind, subject, chart)
