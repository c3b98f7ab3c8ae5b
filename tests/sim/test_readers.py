from functools import cache

import numpy as np
import pytest

from readerloop import Story, metrics
from readerloop.bench.arms import Arm, oracle, untouched
from readerloop.blocks import PlanBlock, absent
from readerloop.sim.draws import Draws
from readerloop.sim.readers import Readers
from readerloop.sim.scenarios import SCENARIOS
from readerloop.sim.serial import Serial
from readerloop.sim.world import load_world, shipped_worlds
from readerloop.starter import example_story

STORY = example_story()


def simulated(scenario="explicit", world="distance", readers=range(3000), story=STORY):
    return Readers(load_world(world), SCENARIOS[scenario], Serial(story, 40), Draws.of(5, scenario, readers))


@cache
def unadapted(scenario, world="distance"):
    """Forty reactions, and who was there to read each chapter when quits are drawn."""
    readers = simulated(scenario, world, range(12_000))
    reactions = [readers.read(untouched(readers)) for _ in range(40)]
    there = np.cumprod([np.ones(len(readers), bool)] + [each.continued for each in reactions[:-1]], axis=0) > 0
    return reactions, there


def stacked(reactions, field):
    return np.array([getattr(each.feedback, field) for each in reactions])


def remark_rate(reactions, there):
    spoke = stacked(reactions, "wants").any(axis=1)
    for row, each in zip(spoke, reactions, strict=True):
        row[each.feedback.commenters] = True
    return spoke[there].mean()


@pytest.mark.parametrize("world", shipped_worlds())
def test_implicit_matches_the_figures_from_real_readers(world):
    reactions, there = unadapted("implicit", world)
    kept = there.mean(axis=1)
    assert kept[[1, 9, 19]] == pytest.approx([0.75, 0.53, 0.41], abs=0.02)
    assert (kept[39] / kept[4]) ** (1 / 35) == pytest.approx(0.98, abs=0.005)
    assert kept[39] / kept[29] > kept[19] / kept[9]
    assert 0.0005 <= remark_rate(reactions, there) <= 0.0035
    assert 0.015 <= np.isfinite(stacked(reactions, "rating"))[there].mean() <= 0.064
    assert np.array([each.skimmed for each in reactions])[there].mean() == pytest.approx(0.47, abs=0.02)


def test_reading_speed_matches_real_readers():
    reactions, _ = unadapted("implicit")
    speed = np.log(stacked(reactions, "words") * 60 / stacked(reactions, "dwell_seconds"))
    reads = np.ma.masked_array(speed, [each.skimmed for each in reactions])
    reads = reads[:, reads.count(axis=0) >= 10]
    assert np.exp(np.median(reads.mean(axis=0).data)) == pytest.approx(257, rel=0.02)
    assert reads.mean(axis=0).std() == pytest.approx(0.42, abs=0.02)
    assert np.sqrt(reads.var(axis=0, ddof=1).mean()) == pytest.approx(0.27, abs=0.01)


def test_explicit_stays_within_what_an_app_can_ask_for():
    reactions, there = unadapted("explicit")
    assert 0.1 < remark_rate(reactions, there) <= 0.15
    assert 0.25 < np.isfinite(stacked(reactions, "rating"))[there].mean() <= 0.3


def test_comments_are_varied_text():
    reactions, _ = unadapted("explicit")
    assert len({comment for each in reactions for comment in each.feedback.comments}) > 3000


def test_buttons_mostly_point_toward_the_ideal_but_not_always():
    readers = simulated()
    plan = untouched(readers)
    gap = readers.truth().preferences - plan.axes
    wants = readers.read(plan).feedback.wants
    assert 0.9 < (np.sign(gap) == wants)[wants != 0].mean() < 1


def test_the_expected_return_is_the_mean_of_drawn_returns():
    readers = simulated(readers=range(20_000))
    expected = Arm.start(readers.fork()).run(untouched).returns.mean()
    there, rows = np.ones(len(readers)), []
    for _ in range(40):
        each = readers.read(untouched(readers))
        drawn = [(each.stars - 1) / 4, each.continued, each.feedback.reread, each.feedback.fast_swipe]
        rows.append(np.array([*drawn, readers.mind.fatigue]) * there)
        there = there * each.continued
    assert metrics.dynamic_return(*np.hstack(rows)) == pytest.approx(expected, abs=0.012)


def test_a_reader_reacts_the_same_in_any_block():
    whole = Arm.start(simulated(readers=range(300))).run(oracle).returns
    part = Arm.start(simulated(readers=range(100, 150))).run(oracle).returns
    assert np.array_equal(whole[100:150], part)


def test_a_fork_shares_the_noise_and_nothing_else():
    readers = simulated()
    twin = readers.fork()
    Arm.start(readers.fork()).run(oracle)
    assert np.array_equal(Arm.start(readers).run(untouched).returns, Arm.start(twin).run(untouched).returns)


def test_sameness_builds_fatigue():
    varied = Arm.start(simulated()).run(untouched).readers
    constant = Arm.start(simulated()).run(lambda r: PlanBlock(r.serial.layout.defaults(len(r)), untouched(r).pays_off))
    assert constant.readers.mind.fatigue.mean() > 0.9
    assert varied.mind.fatigue.mean() < 0.2


def test_ignored_requests_and_broken_promises_cost_trust():
    def trust(planner, scenario="explicit"):
        return Arm.start(simulated(scenario)).run(planner).readers.mind.trust.mean()

    assert trust(untouched) < trust(untouched, "implicit") - 0.05
    assert trust(untouched) < trust(oracle) - 0.05
    assert trust(lambda r: PlanBlock(untouched(r).axes, absent((2, len(r))))) < trust(untouched) - 0.1


def test_readers_speak_of_a_story_s_own_axes_in_its_own_words():
    readers = simulated(story=Story(axes={"sea_lore": {"default": 0.4, "more": ["salty"], "less": ["dry"]}}))
    text = " ".join(comment for _ in range(5) for comment in readers.read(untouched(readers)).feedback.comments)
    assert all(word in text for word in ("sea lore", "salty", "dry"))
    assert "romance" not in text
