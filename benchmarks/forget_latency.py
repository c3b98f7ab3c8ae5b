"""How long `forget` holds other requests up, in a SQLite store of a million events.

Run `python benchmarks/forget_latency.py`. It needs 1 GB in the temporary folder, which TMPDIR chooses. Another process
observes and plans without a pause, first alone and then while readers are forgotten. The files are then searched for
what those readers wrote.
"""

import mmap
import multiprocessing
import random
import sqlite3
import tempfile
import time
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from itertools import count
from pathlib import Path

from readerloop import Engine, Feedback, Story
from readerloop.engine.stores.contract import id_digest, new_token

EVENTS, READERS, LONG_EVENTS, FORGOTTEN = 1_000_000, 25_000, 10_000, 20
TARGET = 0.2


def fill(path: Path, senders: Iterable[str]) -> None:
    """An event for each sender in turn, in one transaction, since `observe` would wait for the disk each time."""
    Engine(Story(), store=path).close()
    streams: dict[str, str] = {}
    lengths: dict[str, int] = {}
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript("PRAGMA secure_delete = ON; PRAGMA cache_size = -400000")
        [(story,)] = database.execute("SELECT token FROM readerloop_stories")
        for reader in senders:
            stream = streams.setdefault(reader, new_token())
            number = lengths[reader] = lengths.get(reader, 0) + 1
            event = Feedback(event_id=f"e{number}", reader=reader, chapter=number, comment=f"Too slow for <{reader}>.")
            body = f"{event.event_id}\n\n{event.model_dump_json(exclude_none=True)}"
            text = database.execute("INSERT INTO readerloop_texts (body) VALUES (?)", [body]).lastrowid
            row = stream, number, new_token(), id_digest(stream, event.event_id), text
            database.execute("INSERT INTO readerloop_events VALUES (?, ?, ?, 'feedback', ?, ?)", row)
        rows = [(id_digest(story, reader), story, streams[reader], length) for reader, length in lengths.items()]
        database.executemany("INSERT INTO readerloop_readers VALUES (?, ?, ?, ?)", rows)


def keep_busy(path: Path, started: Path) -> list[float]:
    """The seconds of each turn. They go on for as long as the file `started` is there."""
    turns = []
    with Engine(Story(), store=path) as engine:
        engine.plan("a newcomer", 1)
        started.touch()
        for number in count():
            start = time.time()
            engine.observe(Feedback(event_id="e", reader=f"new{number}", chapter=1, rating=4))
            engine.plan(f"new{number}", 2)
            turns.append(time.time() - start)
            if not started.exists():
                break
    return turns


def found(path: Path, readers: list[str]) -> int:
    """How many of these readers' comments are in the store's files. Call it in a process with no lock on them."""
    seen = set()
    for file in path.parent.glob(f"{path.name}*"):
        if file.stat().st_size:
            with file.open("rb") as opened, mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as content:
                seen |= {reader for reader in readers if content.find(f"<{reader}>".encode()) >= 0}
    return len(seen)


def main() -> None:
    rng = random.Random(0)
    senders = ["long"] * LONG_EVENTS + [f"reader{number % READERS}" for number in range(EVENTS - LONG_EVENTS)]
    rng.shuffle(senders)
    cases = {
        "nobody": [],
        "an unknown reader": [f"stranger{number}" for number in range(FORGOTTEN)],
        f"a reader of {EVENTS // READERS} events": [f"reader{number}" for number in range(FORGOTTEN)],
        f"a reader of {LONG_EVENTS:,} events": ["long"],
    }
    erased = [reader for readers in list(cases.values())[2:] for reader in readers]
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as other,
    ):
        path, started = Path(folder, "readers.db"), Path(folder, "started")
        fill(path, senders)
        before = other.submit(found, path, erased).result()
        print(f"{EVENTS:,} events, {path.stat().st_size / 1e6:.0f} MB (target: no other turn takes {TARGET} s)")
        print(f"{'Forgetting':30}slowest forget, s   slowest other turn, s")
        with Engine(Story(), store=path) as engine:
            for name, readers in cases.items():
                busy = other.submit(keep_busy, path, started)
                while not (started.exists() or busy.done()):
                    time.sleep(0.01)
                slowest = 0.0
                for reader in readers:
                    start = time.time()
                    engine.forget(reader)
                    slowest = max(slowest, time.time() - start)
                    time.sleep(0.05)
                time.sleep(0 if readers else 2)
                started.unlink()
                print(f"  {name:28}{slowest:17.3f}{max(busy.result()):24.3f}")
            after = other.submit(found, path, erased).result()
        print(f"Of {len(erased)} forgotten readers, the files held the words of {before} before and {after} after")


if __name__ == "__main__":
    main()
