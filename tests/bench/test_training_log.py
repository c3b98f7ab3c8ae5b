import numpy as np
import pytest

from readerloop import run_bench
from readerloop.bench.arms import Arms, as_met
from readerloop.bench.experiment import Experiment, Shard
from readerloop.bench.training_log import training_log
from readerloop.engine.model.settings import EngineSettings
from readerloop.engine.training.crowd import SIGNALS, Crowd
from readerloop.engine.training.fitting import train
from readerloop.methods.loading import BUILT_INS
from readerloop.sim.scenarios import SCENARIOS
from readerloop.sim.world import load_world
from readerloop.starter import example_story

OFF_CENTRE = SCENARIOS["off_centre"]


def experiment(seed=0):
    return Experiment(example_story(), load_world(), (OFF_CENTRE,), (), 10, None, seed)


def test_the_lean_is_the_seeds_and_the_same_in_every_shard():
    def centre(seed, start):
        readers = experiment(seed).simulate(Shard(OFF_CENTRE, range(start, start + 2000)))
        return readers.twist.ideals.mean(axis=(0, 2))

    assert centre(0, 0) == pytest.approx(centre(0, 1 << 40), abs=0.03)
    assert np.abs(centre(0, 0) - centre(1, 0)).max() > 0.1


def test_the_centre_is_found_in_the_log_of_an_engine_that_adapted():
    arms = Arms.of(experiment(), Shard(OFF_CENTRE, range(400)))
    layout, learner, blocks = arms.layout, arms.instance(BUILT_INS["engine"], "met"), []
    arms.fresh.fork().run(as_met(learner), lambda block: (blocks.append(block), learner.take(block)), until=25)
    reader, chapter = np.indices((400, 25)).reshape(2, -1)
    parts = [[block.axes, [getattr(block, name) for name in SIGNALS], block.wants] for block in blocks]
    columns = (np.stack(each, axis=-1).reshape(-1, len(reader)) for each in zip(*parts, strict=True))
    prior = train(Crowd(reader, chapter + 1, *columns), layout, EngineSettings()).prior
    found, true = np.array([each.centre for each in prior.axes.values()]), arms.fresh.readers.twist.ideals.mean((0, 2))
    assert np.square(found - true).sum() < 0.25 * np.square(layout.default[:, 0] - true).sum()


def test_the_log_ends_where_a_reader_quits():
    left = set()
    for event in training_log(experiment(), OFF_CENTRE):
        assert event.reader not in left
        if not event.continued:
            left.add(event.reader)
    assert len(left) > 200


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scenario", "everywhere", "times"), [("off_centre", False, 1), ("explicit", False, 0), ("explicit", True, 1)]
)
def test_each_instance_is_trained_once_on_other_readers_before_any_call(scenario, everywhere, times):
    seen = set()

    class Counting:
        def __init__(self, story):
            self.times, self.others = 0, set()

        def train(self, events):
            self.times += 1
            self.others = {event.reader for event in events}

        def observe(self, feedback):
            seen.add((self.times, feedback.reader in self.others))

        def state(self, reader, chapter, context):
            seen.add((self.times, reader in self.others))
            return {"preferences": {}}

    result = run_bench([Counting], scenario=scenario, train=everywhere, readers=4, chapters=4, sample=1)
    assert seen == {(times, False)}
    assert ("training_log" in result.settings["scenarios"][scenario]) == bool(times)


@pytest.mark.slow
def test_what_a_method_learns_from_the_log_is_no_leak_and_no_cause_for_suspicion():
    result = run_bench(["moving_average"], scenario="off_centre", readers=300, chapters=12, sample=2)
    assert result.figure("ncfu_blind", "moving_average").low > 0.05
    assert result.figure("contamination_leakage", "moving_average").value == 0
    assert result.figure("behavioral_scar_rate", "moving_average").value == 0
    assert [each.severity for each in result.findings if each.rule == "ncfu_blind"] == ["note"]


def test_the_built_ins_of_a_shard_share_one_log(monkeypatch):
    made = []
    monkeypatch.setattr("readerloop.bench.training_log.training_log", lambda *place: made.append(place) or ())
    monkeypatch.setattr("readerloop.methods.built_in.BuiltIn.train", lambda self, events: None)
    run_bench(["step_rule", "moving_average"], scenario="off_centre", readers=2, chapters=2, sample=0)
    assert len(made) == 1
