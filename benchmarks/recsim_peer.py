"""User-steps per CPU second of RecSim NG's interest-evolution step, with and without XLA.

This runs in the peer's own environment, which `simulator_step.py` describes. For each line of input it times one
run of each kind, and prints the rates as a line of JSON: `echo | PYTHON benchmarks/recsim_peer.py`.

The user, corpus, story and runtime are the library's, with the slate and corpus sizes of its own example. The whole
loop is one graph that keeps no trajectory, on one thread, so that no CPU time goes to Python or to a waiting pool.
"""

import json
import sys
import time

import numpy as np
import tensorflow as tf
from gym import spaces
from recsim_ng.applications.recsys_partially_observable_rl.corpus import CorpusWithTopicAndQuality
from recsim_ng.applications.recsys_partially_observable_rl.user import InterestEvolutionUser
from recsim_ng.core.network import Network
from recsim_ng.core.value import Value, ValueSpec
from recsim_ng.lib.tensorflow.field_spec import Space
from recsim_ng.lib.tensorflow.runtime import TFRuntime
from recsim_ng.stories.recommendation_simulation import simplified_recs_story

USERS, STEPS = 10_000, 120
CONFIG = {"num_users": USERS, "num_topics": 10, "num_docs": 100, "slate_size": 2}


class RandomSlates:
    """Documents drawn evenly from a fixed corpus, with only the fields that a user reads."""

    def __init__(self, config):
        corpus = CorpusWithTopicAndQuality(config).initial_state()
        self._docs = {name: tf.identity(corpus.get(name)) for name in ("doc_features", "doc_quality", "doc_length")}
        self._shape, self._count = (config["num_users"], config["slate_size"]), config["num_docs"]

    def slate_docs(self):
        chosen = tf.random.uniform(self._shape, maxval=self._count, dtype=tf.int32)
        return Value(**{name: tf.gather(field, chosen) for name, field in self._docs.items()})

    def specs(self):
        boxes = {
            name: spaces.Box(-np.inf, np.inf, (*self._shape, *each.shape[1:])) for name, each in self._docs.items()
        }
        return ValueSpec(**{name: Space(box) for name, box in boxes.items()}).prefixed_with("slate")


def compiled(*, xla):
    """A function that takes all users `STEPS` steps on from a start that is drawn once. It is compiled here."""
    network = Network(simplified_recs_story(CONFIG, InterestEvolutionUser, RandomSlates))
    runtime = TFRuntime(network, graph_compile=False)
    start = {name: value.map(tf.identity).as_dict for name, value in network.initial_step().items()}

    @tf.function(jit_compile=xla)
    def run(fields):
        end = runtime.execute(STEPS, {name: Value(**each) for name, each in fields.items()})
        return end["user state"].get("interest.state"), end["user response"].get("consumed_time")

    interests, _ = run(start)
    if not np.isfinite(interests).all() or np.allclose(interests, start["user state"]["interest.state"]):
        raise SystemExit("The users' interests did not evolve.")
    return lambda: [each.numpy() for each in run(start)]


def steps_per_second(run):
    began = time.process_time()
    run()
    return USERS * STEPS / (time.process_time() - began)


def main():
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    runs = {"plain": compiled(xla=False), "xla": compiled(xla=True)}
    for _ in sys.stdin:
        print(json.dumps({name: steps_per_second(run) for name, run in runs.items()}), flush=True)


if __name__ == "__main__":
    main()
