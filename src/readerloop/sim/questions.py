"""How readers take being asked what they want: who answers, how truly, and who leaves for it."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from readerloop.blocks import NONE, FeedbackBlock, Flags, Floats, filled
from readerloop.sim.draws import Draws

_KEPT_BY_A_SIGN = sqrt(2 / np.pi)
"""The correlation of a normal number with its own sign, and so the most that an answer can have."""


@dataclass(frozen=True, slots=True)
class Round:
    """The questions before one chapter. Only `answers` may reach a method."""

    asked: Flags
    """By reader."""
    answers: FeedbackBlock
    """Drawn as if every reader stayed."""
    p_stay: Floats
    left: Flags


@dataclass(frozen=True)
class Questions:
    answer_rate: float
    """The share of readers who answer. The others never do."""
    answer_correlation: float
    """That of an answer, -1 or 1, with the reader's lean. An answer is the sign of the lean plus noise."""
    leave_rate: float
    """The share who leave at each round, however many questions it has and whether or not they would answer."""

    def put(self, axes: Flags, lean: Floats, lean_sd: float, draws: Draws, chapter: int) -> Round:
        """Ask each reader about their `axes` before this chapter. `lean_sd` is the spread of readers' ideals."""
        asked = np.asarray(axes.any(axis=0))
        before_sign = self.answer_correlation / _KEPT_BY_A_SIGN
        noise = lean_sd * sqrt(before_sign**-2 - 1) * draws.normal("answer", chapter, len(axes))
        answers = FeedbackBlock.blank(f"answers{chapter}", chapter - 1, NONE, filled(axes.shape, np.nan))
        answers.present = asked & (draws.uniform("answers")[0] < self.answer_rate)
        answers.wants[:] = np.where(lean + noise > 0, 1, -1) * (axes & answers.present)
        left = asked & (draws.uniform("put off", chapter)[0] < self.leave_rate)
        return Round(asked, answers, 1 - self.leave_rate * asked, left)
