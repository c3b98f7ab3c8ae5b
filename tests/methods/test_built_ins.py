"""What is measured is what ships: each built-in's array form agrees with its ordinary members."""

from dataclasses import replace

import numpy as np
import pytest

from readerloop.bench.arms import Arms
from readerloop.bench.experiment import Experiment
from readerloop.methods.loading import BUILT_INS
from readerloop.sim.scenarios import SCENARIOS
from readerloop.sim.world import load_world
from readerloop.starter import example_story

REMINDER = BUILT_INS["reminder"]
EVERY_SCENARIO = [pytest.param(each, marks=() if each == "explicit" else pytest.mark.slow) for each in SCENARIOS]


@pytest.mark.parametrize("scenario", EVERY_SCENARIO)
@pytest.mark.parametrize("name", [name for name in BUILT_INS if name != "reminder"])
def test_the_array_form_gives_the_same_returns(name, scenario):
    experiment = Experiment(example_story(), load_world(), (SCENARIOS[scenario],), (), 12, 16, seed=2)
    arms = Arms.of(experiment, experiment.shards()[0])
    fast, plain = (
        arms.met(arms.instance(method, "met")).returns
        for method in (BUILT_INS[name], replace(BUILT_INS[name], arrays=None))
    )
    assert np.allclose(fast, plain, atol=2e-3)


def test_the_reminder_s_array_form_has_the_same_prompts():
    experiment = Experiment(example_story(), load_world(), (SCENARIOS["retraction"],), (), 12, 16, seed=2)
    arms = Arms.of(experiment, experiment.shards()[0])
    fast, plain = (arms.taught(each, "met") for each in (REMINDER, replace(REMINDER, arrays=None)))
    prompts = zip(fast.state(5, 0).briefs(), plain.replies(plain.method.prompt, 5, 0), strict=True)
    commented = [(brief.prompt, prompt) for brief, prompt in prompts if brief.prompt]
    assert commented
    assert all(set(brief.splitlines()) <= set(prompt.splitlines()) for brief, prompt in commented)
