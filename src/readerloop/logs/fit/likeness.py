"""Real against simulated distributions, as plain data for a report to draw."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from readerloop.blocks import Floats
from readerloop.logs.fit.views import Views

_RATES = {"commented": "comment", "rated": "rating", "fast_swipe": "fast swipe", "reread": "reread"}
_DWELL_BINS = 10


def distributions(real: Views, made: Views, chapters: int) -> list[dict[str, Any]]:
    return [
        {"name": name, "labels": labels, "real": np.round(one, 5).tolist(), "simulated": np.round(other, 5).tolist()}
        for name, labels, (one, other) in _distributions((real, made), chapters)
    ]


def _distributions(both: tuple[Views, Views], chapters: int) -> Iterator[tuple[str, list[str], list[Floats]]]:
    known = {name for name, values in both[0].signals.items() if not np.isnan(values).all()}
    yield (
        "retention",
        [str(chapter) for chapter in range(1, chapters + 1)],
        [_retention(each, chapters) for each in both],
    )
    if flags := [name for name in _RATES if name in known]:
        yield (
            "rates",
            [_RATES[name] for name in flags],
            [np.array([np.nanmean(each.signals[name]) for name in flags]) for each in both],
        )
    if "rating" in known:
        yield "ratings", list("12345"), [_shares(each.signals["rating"], np.arange(1.5, 5)) for each in both]
    if "dwell" in known:
        least, most = np.nanquantile(both[0].signals["dwell"], [0.02, 0.98]).tolist()
        edges = np.linspace(least, most, _DWELL_BINS - 1)
        seconds = [f"{each:.3g}" if each < 100 else f"{each:.0f}" for each in np.expm1(edges).clip(0)]
        labels = [
            f"to {seconds[0]} s",
            *(f"{low} to {high} s" for low, high in pairwise(seconds)),
            f"over {seconds[-1]} s",
        ]
        yield "dwell", labels, [_shares(each.signals["dwell"], edges) for each in both]


def _retention(views: Views, chapters: int) -> Floats:
    """The product of each chapter's share who continued, so that readers who are only behind do not count as lost."""
    known = ~np.isnan(views.signals["continued"]) & (views.chapter < chapters)
    quits = np.bincount(views.chapter[known], 1 - views.signals["continued"][known], chapters)
    return np.cumprod(1 - quits / np.maximum(np.bincount(views.chapter[known], minlength=chapters), 1)).clip(0, 1)


def _shares(values: Floats, edges: Floats) -> Floats:
    counts = np.bincount(np.searchsorted(edges, values[~np.isnan(values)]), minlength=len(edges) + 1)
    shares: Floats = counts / max(counts.sum(), 1)
    return shares
