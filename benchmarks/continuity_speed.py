"""The processor time of `readerloop continuity` on 100,000 words, as a share of another checkout's.

python benchmarks/continuity_speed.py NOVELS_DIR PATH_TO_OTHER_CHECKOUT

The book is the novels of `continuity_rules.py`, one after another. The two take turns, and the best of each counts.
"""

import os
import resource
import subprocess
import sys
import tempfile
from itertools import accumulate
from pathlib import Path

from continuity_rules import HERE, NOVELS, read_novel

WORDS, REPEATS = 100_000, 2


def seconds(checkout: Path, book: Path) -> float:
    command = [
        sys.executable,
        "-m",
        "readerloop",
        "continuity",
        str(book),
        "--story",
        f"{HERE}/novels/{NOVELS[0]}.yaml",
    ]
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    done = subprocess.run(
        command, env=os.environ | {"PYTHONPATH": str(checkout.resolve() / "src")}, capture_output=True
    )
    if done.returncode > 1:
        sys.exit(done.stderr.decode())
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def main(novels: Path, other: Path) -> None:
    texts = [chapter.text for name in NOVELS for chapter in read_novel(novels, name)]
    with tempfile.TemporaryDirectory() as folder:
        for number, (text, words) in enumerate(
            zip(texts, accumulate(len(each.split()) for each in texts), strict=True)
        ):
            Path(folder, f"chapter{number + 1}.txt").write_text(text, encoding="utf-8")
            if words >= WORDS:
                break
        pairs = [(seconds(HERE.parent, Path(folder)), seconds(other, Path(folder))) for _ in range(REPEATS)]
    ours, theirs = map(min, zip(*pairs, strict=True))
    print(f"{words:,} words: {ours:.1f} s against {theirs:.1f} s, a ratio of {ours / theirs:.2f}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:])) if len(sys.argv) == 3 else sys.exit(__doc__)
