"""Steps per CPU second of `readerloop/Serial-v0`, in turn with SARDINE's environments.

    python -m venv peer && peer/bin/pip install numpy gymnasium && peer/bin/pip install --no-deps sardine-rec==1.0.8
    python benchmarks/gym_speed.py --peer peer/bin/python

Both are made by Gymnasium and take random actions that were drawn beforehand. The time includes resets, and for
readerloop the reading of comments. A step that only resets an environment is not counted. SARDINE has no array form,
so it is timed as one environment with no wrappers, and the ratios are to the faster of two of its tasks.
"""

import argparse
import subprocess
import time
from collections.abc import Callable
from statistics import median

import gymnasium
import numpy as np

import readerloop.gym  # noqa: F401 (it registers the environment)

ROUNDS, STEPS, SETTLING = 5, 20, 45
PEER_TASKS = ("SingleItem-Static-v0", "SlateTopK-Bored-v0")
PEER = """
import sys, time, gymnasium, sardine
env = gymnasium.make("sardine/" + sys.argv[1]).unwrapped
env.reset(seed=0)
actions = [env.action_space.sample() for _ in range(3000)]
began = time.process_time()
for action in actions:
    if any(env.step(action)[2:4]):
        env.reset()
print(len(actions) / (time.process_time() - began))
"""


def peer_rate(python: str, task: str) -> float:
    return float(subprocess.run([python, "-c", PEER, task], capture_output=True, check=True).stdout.split()[-1])


def timer(count: int, *, quits: bool) -> Callable[[], float]:
    """Times one round, after enough steps that readers are at every chapter."""
    envs = gymnasium.make_vec("readerloop/Serial-v0", count, quits=quits)
    actions = np.random.default_rng(0).uniform(0.3, 0.7, (4, *(envs.action_space.shape or ()))).astype(np.float32)
    envs.reset(seed=0)

    def one_round(steps: int = STEPS) -> float:
        began, read = time.process_time(), 0
        for step in range(steps):
            read += int(np.count_nonzero(envs.step(actions[step % len(actions)])[0]["progress"]))
        return read / (time.process_time() - began)

    one_round(SETTLING)
    return one_round


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer", metavar="PYTHON", required=True, help="the Python of the peer's environment")
    parser.add_argument("--envs", type=int, nargs="+", default=[1024, 16_384, 65_536])
    arguments = parser.parse_args()
    timers = {f"{count:,}, {quits=}": timer(count, quits=quits) for quits in (True, False) for count in arguments.envs}
    rounds = [
        {task: peer_rate(arguments.peer, task) for task in PEER_TASKS} | {name: each() for name, each in timers.items()}
        for _ in range(ROUNDS)
    ]
    print(f"Medians of {ROUNDS} rounds, with the lowest and highest.\n{'':24}{'steps a second':>16}   times SARDINE")
    for name in rounds[0]:
        ratios = [each[name] / max(each[task] for task in PEER_TASKS) for each in rounds]
        rate = median(each[name] for each in rounds)
        print(f"{name:24}{rate:16,.0f}   {median(ratios):.1f} ({min(ratios):.1f}-{max(ratios):.1f})")


if __name__ == "__main__":
    main()
