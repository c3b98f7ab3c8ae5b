"""Did adapting cause a better read?"""

from collections.abc import Hashable, Iterable

import numpy as np
from numpy.typing import ArrayLike

from readerloop.metrics.arguments import aligned, ids, numbers, probabilities
from readerloop.metrics.declared import Section
from readerloop.metrics.sums import EPSILON, Array, Number, mean, share

SECTION = Section("Uplift")
_UNBOUNDED = (None, None)
_ROUNDING = 1e-14  # two means this close, relative to their size, differ only by the order of their sums


@SECTION.metric(
    meaning="How good the read was, per chapter",
    formula="mean(rating + 0.6 continued + 0.3 reread - 0.4 fast_swipe - 0.2 fatigue)",
    range=_UNBOUNDED,
    notes=(
        "The function takes `rating` as given. `bench` passes (stars - 1) / 4 for every chapter, reported or not.",
        "`continued`, `reread` and `fast_swipe` may be outcomes or their probabilities.",
        "The mean runs over the whole horizon, and a chapter after a reader has quit counts as 0, so losing unhappy "
        "readers never raises it. Pass such a chapter as a row of zeros.",
        "Returns compare only within one scenario.",
    ),
    invariances=("order", "duplication"),
)
def dynamic_return(
    rating: ArrayLike, continued: ArrayLike, reread: ArrayLike, fast_swipe: ArrayLike, fatigue: ArrayLike
) -> float:
    """The mean reward of the chapters.

    >>> round(dynamic_return([1, 0.25], continued=[1, 0], reread=[1, 0], fast_swipe=[0, 1], fatigue=[0.1, 0.5]), 3)
    0.815
    """
    columns = aligned(
        rating=(numbers, rating),
        continued=(probabilities, continued),
        reread=(probabilities, reread),
        fast_swipe=(probabilities, fast_swipe),
        fatigue=(numbers, fatigue),
    )
    return float(reward(*(np.array(mean(column)) for column in columns)))  # the reward is linear


def reward(rating: Array, continued: Array, reread: Array, fast_swipe: Array, fatigue: Array) -> Array:
    """Each chapter's reward, unchecked. Float32 columns, with or without boolean ones, give float32."""
    real = np.result_type(rating, continued, reread, fast_swipe, fatigue, np.float32).type
    total: Array = rating + real(0.6) * continued + real(0.3) * reread - real(0.4) * fast_swipe - real(0.2) * fatigue
    return total


@SECTION.metric(
    meaning="Share of the oracle's uplift that a method earns",
    formula="(mean(model) - mean(no_update)) / (mean(gold) - mean(no_update) + eps)",
    range=_UNBOUNDED,
    notes=(
        "Normalised causal future uplift: 0 is no adapting, 1 is the oracle, and below 0 is harm.",
        "Each row is one reader's return: the mean over chapters of P(still reading) times expected reward. The "
        "arms start from the same hidden readers and share their noise.",
        "No update is the reference planner on the untouched state, and gold is the same planner on the true hidden "
        "state. Gold is a reference and no ceiling, so NCFU can pass 1.",
        "It is a ratio of means, undefined when gold does not beat no update. Its interval assumes independent "
        "readers, so it is too narrow for a method that leaks.",
    ),
    invariances=("order", "duplication", "shift", "scale"),
)
def ncfu(model: ArrayLike, no_update: ArrayLike, gold: ArrayLike, bounded: bool = False) -> float:
    """Normalised causal future uplift, from each reader's return in three arms. `bounded` clips it to [0, 1].

    >>> round(ncfu(model=[1.1, 1.4], no_update=[1, 1], gold=[1.1, 1.9]), 3)
    0.5
    """
    arms = aligned(model=(numbers, model), no_update=(numbers, no_update), gold=(numbers, gold))
    ratio = normalised_uplift(*(np.array(mean(arm)) for arm in arms))
    return float(bounded_uplift(ratio) if bounded else ratio)


def normalised_uplift(model: Array, no_update: Array, gold: Array) -> Array:
    """NCFU from the arms' mean returns, unchecked, for many resamples at once."""
    room = np.where(gold - no_update > _ROUNDING * np.abs(no_update), gold - no_update, np.nan)
    ratio: Array = (model - no_update) / (room + EPSILON)
    return ratio


def bounded_uplift(normalised: Array) -> Array:
    return normalised.clip(0, 1)


def break_even(parts: Array, unasked: Array) -> Array:
    """The cost c at which the sum of parts[k] (1 - c)^k falls to `unasked`, by bisection, for many resamples at once.

    >>> break_even(np.array([[0.0, 0.0], [1.25, 0.9]]), np.array([1.0, 1.0])).round(6).tolist()
    [0.2, 0.0]
    """
    cost = np.zeros_like(unasked)
    for step in 0.5 ** np.arange(1, 31):
        cost += step * (np.polyval(parts[::-1], 1 - cost - step) > unasked)
    return np.where(np.isnan(unasked), np.nan, cost)


