"""The time of observe plus plan, as a share of another checkout's, for readers who comment on every chapter.

python benchmarks/wish_latency.py PATH_TO_OTHER_CHECKOUT

Each checkout runs in a process of its own. They take turns, and the least processor time of each counts.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

READERS, CHAPTERS, REPEATS = 10, 40, 5
COMMENTS = (
    "Far too slow.",
    "Please, no spiders. I can't stand them.",
    "Loved this chapter! Thanks for the update, and I can't wait to see where all of this is going.",
    "Longer chapters would be great, and less politics.",
    "Let him tame the dragon",
    "This chapter repeats the last one.",
    "More dialogue, please.",
)


def milliseconds(store: Path | None) -> float:
    from readerloop import Engine, Feedback, Story

    comments = cycle(COMMENTS)
    with Engine(Story(), store) as engine:
        for comment in COMMENTS:  # what is loaded or compiled on first use is no part of a turn
            engine.observe(Feedback(event_id=comment, reader="first", chapter=1, comment=comment))
        engine.plan("first", 2)
        began = time.process_time()
        for chapter in range(1, CHAPTERS + 1):
            for reader in map(str, range(READERS)):
                said = {"rating": 4, "continued": True, "comment": next(comments)}
                engine.observe({"event_id": f"e{chapter}", "reader": reader, "chapter": chapter} | said)
                engine.plan(reader, chapter + 1)
        return 1000 * (time.process_time() - began) / (READERS * CHAPTERS)


def measured(checkout: Path) -> dict[str, float]:
    variables = os.environ | {"PYTHONPATH": str(checkout.resolve() / "src")}
    return dict(json.loads(subprocess.check_output([sys.executable, __file__, "--here"], env=variables)))


def main(argument: str) -> None:
    if argument == "--here":
        with tempfile.TemporaryDirectory() as folder:
            print(json.dumps({"in memory": milliseconds(None), "on SQLite": milliseconds(Path(folder, "readers.db"))}))
        return
    pairs = [(measured(Path(__file__).parents[1]), measured(Path(argument))) for _ in range(REPEATS)]
    for case in pairs[0][0]:
        ours, theirs = (min(run[case] for run in runs) for runs in zip(*pairs, strict=True))
        print(f"{case}: {ours:.2f} ms against {theirs:.2f} ms, a ratio of {ours / theirs:.2f}")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) == 2 else sys.exit(__doc__))
