"""The engine's settings, fitted offline by `benchmarks/tune_engine.py` and frozen: nothing learns from the crowd."""

from dataclasses import dataclass


@dataclass(frozen=True)
class EngineSettings:
    # Tastes: a normal belief about each axis.
    prior_sd: float = 0.19
    drift_sd: float = 0.013
    """How far a taste may wander in one chapter."""
    surprise: float = 0.11
    """How much of an unexpected wish is put down to a change of taste."""
    local_sd: float = 0.4
    """The prior for how far a taste in one context, or for a while, lies from the general one."""

    care: float = 1.3
    """How much more an axis is taken to matter once the reader has remarked on it."""

    # A wish is a noisy measurement of the ideal, this far from the chapter remarked on.
    mild_gap: float = 0.17
    plain_gap: float = 0.28
    strong_gap: float = 0.4
    button_gap: float = 0.28
    displeasure: float = 0.1
    """How much wider the gap is for each unit of evidence that the chapter went badly."""
    least_step: float = 0.03
    """However old the news, a wish moves the belief this far its own way."""
    wish_sd: float = 0.09
    button_sd: float = 0.097
    narrowing: float = 0.21
    """The power of the remaining doubt in that gap: a reader who is well known has less to complain of."""
    answer_gap: float = 0.28
    """With `answer_sd`, the same for a button before the story, which is a guess at what the reader would like."""
    answer_sd: float = 0.19

    # Variety.
    variety_sd: float = 1.0
    """The prior for what a chapter's usual change adds to a reader's enjoyment, beside the crowd's."""
    variety_reach: float = 0.15
    """How much wider the swing is for each unit of that."""

    # Behaviour: each weight turns a departure from the reader's own habit into evidence of enjoyment.
    rating_weight: float = 0.69
    dwell_weight: float = 0.16
    dwell_limit: float = 1.0
    swipe_weight: float = 0.3
    reread_weight: float = 0.45
    habit_rate: float = 0.18
    """The least weight that the newest chapter has in a reader's habits."""
    rating_prior: float = 3.0
    """With `dwell_prior`, how many chapters' worth of evidence other readers' habits are for this one's."""
    dwell_prior: float = 2.0
    curvature: float = 81.0
    """How steeply enjoyment falls with the mean squared gap."""
    reach: float = 0.08
    """A chapter further from the belief than this counts as this far, so that one odd chapter cannot drag it."""

    # Sincerity: terms of the logit that a comment means its opposite.
    irony_rate: float = 0.04
    irony_cue: float = 8.0
    irony_contradiction: float = 3.0

    # Planning.
    swing: float = 0.066
    caution: float = 0.36
    """How much of the swing moves off the axes that matter, and onto the others."""
    curiosity: float = 0.17
    """The power of an axis's uncertainty in its swing."""
    settling: float = 0.41
    """The power of the remaining doubt in the whole swing."""
    lively: float = 1.25
    """The least multiple of the swing for a reader who asks for variety. `steady` is for one who asks for less."""
    steady: float = 0.4
    rest: float = 0.22
    """The share of the way that a resting favourite goes back to the author's default."""
    restlessness: float = 0.56
    """How much wider the swing is at full fatigue."""
    sweep: float = 13.0
    """Exploration covers every direction once in this many chapters per axis."""
