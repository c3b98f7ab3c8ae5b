"""From a crowd to a prior. Each part departs from the untrained belief only as far as its evidence goes."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from readerloop.blocks import Floats, Layout
from readerloop.core.errors import InputError
from readerloop.engine.model.settings import EngineSettings
from readerloop.engine.training.crowd import UNHEARD, VIEWS_PER_READER, Crowd, share_heard
from readerloop.engine.training.first_wishes import WishFit, fit_wishes
from readerloop.engine.training.prior_file import FORMAT_VERSION, AxisPrior, TrainedPrior, story_name
from readerloop.engine.training.reactions import MOST_VIEWS, fit_reactions

LEAST_READERS = 50
_PEAK_SD = 0.05
"""How far the peak of the crowd's reactions may lie from the centre of its ideals, however many readers there are."""
_DIGITS = 2
_Z = 1.96
_MOST_CORRELATION = 0.8
_LEAST_EIGENVALUE = 0.15


@dataclass(frozen=True)
class Training:
    prior: TrainedPrior
    interval: dict[str, tuple[float, float]]
    """Of each centre that was learned, at 95%, with the doubt about the spread."""
    measured_spreads: list[str]
    """On the other axes, the spread is mostly or wholly the untrained one."""
    readers: dict[str, int]
    """How many readers each axis rests on."""
    unused: Counter[str]


def train(crowd: Crowd, layout: Layout, settings: EngineSettings) -> Training:
    """Raises `InputError` if too few readers tell anything."""
    wishes, reactions = fit_wishes(crowd, layout, settings), fit_reactions(crowd, settings, LEAST_READERS)
    readers = len(np.union1d(wishes.readers, reactions.readers))
    if readers < LEAST_READERS:
        raise _too_few(crowd, readers)
    default, wishers = layout.default[:, 0].astype(float), wishes.pairs.diagonal()
    heard = np.array([share_heard(wishers), share_heard(reactions.witnesses - LEAST_READERS + UNHEARD + 1)])
    precision = heard / np.array([wishes.variance, reactions.variance + _PEAK_SD**2])
    learned = precision.sum(axis=0) > 0
    if not learned.any():
        cause = f"no axis has a wish from more than {UNHEARD} readers, so a prior would tell of single readers"
        raise InputError(cause, mend="Train on a longer log")
    variance = 1 / np.maximum(precision.sum(axis=0), 1e-9)
    lean = (precision * (np.array([wishes.centre, reactions.centre]) - default)).sum(axis=0) * variance
    sampling = np.nan_to_num([wishes.variance, reactions.variance], posinf=0)
    noise = (np.square(precision * variance) * sampling).sum(axis=0)
    lean[learned] = _shrunk(lean[learned], noise[learned])
    centre = (default + lean * heard.max(axis=0)).clip(0, 1)
    spread = settings.prior_sd + (wishes.spread - settings.prior_sd) * heard[0]
    correlation = _correlation(wishes)
    prior = TrainedPrior(
        format_version=FORMAT_VERSION,
        holds="prior",
        story=story_name(layout.story),
        readers=readers,
        axes={
            axis: AxisPrior(centre=_rounded(centre[row]), spread=_rounded(spread[row])) if learned[row] else None
            for row, axis in enumerate(layout.axes)
        },
        correlations=[
            (layout.axes[row], layout.axes[column], _rounded(correlation[row, column]))
            for row, column in zip(*np.triu_indices(len(default), 1), strict=True)
            if _rounded(correlation[row, column])
        ],
        variety=None if reactions.variety is None else round(reactions.variety, 1),
    )
    unused = Counter(crowd.unused)
    unused["repeats of a reader's wish on an axis"] = int(np.count_nonzero(crowd.wants) - wishers.sum())
    late = f"reactions after a reader's first {VIEWS_PER_READER} views, or the log's first {MOST_VIEWS:,}"
    unused[late] = reactions.views_left_out
    witnesses = np.maximum(wishers, reactions.witnesses * (precision[1] > 0))
    ends = centre.round(_DIGITS) + precision[0] * variance * wishes.leeway + _Z * np.outer([-1, 1], variance**0.5)
    low, high = ends.clip(0, 1).round(_DIGITS + 1).tolist()
    measured = wishes.spread_evidence * heard[0] > 1 / 2
    return Training(
        prior,
        interval={axis: (low[row], high[row]) for row, axis in enumerate(layout.axes) if learned[row]},
        measured_spreads=[axis for row, axis in enumerate(layout.axes) if measured[row]],
        readers={axis: int(count) for axis, count in zip(layout.axes, witnesses, strict=True)},
        unused=+unused,
    )


def _shrunk(estimates: Floats, variances: Floats) -> Floats:
    """Empirical Bayes: toward 0, and all the way unless together they lie further out than noise would put them."""
    chance = 1 + 2 * (2 / len(estimates)) ** 0.5
    excess = max(float(np.mean(estimates**2 / variances)) - chance, 0) / float(np.mean(1 / variances))
    shrunk: Floats = estimates * excess / (excess + variances)
    return shrunk


def _correlation(wishes: WishFit) -> Floats:
    pairs = np.triu(share_heard(wishes.pairs) > 0, 1)
    matrix = np.zeros(pairs.shape)
    if pairs.any():
        matrix[pairs] = _shrunk(wishes.correlation[pairs], wishes.correlation_variance[pairs])
    matrix = ((matrix + matrix.T) * share_heard(wishes.pairs)).clip(-_MOST_CORRELATION, _MOST_CORRELATION)
    # Pairs that were estimated apart may be impossible together.
    possible: Floats = matrix / max(1, -np.linalg.eigvalsh(matrix)[0] / (1 - _LEAST_EIGENVALUE))
    return possible


def _rounded(value: float) -> float:
    return round(float(value), _DIGITS) + 0.0


def _too_few(crowd: Crowd, readers: int) -> InputError:
    need = f"a prior needs {LEAST_READERS}, so that it holds nothing of any one of them"
    if readers or crowd.readers < LEAST_READERS:
        cause = f"{readers:,} of the log's {crowd.readers:,} readers tell anything of their tastes, and {need}"
        return InputError(cause, mend="Train on a log of more readers")
    if np.isnan(crowd.axes).all():
        lack = "nothing says what the chapters were like"
    elif np.isnan(crowd.signals[:-1]).all():
        lack = "there is no rating, dwell, swipe or reread"
    else:
        lack = f"fewer than {LEAST_READERS} readers reacted to chapters that differed from what others got"
    cause = f"there is nothing to learn from: no reader makes a lasting wish on an axis of the story, and {lack}"
    return InputError(cause, mend="Log comments or wants, or ratings or dwell with each chapter's axes")
