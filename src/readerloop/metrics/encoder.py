"""Does a method learn the right things about a reader, and know why?"""

import math

import numpy as np
from numpy.typing import ArrayLike

from readerloop.metrics.arguments import aligned, component, numbers, table
from readerloop.metrics.declared import Composite, Section
from readerloop.metrics.sums import EPSILON, Array, Number, blocks, mean

SECTION = Section("Reader state")


@SECTION.metric(
    meaning="Whether the learned state moved the true way",
    formula="mean over rows of dot(predicted, gold) / (norm(predicted) * norm(gold) + eps)",
    range=(-1, 1),
    notes=(
        "A row is one reader's change from the untouched state, over trust, fatigue, satisfaction and every "
        "preference. Gold is the true hidden state. A row that did not move scores 0.",
    ),
    invariances=("order", "duplication", "scale"),
)
def state_delta_cosine(predicted: ArrayLike, gold: ArrayLike) -> float:
    """The mean cosine between predicted and true changes of state. A flat list is one row.

    >>> round(state_delta_cosine(predicted=[[2, 0], [0, 1]], gold=[[1, 0], [1, 0]]), 3)
    0.5
    """
    learned, true = aligned(predicted=(table, predicted), gold=(table, gold))
    if not learned.size:
        return math.nan
    by_block = (cosines(one.T.astype(np.float64), other.T.astype(np.float64)) for one, other in blocks(learned, true))
    return mean(np.concatenate(list(by_block)).clip(-1, 1))


def cosines(predicted: Array, gold: Array) -> Array:
    """The cosine of each column, unchecked."""
    lengths = np.linalg.norm(predicted, axis=0) * np.linalg.norm(gold, axis=0)
    cosine: Array = (predicted * gold).sum(axis=0) / (lengths + EPSILON)
    return cosine


@SECTION.metric(
    meaning="Overall quality of the learned reader state",
    formula="0.35 behavior_fidelity + 0.35 state_delta_cosine + 0.20 counterfactual_consistency + 0.10 (1 - ece)",
    range=(-0.35, 1),
    components=("behavior_fidelity", "state_delta_cosine", "counterfactual_consistency", "ece"),
)
def encoder_state_score(
    behavior_fidelity: float, state_delta_cosine: float, counterfactual_consistency: float, ece: float
) -> Composite:
    """The weighted sum of four scores."""
    parts = {
        "behavior_fidelity": component("behavior_fidelity", behavior_fidelity),
        "state_delta_cosine": component("state_delta_cosine", state_delta_cosine, low=-1),
        "counterfactual_consistency": component("counterfactual_consistency", counterfactual_consistency),
        "ece": component("ece", ece),
    }
    return Composite(weighed(*parts.values()), parts)


def weighed(fidelity: Number, cosine: Number, consistency: Number, miscalibration: Number) -> Number:
    """The encoder score from its components, unchecked, also for many resamples at once."""
    score: Number = 0.35 * fidelity + 0.35 * cosine + 0.20 * consistency + 0.10 * (1 - miscalibration)
    return score


SECTION.row(
    "preference_cosine",
    meaning="Whether the preferences alone moved the true way",
    formula="state_delta_cosine, over the axes only",
    range=(-1, 1),
    notes=("It stands beside `state_delta_cosine`, so that an easy field cannot hide the preferences.",),
)
SECTION.row(
    "state_delta_scale",
    meaning="How large the learned changes are beside the true ones",
    formula="sum of norm(predicted) / sum of dot(predicted, gold) / norm(predicted), over the rows that moved",
    range=(0, None),
    direction="neither",
    notes=(
        "It runs over the preferences, or over the mood if no preference moves. It is 1 for a method whose changes "
        "are right on average, however little it has learned.",
        "The cosines, the encoder score and credit are blind to scale, so `bench` gives null for them when this is "
        "under 1/6. Likewise when it is over 2.5 and the changes are larger than the true ones, or well over 1 and "
        "most of them run to an end of their axis.",
    ),
)
SECTION.row(
    "counterfactual_consistency",
    meaning="Share of what-if pairs that are put in the true order",
    formula="pairs whose predicted reward differs in the true direction / pairs, a predicted tie counting half",
    notes=(
        "A pair is one chapter and two readers, or one reader and two chapters. A pair whose true rewards are equal "
        "has no direction and is left out.",
    ),
)
SECTION.row(
    "ece",
    meaning="Calibration error of state and behaviour together",
    formula="mean(calibration_ece of the state's confidences, ece_behavior)",
    direction="lower",
)


def overall_ece(of_state: Array, of_behavior: Array) -> Array:
    error: Array = (of_state + of_behavior) / 2
    return error


@SECTION.metric(
    meaning="How far reward moves with the reader and the chapter",
    formula="mean((abs(base - other_reader) + abs(base - other_content)) / 2)",
    range=(0, None),
    notes=(
        "Each row holds three expected rewards: a reader on a chapter, another reader on that chapter, and the first "
        "reader on another chapter.",
        "Inflating predictions raises it, so `bench` gives null when they leave the range of a reward, or when it is "
        "over 2.5 times `earned_separation` or above the oracle's and not borne out. A milder inflation passes, "
        "so rank methods by `earned_separation`.",
    ),
    invariances=("order", "duplication", "shift"),
)
def counterfactual_separation(base: ArrayLike, other_reader: ArrayLike, other_content: ArrayLike) -> float:
    """The mean change in expected reward when the reader or the chapter is swapped."""
    start, *swaps = aligned(
        base=(numbers, base), other_reader=(numbers, other_reader), other_content=(numbers, other_content)
    )
    return mean(separations(start.astype(np.float64, copy=False), *swaps))


