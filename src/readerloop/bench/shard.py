"""Run every arm, probe and replay on one shard of readers."""

import sys
from collections.abc import Collection
from contextlib import redirect_stdout
from typing import TYPE_CHECKING

import numpy as np

from readerloop.bench.arms import Arms, Chart, Watch, oracle
from readerloop.bench.experiment import ORACLE, Experiment, Shard
from readerloop.bench.findings import failed
from readerloop.bench.measures import Probe, measurements_for
from readerloop.bench.secret_readers import well_served
from readerloop.bench.summary import CONTROL, Key, Summary
from readerloop.bench.training_log import with_training
from readerloop.blocks import Floats
from readerloop.core.results import Finding
from readerloop.methods.calls import MethodError
from readerloop.methods.cohort import Cohort, RecordCohort
from readerloop.methods.loading import Method
from readerloop.metrics.intervals import Jackknifed

if TYPE_CHECKING:
    from readerloop.bench.export import LogWatch


def run_shard(experiment: Experiment, shard: Shard, skip: Collection[str] = ()) -> Summary:
    """`skip` names methods that have already failed."""
    arms = Arms.of(experiment, shard)
    run, failures = _ShardRun(arms), {}
    run.controls()
    with redirect_stdout(sys.stderr):  # what a method prints must not end up in the report
        for name in experiment.methods:
            if name not in skip:
                try:
                    run.method(with_training(experiment.load(name), experiment, shard.scenario))
                except MethodError as error:
                    failures[name] = error
    readers = arms.fresh.readers
    summary = Summary.of(run.values, readers.who.segment, len(experiment.world.segments), readers.draws)
    summary.jackknifed, summary.failures, summary.log = run.jackknifed, failures, run.log
    summary.charts = run.charts
    summary.note(run.findings)
    return summary


class _ShardRun:
    def __init__(self, arms: Arms) -> None:
        self._arms = arms
        self._measurements = measurements_for(arms.experiment)
        self.values: dict[Key, Floats] = {}
        self.jackknifed: dict[str, list[Jackknifed]] = {}
        self.findings: list[Finding] = []
        self.log: dict[str, bytes] = {}
        self.charts: dict[str, list[Chart]] = {}

    def controls(self) -> None:
        arms = self._arms
        self._keep(CONTROL, {"return": arms.control.returns})
        self._meet(ORACLE, None)
        if not arms.experiment.leaderboard_only:
            self._keep(ORACLE, {"update": arms.opened.fork().run(oracle).returns})

    def method(self, method: Method) -> None:
        arms, name = self._arms, method.name
        learner = arms.instance(method, "met")
        members = learner.members
        self._meet(name, learner)
        if arms.may_ask(members):
            self._keep(name, {"unasked": arms.unasked(method).returns})
        elif arms.shard.scenario.questions and isinstance(learner, RecordCohort) and "ask" in learner.method.unfit:
            message = f"It was given no chance to ask, since {learner.method.unfit['ask']}."
            self.findings.append(Finding(subject=name, rule="cannot-ask", severity="warning", message=message))
        if not arms.experiment.leaderboard_only:
            self._in_depth(method, members)
        if arms.shard.is_first and arms.experiment.sample:
            self._probe(Probe(method, members, arms, self.findings))
        if not method.arrays:
            self._against_tricks(method)

    def _against_tricks(self, method: Method) -> None:
        values, name = self.values, method.name
        for arm in ("return", "update"):
            if (name, arm) in values:
                self._keep(name, well_served(arm, values[name, arm], values[CONTROL, "return"], values[ORACLE, arm]))
        if self._arms.shard.is_first:
            for measurement in self._measurements.values():
                self._keep(name, measurement.control(method, self._arms))

    def _in_depth(self, method: Method, members: frozenset[str]) -> None:
        """The arms in which the method hears nothing or only the opening, and how its steering was read."""
        arms, name = self._arms, method.name
        self._keep(name, {"blind": arms.blind(method).returns})
        if "state" in members:
            self._keep(name, {"update": arms.updated(method).returns})
        if members.isdisjoint({"state", "plan"}):
            message = "It gives only a prompt, so its steering was read out of that text by the shipped comment reader."
            self.findings.append(Finding(subject=name, rule="prompt-only", severity="note", message=message))

    def _meet(self, subject: str, learner: Cohort | None) -> None:
        """The arm in which readers meet a method, or with `None` the oracle, while every watch looks on."""
        arms = self._arms
        watches = [watch for each in self._measurements.values() for watch in each.watches(learner, arms)]
        logs = self._log_watches(subject, learner, watches)
        everyone = [*watches, *logs]
        arm = arms.fresh.fork().run(oracle, watches=everyone) if learner is None else arms.met(learner, everyone)
        self._keep(subject, {"return": arm.returns, "retention": arm.read_last})
        for log in logs:
            self.log[subject] = log.rows(arm.readers)
        segment, segments = arm.readers.who.segment, len(arms.experiment.world.segments)
        for watch in watches:
            self._keep(subject, watch.sums)
            if arms.shard.is_first:
                self.jackknifed.setdefault(subject, []).extend(watch.jackknifed(segment, segments))
            if arms.is_charted:
                self._draw(subject, watch.charts())

    def _probe(self, probe: Probe) -> None:
        subject = probe.method.name
        self._keep(subject, {"sampled": np.ones(len(probe.sample.shard.readers))})
        for name, measurement in self._measurements.items():
            try:
                self._keep(subject, measurement.probe(probe))
            except MethodError as error:  # what was measured before stands
                self._keep(subject, {f"{name} failed": np.ones(1)})
                self.findings.append(failed(subject, error))
        self._draw(subject, probe.charts)

    def _log_watches(self, subject: str, learner: Cohort | None, watches: list[Watch]) -> "list[LogWatch]":
        if not self._arms.experiment.logged:
            return []
        from readerloop.bench.export import LogWatch

        return [LogWatch(self._arms, subject, learner, watches)]

    def _keep(self, subject: str, sums: dict[str, Floats]) -> None:
        """Sums from the first few readers count 0 for the rest."""
        for quantity, values in sums.items():
            self.values[subject, quantity] = padded = np.zeros(len(self._arms.shard.readers))
            padded[: len(values)] = values

    def _draw(self, subject: str, charts: list[tuple[str, Chart]]) -> None:
        for kind, chart in charts:
            self.charts.setdefault(kind, []).append(
                {"subject": subject, "scenario": self._arms.shard.scenario.name, **chart}
            )
