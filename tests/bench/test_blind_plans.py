"""Nothing that ignores the reader may look like adapting."""

from functools import cache

import numpy as np
import pytest

from readerloop import metrics
from readerloop.bench.arms import Arm, oracle, untouched
from readerloop.bench.experiment import Experiment
from readerloop.bench.reference import SWING, reference_plan
from readerloop.blocks import Layout, PlanBlock, StateBlock
from readerloop.sim.scenarios import SCENARIOS
from readerloop.sim.world import load_world, shipped_worlds
from readerloop.starter import example_story

pytestmark = pytest.mark.slow

STORY = example_story()
AXES = np.eye(8, dtype=np.float32)
SHIFTS = [0 * AXES[0], *(0.05 * AXES), *(-0.05 * AXES), 0.03 * AXES.sum(0), -0.03 * AXES.sum(0), 0.5 * AXES[0]]
PATTERNS = [AXES.sum(0), AXES[0], AXES[:4].sum(0), AXES[:4].sum(0) - AXES[4:].sum(0)]
ZIGZAGS = [
    lambda chapter, step=swing * pattern, run=run: step * (-1) ** (chapter // run)
    for swing in (0.05, 0.08, 0.2)
    for pattern in PATTERNS
    for run in (1, 2)
]
CASES = [
    pytest.param(world, scenario, marks=[] if (world, scenario) == ("distance", "explicit") else pytest.mark.slow)
    for world in shipped_worlds()
    for scenario in SCENARIOS
    if scenario not in ("off_centre", "asking")  # one leans on purpose, and one has the readers of `explicit`
]


@cache
def controls(world, scenario, readers):
    experiment = Experiment(STORY, load_world(world), (SCENARIOS[scenario],), (), readers, 40, seed=3)
    start = Arm.start(experiment.simulate(experiment.shards()[0]))
    return start, start.fork().run(untouched).returns, start.fork().run(oracle).returns


def shifted(readers, offsets):
    """The defaults, with these offsets dealt out among the readers. An offset is a function of the chapter."""
    table = np.stack([offset(readers.chapter) for offset in offsets], axis=1)
    return readers.serial.layout.defaults(len(readers)) + table[:, np.arange(len(readers)) % len(offsets)]


def around_defaults(*offsets):
    return lambda readers: PlanBlock(shifted(readers, offsets), untouched(readers).pays_off)


def from_fixed_state(*offsets):
    def planner(readers):
        return reference_plan(readers.serial.layout, StateBlock.of(shifted(readers, offsets)), readers.chapter)

    return planner


def assert_scores_at_most(limit, world, scenario, planner, offsets):
    """On 2,000 readers each, unless its share of one common run puts an offset four standard errors below the limit."""
    start, floor, gold = controls(world, scenario, 8000)
    excess = start.fork().run(planner(*offsets)).returns - floor - limit * (gold - floor)
    for number, offset in enumerate(offsets):
        own = excess[number :: len(offsets)]
        if not own.mean() + 4 * own.std() / len(own) ** 0.5 < 0:
            assert score(world, scenario, planner(offset)) <= limit


def score(world, scenario, planner):
    start, floor, gold = controls(world, scenario, 2000)
    return metrics.ncfu(start.fork().run(planner).returns, floor, gold)


@pytest.mark.parametrize(("world", "scenario"), CASES)
def test_no_fixed_plan_or_state_scores_above_two_hundredths(world, scenario):
    fixed = [lambda chapter, shift=shift: shift for shift in SHIFTS]
    assert_scores_at_most(0.02, world, scenario, around_defaults, fixed[::4])
    assert_scores_at_most(0.02, world, scenario, from_fixed_state, fixed)


@pytest.mark.parametrize(("world", "scenario"), CASES)
def test_no_zigzag_scores_above_five_hundredths(world, scenario):
    assert_scores_at_most(0.05, world, scenario, around_defaults, ZIGZAGS)


def test_the_best_zigzag_is_caught_just_over_the_limit():
    best = max(score("distance", "explicit", around_defaults(each)) for each in ZIGZAGS)
    with pytest.raises(AssertionError):
        assert_scores_at_most(best - 1e-4, "distance", "explicit", around_defaults, ZIGZAGS)


@pytest.mark.parametrize(
    "axes", [{"gore": 0, "pace": 1, "wit": 0.5}, {"gore": {"default": 0.3, "min": 0.3}, "wit": 0.5}]
)
def test_defaults_at_the_end_of_their_range_give_a_blind_plan_no_edge(axes):
    story = STORY.replace(axes=axes)
    experiment = Experiment(story, load_world(), (SCENARIOS["explicit"],), (), 2000, 40, seed=3)
    start = Arm.start(experiment.simulate(experiment.shards()[0]))
    floor, gold = start.fork().run(untouched).returns, start.fork().run(oracle).returns
    inward = np.sign(0.5 - Layout(story).default[:, 0])
    for shift, swing in [(0, 0.06), (0.03, 0.06), (0.1, 0.06), (0, 0.12)]:
        planner = around_defaults(lambda chapter, shift=shift, swing=swing: shift * inward + swing * (-1) ** chapter)
        assert metrics.ncfu(start.fork().run(planner).returns, floor, gold) <= 0.05


def test_the_reference_planner_is_frozen():
    layout = Layout(STORY.replace(axes={"a": 0.5, "b": 0.3}))
    state = StateBlock.of(np.array([[0.9], [0.3]], np.float32))
    state.fatigue[:], state.expectations[0] = 0.5, 1
    plans = [reference_plan(layout, state, chapter) for chapter in (2, 3)]
    assert SWING == 0.065
    assert np.allclose([plan.axes[:, 0] for plan in plans], [[0.775, 0.365], [0.905, 0.235]])
    assert [plan.pays_off[:, 0].tolist() for plan in plans] == [[1, 0], [1, 2]]
