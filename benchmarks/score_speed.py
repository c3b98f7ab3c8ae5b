"""Time and peak memory of `readerloop score` on a long log with two arms, four segments, predictions and axes."""

import argparse
import multiprocessing
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from score_readers import logged, views
from timed_command import timed

CHAPTERS, BATCH = 20, 25_000


def write(path: Path, rows: int) -> None:
    rng = np.random.default_rng(0)
    batches: list[pl.DataFrame] = []
    while sum(map(len, batches)) < rows:
        seen = views(rng, rng.normal(size=BATCH), CHAPTERS)
        batches.append(logged(rng, seen, "ab"[len(batches) % 2], len(batches) * BATCH))
    segment = "s" + (pl.col("reader").str.slice(1).cast(pl.Int64) % 4).cast(pl.String)
    log = pl.concat(batches).head(rows).with_columns(segment=segment).sort("chapter", maintain_order=True)
    log.write_parquet(path) if path.suffix == ".parquet" else log.write_csv(path)


def measure(path: Path) -> None:
    run = timed("score", path, "--control", "a")
    settings = run.record["settings"]
    print(
        f"{settings['rows']:,} rows, {settings['readers']:,} readers, {path.stat().st_size / 1e6:,.0f} MB of "
        f"{path.suffix}: {run.seconds:.1f} s ({run.cpu_seconds:.1f} s of CPU), peak {run.gigabytes:.2f} GB"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--kind", choices=("csv", "parquet"), default="csv")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch) / f"log.{options.kind}"
        # In a process of its own, since a child's peak memory starts from its parent's.
        writer = multiprocessing.get_context("spawn").Process(target=write, args=(file, options.rows))
        writer.start()
        writer.join()
        measure(file)
