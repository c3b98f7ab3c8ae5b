"""Where readers' ideals lie, from the first wish that each made on each axis.

Readers speak of what is furthest from their liking, so the mean of their wishes overstates how far the crowd leans.
Whatever makes them speak, if it treats too much and too little alike, normal ideals give

    logit P(asks for more) = slope * (centre - level),    slope = 2 * gap / variance,

where `gap` is the usual distance between a chapter and the ideal of a reader who remarks on it. The centre is thus the
level at which wishes for more and for less balance. An app that adapts serves high levels to those who like them, which
would flatten the slope, so what it had been serving each reader is a second regressor.

Only levels that vary show the slope. Without them a narrow crowd that leans a little looks like a wide one that leans
far, so the lean is weighed over the slopes that are plausible.

Later wishes answer what the app did about the first, and are left out. Where nearly everyone comes to speak of every
axis, that understates the lean and the correlations, which is the safer way to be wrong.
"""

from dataclasses import dataclass

import numpy as np

from readerloop.blocks import Floats, Ints, Layout, sigmoid
from readerloop.engine.model.settings import EngineSettings
from readerloop.engine.training.crowd import VIEWS_PER_READER, Crowd, share_heard

_SLOPE_SD, _AXIS_SLOPE_SD, _ADAPTED_SD = 2.0, 0.15, 5.0
"""As multiples of the untrained slope. The better an app knows its readers, the steeper it is for all the axes."""
_SPREAD_SD = 0.1
"""The spread is taken from the slope only as far as that is known to within this share."""
_LEAN_SD = 0.25
"""So wide that it only keeps an axis finite when all wishes agree. The shrinking comes later."""
_LEAST_INFORMATION = 0.08
"""In each wish. Where all agree the likelihood is flat at its peak, though the lean is in no doubt."""
_LAPSE = 0.02
"""The share of wishes that go each way whatever the reader wants, so that no one wish can be a great surprise."""
_REACH = 0.4
"""A level further than this from the crowd's counts as this far."""
_SPREADS = (0.75, 1.5)
_STEPS = 25
_VARIED = 0.02
"""A level nearer than this to the usual one tells nothing of the slope."""
_LOG_SLOPE_SD, _USUAL_LEAN = 0.5, 0.15
"""Before any evidence: spreads of about 0.1 to 0.3, and the standard deviation of leans."""
_DEVIATES = np.linspace(-4, 4, 161)[:, None]


@dataclass(frozen=True)
class WishFit:
    """One value for each axis."""

    centre: Floats
    variance: Floats
    """Of the estimate of the centre."""
    leeway: Floats
    """Two rows: how far below and above that the centre may lie, given the doubt about the slope."""
    spread: Floats
    spread_evidence: Floats
    """From 0, where the spread is only assumed, to 1."""
    correlation: Floats
    correlation_variance: Floats
    pairs: Floats
    """Axis by axis: how many readers made a wish on both. On the diagonal, on that axis."""
    readers: Ints
    """Those who made any."""


def fit_wishes(crowd: Crowd, layout: Layout, settings: EngineSettings) -> WishFit:
    axes, noise = len(layout.axes), settings.button_sd**2
    axis, view = crowd.wants.nonzero()
    first = np.unique(axis * crowd.readers + crowd.reader[view], return_index=True)[1]
    axis, view = axis[first], view[first]
    more, on = crowd.wants[axis, view] > 0, np.eye(axes)[axis]
    usual, above, adapted = _levels(crowd, layout, axis, view)
    usual_slope = 2 * settings.button_gap / (settings.prior_sd**2 + noise)
    varied = share_heard(np.array(len(np.unique(crowd.reader[view[np.abs(above) > _VARIED]]))))
    heeded = np.array([*[1] * axes, *[varied] * (axes + 2)])
    design = np.column_stack([on, -above[:, None] * on, -above, adapted]) * heeded
    doubt = usual_slope * np.array([*[_LEAN_SD] * axes, *[_AXIS_SLOPE_SD] * axes, _SLOPE_SD, _ADAPTED_SD])
    weights, covariance, chance = _logistic(design, more, -usual_slope * above, doubt)
    weights *= heeded
    slope_variance = varied**2 * covariance[2 * axes, 2 * axes] + (1 - varied**2) * doubt[2 * axes] ** 2
    slope = np.maximum(usual_slope + weights[axes : 2 * axes] + weights[2 * axes], usual_slope / 2)
    steep = np.maximum(slope, usual_slope)  # a flat slope may be adaptation that the levels served did not show
    lean, leeway = _hedged(weights[:axes] / steep, (_LOG_SLOPE_SD**-2 + steep**2 / slope_variance) ** -0.5)
    least, most = (np.square(settings.prior_sd * each) for each in _SPREADS)
    found = np.square(weights[-1] / slope) * (adapted**2 @ on) / np.maximum(on.sum(axis=0), 1)  # by the app, already
    spread = np.sqrt((2 * settings.button_gap / slope - noise + found).clip(least, most))
    evidence = 1 / (1 + slope_variance / (_SPREAD_SD * slope) ** 2)
    spread = settings.prior_sd + evidence * (spread - settings.prior_sd)

    readers, row = np.unique(crowd.reader[view], return_inverse=True)
    surprise, unsure, spoke = np.zeros((3, len(readers), axes))
    surprise[row, axis], unsure[row, axis], spoke[row, axis] = more - chance, chance * (1 - chance), 1
    # To first order, two of a reader's surprises have the covariance of the two logits times both their variances.
    information = np.outer(slope * spread, slope * spread) * np.maximum(unsure.T @ unsure, 1e-9)
    return WishFit(
        centre=usual + lean,
        variance=1 / np.maximum(1 / covariance.diagonal()[:axes], _LEAST_INFORMATION * on.sum(axis=0)) / steep**2,
        leeway=leeway,
        spread=spread,
        spread_evidence=evidence,
        correlation=surprise.T @ surprise / information,
        correlation_variance=np.maximum(unsure.T @ unsure, 1e-9) / information**2,
        pairs=spoke.T @ spoke,
        readers=readers,
    )


