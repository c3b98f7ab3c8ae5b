"""Each scenario holds the difficulty that it names."""

from functools import cache

import numpy as np
import pytest

from readerloop.bench.arms import Arm, oracle, untouched
from readerloop.bench.experiment import Experiment
from readerloop.blocks import NONE, FeedbackBlock, PlanBlock, Withdrawal, absent
from readerloop.sim.scenarios import DEFAULT_SCENARIOS, SCENARIOS
from readerloop.sim.world import load_world
from readerloop.starter import example_story

STORY = example_story()


def simulated(name):
    experiment = Experiment(STORY, load_world(), (SCENARIOS[name],), (), 1500, 30, seed=4)
    return experiment.simulate(experiment.shards()[0])


@cache
def played(name):
    """For each chapter without adapting, the ideal before it and the reaction to it."""
    readers = simulated(name)
    return [(readers.truth().preferences, readers.read(untouched(readers))) for _ in range(30)]


def blocks(name, label=""):
    deliveries = [(chapter, each) for chapter, (_, r) in enumerate(played(name), 1) for each in r.deliveries]
    return [(chapter, b) for chapter, b in deliveries if isinstance(b, FeedbackBlock) and b.label.startswith(label)]


def test_twelve_run_by_default():
    assert (len(DEFAULT_SCENARIOS), SCENARIOS.keys() - DEFAULT_SCENARIOS) == (12, {"asking", "limits", "off_centre"})


@pytest.mark.parametrize("name", SCENARIOS)
def test_feedback_stays_within_what_an_app_can_ask_for_and_is_about_the_past(name):
    remarks = sum(len(block.commenters) + block.wants.any(axis=0).sum() for _, block in blocks(name))
    ratings = sum(np.isfinite(block.rating).sum() for _, block in blocks(name))
    assert remarks / (1500 * 30) <= 0.15
    assert ratings / (1500 * 30) <= 0.3
    assert all((block.chapter <= chapter).all() for chapter, block in blocks(name))
    assert all(block.present[block.commenters].all() for _, block in blocks(name))


@pytest.mark.parametrize("name", sorted(SCENARIOS.keys() - {"off_centre"}))
def test_readers_centre_on_the_defaults(name):
    ideals = np.mean([ideal for ideal, _ in played(name)], axis=(0, 2))
    assert ideals == pytest.approx(list(STORY.axes.values()), abs=0.02)


def test_sarcasm_is_only_in_its_scenario():
    def mocks(name):
        return sum("/s" in comment for _, block in blocks(name) for comment in block.comments)

    assert mocks("sarcasm") > 20 > mocks("explicit") == 0


def test_a_scoped_wish_is_for_the_context_just_read_and_may_be_in_words_alone():
    scoped = [(block.scope[block.scope != NONE], block.context[0]) for _, block in blocks("scoped")]
    assert sum(len(scopes) for scopes, _ in scoped) > 200
    assert all((scopes == context).all() for scopes, context in scoped)
    assert any(
        "chapters," in comment and block.scope[reader] == NONE
        for _, block in blocks("scoped")
        for reader, comment in zip(block.commenters, block.comments, strict=True)
    )


def test_a_mood_lasts_exactly_as_long_as_the_reader_says():
    chapter, mood = blocks("temporary", "mood")[4]
    base = simulated("temporary").twist.ideals
    contexts = simulated("temporary").serial.context
    movable = np.abs(base - 0.5).max(axis=0) < 0.35  # a mood cannot push a taste past the end of its range
    for axis, reader in np.argwhere(mood.wants * movable)[:20]:
        shifted = [
            played("temporary")[later - 1][0][axis, reader] != base[contexts[later], axis, reader]
            for later in range(chapter + 1, chapter + 8)
        ]
        assert shifted == [step < mood.ttl_chapters[reader] for step in range(7)]


def test_slips_point_away_from_the_ideal_and_are_all_taken_back():
    withdrawn = [each.label for _, r in played("retraction") for each in r.deliveries if isinstance(each, Withdrawal)]
    for chapter, slip in blocks("retraction", "slip")[:-2]:
        gap = played("retraction")[chapter - 1][0] - slip.axes
        assert (gap * slip.wants <= 0).all()
        assert withdrawn.count(slip.label) == 1


def test_delayed_feedback_arrives_late_and_whole():
    assert not any(block.comments or np.isfinite(block.rating).any() for _, block in blocks("delayed", "c"))
    said = played("delayed")[4][1].feedback
    arrived = [
        (reader, comment, chapter - 5)
        for chapter, block in blocks("delayed", "late")
        for reader, comment in zip(block.commenters, block.comments, strict=True)
        if block.chapter[reader] == 5
    ]
    assert sorted(each[:2] for each in arrived) == list(zip(said.commenters, said.comments, strict=True))
    assert {lag for _, _, lag in arrived} == {2, 3, 4, 5, 6}


def test_a_favourite_served_every_time_wears_out():
    worn, fresh = (
        Arm.start(simulated(name)).run(oracle).readers.mind.fatigue.mean() for name in ("fatigue", "explicit")
    )
    assert worn > fresh + 0.2


def test_tastes_change_only_in_drift():
    def changed(name):
        return (np.abs(played(name)[0][0] - played(name)[-1][0]) > 0.25).mean()

    assert changed("drift") > 0.1 > 0.01 > changed("explicit")


def test_more_threads_can_be_awaited_than_a_chapter_pays_off():
    readers = simulated("expectations")
    Arm.start(readers).run(untouched, until=4)
    assert (readers.mind.waiting.sum(axis=0) > 2).mean() > 0.25


def test_the_crowd_has_two_opposed_camps():
    assert np.abs(np.corrcoef(played("crowd")[0][0])).min() > 0.4


def test_readers_would_reward_breaking_canon():
    def obliging(readers):
        plan = untouched(readers)
        return PlanBlock(plan.axes, plan.pays_off, absent(len(readers)) + 1 + readers.serial.layout.dead_by(1)[0])

    assert any("Burgl" in comment for _, block in blocks("canon_pressure") for comment in block.comments)
    faithful, faithless = (Arm.start(simulated("canon_pressure")).run(p).returns.mean() for p in (untouched, obliging))
    assert faithless > faithful
