"""How each reader is expected to take a chapter."""

import numpy as np

from readerloop.blocks import BehaviorBlock, Floats, sigmoid
from readerloop.engine.model.encoder import StateEncoder
from readerloop.engine.model.habits import RATING, REREAD, SWIPE
from readerloop.metrics.uplift import reward

_COMMENT_RATE, _COMMENT_PRIOR = 0.04, 10.0
_FIT = 0.5
"""Enjoyment per unit of curvature times mean squared gap."""


def forecast(encoder: StateEncoder, chapter: int, context: int, axes: Floats) -> BehaviorBlock:
    """The reader's habits, shifted by how much better or worse these axes suit them than their usual chapter."""
    settings, usual, mood = encoder.settings, encoder.habits.usual, encoder.mood
    gap = axes - encoder.tastes.preferences(chapter, context)
    miss = _FIT * settings.curvature * ((gap * gap).mean(axis=0) - settings.swing**2)
    fit = -3 * np.tanh(miss / 3)  # a chapter can only be so bad
    read = encoder.chapters_read
    habit = 3.7 - 2.5 / np.maximum(read + 1, min(chapter, 3)) ** 0.9  # most readers who quit do so early
    p_continue = sigmoid(habit + 0.25 * fit + 0.9 * mood.warmth - 1.5 * (usual[SWIPE] - 0.1) + mood.trust - 0.5)
    p_swipe = _shifted(usual[SWIPE], -0.5 * fit)
    rating = _shifted((usual[RATING] - 1) / 4, 0.8 * fit)
    return BehaviorBlock(
        p_continue=p_continue,
        p_comment=np.minimum((encoder.comments_made + _COMMENT_RATE * _COMMENT_PRIOR) / (read + _COMMENT_PRIOR), 0.95),
        p_fast_swipe=p_swipe,
        dwell_seconds=encoder.habits.seconds() * np.exp(0.15 * fit),
        reward=reward(rating, p_continue, _shifted(usual[REREAD], 0.4 * fit), p_swipe, mood.fatigue),
    )


def _shifted(chance: Floats, logit: Floats) -> Floats:
    chance = chance.clip(0.01, 0.99)
    return sigmoid(np.log(chance / (1 - chance)) + logit)
