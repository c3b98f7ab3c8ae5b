"""No acknowledged event is lost when writers are killed."""

import random
import signal
import subprocess
import sys
import time

import pytest

from readerloop import Engine, Story

WRITER = """
import os, sys
from readerloop import Engine, Feedback, Story
url, name = sys.argv[1:]
engine = Engine(Story(), store=url)
for number in range(5000):
    event_id = f"{name}-{number}"
    engine.observe(Feedback(event_id=event_id, reader=f"r{number % 10}", chapter=1, rating=4))
    os.write(1, f"{event_id}\\n".encode())
"""


@pytest.mark.slow
def test_every_acknowledged_event_outlives_fifty_kills(database_url):
    rng, acknowledged = random.Random(0), {}
    for name in map(str, range(50)):
        with subprocess.Popen([sys.executable, "-c", WRITER, database_url, name], stdout=subprocess.PIPE) as writer:
            first = writer.stdout.readline()
            time.sleep(rng.uniform(0, 0.02))
            writer.send_signal(signal.SIGKILL)
            acknowledged[name] = (first + writer.stdout.read()).decode().split()
        assert first
        assert writer.returncode == -signal.SIGKILL

    with Engine(Story(), store=database_url) as engine:
        stored = [event["feedback"]["event_id"] for n in range(10) for event in engine.export(f"r{n}")["events"]]
    promised = {event_id for ids in acknowledged.values() for event_id in ids}
    in_flight = {f"{name}-{len(ids)}" for name, ids in acknowledged.items()}
    assert len(stored) == len(set(stored))
    assert promised <= set(stored) <= promised | in_flight
