"""Run every arm, probe and replay on one shard of readers."""

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from readerloop.bench.arms import Arms, Chart, Watch, oracle
from readerloop.bench.experiment import FURTHER_ARMS, ORACLE, Experiment, Shard
from readerloop.bench.findings import failed, passed_over
from readerloop.bench.measures import Probe, measurements_for
from readerloop.bench.secret_readers import well_served
from readerloop.bench.summary import CONTROL, Key, Summary
from readerloop.bench.training_log import log_when_needed
from readerloop.bench.unread import PROMPT_ONLY, WITHOUT_READING, tallies, unread_finding
from readerloop.blocks import Floats
from readerloop.core.results import Finding
from readerloop.methods.calls import MethodError
from readerloop.methods.cohort import Cohort, RecordCohort
from readerloop.methods.loading import Method
from readerloop.methods.prompt_reading import UnreadError
from readerloop.metrics.intervals import Jackknifed

if TYPE_CHECKING:
    from readerloop.bench.export import LogWatch


def run_shard(experiment: Experiment, shard: Shard, skip: Collection[str] = ()) -> Summary:
    """`skip` names methods that have already failed."""
    arms = Arms.of(experiment, shard)
    run, failures = _ShardRun(arms), {}
    run.controls()
    shared_log = log_when_needed(experiment, shard.scenario)  # for the built-ins: another method might change it
    with redirect_stdout(sys.stderr):  # what a method prints must not end up in the report
        for name in experiment.methods:
            if name not in skip:
                try:
                    method = experiment.load(name)
                    log = shared_log if method.arrays else log_when_needed(experiment, shard.scenario)
                    run.method(replace(method, training=log))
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
        taken = measurements_for(arms.experiment)
        self._measurements = {name: each for name, each in taken.items() if name not in arms.experiment.left_out}
        self.values: dict[Key, Floats] = {}
        self.jackknifed: dict[str, list[Jackknifed]] = {}
        self.findings: list[Finding] = []
        self._unread: set[str] = set()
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
        if isinstance(learner, RecordCohort):
            self.findings += passed_over(name, learner, arms.shard.scenario)
        with self._reading(name):
            if isinstance(learner, RecordCohort) and learner.is_prompt_only:
                self._meet_by_prompt(name, learner)
            else:
                self._meet(name, learner)
            if arms.may_ask(members):
                self._keep(name, {"unasked": arms.unasked(method).returns})
            if not arms.experiment.leaderboard_only and FURTHER_ARMS not in arms.experiment.left_out:
                self._in_depth(method, members)
        if arms.shard.is_first and arms.experiment.sample:
            self._probe(Probe(method, members, arms, self.findings))
        if not method.arrays and name not in self._unread:
            with self._reading(name):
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
        """The arms in which the method hears nothing or only the opening."""
        arms, name = self._arms, method.name
        self._keep(name, {"blind": arms.blind(method).returns})
        if "state" in members:
            self._keep(name, {"update": arms.updated(method).returns})

    @contextmanager
    def _reading(self, subject: str) -> Iterator[None]:
        try:
            yield
        except UnreadError as error:
            self._unread.add(subject)
            self.findings.append(unread_finding(subject, str(error)))

    def _meet_by_prompt(self, subject: str, learner: RecordCohort) -> None:
        serial = self._arms.fresh.readers.serial
        for chapter in range(1, serial.chapters + 1):  # before any feedback, which might reach every reader's prompt
            learner.untouched(chapter, serial.context[chapter])
        self._meet(subject, learner)
        self._keep(subject, tallies(learner.prompts))
        source = "as a chat model read them" if self._arms.experiment.reader else "that it states"
        source = "that `steering` gives" if "steering" in learner.members else source
        message = f"It gives only a prompt, so the reference planner planned from the levels {source}."
        self.findings.append(Finding(subject=subject, rule=PROMPT_ONLY, severity="note", message=message))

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
            if subject in self._unread and name not in WITHOUT_READING:
                continue
            try:
                with self._reading(subject):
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
