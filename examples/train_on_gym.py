"""Train a small method in the Gymnasium environment, then measure it on readers whom it has never met.

    python train_on_gym.py
    readerloop bench train_on_gym.py:Trained moving_average --scenario explicit --require 'ncfu_lead.low>0'

The method is naive Bayes. For each axis it keeps a belief over the reader's taste, and updates it by how likely each
signal is at each distance between that taste and the chapter. Training counts those likelihoods, with the simulator's
true tastes as labels. In `bench` it sees only feedback.
"""

from functools import cache
from pathlib import Path

import numpy as np

from readerloop import Feedback, ReaderState, Story
from readerloop.comments import reader_for

WEIGHTS = Path(__file__).with_name("train_on_gym.npz")
TASTES = np.linspace(0, 1, 21)
GAPS = 2 * len(TASTES) - 1
WISHES = np.array([-1.5, -0.75, -0.25, 0.25, 0.75, 1.5])  # the edges between strong, plain, mild and no wish
SKIM = 0.1  # seconds a word


def gaps(taste, level):
    return np.rint((taste - level + 1) * (len(TASTES) - 1)).astype(int)


def signals(wishes, rating, reread, fast_swipe, seconds_per_word):
    """Three small whole numbers for each axis: the wish on it, the stars, and how the chapter was read."""
    wish = np.where(wishes.any(axis=-1, keepdims=True), np.digitize(wishes, WISHES), len(WISHES) + 1)
    reading = 3 * reread + fast_swipe + ((seconds_per_word < SKIM) & (seconds_per_word > 0))
    return np.array(np.broadcast_arrays(wish, rating, reading), int)


def update(weights, levels, heard):
    """The change in the log of the belief, by axis and taste."""
    at = gaps(TASTES, levels[..., None])
    return sum(table[signal[..., None], at] for table, signal in zip(weights, heard, strict=True))


def best_guess(belief):
    chances = np.exp(belief - belief.max(axis=-1, keepdims=True))
    return chances @ TASTES / chances.sum(axis=-1)


def train(readers=8000, chapters=10):
    import gymnasium

    import readerloop.gym  # noqa: F401

    envs = gymnasium.make_vec(
        "readerloop/Serial-v0", readers, chapters=chapters, true_state=True, autoreset_mode="Disabled"
    )
    _, info = envs.reset(seed=0)
    random, defaults = np.random.default_rng(0), np.array(list(envs.unwrapped.story.axes.values()))
    prior = [np.bincount(np.rint(each * 20).astype(int), minlength=21) + 1 for each in info["true_preferences"].T]
    counts, reading = np.zeros((3, len(WISHES) + 2, GAPS)), np.ones(readers, bool)
    for _ in range(chapters):
        taste = info["true_preferences"]
        levels = (defaults + random.normal(0, 0.07, taste.shape)).clip(0, 1)
        seen, _, terminated, truncated, info = envs.step(levels)
        heard = signals(*(seen[name] for name in ("wishes", "rating", "reread", "fast_swipe", "seconds_per_word")))
        for table, signal in zip(counts, heard, strict=True):
            np.add.at(table, (signal[reading], gaps(taste, seen["axes"])[reading]), 1)
        reading = ~(terminated | truncated)
    counts[0, :-1] += counts[0, -2::-1, ::-1]  # too much of an axis is the mirror image of too little
    counts[0, -1] += counts[0, -1, ::-1]
    counts[1:] += counts[1:, :, ::-1]
    near = np.exp(-0.5 * (np.arange(GAPS)[:, None] - np.arange(GAPS)) ** 2)  # neighbouring gaps share their counts
    counts = counts @ near + 0.1
    np.savez(WEIGHTS, prior=np.log(prior), likelihood=np.log(counts / counts.sum(axis=1, keepdims=True)))


class Trained:
    """It has no `retract`, and takes every wish to be for good, so it suits `explicit` and would fail an audit."""

    def __init__(self, story: Story) -> None:
        self.axes, self.read = list(story.axes), cache(reader_for(story).read)
        with np.load(WEIGHTS) as weights:
            self.prior, self.likelihood = weights["prior"], weights["likelihood"]
        self.beliefs, self.asked = {}, {}

    def observe(self, feedback: Feedback) -> None:
        if not feedback.axes:
            return
        wishes = dict.fromkeys(self.axes, 0) | (feedback.wants or {})
        if feedback.comment:
            reading = self.read(feedback.comment)
            wishes |= {wish.axis: 2 * wish.direction * wish.strength for wish in reading.wishes}
            self.asked[feedback.reader, feedback.chapter + 1] = list(reading.threads)
        pace = (feedback.dwell_seconds or 0) / (feedback.words or 1)
        behaviour = feedback.rating or 0, bool(feedback.reread), bool(feedback.fast_swipe), pace
        heard = signals(np.array(list(wishes.values())), *behaviour)
        change = update(self.likelihood, np.array([feedback.axes[axis] for axis in self.axes]), heard)
        self.beliefs[feedback.reader] = self.beliefs.get(feedback.reader, self.prior) + change

    def state(self, reader: str, chapter: int, context: str | None) -> ReaderState:
        tastes = best_guess(self.beliefs.get(reader, self.prior)).clip(0, 1).tolist()
        return ReaderState(
            preferences=dict(zip(self.axes, tastes, strict=True)), expectations=self.asked.get((reader, chapter))
        )


if __name__ == "__main__":
    train()
    print(f"Saved {WEIGHTS.name}")
