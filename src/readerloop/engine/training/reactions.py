"""What ratings and reading behaviour tell of the crowd: which way it leans, and whether sameness tires it.

Each signal is regressed on how a chapter departed from the log's usual one, on the square of that, and on how alike the
latest chapters were. The square is also taken about what that reader usually got, since an app that adapts serves each
near their own ideal. Each reader's and each chapter's own mean is taken out first, so only differences
within a reader count, and a chapter that was simply better written counts for nothing.
"""

from dataclasses import dataclass

import numpy as np

from readerloop.blocks import Floats, Ints
from readerloop.engine.model import mood
from readerloop.engine.model.habits import NOISE
from readerloop.engine.model.settings import EngineSettings
from readerloop.engine.training.crowd import VIEWS_PER_READER, Crowd

MOST_VIEWS = 400_000
_TIRING = 0.25
_REACH = 0.4
_USUAL_CURVATURE, _USUAL_TEDIUM = 27.0, 0.65
"""What a unit of mean squared departure, and full sameness, take from the evidence of enjoyment where variety is 1."""
_SCALES = np.linspace(0, 2.5, 26)
_SCALE_SD = 0.4
"""How plainly readers show their enjoyment, as a multiple of the usual, is unknown too."""
_CURVATURE_SD = 0.2
"""As a share of it: how far the curvature may differ between crowds who show their enjoyment equally plainly."""
_VARIETIES = {0.0: 0.01, 0.25: 0.001, 0.5: 0.001, 0.75: 0.001, 1.0: 0.986, 1.25: 0.001}
"""Each with its chance beforehand. Too little variety costs readers far more than too much."""
_LEAST_LEVEL, _LEAST_SQUARE, _LEAST_SAMENESS = 0.007, 0.0007, 0.02
"""A reader over whose chapters a regressor varied less than this tells nothing of it."""
_TELLING = 0.6
"""Variety is learned only if its standard error is below this."""


@dataclass(frozen=True)
class ReactionFit:
    centre: Floats
    variance: Floats
    """Of the estimate of the centre. Infinite for an axis on which too few readers' chapters varied."""
    variety: float | None
    """`None` if the log cannot tell."""
    witnesses: Ints
    """For each axis, how many readers reacted to chapters that differed on it."""
    readers: Ints
    """Those who did on any."""
    views_left_out: int


def fit_reactions(crowd: Crowd, settings: EngineSettings, least_readers: int) -> ReactionFit:
    axes = len(crowd.axes)
    usable = ~np.isnan(crowd.axes).all(axis=0)
    kept = np.flatnonzero(usable & (crowd.place < VIEWS_PER_READER))[:MOST_VIEWS]
    people, reader = np.unique(crowd.reader[kept], return_inverse=True)
    chapter = np.unique(crowd.chapter[kept], return_inverse=True)[1]
    levels, known = np.nan_to_num(crowd.axes[:, kept].astype(float)), ~np.isnan(crowd.axes[:, kept])
    described = _sums(known.astype(float), reader)
    own = _sums(levels, reader) / np.maximum(described, 1)
    usual = own.sum(axis=1) / np.maximum((described > 0).sum(axis=1), 1)
    departure, personal = (((levels - each) * known).clip(-_REACH, _REACH) for each in (usual[:, None], own[:, reader]))
    far, unusual = np.square(departure).mean(axis=0), np.square(personal).mean(axis=0)
    sameness = _sameness(crowd.axes[:, kept], crowd.chapter[kept], crowd.place[kept])
    design = np.vstack([departure, -far, -sameness, far - unusual])

    parts: list[tuple[Floats, Floats, Ints]] = []
    variation = np.zeros((len(design), len(people)))
    for signal, weight, noise in _signals(crowd.signals[:, kept].astype(float), settings):
        given = np.flatnonzero(signal == signal)
        if len(given) and np.ptp(signal[given]):
            both = _within(np.vstack([design[:, given], signal[given]]), reader[given], chapter[given])
            x, y = both[:-1] * abs(weight) * noise**0.5, (both[-1] / noise**0.5).clip(-3, 3) * np.sign(weight)
            parts.append((x, y, reader[given]))
            variation += _sums(x * x, reader[given], len(people))
    least = np.array([[*[_LEAST_LEVEL] * axes, _LEAST_SQUARE, _LEAST_SAMENESS, _LEAST_SQUARE]]).T ** 2
    varied = (variation > least) & (_own_variation(design, reader, chapter) > least)
    witnesses, is_known = varied.sum(axis=1), varied.sum(axis=1) >= least_readers
    centre, variance, variety = np.zeros(axes), np.full(axes, np.inf), None
    if is_known.any():
        # No reader weighs more in a regressor than the last of the `least_readers` who weigh most.
        cap = np.sort(variation[is_known], axis=1)[:, [-least_readers]]
        share = 1 / np.maximum(variation[is_known] / cap, 1).max(axis=0)
        effect, covariance = np.zeros(len(design)), np.diag(np.full(len(design), 1e9))
        effect[is_known], covariance[np.ix_(is_known, is_known)] = _regress(parts, is_known, share)
        curvature, variety = _curvature_and_variety(effect[axes:-1], covariance[axes:-1, axes:-1])
        lean = (effect[:axes] * axes / (2 * curvature)).clip(-_REACH, _REACH)
        centre = usual + lean
        variance = covariance.diagonal()[:axes] * (axes / (2 * curvature)) ** 2
        variance[~is_known[:axes]] = np.inf
    informative = people[varied[is_known].any(axis=0)]
    return ReactionFit(centre, variance, variety, witnesses[:axes], informative, int(usable.sum()) - len(kept))


