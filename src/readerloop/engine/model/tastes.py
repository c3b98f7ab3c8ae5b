"""What each reader is believed to like, and how far their behaviour and their wishes move that belief."""

import numpy as np

from readerloop.blocks import FeedbackBlock, Flags, Floats, Ints, Layout, columns, filled, sigmoid, within
from readerloop.comments.reading import MILD, PLAIN, STRONG
from readerloop.engine.model.habits import ImplicitFeedback
from readerloop.engine.model.prior import Prior
from readerloop.engine.model.settings import EngineSettings
from readerloop.engine.model.wishes import BUTTON, Overlay, Wishes

_SURE = 0.985
_PROBIT = 2.0
"""Scales a z-score to a logit. The normal curve's 1.7 is too modest, since a wish's sign is surer than its size."""
_PRIOR_COMMENTS = 3.0
_KNOWN_CYNIC = -1.5


class Tastes:
    """A normal belief about each reader's ideal on each axis, updated as in a Kalman filter."""

    def __init__(self, layout: Layout, readers: int, settings: EngineSettings, prior: Prior) -> None:
        self._layout, self._settings, self._widest = layout, settings, prior.variance
        self.mean = np.repeat(prior.centre, readers, axis=1)
        self.variance = np.repeat(self._widest, readers, axis=1)
        self._regression = None if prior.correlation is None else prior.correlation * prior.spread / prior.spread.T
        self.importance = filled(self.mean.shape, 1)
        """How much each axis matters to each reader, with a mean of 1."""
        self.leeway = filled(self.mean.shape, 1)
        """How freely each axis may swing beside this reader's others: less, the more it matters."""
        self._care = filled(self.mean.shape, 1)
        self._dated = np.zeros(readers, np.int32)
        self.overlay = Overlay(self.mean.shape)

    def age(self, feedback: FeedbackBlock, readers: Flags) -> None:
        """Tastes drift, so these readers' beliefs loosen by the chapters that have passed."""
        passed = np.maximum(feedback.chapter - self._dated, 0) * readers
        self._dated += passed
        self.variance += passed.astype(np.float32) * self._settings.drift_sd**2
        self.variance.clip(-np.inf, self._widest, out=self.variance)

    def watch(self, axes: Floats, implicit: ImplicitFeedback) -> None:
        """A chapter that went better than usual lay toward the ideal, and one that went worse away from it."""
        reach = self._settings.reach
        slope = (axes - self.mean).clip(-reach, reach)
        slope[slope != slope] = 0  # nothing is learned of an axis that was not reported
        slope *= self.importance * (self._settings.curvature / len(axes))
        gain = self.variance * slope
        damping = 1 / (1 + implicit.information * (gain * slope).sum(axis=0))
        self.mean += gain * (implicit.evidence * damping)
        self.mean.clip(0, 1, out=self.mean)
        self.variance -= gain * gain * (implicit.information * damping)

    def hear(self, wishes: Wishes, weight: Floats, axes: Floats, warmth: Floats, chapter: Ints) -> Floats:
        """Take in wishes, each as far as it is believed. Returns how far each moved its preference."""
        settings, cell, local = self._settings, wishes.cell, wishes.local
        direction, belief = wishes.direction * np.sign(weight), np.abs(weight)
        now = self.mean[cell] + self.overlay.beneath(wishes)
        # A chapter that was not described was as this reader was believed to like it, or as the author wrote it. So a
        # wish against the belief reverses it, unless it is a mild one, which only trims it.
        assumed = direction * np.maximum(direction * now, direction * self._layout.default[wishes.axis, 0])
        mild = (wishes.strength != BUTTON) & (wishes.strength < PLAIN)
        level = np.where(np.isnan(axes[cell]), np.where(mild, now, assumed), axes[cell])
        gaps = settings.button_gap, settings.mild_gap, settings.plain_gap, settings.strong_gap
        gap = np.interp(wishes.strength, (BUTTON, MILD, PLAIN, STRONG), gaps)
        gap *= np.exp(-settings.displeasure * warmth[wishes.reader].clip(-2, 2))
        gap *= np.where(local, 1, self.doubt(wishes.reader) ** settings.narrowing)
        pressed = wishes.strength == BUTTON
        answer = pressed & (chapter[wishes.reader] == 0)
        gap[answer] = settings.answer_gap
        news = np.maximum(direction * (level - now) + gap, 0)

        noise = np.where(answer, settings.answer_sd, np.where(pressed, settings.button_sd, settings.wish_sd)) ** 2
        variance = np.where(local, settings.local_sd**2, self.variance[cell])
        variance += settings.surprise * np.maximum(news * news - variance - noise, 0)
        gain = belief * variance / (variance + noise)
        change: Floats = (
            (now + direction * np.maximum(gain * news, belief * settings.least_step)).clip(0, 1) - now
        ).astype(np.float32)

        general = wishes.axis[~local], wishes.reader[~local]
        self._carry_over(general, change[~local])
        self.mean[general] = (now + change)[~local]
        self.variance[general] = (variance * (1 - gain))[~local]
        self._care[general] += (settings.care * belief * ~answer / self._care[cell])[~local]
        self.leeway[general] = self._care[general] ** -settings.caution
        cared = columns(self._care, general[1])
        self.importance[:, general[1]] = cared / cared.mean(axis=0)
        self.overlay.add(wishes, change)
        return change

    def _carry_over(self, cell: tuple[Ints, Ints], change: Floats) -> None:
        """A wish moves the tastes that go with its own, as far as they are still in doubt."""
        if self._regression is not None:
            axis, reader = cell
            carried = self._regression[:, axis] * change * self.variance[:, reader] / self._widest
            np.add.at(self.mean.T, reader, carried.T)
            self.mean.clip(0, 1, out=self.mean)

    def doubt(self, readers: Ints | slice = slice(None)) -> Floats:
        """The share of the prior's variance that is left, as a mean over the axes."""
        doubt: Floats = (self.variance[:, readers] / self._widest).mean(axis=0)
        return doubt

    def preferences(self, chapter: int, context: int) -> Floats:
        """What each reader is believed to want here, whether or not the author allows it."""
        return within(self.mean + self.overlay.at(chapter, context), 0, 1)

    def confidence(self, chapter: int, context: int) -> Floats:
        """The chance that each preference lies on the side of the default where it is believed to."""
        local = self.overlay.at(chapter, context)
        variance = np.where(local != 0, np.minimum(self.variance, self._settings.wish_sd**2), self.variance)
        score = np.abs(self.mean + local - self._layout.default) / np.sqrt(variance)
        return 0.5 + (2 * _SURE - 1) * (sigmoid(_PROBIT * score) - 0.5)


