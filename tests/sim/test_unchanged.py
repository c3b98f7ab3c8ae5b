"""Saved runs compare with new ones only while the shipped worlds give the draws that they were released with."""

from hashlib import sha256

import numpy as np
import pytest

from readerloop.bench.arms import Arm, oracle
from readerloop.sim.draws import Draws
from readerloop.sim.readers import Readers
from readerloop.sim.scenarios import SCENARIOS
from readerloop.sim.serial import Serial
from readerloop.sim.world import load_world
from readerloop.starter import example_story


def outcome(world, scenario):
    readers = Readers(world, SCENARIOS[scenario], Serial(example_story(), 12), Draws.of(0, scenario, range(100)))
    heard = []
    returns = Arm.start(readers).run(oracle, heard.append).returns
    said = [(list(each.comments), each.wants.tolist(), np.nan_to_num(each.rating).tolist()) for each in heard]
    dwell = np.mean([np.log(each.dwell_seconds) for each in heard])
    return sha256(repr(said).encode()).hexdigest()[:12], float(returns.mean()), float(dwell)


@pytest.mark.parametrize(
    ("name", "digest", "scenario", "said", "earned", "log_dwell"),
    [
        ("distance", "80e74095c59d735b", "explicit", "90758ffc2dac", 1.141267, 5.84835),
        ("distance", "80e74095c59d735b", "fatigue", "f5f3c251eaa9", 1.14828, 5.84415),
        ("deal_breaker", "5e224d6cebc3aa8e", "sarcasm", "abf6f41f8b10", 1.181645, 5.88679),
        ("interacting", "7ac1c09f5fad33c0", "scoped", "0cb4f74cce95", 1.105755, 5.76434),
    ],
)
def test_a_shipped_world_keeps_its_digest_and_its_draws(name, digest, scenario, said, earned, log_dwell):
    world = load_world(name)
    assert world.digest == digest
    assert outcome(world, scenario) == (said, pytest.approx(earned, abs=1e-5), pytest.approx(log_dwell, abs=1e-4))
