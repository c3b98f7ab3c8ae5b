"""Whether the changes and differences that a method claims are of the size of the true ones.

A cosine or a ranking is blind to size, and a separation grows with it, so neither means much when the size is false.
Each verdict is for a whole scenario, and needs more than the luck of a few readers.
"""

import numpy as np

from readerloop.bench.summary import Sample
from readerloop.blocks import Floats
from readerloop.metrics.intervals import Estimate, combined

LEAST_SCALE, MOST_SCALE = 1 / 6, 2.5
"""Of claimed size over the size that is borne out. A method that is right on average has 1."""
_INVISIBLE = 0.001
_END = 0.499
_SURE = 0.95
_PARTS = ("preference", "mood")


def change_sizes(believed: Floats, true: Floats, preferences: Floats) -> dict[str, Floats]:
    """For each reader: how far the state moved, how far the true one lies that way, and how far it lies in all."""
    axes, sums = len(preferences), {}
    for part, rows in zip(_PARTS, (slice(axes), slice(axes, None)), strict=True):
        size = np.linalg.norm(believed[rows], axis=0)
        moved = size > 0
        sums[f"{part} moved"], sums[f"{part} size"] = moved, size
        sums[f"{part} borne out"] = (believed[rows] * true[rows]).sum(axis=0) / np.where(moved, size, 1)
        sums[f"{part} true size"] = moved * np.linalg.norm(true[rows], axis=0)
    changed = believed[:axes] != 0
    return sums | {
        "changes": changed.sum(axis=0),
        "at an end": (changed & (np.abs(preferences - 0.5) > _END)).sum(axis=0),
    }


def state_scale(sample: Sample, subject: str, lacking: str) -> Estimate:
    if not sample.has(subject, "states"):
        return Estimate.missing(lacking)
    size, borne_out, _ = _sizes(sample, subject)
    scale = combined(lambda claimed, true: claimed / np.where(true > 0, true, np.nan), size, borne_out)
    return scale.withheld("the state did not move the true way") if scale.n and np.isnan(scale.value) else scale


def false_state_scale(sample: Sample, subject: str) -> str | None:
    """Why the figures that are blind to the state's scale cannot stand, if they cannot."""
    size, borne_out, true_size = _sizes(sample.whole, subject)
    if not size.n:
        return None
    is_small = size.value < LEAST_SCALE * borne_out.value and surely_under(size, borne_out, 0.5)
    if is_small or size.value < _INVISIBLE:
        return "the state's changes are far too small to be the true ones; see state_delta_scale"
    is_pinned = sample.whole.rate(subject, "at an end", "changes", "").value > 1 / 2
    is_large = size.value > true_size.value and is_inflated(size, borne_out)
    if is_large or (is_pinned and surely_under(borne_out, size, 0.7)):
        return "the state's changes are far too large to be the true ones; see state_delta_scale"
    return None


def is_inflated(claimed: Estimate, borne_out: Estimate) -> bool:
    return claimed.value > MOST_SCALE * borne_out.value and surely_under(borne_out, claimed, 0.7)


def surely_under(lesser: Estimate, greater: Estimate, share: float) -> bool:
    return bool(np.mean(lesser.values < share * greater.values) >= _SURE)


def _sizes(sample: Sample, subject: str) -> list[Estimate]:
    """Of the preferences, or of the mood where no preference ever moves."""
    part = _PARTS[not sample.whole.rate(subject, "preference size", "preference moved", "").n]
    return [
        sample.rate(subject, f"{part} {name}", f"{part} moved", "the state never moved")
        for name in ("size", "borne out", "true size")
    ]
