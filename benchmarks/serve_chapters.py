"""The time of a stored chapter while 200 readers wait on a slow model, as a multiple of its idle time.

python benchmarks/serve_chapters.py [--readers 200] [--model-seconds 2] [--store URL]

Two servers run side by side, one idle and one with the crowd, and are asked in turn, so that whatever else the machine
does falls on both. The model keeps finishing drafts, and each reader who gets one asks for their next.
"""

import argparse
import select
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from statistics import quantiles

from stand_in_serving import Client, StandInModel, make_story, serving

TARGET = 2
_MEMBERS = ("chapter", "write")
_PAUSE = 0.005


class Crowd:
    """Readers who each have one request for a new chapter open."""

    def __init__(self, port: int, readers: int) -> None:
        self._clients = [Client(port) for _ in range(readers)]
        self.written = 0
        for number, client in enumerate(self._clients):
            client.ask("write", reader=f"waiting-{number}", chapter=1)

    def read_on(self) -> None:
        answered, _, _ = select.select([client.sock for client in self._clients], [], [], 0)
        for client in self._clients:
            if client.sock in answered:
                chapter = client.answer()
                client.ask("write", reader=chapter["reader"], chapter=chapter["chapter"] + 1)
                self.written += 1


def timed(clients: dict[str, Client], crowd: Crowd, seconds: float) -> dict[tuple[str, str], list[float]]:
    """Milliseconds, by route and server."""
    times, until = defaultdict(list), time.monotonic() + seconds
    while time.monotonic() < until:
        crowd.read_on()
        for member in _MEMBERS:
            for name, client in clients.items():
                time.sleep(_PAUSE)
                start = time.perf_counter()
                assert client.call(member, reader=name, chapter=1)["status"] == "ready"
                times[member, name].append(1000 * (time.perf_counter() - start))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--readers", type=int, default=200)
    parser.add_argument("--model-seconds", type=float, default=2)
    parser.add_argument("--seconds", type=float, default=15)
    parser.add_argument("--store", default="readers.db", help="an empty store")
    options, model = parser.parse_args(), StandInModel(0)
    with tempfile.TemporaryDirectory() as folder, ExitStack() as servers:
        make_story(folder)
        names = ("idle", "busy")
        ports = {name: servers.enter_context(serving(folder, model, "--store", options.store)) for name in names}
        clients = {name: Client(port) for name, port in ports.items()}
        for name, client in clients.items():
            client.call("write", reader=name, chapter=1)
        model.seconds = options.model_seconds
        crowd = Crowd(ports["busy"], options.readers)
        arriving, times = timed(clients, crowd, 2), timed(clients, crowd, options.seconds)
    worst = max(arriving["chapter", "busy"] + arriving["write", "busy"])
    print(f"{options.readers} readers waited, and {crowd.written} chapters were written meanwhile")
    print(f"the slowest stored chapter while they all arrived at once: {worst:.0f} ms")
    ratios = []
    for member in _MEMBERS:
        idle, busy = (quantiles(times[member, name], n=100) for name in names)
        for label, place in (("median", 49), ("95th percentile", 94)):
            ratios.append(busy[place] / idle[place])
            figures = f"{busy[place]:.2f} ms against {idle[place]:.2f} ms idle, a ratio of {ratios[-1]:.2f}"
            print(f"/v1/{member}, {label} of {len(times[member, 'busy'])}: {figures} (target: {TARGET})")
    sys.exit(max(ratios) > TARGET)


if __name__ == "__main__":
    main()