def _hedged(lean: Floats, doubt: Floats) -> tuple[Floats, Floats]:
    """The lean to act on, and the way from it to each end of its 95% range. `doubt` is the SD of the slope's logarithm.

    It has the least squared error as a share of the defaults' own, so overshooting a narrow crowd counts most.
    """
    scale = np.exp(_DEVIATES * doubt)
    chance = scale * np.exp(-(_DEVIATES**2 + np.square(scale * lean / _USUAL_LEAN)) / 2)
    hedged = lean * (chance / scale).sum(axis=0) / (chance / scale**2).sum(axis=0)
    below = chance.cumsum(axis=0) / chance.sum(axis=0)
    ends = [lean * np.exp(_DEVIATES[(below < tail).sum(axis=0), 0] * doubt) for tail in (0.025, 0.975)]
    return hedged, np.sort(ends, axis=0) - hedged


def _levels(crowd: Crowd, layout: Layout, axis: Ints, view: Ints) -> tuple[Floats, Floats, Floats]:
    """Each axis's usual level. For each wish, how far above that its chapter lay, and the reader's earlier ones.

    What is usual is taken over all who had yet to speak of the axis, since those who did are no fair sample. An unknown
    level is the default.
    """
    usual, (above, adapted) = layout.default[:, 0].astype(float), np.zeros((2, len(view)))
    place, views = crowd.place, np.arange(len(crowd.reader))
    for row, levels in enumerate(crowd.axes):
        here = view[axis == row]
        spoke = np.full(crowd.readers, len(views))
        spoke[crowd.reader[here]] = here
        silent = (views <= spoke[crowd.reader]) & (place < VIEWS_PER_READER)
        lean = np.nan_to_num(levels - usual[row])
        mean = lean[silent].sum() / max(silent.sum(), 1)
        before = (lean - mean).cumsum() - (lean - mean)
        above[axis == row] = lean[here] - mean
        adapted[axis == row] = (before[here] - before[here - place[here]]) / np.maximum(place[here], 1)
        usual[row] += mean
    return usual, above.clip(-_REACH, _REACH), adapted.clip(-_REACH, _REACH)


def _logistic(design: Floats, outcome: np.ndarray, offset: Floats, doubt: Floats) -> tuple[Floats, Floats, Floats]:
    """By Fisher scoring, with normal priors about 0: the weights, their covariance and the fitted chances."""
    weights, precision = np.zeros(len(doubt)), np.diag(doubt**-2.0)
    for _ in range(_STEPS):
        sincere = sigmoid(design @ weights + offset)
        chance = _LAPSE + (1 - 2 * _LAPSE) * sincere
        rise = (1 - 2 * _LAPSE) * sincere * (1 - sincere)
        gain = rise / (chance * (1 - chance))
        covariance = np.linalg.inv(design.T * (gain * rise) @ design + precision)
        step = covariance @ (design.T @ (gain * (outcome - chance)) - precision @ weights)
        weights += step / max(1, np.abs(step / doubt).max())
        if np.abs(step).max() < 1e-4:
            break
    return weights, covariance, chance
