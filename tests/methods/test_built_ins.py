"""What is measured is what ships: each built-in's array form agrees with its ordinary members."""

from dataclasses import replace

import numpy as np
import pytest

from readerloop import Story
from readerloop.bench.experiment import Experiment
from readerloop.bench.shard import Start
from readerloop.blocks import Layout
from readerloop.methods.loading import BUILT_INS
from readerloop.methods.prompt_reading import PromptReader
from readerloop.sim.scenarios import SCENARIOS
from readerloop.sim.world import load_world
from readerloop.starter import example_story


@pytest.mark.parametrize("scenario", SCENARIOS)
@pytest.mark.parametrize("name", BUILT_INS)
def test_the_array_form_gives_the_same_returns(name, scenario):
    experiment = Experiment(example_story(), load_world(), (SCENARIOS[scenario],), (), 12, 16, seed=2)
    start = Start.of(experiment, experiment.shards()[0])
    fast, plain = (
        start.met(start.instance(method, "met")).returns
        for method in (BUILT_INS[name], replace(BUILT_INS[name], arrays=None))
    )
    assert np.allclose(fast, plain, atol=2e-3)


def test_steering_is_read_out_of_a_prompt():
    layout = Layout(Story(contexts=["court", "sea"], threads=[{"id": "letter"}]))
    prompts = [
        "Write chapter 4.",
        'The reader wants more action and less romance.\n- "What about the letter?"\n- Less dialogue at court',
        '{"pace": 0.8}',
    ]
    state = PromptReader(layout).state(prompts, layout.context_row["sea"])
    assert np.sign(state.preferences.T - 0.5).tolist() == [[0] * 8, [0, 1, -1, *[0] * 5], [1, *[0] * 7]]
    assert state.expectations[0].tolist() == [-1, 0, -1]
