"""What is measured is what ships: each built-in's array form agrees with its ordinary members."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from readerloop import Engine, Story
from readerloop.bench.arms import Arms
from readerloop.bench.experiment import Experiment
from readerloop.blocks import Layout
from readerloop.methods.loading import BUILT_INS, Method
from readerloop.methods.prompt_reading import PromptReader
from readerloop.sim.scenarios import SCENARIOS
from readerloop.sim.world import load_world
from readerloop.starter import example_story

EVERY_SCENARIO = [pytest.param(each, marks=() if each == "explicit" else pytest.mark.slow) for each in SCENARIOS]


@pytest.mark.parametrize("scenario", EVERY_SCENARIO)
@pytest.mark.parametrize("name", BUILT_INS)
def test_the_array_form_gives_the_same_returns(name, scenario):
    experiment = Experiment(example_story(), load_world(), (SCENARIOS[scenario],), (), 12, 16, seed=2)
    arms = Arms.of(experiment, experiment.shards()[0])
    fast, plain = (
        arms.met(arms.instance(method, "met")).returns
        for method in (BUILT_INS[name], replace(BUILT_INS[name], arrays=None))
    )
    assert np.allclose(fast, plain, atol=2e-3)


@pytest.mark.slow
def test_the_engine_s_prompt_alone_steers_nearly_as_well_as_its_plan():
    def prompt_only(story):
        engine = Engine(story)
        return SimpleNamespace(observe=engine.observe, prompt=engine.prompt)

    experiment = Experiment(example_story(), load_world(), (SCENARIOS["explicit"],), (), 30, 16, seed=2)
    arms = Arms.of(experiment, experiment.shards()[0])
    planned, prompted = (
        arms.met(arms.instance(method, "met")).returns.mean()
        for method in (BUILT_INS["engine"], Method("prompt", prompt_only))
    )
    assert prompted == pytest.approx(planned, abs=0.02)


def test_steering_is_read_out_of_a_prompt():
    layout = Layout(Story(contexts=["court", "sea"], threads=[{"id": "letter"}]))
    prompts = [
        "Write chapter 4.",
        'The reader wants more action and less romance.\n- "What about the letter?"\n- Less dialogue at court',
        '{"pace": 0.8}',
    ]
    state = PromptReader(layout).state(prompts, layout.context_row["sea"])
    assert np.sign(state.preferences.T - 0.5).tolist() == [[0] * 8, [0, 1, -1, *[0] * 5], [0] * 8]
    assert np.nan_to_num(state.stated[0]).tolist() == pytest.approx([0, 0, 0.8])
    assert state.expectations[0].tolist() == [-1, 0, -1]
