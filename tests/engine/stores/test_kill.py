"""No acknowledged event is lost when writers are killed."""

import os
import random
import signal
import subprocess
import sys
import time

import pytest

from readerloop import Engine, Story

WRITERS = """
import os, sys
from readerloop import Engine, Feedback, Story
url = sys.argv[1]
with Engine(Story(), store=url):  # the imports are paid for once, and each writer opens the store for itself
    pass
for name in map(str.strip, sys.stdin):
    if os.fork() == 0:
        os.write(1, f"{os.getpid()}\\n".encode())
        engine = Engine(Story(), store=url)
        for number in range(5000):
            event_id = f"{name}-{number}"
            engine.observe(Feedback(event_id=event_id, reader=f"r{number % 10}", chapter=1, rating=4))
            os.write(1, f"{event_id}\\n".encode())
        os._exit(0)
    os.write(1, f"exit {os.waitstatus_to_exitcode(os.wait()[1])}\\n".encode())
"""


@pytest.mark.slow
def test_every_acknowledged_event_outlives_fifty_kills(database_url):
    rng, acknowledged = random.Random(0), {}
    command = [sys.executable, "-c", WRITERS, database_url]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as writers:
        lines = map(str.strip, writers.stdout)
        for name in map(str, range(50)):
            print(name, file=writers.stdin, flush=True)
            writer, first = int(next(lines)), next(lines)
            assert first == f"{name}-0"
            time.sleep(rng.uniform(0, 0.02))
            os.kill(writer, signal.SIGKILL)
            acknowledged[name] = [first]
            while not (line := next(lines)).startswith("exit"):
                acknowledged[name].append(line)
            assert line == f"exit {-signal.SIGKILL}"

    with Engine(Story(), store=database_url) as engine:
        stored = [event["feedback"]["event_id"] for n in range(10) for event in engine.export(f"r{n}")["events"]]
    promised = {event_id for ids in acknowledged.values() for event_id in ids}
    in_flight = {f"{name}-{len(ids)}" for name, ids in acknowledged.items()}
    assert len(stored) == len(set(stored))
    assert promised <= set(stored) <= promised | in_flight