def _signals(signals: Floats, settings: EngineSettings) -> list[tuple[Floats, float, float]]:
    """Each with its weight as evidence of enjoyment, and its variance."""
    rating, dwell, swipe, reread, words = signals
    length = np.where(words > 0, words, np.median(words[words > 0]) if (words > 0).any() else 1)
    weights = settings.rating_weight, settings.dwell_weight, -settings.swipe_weight, settings.reread_weight
    return list(zip((rating, np.log((dwell + 1) / length), swipe, reread), weights, NOISE[:, 0].tolist(), strict=True))


def _sameness(axes: Floats, chapter: Ints, place: Ints) -> Floats:
    """From 0 to 1, a running mean of how like each chapter was to the one before."""
    change = np.abs(axes - np.roll(axes, 1, axis=1)).astype(float)
    compared = (change == change).sum(axis=0) * (place > 0) * (chapter == np.roll(chapter, 1) + 1)
    alike = mood.sameness(np.nansum(change, axis=0) / np.maximum(compared, 1))
    sameness = np.zeros(len(place))
    for step in range(1, VIEWS_PER_READER):
        now = np.flatnonzero((place == step) & (compared > 0))
        sameness[now] = sameness[now - 1] + _TIRING * (alike[now] - sameness[now - 1])
    return sameness


def _sums(rows: Floats, group: Ints, groups: int = 0) -> Floats:
    return np.array([np.bincount(group, row, groups) for row in rows], float)


def _within(rows: Floats, reader: Ints, chapter: Ints) -> Floats:
    """Less each reader's and each chapter's mean, by alternating projections."""
    for group in (reader, chapter) * 4 + (reader,):
        rows = rows - (_sums(rows, group) / np.maximum(np.bincount(group), 1))[:, group]
    return rows


def _own_variation(rows: Floats, reader: Ints, chapter: Ints) -> Floats:
    """Each reader's sum of squares about the chapters' medians. Means would lend one odd reader's variation to all."""
    sizes = np.bincount(chapter)
    middle = sizes.cumsum() - sizes + sizes // 2
    apart = np.array([row - row[np.lexsort((row, chapter))[middle]][chapter] for row in rows])
    return _sums(apart**2, reader) - _sums(apart, reader) ** 2 / np.bincount(reader)


def _regress(parts: list[tuple[Floats, Floats, Ints]], chosen: np.ndarray, share: Floats) -> tuple[Floats, Floats]:
    """Weighted least squares, with a covariance that takes each reader as one observation."""
    x, y, reader = (np.concatenate(each, axis=-1) for each in zip(*parts, strict=True))
    x = x[chosen]
    weighted = x * share[reader]
    information = weighted @ x.T
    inverse = np.linalg.inv(information + 1e-6 * np.diag(information.diagonal()))
    effect = inverse @ weighted @ y
    scores = _sums(weighted * (y - effect @ x), reader)
    return effect, inverse @ (scores @ scores.T + 0.1 * information) @ inverse + 1e-6 * np.eye(len(x))


def _curvature_and_variety(effect: Floats, covariance: Floats) -> tuple[float, float | None]:
    """Posterior means over a grid.

    Variety is what sameness costs beside what a poor fit does. Readers who show nothing thus leave it where it was,
    and a steep curvature, which may be noise, is never a reason to lower it.
    """
    usual = np.array([_USUAL_CURVATURE, _USUAL_TEDIUM])
    observed, covariance = effect / usual, covariance / np.outer(usual, usual)
    scale, variety = np.meshgrid(_SCALES, list(_VARIETIES))
    miss = np.stack([observed[0] - scale, observed[1] - np.minimum(scale, 1) * variety], axis=-1)
    precision = np.linalg.inv(covariance + np.diag([(_CURVATURE_SD * observed[0]) ** 2, 0.01]))
    logs = -0.5 * (np.einsum("vsi,ij,vsj->vs", miss, precision, miss) + np.square((scale - 1) / _SCALE_SD))
    chance = np.exp(logs - logs.max()) * np.array([list(_VARIETIES.values())]).T
    chance /= chance.sum()
    mean = float((chance * scale).sum())
    is_told = covariance[1, 1] ** 0.5 < _TELLING * mean
    return _USUAL_CURVATURE * max(mean, 0.5), float((chance * variety).sum()) if is_told else None
