"""`behavior_fidelity` against the same sums through scikit-learn: the value, and the best of three times."""

import argparse
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from score_readers import views
from sklearn.metrics import average_precision_score, mean_absolute_error, roc_auc_score

from readerloop.metrics import behavior_fidelity

EVENTS = {"continued": "p_continue", "commented": "p_comment", "fast_swipe": "p_fast_swipe"}
COLUMNS = (*EVENTS, *EVENTS.values(), "dwell_seconds", "predicted_dwell_seconds")


def through_sklearn(**rows: Any) -> float:
    """scikit-learn has no ECE, so that part is one plain `bincount`."""
    seen, guessed = np.log1p(rows["dwell_seconds"]), np.log1p(rows["predicted_dwell_seconds"])
    dwell = mean_absolute_error(seen, guessed) / mean_absolute_error(seen, np.full(len(seen), np.median(seen)))
    gaps = [np.bincount((rows[p] * 10).astype(int).clip(0, 9), rows[event] - rows[p]) for event, p in EVENTS.items()]
    ece = np.mean([np.abs(each).sum() for each in gaps]) / len(seen)
    ranked = roc_auc_score(rows["continued"], rows["p_continue"])
    precise = average_precision_score(rows["commented"], rows["p_comment"])
    return float(ranked + precise + 1 - min(dwell, 1) + 1 - ece) / 4


def main(count: int) -> None:
    rng = np.random.default_rng(0)
    seen = views(rng, rng.normal(size=count // 10), 10)
    rows = {name: seen[name].ravel() for name in COLUMNS}
    del seen
    best = []
    ways: dict[str, Callable[..., float]] = {"readerloop": behavior_fidelity, "scikit-learn": through_sklearn}
    for name, function in ways.items():
        times = []
        for _ in range(3):
            start = time.process_time()
            value = function(**rows)
            times.append(time.process_time() - start)
        best.append(min(times))
        print(f"{name}: {value:.9f} in {best[-1]:.2f} s of CPU")
    print(f"{best[1] / best[0]:.1f} times as fast on {count:,} rows")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    main(parser.parse_args().rows)
