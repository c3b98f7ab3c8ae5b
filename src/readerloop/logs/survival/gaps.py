"""How long readers take from one chapter to the next, when a log shows only the gaps that ended before it did."""

import numpy as np

from readerloop.blocks import Flags, Floats, Ints

_PER_OCTAVE, _OCTAVES = 4, 40
_BINS = _PER_OCTAVE * _OCTAVES
_WELL_FOLLOWED = 0.15
_SLOWEST_DECAY = 0.7
"""By octave. A Pareto tail of index 0.5 falls so."""
_FITTED_OCTAVES, _ROUNDS = 3, 6
FEWEST_GAPS = 30
UNSEEN_ERROR = 0.5
"""The standard error of the number of readers who are expected back, as a share of it. It rests on the tail of the
gaps, which no resample can show."""


def chances_of_longer(gap: Floats, waited: Floats, goes_on: Flags, place: Ints) -> Floats:
    """For each row, the chance of a gap longer than its wait.

    Both are given as log2, and are measured in the reader's own pace. First steps have none to go by, and stand apart.
    """
    pace = _pace(gap, goes_on, place)
    gap, waited = (((each - pace) * _PER_OCTAVE + (_BINS + 1) / 2).clip(0, _BINS - 1) for each in (gap, waited))
    gap_bin, wait_bin = gap.astype(np.uint8), waited.astype(np.uint8)
    first = place == 0
    strata = [goes_on & first, goes_on & ~first]
    if min(each.sum() for each in strata) < FEWEST_GAPS:
        strata = [goes_on, goes_on]
    chances = np.empty(len(gap), np.float32)
    for rows, steps in zip((first, ~first), strata, strict=True):
        chances[rows] = np.interp(waited[rows], np.arange(_BINS), _gap_survival(gap_bin[steps], wait_bin[steps]))
    return chances


def _pace(log_gap: Floats, goes_on: Flags, place: Ints) -> Floats:
    """The mean of the reader's earlier log gaps, shrunk to everybody's as far as one gap fails to foretell the next."""
    usual = log_gap[goes_on].mean()
    own = (log_gap - usual) * goes_on
    pairs = goes_on[1:] & goes_on[:-1]
    before, after = own[:-1][pairs], own[1:][pairs]
    alike = 0.0
    if len(before) >= FEWEST_GAPS and before.std() > 1e-3 and after.std() > 1e-3:
        alike = float(np.clip(np.mean((before - before.mean()) * after) / before.std() / after.std(), 0, 0.999))
    earlier = own.cumsum(dtype=np.float64) - own
    earlier -= earlier[np.arange(len(place)) - place]
    pace: Floats = (usual + earlier * alike / (1 + (place - 1) * alike)).astype(np.float32)
    return pace


def _gap_survival(gap_bin: Ints, wait_bin: Ints) -> Floats:
    """For each bin, the share of gaps that reach it.

    A gap is seen only if it is shorter than the wait, so this is Lynden-Bell's estimator for right-truncated data.
    Beyond the waits that enough steps had, the curve is extended by `_tail`.
    """
    fits = gap_bin < wait_bin
    gaps, waits = (np.bincount(each[fits], minlength=_BINS) for each in (gap_bin, wait_bin))
    followed = gaps.cumsum() - waits.cumsum()
    enough = np.flatnonzero(followed >= max(1, _WELL_FOLLOWED * fits.sum()))
    if not len(enough):
        return np.ones(_BINS)
    top = enough[-1] + 1
    shorter = (1 - gaps[:top] / np.maximum(followed[:top], 1))[::-1].cumprod()[::-1]
    beyond = _tail(gaps, followed, top)[::-1].cumsum()[::-1]
    survival: Floats = np.concatenate([1 - shorter + beyond[0], beyond[:-1]]) / (1 + beyond[0])
    return survival


def _tail(gaps: Ints, followed: Ints, top: int) -> Floats:
    """The share of gaps in each bin from `top` on, by a Poisson fit of a gamma tail to the last octaves seen.

    That is a power law with an exponential cut-off, and holds Pareto and exponential gaps alike. A log-normal one is
    too bold: a little noise in its bend moves many quitters into gaps that are longer than the log.
    It falls at least as fast as the heaviest tail that is allowed for, from the level of the last half octave.
    """
    ahead = np.arange(_BINS - top + 1) / _PER_OCTAVE
    last = slice(max(0, top - _PER_OCTAVE // 2), None)
    heaviest: Floats = gaps[last].sum() / followed[last].sum() * _SLOWEST_DECAY**ahead
    bins = np.flatnonzero((followed > 0) & (np.arange(_BINS) >= top - _FITTED_OCTAVES * _PER_OCTAVE))
    if not heaviest.any() or len(bins) < 3:
        return heaviest
    octave = (np.arange(_BINS + 1) - top) / _PER_OCTAVE
    power_law = np.vander(octave, 2)
    for shape in (np.column_stack([np.exp2(octave), power_law]), power_law):  # the second if the first bends upwards
        terms, fitted = shape[bins], gaps[bins] + 0.5
        for _ in range(_ROUNDS):
            working = np.log(fitted / followed[bins]) + gaps[bins] / fitted - 1
            curve = np.linalg.lstsq(terms * np.sqrt(fitted)[:, None], working * np.sqrt(fitted))[0]
            fitted = followed[bins] * np.exp((terms @ curve).clip(-20, 0))
        if curve[0] <= 0:
            break
    shares: Floats = np.minimum(heaviest, np.exp((shape[top:] @ curve).clip(max=0)))
    return shares
