"""The time of observe plus plan, as a share of another checkout's, for readers who comment on every chapter.

python benchmarks/wish_latency.py PATH_TO_OTHER_CHECKOUT

Each checkout runs in a process of its own. They take turns chapter by chapter, so that whatever else the machine
does falls on both, and their processor times are summed.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path
from statistics import fmean

READERS, CHAPTERS, REPEATS = 10, 40, 3
COMMENTS = (
    "Far too slow.",
    "Please, no spiders. I can't stand them.",
    "Loved this chapter! Thanks for the update, and I can't wait to see where all of this is going.",
    "Longer chapters would be great, and less politics.",
    "Let him tame the dragon",
    "This chapter repeats the last one.",
    "More dialogue, please.",
)


def play(store: str | None) -> None:
    """One chapter for each line of input, answered with its processor time."""
    from readerloop import Engine, Feedback, Story

    comments = cycle(COMMENTS)
    with Engine(Story(), store) as engine:
        for comment in COMMENTS:  # what is loaded or compiled on first use is no part of a turn
            engine.observe(Feedback(event_id=comment, reader="first", chapter=1, comment=comment))
        engine.plan("first", 2)
        for chapter in map(int, sys.stdin):
            began = time.process_time()
            for reader in map(str, range(READERS)):
                said = {"rating": 4, "continued": True, "comment": next(comments)}
                engine.observe({"event_id": f"e{chapter}", "reader": reader, "chapter": chapter} | said)
                engine.plan(reader, chapter + 1)
            print(time.process_time() - began, flush=True)


def milliseconds(checkouts: list[Path], *, stored: bool) -> list[float]:
    """Of one observe plus plan, for each checkout."""
    totals = [0.0 for _ in checkouts]
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        players = []
        for place, checkout in enumerate(checkouts):
            command = [sys.executable, __file__, "--here", f"{folder}/{place}.db" if stored else ""]
            variables = os.environ | {"PYTHONPATH": str(checkout.resolve() / "src")}
            player = subprocess.Popen(command, env=variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
            players.append(stack.enter_context(player))
        for chapter in range(1, CHAPTERS + 1):
            for place, player in enumerate(players):
                assert player.stdout is not None
                print(chapter, file=player.stdin, flush=True)
                totals[place] += float(player.stdout.readline())
    return [1000 * total / (READERS * CHAPTERS) for total in totals]


def main(other: str) -> None:
    for case, stored in (("in memory", False), ("on SQLite", True)):
        runs = [milliseconds([Path(__file__).parents[1], Path(other)], stored=stored) for _ in range(REPEATS)]
        ours, theirs = (fmean(times) for times in zip(*runs, strict=True))
        ratios = ", ".join(f"{one / another:.2f}" for one, another in runs)
        print(f"{case}: {ours:.2f} ms against {theirs:.2f} ms, a ratio of {ours / theirs:.2f} ({ratios})")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--here", store]:
            play(store or None)
        case [other]:
            main(other)
        case _:
            sys.exit(__doc__)
