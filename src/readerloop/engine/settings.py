"""The engine's settings. They are fitted offline by `benchmarks/tune_engine.py` and frozen: nothing learns from the crowd."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    # Tastes: a normal belief about each axis.
    prior_sd: float = 0.19
    drift_sd: float = 0.015
    """How far a taste may wander in one chapter."""
    surprise: float = 0.3
    """How much of an unexpected wish is put down to a change of taste."""
    local_sd: float = 0.3
    """The prior for how far a taste in one context, or for a while, lies from the general one."""

    # A wish is a noisy measurement of the ideal, this far from the chapter remarked on.
    mild_gap: float = 0.17
    plain_gap: float = 0.27
    strong_gap: float = 0.4
    button_gap: float = 0.28
    wish_sd: float = 0.11
    button_sd: float = 0.13

    # Behaviour: each weight turns a departure from the reader's own habit into evidence of enjoyment.
    rating_weight: float = 0.6
    dwell_weight: float = 0.4
    dwell_limit: float = 0.8
    swipe_weight: float = 0.3
    reread_weight: float = 0.45
    habit_rate: float = 0.12
    """The least weight that the newest chapter has in a reader's habits."""
    curvature: float = 60.0
    """How steeply enjoyment falls with the mean squared gap."""
    reach: float = 0.12
    """A chapter further from the belief than this counts as this far, so that one odd chapter cannot drag it."""

    # Sincerity: terms of the logit that a comment means its opposite.
    irony_rate: float = 0.04
    irony_cue: float = 5.0
    irony_contradiction: float = 3.0

    # Planning.
    swing: float = 0.075
    curiosity: float = 0.2
    """The power of an axis's uncertainty in its swing."""
    restlessness: float = 0.3
    """How much wider the swing is at full fatigue."""
    sweep: float = 3.0
    """Exploration covers every direction once in this many chapters per axis."""