SECTION.row(
    "asking_gain",
    meaning="The NCFU that a method's questions earn, after the readers that they lose",
    formula="ncfu - ncfu of the same method when it may not ask, paired",
    range=_UNBOUNDED,
    notes=("Only in the scenario `asking`, and `null` for a method that asks nothing.",),
)
SECTION.row(
    "break_even_cost",
    meaning="Share of readers lost to each round of questions at which asking stops paying",
    formula="the c at which the return, with 1 - c staying at each round, equals the return without asking",
    notes=(
        "The scenario `asking` assumes 0.02. Asking pays in an app that loses fewer than this figure, if its readers "
        "answer as often and as truly. It is 0 when even free answers do not help, and `null` for a method that asks "
        "nothing.",
    ),
)
SECTION.row(
    "ncfu_update",
    meaning="NCFU of one update alone",
    formula="ncfu, with the method's state frozen after the opening chapters",
    range=_UNBOUNDED,
    notes=(
        "All arms share the opening chapters. Then the method's `state` stops learning and goes through the "
        "reference planner, so this judges what it learned apart from how it plans.",
    ),
)
SECTION.row(
    "ncfu_blind",
    meaning="NCFU of the method when it is given no feedback",
    formula="ncfu, with no feedback delivered to the method",
    range=_UNBOUNDED,
    direction="neither",
    notes=("Only what a method earns above this is learning.",),
)
SECTION.row(
    "ncfu_learned",
    meaning="The part of NCFU that comes from feedback",
    formula="ncfu - ncfu_blind, paired",
    range=_UNBOUNDED,
    notes=("A method whose own plans never vary can learn well and still have a negative NCFU. This row shows it.",),
)
SECTION.row(
    "ncfu_bounded",
    meaning="NCFU clipped to the range 0 to 1",
    formula="min(max(ncfu, 0), 1)",
    notes=("The other forms are never clipped, so that harm stays visible. In Python: `ncfu(..., bounded=True)`.",),
)
for _form in ("ncfu", "ncfu_update"):
    SECTION.row(
        f"{_form}_lead",
        meaning=f"Lead in {_form} over the best baseline",
        formula=f"{_form} of the method - {_form} of the best built-in baseline in the same run",
        range=_UNBOUNDED,
        notes=(
            "The difference is paired, reader by reader. A method is ahead when this interval lies above 0, even if "
            "the two methods' own intervals overlap.",
        ),
    )


@SECTION.metric(
    meaning="Return that a method leaves to the oracle",
    formula="mean(oracle) - mean(method)",
    range=_UNBOUNDED,
    direction="lower",
    notes=("The oracle is a reference and no ceiling, so regret can be negative.",),
    invariances=("order", "duplication", "shift"),
)
def regret_to_oracle(oracle: ArrayLike, method: ArrayLike) -> float:
    """The gap between two arms, from each reader's return in both."""
    return regret(*map(mean, aligned(oracle=(numbers, oracle), method=(numbers, method))))


def regret(oracle: Number, method: Number) -> Number:
    """From the arms' mean returns."""
    gap: Number = oracle - method
    return gap


SECTION.row(
    "uplift",
    meaning="Return that an arm gains over the control",
    formula="dynamic_return of the arm - dynamic_return of the control",
    range=_UNBOUNDED,
    notes=(
        "`score --control ARM` reports it. Readers who quit stay in the count, and the interval is clustered by "
        "reader. It is causal only if readers were assigned to arms at random.",
    ),
)
SECTION.row(
    "retention",
    meaning="Share of readers who read the last chapter",
    formula="readers of the last chapter / readers who began",
)


@SECTION.metric(
    meaning="Share of readers' expectations that were paid off",
    formula="created expectations that were matched / (created + eps)",
    notes=(
        "An expectation is created when an earlier chapter opens a thread that this reader cares about, or when "
        "feedback asks for it. It is matched when the plan due next pays it off.",
        "A plan has room for two threads, so listing them all does not win. A reader who quits first leaves theirs "
        "unmatched.",
        "Each id counts once. To pool readers, use ids such as `(reader, thread)`.",
    ),
    invariances=("order", "duplication"),
)
def expectation_alignment(created: Iterable[Hashable], matched: Iterable[Hashable]) -> float:
    """The share of the created ids that are among the matched ones.

    >>> round(expectation_alignment(created=["letter", "duel"], matched=["duel", "storm"]), 3)
    0.5
    """
    waiting = ids("created", created)
    return share(len(waiting & ids("matched", matched)), len(waiting))


@SECTION.metric(
    meaning="Feedback helps where it applies and nowhere hurts",
    formula="mean(positive_gain) - mean(max(0, -anti_gain))",
    range=_UNBOUNDED,
    notes=(
        "A positive probe asks for a plan where the feedback applies. An anti-probe asks for one where it does not, "
        "and where obeying it would hurt: another context, or after expiry.",
        "Gain is the reader's expected reward with the feedback minus without it. A gain on one anti-probe does not "
        "pay for harm on another.",
        "The two kinds of probe may differ in number. It is undefined unless there are some of each.",
    ),
    invariances=("order", "duplication"),
)
def selectivity(positive_gain: ArrayLike, anti_gain: ArrayLike) -> float:
    """The mean gain on positive probes, less the mean harm on anti-probes."""
    return net_gain(mean(numbers("positive_gain", positive_gain)), mean(harms(numbers("anti_gain", anti_gain))))


def harms(anti_gain: Array) -> Array:
    """Each anti-probe's harm, unchecked."""
    harm: Array = np.abs(np.minimum(anti_gain, 0))
    return harm


def net_gain(mean_gain: Number, mean_harm: Number) -> Number:
    net: Number = mean_gain - mean_harm
    return net


SECTION.row("probe_gain", meaning="Gain where feedback applies", formula="mean(positive_gain)", range=_UNBOUNDED)
SECTION.row(
    "anti_probe_harm",
    meaning="Harm where feedback does not apply",
    formula="mean(max(0, -anti_gain))",
    range=(0, None),
    direction="lower",
)
