"""How often `score` finds an uplift where there is none, and how well it recovers a planted one."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from score_readers import trial, true_uplift

from readerloop.core.results import Figure
from readerloop.logs.reading import read_log
from readerloop.logs.score.run import score_log

COLUMNS = ("reader", "chapter", "arm", "continued", "rating", "reread", "fast_swipe")
PLANTED = {"b pleases everybody": {"lift": 0.3}, "b loses its unhappy readers early": {"impatience": 2.5}}


def uplift(rows: pl.DataFrame, folder: Path) -> Figure:
    rows.select(COLUMNS).write_parquet(folder / "log.parquet")
    return score_log(read_log(str(folder / "log.parquet"), ()), control="a").figure("uplift", "b")


def covering(figures: list[Figure], truth: float) -> float:
    return float(np.mean([f.low is not None and f.high is not None and f.low <= truth <= f.high for f in figures]))


def main(splits: int, readers: int, folder: Path) -> None:
    for name, size, twins in (("", readers, False), ("", 60, False), (", each in both arms", readers, True)):
        figures = [uplift(trial(seed, size, twins=twins), folder) for seed in range(splits)]
        measured = [figure for figure in figures if figure.value is not None]
        print(
            f"A/A, {size:,} readers{name}: an uplift in {1 - covering(measured, 0):.1%} of {len(measured)} splits, "
            f"and null in {splits - len(measured)} more"
        )
    for name, change in PLANTED.items():
        truth = true_uplift(400_000, 12, **change)
        logs = [trial(seed, readers, 12, False, **change) for seed in range(splits // 4)]
        figures = [uplift(rows, folder) for rows in logs]
        stars = pl.concat(logs).group_by("arm").agg(pl.mean("rating")).sort("arm")["rating"]
        print(
            f"{name}: true {truth:+.4f}, found {np.mean([figure.value or 0 for figure in figures]):+.4f} on average, "
            f"covered in {covering(figures, truth):.0%} of {len(logs)}; mean stars a {stars[0]:.2f}, b {stars[1]:.2f}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--splits", type=int, default=400)
    parser.add_argument("--readers", type=int, default=1000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(options.splits, options.readers, Path(scratch))
