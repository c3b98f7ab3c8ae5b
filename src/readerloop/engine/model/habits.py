"""Each reader's own normal: how harshly they rate, how fast they read, how often they swipe, reread and comment."""

from dataclasses import dataclass

import numpy as np

from readerloop.blocks import NONE, FeedbackBlock, Flags, Floats, filled, masked
from readerloop.engine.model.settings import EngineSettings

RATING, DWELL, SWIPE, REREAD = range(4)
_USUAL_WORDS, _USUAL_SECONDS = 2000, 380
_TYPICAL = np.array([[3.8], [np.log(0.14)], [0.12], [0.06]], np.float32)
"""Before anything is known: stars, log seconds a word, and the shares of chapters swiped and reread."""
_RARE_PRIOR = 10
"""How many chapters' worth of evidence that is for swipes and rereads."""
NOISE = np.array([[0.9], [0.4], [0.1], [0.06]], np.float32)
"""The variance of each signal about a reader's habit."""
_QUIT = 1.0
"""The evidence against a chapter that the reader left after."""


@dataclass(frozen=True, slots=True)
class ImplicitFeedback:
    """What behaviour says of one chapter."""

    acted: Flags
    """Whether any behaviour was reported."""
    evidence: Floats
    """Above 0 if it went better than this reader's chapters usually do."""
    information: Floats
    """The variance that `evidence` has when it did not."""
    warmth: Floats
    """The same as `evidence`, but judged partly against other readers: a reader who always skims is not content."""


class Habits:
    def __init__(self, readers: int, settings: EngineSettings) -> None:
        self._settings = settings
        weights = [settings.rating_weight, settings.dwell_weight, -settings.swipe_weight, settings.reread_weight]
        self._weights = np.array(weights, np.float32)[:, None]
        self.usual = np.repeat(_TYPICAL, readers, axis=1)
        priors = [[settings.rating_prior], [settings.dwell_prior], [_RARE_PRIOR], [_RARE_PRIOR]]
        self._seen = np.repeat(np.array(priors, np.float32), readers, axis=1)
        self._log_seconds = filled(readers, np.log(_USUAL_SECONDS))

    def judge(self, feedback: FeedbackBlock) -> ImplicitFeedback:
        """Hold the behaviour against the reader's habits, which then learn from it."""
        words = np.where(feedback.words > 0, feedback.words, _USUAL_WORDS)
        seconds = feedback.dwell_seconds + 1
        signals = np.array([feedback.rating, np.log(seconds / words), feedback.fast_swipe, feedback.reread], np.float32)
        known = signals == signals  # false for NaN
        known[SWIPE:] &= signals[SWIPE:] != NONE
        given = known.astype(np.float32)
        departure = masked(signals - self.usual, known)
        self._seen += given
        novelty = 1 / self._seen
        novelty[:SWIPE].clip(self._settings.habit_rate, np.inf, out=novelty[:SWIPE])
        standing = (self.usual - _TYPICAL) * given
        self.usual += novelty * departure

        # Steps of limited size make this a running median, which skims and pauses do not drag.
        off = np.where(known[DWELL], np.log(seconds) - self._log_seconds, 0)
        self._log_seconds += off.clip(-0.5, 0.5) * (2.2 / self._seen[DWELL])

        limit = self._settings.dwell_limit  # a phone left on the table is no rapture
        departure[DWELL] = departure[DWELL].clip(-limit, limit)
        standing[DWELL] = 0  # a slow reader is no happier than a fast one
        weights = self._weights * (1 - novelty)  # until a habit is known, a departure from it says little
        left = (feedback.continued == 0) * np.float32(_QUIT)
        return ImplicitFeedback(
            acted=known.any(axis=0) | (feedback.continued != NONE),
            evidence=(weights * departure).sum(axis=0) - left,
            information=(weights * weights * NOISE * given).sum(axis=0) + left,
            warmth=(self._weights * (departure + 0.5 * standing)).sum(axis=0) - left,
        )

    def seconds(self) -> Floats:
        """The usual time on a chapter."""
        seconds: Floats = np.exp(self._log_seconds)
        return seconds
