"""The returns and retentions of a store that would show only what was filled in, and so are withheld."""

from dataclasses import replace

import numpy as np

from readerloop.core.errors import shown
from readerloop.core.results import ALL
from readerloop.logs.log import Trial
from readerloop.logs.score.horizon import Horizon
from readerloop.logs.score.population import Figures, Population
from readerloop.metrics.intervals import Estimate

_FEWEST = 10
"""Readers who have rated, to stand for those who have not."""
_MANY = 30
"""So many readers without a rating are compared by their reading on alone."""


def without_early_figures(population: Population, horizon: Horizon, trial: Trial, measured: Figures) -> Figures:
    log = population.log
    rated = log.rows["rating"].is_not_null().to_numpy() if log.has("rating") else np.zeros(log.rows.height, np.bool_)
    raters = population.table(population.by_stream(rated) > 0)
    finished = population.table(horizon.finished)
    returns, retentions = [], []
    for part, earned, kept in zip(population.parts, measured["dynamic_return"], measured["retention"], strict=True):
        who, own = "the story" if part.subject == ALL else f"the arm {shown(part.subject)}", part.of(raters).sum()
        why_no_return = why_no_retention = None
        if trial.too_young:
            why_no_retention = "nobody has had time to leave"
        elif _is_flat(kept) and not kept.trials and kept.value == 1:  # Wilson's interval, on those seen to the end
            kept = replace(kept, n=round(part.of(finished).sum()), trials=True)
        if trial.too_young and own < min(_FEWEST, earned.n):
            why_no_return = f"nobody has had time to leave, and too few readers of {who} have given stars"
        elif not own and raters.any() and earned.n < _MANY:
            why_no_return = f"no reader of {who} has given stars"
        elif _is_flat(earned) and trial.too_young:
            why_no_return = f"nothing yet tells one reader of {who} from another"
        returns.append(_withheld(earned, why_no_return))
        retentions.append(_withheld(kept, why_no_retention))
    return measured | {"dynamic_return": returns, "retention": retentions}


def _is_flat(estimate: Estimate) -> bool:
    """Whether its interval would have no width."""
    values = estimate.values[~np.isnan(estimate.values)]
    return bool(estimate.n >= _FEWEST and len(values) and np.ptp(values) < 1e-6)


def _withheld(estimate: Estimate, reason: str | None) -> Estimate:
    return estimate.withheld(f"it is too early: {reason}") if reason and not np.isnan(estimate.value) else estimate
