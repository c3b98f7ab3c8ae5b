import copy
import json
import pickle

from readerloop.metrics.declared import Composite


def test_it_goes_wherever_a_float_goes():
    score = Composite(0.75, {"a": 1.0})
    assert (json.dumps(score), f"{score:.1f}", str(score), type(float(score))) == ("0.75", "0.8", "0.75", float)


def test_components_survive_a_copy_and_a_trip_to_a_worker():
    score = Composite(0.75, {"a": 1.0})
    for twin in (copy.deepcopy(score), pickle.loads(pickle.dumps(score))):
        assert (twin, twin.components) == (0.75, {"a": 1.0})
