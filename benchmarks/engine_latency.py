"""How long the engine takes to observe and plan on SQLite, and how that grows with the reader and with the store.

Run `python benchmarks/engine_latency.py`. Events are generated from a seed. Elapsed time includes waiting for the disk
of the temporary folder, which TMPDIR chooses. The three cases take turns, so that they meet the same machine.
"""

import random
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

import sqlalchemy as sa
from forget_latency import fill

from readerloop import Engine, Feedback, Story
from readerloop.engine.stores import schema

SAMPLES, EVENTS, READERS, EVENTS_EACH = 300, 1000, 100_000, 3
LONG_READERS = 5
COMMENTS = ("Far too slow.", "More dialogue, please.", "Loved this chapter!", "Less action, and more romance.")
Timing = tuple[float, float]


def event(reader: str, chapter: int, rng: random.Random) -> Feedback:
    return Feedback(
        event_id=f"e{chapter}",
        reader=reader,
        chapter=chapter,
        axes={axis: round(rng.random(), 2) for axis in Story().axes},
        continued=True,
        rating=rng.randint(1, 5),
        dwell_seconds=rng.randint(200, 600),
        words=1500,
        comment=rng.choice(COMMENTS) if rng.random() < 0.3 else None,
    )


def timed(work: Callable[[], object]) -> Timing:
    """Elapsed and CPU milliseconds."""
    elapsed, cpu = time.perf_counter(), time.process_time()
    work()
    return 1000 * (time.perf_counter() - elapsed), 1000 * (time.process_time() - cpu)


def turn(engine: Engine, feedback: Feedback) -> None:
    engine.observe(feedback)
    engine.plan(feedback.reader, feedback.chapter + 1)


def print_turns(small: Engine, large: Engine, rng: random.Random) -> None:
    cases: dict[str, list[Timing]] = {}
    for sample in range(SAMPLES):
        later, long_reader = divmod(sample, LONG_READERS)
        for name, engine, reader, chapter in (
            ("a new reader", small, f"new{sample}", 1),
            (f"a reader with {EVENTS:,} events", small, f"long{long_reader}", EVENTS + 1 + later),
            (f"a new reader among {READERS:,}", large, f"reader{rng.randrange(READERS)}-{sample}", 1),
        ):
            cases.setdefault(name, []).append(timed(partial(turn, engine, event(reader, chapter, rng))))
    print(f"Observe plus plan, median of {SAMPLES} (targets: under 5 ms, and a ratio of at most 2)")
    print(f"{'':34}elapsed ms   CPU ms   ratio")
    base = median(elapsed for elapsed, _ in cases["a new reader"])
    for name, timings in cases.items():
        elapsed, cpu = map(median, zip(*timings, strict=True))
        print(f"  {name:32}{elapsed:10.2f}{cpu:9.2f}{elapsed / base:8.2f}")


def print_median(name: str, timings: list[Timing]) -> None:
    elapsed, cpu = map(median, zip(*timings, strict=True))
    print(f"  {name:32}{elapsed:10.2f}{cpu:9.2f}")


def print_cursor_against_core(path: Path) -> None:
    """Why the store runs its statements on the driver's cursor. Both take their connection from the same pool."""
    database = sa.create_engine(f"sqlite:///{path}", paramstyle="named")
    query, values = sa.select(schema.readers).where(schema.readers.c.digest == sa.bindparam("reader")), {"reader": "a"}
    compiled = str(query.compile(database))

    def on_cursor() -> None:
        with closing(database.raw_connection()) as connection, closing(connection.cursor()) as cursor:
            cursor.execute(compiled, values)
            cursor.fetchall()

    def through_core() -> None:
        with database.connect() as connection:
            connection.execute(query, values).all()

    turns = [(timed(on_cursor)[1], timed(through_core)[1]) for _ in range(SAMPLES)]
    database.dispose()
    cursor, core = map(median, zip(*turns, strict=True))
    print(f"\nOne query, CPU ms: {cursor:.3f} on the cursor, {core:.3f} through Core, a ratio of {core / cursor:.1f}")


def retract_and_plan(engine: Engine, reader: str) -> None:
    engine.retract(reader, f"e{EVENTS // 2}")
    engine.plan(reader, 2 * EVENTS)


def main() -> None:
    rng, readers = random.Random(0), [f"long{number}" for number in range(LONG_READERS)]
    with tempfile.TemporaryDirectory() as folder:
        few, many = Path(folder, "few.db"), Path(folder, "many.db")
        fill(many, [f"reader{number}" for number in range(READERS)] * EVENTS_EACH)
        with Engine(Story(), store=few) as engine:
            for reader in readers:
                for chapter in range(1, EVENTS + 1):
                    engine.observe(event(reader, chapter, rng))
        with Engine(Story(), store=few) as small, Engine(Story(), store=many) as large:
            cold = [timed(partial(small.plan, reader, EVENTS + 1)) for reader in readers]
            print_turns(small, large, rng)
            print(f"\nRare calls, median of {LONG_READERS}")
            print_median(f"first plan, {EVENTS:,} events", cold)
            retractions = [timed(partial(retract_and_plan, small, reader)) for reader in readers]
            print_median(f"retract plus plan, {EVENTS:,} events", retractions)
        print_cursor_against_core(few)


if __name__ == "__main__":
    main()