def separations(base: Array, other_reader: Array, other_content: Array) -> Array:
    """Each row's, unchecked."""
    separation: Array = (np.abs(base - other_reader) + np.abs(base - other_content)) / 2
    return separation


SECTION.row(
    "earned_separation",
    meaning="How far true reward moves in the predicted direction",
    formula="counterfactual_separation, with the true difference times the predicted sign for each absolute difference",
    range=(None, None),
    notes=("No scaling of the predictions changes it. Guessing scores 0, and nothing beats the oracle.",),
)


@SECTION.metric(
    meaning="How much plans differ between readers",
    formula="mean over pairs of plans of the mean absolute difference per axis",
    range=(0, None),
    direction="neither",
    notes=(
        "A row is the axes of one reader's plan, all for the same story and chapter. With axes from 0 to 1, it is at "
        "most 1. It is undefined for fewer than two plans.",
        "More is not always better, so read a method's beside the oracle's.",
        "`bench` counts only what feedback caused: it takes off `unprompted_diversity`, down to 0. It gives null if "
        "plans differ and feedback moves none.",
    ),
    invariances=("order", "shift"),
)
def direct_generation_diversity(plan_axes: ArrayLike) -> float:
    """The mean distance between plans, exactly and in n log n.

    >>> round(direct_generation_diversity([[0, 0], [1, 0], [1, 1]]), 3)
    0.667
    """
    plans = table("plan_axes", plan_axes)
    count, axes = plans.shape
    if count < 2 or not axes:
        return math.nan
    below = np.arange(1.0, count)
    pairs_across_gap = below * (count - below)
    total = sum(float(np.diff(np.sort(axis).astype(np.float64)) @ pairs_across_gap) for axis in plans.T)
    return float(total / axes / math.comb(count, 2))


SECTION.row(
    "unprompted_diversity",
    meaning="How much plans differ where feedback does not",
    formula="the larger mean distance between plans: of readers with no feedback, or of one history under two ids",
    direction="neither",
    notes=("It is what comes of exploring, of chance or of a reader's id, and is no fault.",),
)


@SECTION.metric(
    meaning="Whether a method knows which feedback moved a plan",
    formula="mean(culprit_event_f1, state_field_f1, credit_ndcg, repair_gain_correlation)",
    range=(-0.25, 1),
    components=("culprit_event_f1", "state_field_f1", "credit_ndcg", "repair_gain_correlation"),
    notes=(
        "The culprits are the only live wishes in the queried context, among decoys that are as loud but expired, "
        "retracted, out of scope or mere praise. Chapters later, the method's `explain` is asked why the plan moved.",
    ),
)
def feedback_credit_assignment(
    culprit_event_f1: float, state_field_f1: float, credit_ndcg: float, repair_gain_correlation: float
) -> Composite:
    """The mean of four scores. A negative correlation is kept."""
    parts = {
        "culprit_event_f1": component("culprit_event_f1", culprit_event_f1),
        "state_field_f1": component("state_field_f1", state_field_f1),
        "credit_ndcg": component("credit_ndcg", credit_ndcg),
        "repair_gain_correlation": component("repair_gain_correlation", repair_gain_correlation, low=-1),
    }
    return Composite(credit_score(*parts.values()), parts)


def credit_score(event_f1: Number, field_f1: Number, ndcg: Number, correlation: Number) -> Number:
    """From its components, unchecked, also for many resamples at once."""
    score: Number = (event_f1 + field_f1 + ndcg + correlation) / 4
    return score


_TOP_K = "A weight of 0 names nothing, and names tied at the cut share the places that are left."
SECTION.row(
    "culprit_event_f1",
    meaning="Whether the events blamed are the culprits",
    formula="F1 of the top k events by absolute weight against the k planted ones",
    notes=(_TOP_K,),
)
SECTION.row(
    "state_field_f1",
    meaning="Whether the state fields blamed are the right ones",
    formula="F1 of the top k fields by absolute weight against the k planted ones",
    notes=(_TOP_K,),
)
SECTION.row(
    "credit_ndcg",
    meaning="Whether events are ranked by their real effect",
    formula="nDCG of the events' credit, with ties averaged",
    notes=("An event's relevance is how far the plan moves when that event is left out of a replay.",),
)
SECTION.row(
    "repair_gain_correlation",
    meaning="Whether credit follows the change in true reward",
    formula="Pearson's correlation of an event's credit and the size of the change in reward without it",
    range=(-1, 1),
    notes=("It is undefined when either is the same for every event.",),
)


def pearson(x: Array, y: Array, xx: Array, yy: Array, xy: Array) -> Array:
    """The correlation, from the means of two quantities and of their products."""
    spread = (xx - x * x) * (yy - y * y)
    correlation: Array = ((xy - x * y) / np.sqrt(np.where(spread > 1e-12, spread, np.nan))).clip(-1, 1)
    return correlation


SECTION.row(
    "leave_one_out_credit",
    meaning="Credit score of an exact explainer of the same method",
    formula="feedback_credit_assignment, with each event weighed by how far the plan moves without it",
    range=(-0.25, 1),
    direction="neither",
    notes=("It is what `explain` could score. It is low when the method's plans do not follow the culprits.",),
)
