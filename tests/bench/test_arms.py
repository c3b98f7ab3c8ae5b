import pytest

from readerloop import Story
from readerloop.bench.arms import Arms, as_met
from readerloop.bench.experiment import Experiment
from readerloop.methods.loading import Method
from readerloop.sim.scenarios import SCENARIOS
from readerloop.sim.world import load_world


@pytest.mark.parametrize("departs", [1, 5, 8, 99])
def test_sharing_the_control_s_chapters_changes_no_return(departs):
    class Late:
        def __init__(self, story):
            pass

        def observe(self, feedback):
            pass

        def state(self, reader, chapter, context):
            return {"preferences": {"pace": 0.9} if chapter >= departs else {}}

    experiment = Experiment(Story(), load_world(), (SCENARIOS["explicit"],), (), 20, 8, seed=0)
    arms, method = Arms.of(experiment, experiment.shards()[0]), Method("late", Late)
    simulated = arms.fresh.fork().run(as_met(arms.instance(method, "blind")))
    assert arms.blind(method).returns.tolist() == simulated.returns.tolist()
    assert (arms.blind(method) is arms.control) == (departs == 99)
