"""Does a model predict what readers do, and know how sure to be?"""

import math

import numpy as np
from numpy.typing import ArrayLike

from readerloop.core.errors import InputError
from readerloop.metrics.arguments import aligned, amounts, flags, probabilities
from readerloop.metrics.calibration import ece, norm_mae_log
from readerloop.metrics.declared import Composite, Section
from readerloop.metrics.ranking import auc, average_precision
from readerloop.metrics.sums import Array, Number

SECTION = Section("Prediction")
Predicted = tuple[Array, Array] | None
"""What happened and what was predicted, or `None` where there is no such prediction."""


@SECTION.metric(
    meaning="How well readers' behaviour is predicted",
    formula="mean(auc_continue, auprc_comment, 1 - norm_mae_log_dwell, 1 - ece_behavior)",
    components=("auc_continue", "auprc_comment", "norm_mae_log_dwell", "ece_behavior"),
    notes=(
        "A constant prediction already scores about 0.37, so read it beside the base rate's.",
        "`fast_swipe` and `p_fast_swipe` are optional, and count only towards `ece_behavior`.",
    ),
    invariances=("order", "duplication"),
)
def behavior_fidelity(
    continued: ArrayLike,
    p_continue: ArrayLike,
    commented: ArrayLike,
    p_comment: ArrayLike,
    dwell_seconds: ArrayLike,
    predicted_dwell_seconds: ArrayLike,
    fast_swipe: ArrayLike | None = None,
    p_fast_swipe: ArrayLike | None = None,
) -> Composite:
    """Predictions against what happened, one row per reader and chapter."""
    given = {
        "continued": (flags, continued),
        "p_continue": (probabilities, p_continue),
        "commented": (flags, commented),
        "p_comment": (probabilities, p_comment),
        "dwell_seconds": (amounts, dwell_seconds),
        "predicted_dwell_seconds": (amounts, predicted_dwell_seconds),
    }
    if fast_swipe is not None and p_fast_swipe is not None:
        given |= {"fast_swipe": (flags, fast_swipe), "p_fast_swipe": (probabilities, p_fast_swipe)}
    elif fast_swipe is not None or p_fast_swipe is not None:
        raise InputError("only one of fast_swipe and p_fast_swipe is given", mend="Give both or neither")
    columns = aligned(**given)
    parts = fidelity_components(*zip(columns[::2], columns[1::2], strict=True))
    return Composite(weighed(*parts.values()), parts)


def fidelity_components(
    continued: Predicted, commented: Predicted, dwell: Predicted, fast_swipe: Predicted = None
) -> dict[str, float]:
    """A component whose rows are missing is NaN."""
    events = [continued, commented, *([fast_swipe] if fast_swipe else [])]
    return {
        "auc_continue": auc(*continued) if continued else math.nan,
        "auprc_comment": average_precision(*commented) if commented else math.nan,
        "norm_mae_log_dwell": norm_mae_log(*dwell) if dwell else math.nan,
        "ece_behavior": sum(ece(each[1], each[0]) if each else math.nan for each in events) / len(events),
    }


def weighed(ranked: Number, precise: Number, dwell_error: Number, miscalibration: Number) -> Number:
    """Fidelity from its components, unchecked, also for many resamples at once."""
    score: Number = (ranked + precise + (1 - dwell_error) + (1 - miscalibration)) / 4
    return score


SECTION.row(
    "auc_continue",
    meaning="How well predictions tell who stays from who quits",
    formula="P(p_continue of a row that continued > that of one that did not), ties counting half",
    notes=("Guessing scores 0.5. It is undefined unless some continued and some did not.",),
)
SECTION.row(
    "auc_within_reader",
    meaning="How well predictions tell when one reader will quit",
    formula="auc_continue, over the pairs of rows of one reader",
    notes=(
        "Knowing only who tends to quit can give a high `auc_continue`, but scores 0.5 here. Every pair counts "
        "alike, so readers with many rows weigh more.",
        "It is undefined unless some reader both continued and did not. Where each reader quits once, the quit is "
        "their last row, so a prediction that merely falls with time scores high, and one that rises scores low.",
    ),
)
SECTION.row(
    "auprc_comment",
    meaning="How well predictions find the rows with a comment",
    formula="average precision of p_comment",
    notes=("Guessing scores the share of rows with a comment. It is undefined when nobody commented.",),
)
SECTION.row(
    "norm_mae_log_dwell",
    meaning="Error in dwell time, against guessing the median",
    formula="min(1, MAE of ln(1 + seconds) / (MAE of the observed median + eps))",
    direction="lower",
)
SECTION.row(
    "ece_behavior",
    meaning="Calibration error of the predicted behaviour",
    formula="mean calibration_ece of continue, comment and, where given, fast swipe",
    direction="lower",
)


@SECTION.metric(
    meaning="Gap between stated confidence and accuracy",
    formula="sum over bins of (bin size / n) * abs(accuracy - mean confidence)",
    direction="lower",
    notes=(
        "`confidence` is the probability of the outcome. There are 10 equal bins by default, with edges at i / bins, "
        "each [low, high) and the last closed. Float32 rows meet the edges in their own precision.",
        "Guessing a fair coin at confidence 0.5 has a perfect ECE, so read it beside `brier_score`.",
    ),
    invariances=("order", "duplication"),
)
def calibration_ece(confidence: ArrayLike, outcome: ArrayLike, bins: int = 10) -> float:
    """Expected calibration error.

    >>> round(calibration_ece(confidence=[1, 0.9], outcome=[0, 1]), 3)
    0.45
    """
    return ece(confidence, outcome, bins)


SECTION.row(
    "brier_score",
    meaning="Squared error of stated confidence",
    formula="mean((confidence - outcome)^2)",
    direction="lower",
    notes=("Always saying 0.5 scores 0.25.",),
)
SECTION.row(
    "base_rate_fidelity",
    meaning="Fidelity of predicting the same for everyone",
    formula="behavior_fidelity of the observed rates and the median dwell",
    direction="neither",
    notes=("A constant already scores about 0.37, so read `behavior_fidelity` beside this.",),
)


def base_rate_fidelity(comment_rate: Array) -> Array:
    """A constant has AUC 1/2, the comment rate as its precision, the median's dwell error, and no calibration error."""
    return weighed(np.array(0.5), comment_rate, np.array(1.0), np.array(0.0))


SECTION.row(
    "brier_base_rate",
    meaning="Brier score of always stating the accuracy",
    formula="accuracy x (1 - accuracy)",
    direction="neither",
    notes=("Confidences are informative when `brier_score` is below this.",),
)


def brier_base_rate(accuracy: Array) -> Array:
    score: Array = accuracy * (1 - accuracy)
    return score