class Sincerity:
    """How far to believe a comment, given its wording, what the reader did, and their record."""

    def __init__(self, readers: int, settings: EngineSettings) -> None:
        self._settings = settings
        self._ironic = filled(readers, settings.irony_rate * _PRIOR_COMMENTS)
        self._sincere = filled(readers, (1 - settings.irony_rate) * _PRIOR_COMMENTS)

    def weigh(self, wishes: Wishes, warmth: Floats) -> Floats:
        """From 1, take the wish as it stands, through 0, ignore it, to -1, do the opposite."""
        reader, settings = wishes.reader, self._settings
        contradiction = -wishes.tone * warmth[reader]
        logit = np.log(self._ironic[reader] / self._sincere[reader])
        doubt = sigmoid(logit + settings.irony_cue * wishes.irony + settings.irony_contradiction * contradiction)
        typed = wishes.strength != BUTTON
        doubt *= typed
        lasting = typed & ~wishes.local
        self._ironic[reader[lasting]] += doubt[lasting]
        self._sincere[reader[lasting]] += 1 - doubt[lasting]
        # Doubt alone only discounts a wish. Reversing it takes ironic words, or contradicted praise from a known cynic.
        reversible = (wishes.irony > 0) | ((wishes.tone > 0) & (contradiction > 0) & (logit > _KNOWN_CYNIC))
        weight: Floats = 1 - doubt - doubt * reversible
        return weight
