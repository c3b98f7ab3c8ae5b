from itertools import product

import numpy as np
import pytest

from readerloop import InputError
from readerloop.bench.arms import Arm, oracle, untouched
from readerloop.blocks import PlanBlock, absent
from readerloop.sim import wordings
from readerloop.sim.draws import Draws
from readerloop.sim.family import SPLITS, member_names, members
from readerloop.sim.readers import Readers
from readerloop.sim.scenarios import SCENARIOS
from readerloop.sim.serial import Serial
from readerloop.sim.world import Mechanisms, load_world, save_world
from readerloop.starter import example_story

STORY = example_story()
SERIAL = Serial(STORY, 12)
LURCHING = {"cost": 1.5, "tolerance": 0.15}


def simulated(world, readers=range(1000)):
    return Readers(world, SCENARIOS["explicit"], SERIAL, Draws.of(3, "explicit", readers))


def with_mechanisms(**mechanisms):
    return load_world().model_copy(update={"mechanisms": Mechanisms(**mechanisms)})


def read(world, swing=0.0):
    """The readers, and their reactions to chapters that swing so far around the defaults."""
    readers = simulated(world)
    plans = (SERIAL.layout.defaults(len(readers)) + swing * (-1) ** chapter for chapter in range(12))
    return readers, [readers.read(PlanBlock(axes, absent((2, len(readers))))) for axes in plans]


def mean(reactions, field):
    return np.mean([getattr(each, field) for each in reactions], axis=0)


def saying(reactions, templates):
    sentences = [template.format(late) for template, late in product(templates, wordings.OF_LATE)]
    comments = [comment for each in reactions for comment in each.feedback.comments]
    return [comment for comment in comments if any(sentence in comment for sentence in sentences)]


def test_the_splits_share_their_ways_but_no_combination():
    train, test = ([set(member.works.values()) for member in members(split)] for split in SPLITS)
    assert set.union(*test) - set.union(*train) == {"pleasure has axes that interact"}
    assert set.union(*train) < set.union(*test)
    assert not set.intersection(*train) | set.intersection(*test)
    assert min(len(one - other) for one, other in product(test, train)) >= 2
    assert [{member.world.held_out for member in members(split)} for split in SPLITS] == [{False}, {True}]


@pytest.mark.parametrize("name", [*member_names(), "family:train:100"])
def test_the_oracle_beats_no_update_in_every_member(name):
    start = Arm.start(simulated(load_world(name), range(100)))
    gain = start.fork().run(oracle).returns - start.run(untouched).returns
    assert gain.mean() > 5 * gain.std() / 10


def test_a_member_saves_and_loads_as_any_world(tmp_path):
    world = load_world("family:train:3")
    save_world(world, tmp_path / "member.json")
    assert world.mechanisms.lurching
    assert load_world(str(tmp_path / "member.json")) == world


@pytest.mark.parametrize("name", ["family:train", "family:train:0", "family:dev:1", "family:test:1" + "0" * 30])
def test_a_bad_name_says_how_members_are_named(name):
    with pytest.raises(InputError, match="Write family:train:N"):
        load_world(name)


def test_a_reader_meets_the_same_draws_in_any_shard():
    world = load_world("family:train:6")
    whole, part = (Arm.start(simulated(world, each)).run(oracle).returns for each in (range(60), range(40, 60)))
    assert whole[40:] == pytest.approx(part, abs=1e-6)


def test_members_tire_quit_and_press_buttons_as_they_are_described():
    for member in members("train"):
        readers, reactions = read(member.world)
        assert readers.mind.fatigue.any() == ("sameness tires" in member.works["variety"])
        assert (mean(reactions, "continued") == 1).all() == (member.works["quitting"] == "never quit")
        assert any(each.feedback.wants.any() for each in reactions) == ("button" in member.works["channel"])


def test_dwell_runs_as_it_is_described():
    expected = {"dwell rises with enjoyment": 1, "dwell says nothing": 0, "dwell falls with enjoyment": -1}
    for member in members("train"):
        readers = simulated(member.world)
        plans = (readers.truth().preferences, 1 - readers.truth().preferences)
        dwell = [readers.fork().read(PlanBlock(axes, absent((2, 1000)))).feedback.dwell_seconds for axes in plans]
        assert np.sign(np.log(dwell[0] / dwell[1]).mean()) == expected[member.works["dwell"]]


def test_lurching_costs_only_where_chapters_change():
    def cost(swing):
        worlds = load_world(), with_mechanisms(lurching=LURCHING)
        plain, jolted = (mean(read(world, swing)[1], "reward").mean() for world in worlds)
        return plain - jolted

    assert 0 == cost(0) < cost(0.03) < cost(0.1)


def test_readers_say_only_what_they_feel_and_in_many_ways():
    world = with_mechanisms(lurching=LURCHING, variety_remarks=0.5)
    (_, flat), (_, wild) = read(world), read(world, 0.2)
    assert min(len(set(saying(flat, wordings.SAMENESS))), len(set(saying(wild, wordings.LURCHING)))) > 50
    assert not saying(flat, wordings.LURCHING) + saying(wild, wordings.SAMENESS)
    assert not saying(read(load_world())[1], wordings.SAMENESS)


def test_readers_choose_what_to_speak_of_by_their_world():
    def shares(speaks_of):
        """Of buttons, those on the reader's most important axis, and on the one furthest from their ideal."""
        readers, reactions = read(with_mechanisms(speaks_of=speaks_of, button_share=1))
        pressed, everyone = sum(np.abs(each.feedback.wants) for each in reactions), np.arange(len(readers))
        axes = readers.who.importance.argmax(axis=0), np.abs(readers.who.ideal - SERIAL.layout.default).argmax(axis=0)
        return [pressed[axis, everyone].sum() / pressed.sum() for axis in axes]

    weighted, worst, any_axis, pet = map(shares, ("weighted", "worst", "any", "pet"))
    assert 1 == pet[0] > weighted[0] > any_axis[0] + 0.1
    assert worst[1] > weighted[1] > any_axis[1] + 0.05


def test_the_unhappy_speak_more_where_readers_vent():
    def ratio(world):
        readers, reactions = read(world)
        spoke = np.bincount(np.concatenate([each.feedback.commenters for each in reactions]), minlength=len(readers))
        unhappy = readers.mind.satisfaction < np.median(readers.mind.satisfaction)
        return spoke[unhappy].sum() / spoke[~unhappy].sum()

    assert ratio(with_mechanisms(venting=1)) > 1.5 * ratio(load_world())


def test_relative_stars_forget_who_is_well_served():
    def link(world):
        readers, reactions = read(world)
        return np.cov(readers.mind.satisfaction, mean(reactions[6:], "stars"))[0, 1]

    assert 0 < link(with_mechanisms(relative_stars=0.8)) < link(load_world()) / 2
