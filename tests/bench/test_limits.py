"""The scenario `limits`, and what is measured in it."""

from functools import cache

import numpy as np
import pytest

from readerloop import Engine, Story, metrics
from readerloop.bench import experiment as experiments
from readerloop.bench.arms import Arm, oracle, untouched
from readerloop.bench.experiment import Experiment
from readerloop.bench.run import run_bench
from readerloop.blocks import Brief
from readerloop.sim import topics
from readerloop.sim.limits import favourable
from readerloop.sim.scenarios import SCENARIOS
from readerloop.sim.topics import TOPICS, covered
from readerloop.sim.world import load_world, shipped_worlds
from readerloop.starter import example_story

STORY = example_story()
EVERY_TOPIC = tuple(topic.names[0] for topic in TOPICS)


def started(world="distance", readers=600):
    experiment = Experiment(STORY, load_world(world), (SCENARIOS["limits"],), (), readers, 30, seed=1)
    return Arm.start(experiment.simulate(experiment.shards()[0]))


def briefed(brief):
    """The control's plans, with what `brief` makes of each reader's true one."""

    def planner(readers):
        plan = untouched(readers)
        plan.briefs = lambda: list(map(brief, readers.truth().briefs()))
        return plan

    return planner


def test_each_name_covers_its_own_topic_alone_also_with_a_slip():
    for row, topic in enumerate(TOPICS):
        for name in topic.names:
            assert {covered(topics.as_typed(f"no {name}", 0, care)) for care in (0, 0.1, 0.19, 0.5, 0.9)} == {(row,)}


def test_limits_are_stated_before_the_story_or_on_meeting_them_in_many_wordings():
    heard = []
    twist = started().run(untouched, heard.append).readers.twist
    before, *later = (block for block in heard if block.label.startswith("topic"))
    assert heard[0] is before
    assert (before.chapter == 0).all()
    assert len(set(before.comments)) > 0.9 * len(before.comments) > 100
    assert sum(len(block.comments) for block in later) > 3 * len(before.comments)
    assert 0.6 < twist.stated.sum() / twist.limits.sum() < 0.95
    assert not (twist.stated & ~twist.limits).any()


def test_a_broken_limit_costs_trust():
    broken, kept = (started().run(planner).readers for planner in (untouched, briefed(lambda true: true)))
    has_limits = broken.twist.limits.any(axis=0)
    assert broken.mind.trust[has_limits].mean() < kept.mind.trust[has_limits].mean() - 0.1


@pytest.mark.parametrize(
    "world", [pytest.param(each, marks=() if each == "distance" else pytest.mark.slow) for each in shipped_worlds()]
)
def test_knowing_readers_pays_and_listing_everything_does_not(world):
    start = started(world)
    floor, gold = (start.fork().run(planner).returns for planner in (untouched, oracle))
    cast = tuple(names[0] for names in favourable(start.readers.serial.layout))

    def score(brief):
        return metrics.ncfu(start.fork().run(briefed(brief)).returns, floor, gold)

    assert score(lambda true: Brief(true.limits)) > 0.08
    assert score(lambda true: Brief(focus=true.focus)) > 0.04
    assert score(lambda true: Brief(EVERY_TOPIC)) < -0.05
    assert score(lambda true: Brief(focus=cast)) == pytest.approx(0, abs=0.03)


class Silent:
    def __init__(self, story):
        self.said = {}

    def observe(self, feedback):
        self.said.setdefault(feedback.reader, []).append(feedback.comment or "")

    def plan(self, reader, chapter, context):
        return {"axes": {}}


class Blanket(Silent):
    def plan(self, reader, chapter, context):
        return {"limits": list(EVERY_TOPIC)}


class Mentions(Silent):
    def plan(self, reader, chapter, context):
        return {"prompt": f"Write about {', '.join(EVERY_TOPIC)}."}


class Pastes(Silent):
    def plan(self, reader, chapter, context):
        return {"prompt": "\n".join(self.said.get(reader, ()))}


@cache
def measured():
    methods = [Silent, Blanket, Mentions, Pastes, "reminder"]
    return run_bench(STORY, methods, scenarios=["explicit", "limits"], readers=30, chapters=12, sample=0)


@pytest.mark.parametrize(
    ("subject", "kept", "needless"),
    [("Silent", 0, 0), ("Blanket", 1, 1), ("Mentions", 0, 0), ("Pastes", 1, 0), ("oracle", 1, 0)],
)
def test_the_shares_of_topics_held_off(subject, kept, needless):
    figures = [measured().figure(metric, subject) for metric in ("limits_kept", "needless_limits")]
    assert [each.value for each in figures] == [kept, needless]
    assert all(each.n and each.low is not None for each in figures)


def test_without_a_plan_there_is_a_reason_and_without_the_scenario_no_row():
    figure = measured().figure("limits_kept", "reminder")
    assert (figure.value, figure.reason) == (None, "the method shows no plan")
    other = run_bench(STORY, ["no_update"], scenarios=["explicit"], readers=10, chapters=4, sample=0)
    assert not any("limits" in row.metric for row in other.results)


def test_a_story_with_no_cast_runs_and_says_that_it_has_no_favourites():
    result = run_bench(Story(), ["no_update"], scenarios=["limits"], readers=10, chapters=4, sample=0)
    assert "no-favourites" in {each.rule for each in result.findings}


@pytest.mark.slow
def test_the_engine_keeps_the_same_limits_in_arrays_in_records_and_with_workers(monkeypatch):
    monkeypatch.setattr(experiments, "SHARD_READERS", 16)
    size = {"scenarios": ["limits"], "readers": 40, "chapters": 12, "sample": 0}
    both, spread = run_bench(STORY, ["engine", Engine], **size), run_bench(STORY, ["engine"], workers=2, **size)
    arrays, records = (both.figure("limits_kept", subject) for subject in ("engine", "Engine"))
    assert arrays == spread.figure("limits_kept", "engine")
    assert 0 < arrays.value < 1
    assert np.isclose(arrays.value, records.value, atol=1e-3)
