"""Simulated readers as episodes of reinforcement learning: one reader is one episode, and one chapter one step.

A block of the simulator reads in step, so the readers who start together form one block, and each step advances every
block that still has a reader. Arrays here have the environment first, as agents expect.
"""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from readerloop.bench.experiment import Experiment
from readerloop.blocks import (
    NONE,
    Delivery,
    FeedbackBlock,
    Flags,
    Floats,
    Ints,
    PlanBlock,
    Withdrawal,
    absent,
    fill_threads,
    top_threads,
)
from readerloop.comments.reading import PLAIN
from readerloop.core.errors import InputError, shown
from readerloop.core.records import THREADS_PER_PLAN
from readerloop.engine.model.wishes import BUTTON, Wishes, explicit_feedback, packing_reader
from readerloop.metrics.uplift import reward
from readerloop.sim.draws import Draws
from readerloop.sim.readers import Reaction, Readers
from readerloop.sim.serial import Serial

MOST_EPISODES = 1_000_000
_LOUDEST, _SLOWEST = 4, 10
_MOODS = ("trust", "fatigue", "satisfaction")


class Bounds(NamedTuple):
    size: int
    low: float
    high: float


@dataclass
class Step:
    observation: dict[str, NDArray[np.float32]]
    reward: NDArray[np.float64]
    comment: NDArray[np.object_]
    truth: dict[str, NDArray[np.float32]]
    """Empty unless it was asked for."""


@dataclass
class _Block:
    readers: Readers
    places: Ints
    """The environment of each reader."""
    reading: Flags
    chance: Floats | float = 1.0
    """Where nobody quits, each reader's chance of having read on to here."""
    revocable: dict[str, Wishes] = field(default_factory=dict)
    """The wishes that may yet be taken back, by their event's label."""


def drawn_reward(reaction: Reaction, fatigue: Floats) -> Floats:
    """What the chapter earned from each reader. Its expectation is `reaction.reward`, which `bench` sums."""
    feedback = reaction.feedback
    continued, reread, swiped = np.array([reaction.continued, feedback.reread, feedback.fast_swipe], np.float32)
    return reward((reaction.stars - 1) / 4, continued, reread, swiped, fatigue)


class Episodes:
    """`experiment.readers` environments in the experiment's one scenario."""

    def __init__(self, experiment: Experiment, *, threads: bool, true_state: bool, quits: bool) -> None:
        (self._scenario,), self._world, self.count = experiment.scenarios, experiment.world, experiment.readers
        chapters = experiment.length(self._scenario)
        self._serial = Serial(experiment.story, chapters, a_death=self._scenario.needs_a_death)
        self.layout = layout = self._serial.layout
        self._threads, self._true_state, self._quits = threads, true_state, quits
        self._read = packing_reader(layout)
        self._blocks: list[_Block] = []
        self._latest: Step | None = None
        self._crowd: int | None = None
        """The seed of what all readers have in common, such as where they lean."""
        self.quit, self.finished = np.zeros((2, self.count), np.bool_)
        """Whose episode has ended with their leaving, and whose with the last chapter."""
        axes, contexts = len(layout.axes), len(layout.contexts)
        self.action_size = axes + len(layout.threads) * threads
        self.observed = {
            "progress": Bounds(1, 0, 1),
            "context": Bounds(contexts, 0, 1),
            "open_threads": Bounds(len(layout.threads), 0, 1),
            "axes": Bounds(axes, 0, 1),
            "seconds_per_word": Bounds(1, 0, _SLOWEST),
            "reread": Bounds(1, 0, 1),
            "fast_swipe": Bounds(1, 0, 1),
            "rating": Bounds(1, 0, 5),
            "tone": Bounds(1, -1, 1),
            "irony": Bounds(1, 0, 1),
            "lag": Bounds(1, 0, chapters),
            "wishes": Bounds(axes, -_LOUDEST, _LOUDEST),
            "wish_scope": Bounds(axes, 0, contexts),
            "wish_chapters": Bounds(axes, 0, chapters),
            "retracted": Bounds(axes, -_LOUDEST, _LOUDEST),
            "asked_threads": Bounds(len(layout.threads), 0, 1),
        }

    def reset(self, random: np.random.Generator, chosen: object = None, *, seeded: bool) -> Step:
        """New readers in all environments, or in those that a mask chooses. Only a seed changes their crowd."""
        if seeded or self._crowd is None:
            self._crowd = int(random.integers(2**63))
        mask = np.ones(self.count, np.bool_) if chosen is None else np.asarray(chosen)
        if mask.shape != (self.count,) or mask.dtype != np.bool_:
            raise InputError(f"reset_mask is {shown(chosen)}", mend=f"Give an array of {self.count} booleans")
        step = self._blank()
        if not mask.all():
            latest = self._started()
            for new, old in ((step.observation, latest.observation), (step.truth, latest.truth)):
                for name in new:
                    new[name][~mask] = old[name][~mask]
        for block in self._blocks:
            block.reading &= ~mask[block.places]
        self._blocks = [block for block in self._blocks if block.reading.any()]
        self._start(mask.nonzero()[0], random, step)
        self._latest = step
        return step

    def step(self, actions: Floats, restart: np.random.Generator | None) -> Step:
        """An episode that had ended ignores its action. With `restart` it gets a new reader, and without it waits."""
        self._started()
        step, ended = self._blank(), (self.quit | self.finished).nonzero()[0]
        for block in self._blocks:
            self._advance(block, actions, step)
        self._blocks = [block for block in self._blocks if block.reading.any()]
        if restart is not None:
            self._start(ended, restart, step)
        for name in ("wishes", "retracted", "seconds_per_word", "tone", "wish_chapters"):
            step.observation[name].clip(*self.observed[name][1:], out=step.observation[name])
        self._latest = step
        return step

    def checked(self, action: object, *, batched: bool) -> Floats:
        """The action as an array of environment by level."""
        shape = (self.count, self.action_size) if batched else (self.action_size,)
        each = f"for each of {', '.join(self.layout.axes)}" + ", and then for each thread" * self._threads
        mend = f"Give an array of shape {shape}, with a number from 0 to 1 {each}"
        try:
            levels = np.asarray(action)
        except ValueError:
            levels = np.asarray(None)
        if levels.dtype.kind not in "fiu":
            raise InputError(f"the action is {shown(action)}, which is not an array of numbers", mend=mend)
        if levels.shape != shape:
            raise InputError(f"the action has the shape {levels.shape}", mend=mend)
        if not (levels.min() >= 0 and levels.max() <= 1):
            place = np.argwhere(~((levels >= 0) & (levels <= 1)))[0].tolist()
            mend += ". Gymnasium's ClipAction wrapper does that for an unbounded policy"
            raise InputError(f"action{place} is {levels[tuple(place)]}", mend=mend)
        return levels.astype(np.float32, copy=False).reshape(self.count, -1)

    def _started(self) -> Step:
        if self._latest is None:
            raise InputError("there is no reader yet", mend="Call reset() first")
        return self._latest

    def _blank(self) -> Step:
        observation = {name: np.zeros((self.count, each.size), np.float32) for name, each in self.observed.items()}
        truth: dict[str, NDArray[np.float32]] = {}
        if self._true_state:
            truth = {f"true_{name}": np.zeros(self.count, np.float32) for name in _MOODS}
            truth["true_preferences"] = np.zeros_like(observation["axes"])
        return Step(observation, np.zeros(self.count), np.full(self.count, "", object), truth)

    def _start(self, places: Ints, random: np.random.Generator, step: Step) -> None:
        if not len(places):
            return
        # Under a name of their own, so that no seed trains an agent on the readers whom `bench` scores it on.
        first = int(random.integers(2**62))
        draws = Draws.of(self._crowd or 0, f"gym/{self._scenario.name}", range(first, first + len(places)))
        block = _Block(Readers(self._world, self._scenario, self._serial, draws), places, np.ones(len(places), bool))
        self._blocks.append(block)
        self.quit[places] = self.finished[places] = False
        for delivery in block.readers.twist.preface():
            self._hear(block, delivery, step)
        self._look_ahead(block, step)

    def _advance(self, block: _Block, actions: Floats, step: Step) -> None:
        readers, seen, axes = block.readers, step.observation, len(self.layout.axes)
        chosen = np.ascontiguousarray(actions.take(block.places, axis=0).T)
        wanted = top_threads(chosen[axes:]) if self._threads else absent((THREADS_PER_PLAN, len(readers)))
        plan = PlanBlock(
            self.layout.allowed(chosen[:axes]), fill_threads(wanted, self.layout.threads_in_turn(readers.chapter))
        )
        reaction = readers.read(plan)
        feedback, there = reaction.feedback, block.reading.nonzero()[0]
        places = block.places[there]
        step.reward[places] = (block.chance * drawn_reward(reaction, readers.mind.fatigue))[there]
        seen["axes"][places] = plan.axes.T[there]
        seen["seconds_per_word"][:, 0][places] = (feedback.dwell_seconds / feedback.words)[there]
        seen["reread"][:, 0][places] = feedback.reread[there]
        seen["fast_swipe"][:, 0][places] = feedback.fast_swipe[there]
        for delivery in reaction.deliveries:
            self._hear(block, delivery, step)
        self._look_ahead(block, step)
        if self._quits:
            self.quit[places] = ~reaction.continued[there]
            block.reading &= reaction.continued
        else:
            block.chance = block.chance * reaction.p_continue
        if readers.chapter > self._serial.chapters:
            self.finished[block.places[block.reading]] = True
            block.reading[:] = False

    def _look_ahead(self, block: _Block, step: Step) -> None:
        """What is known of the next chapter. After the last one, its context and the true state are all 0."""
        readers, places, seen = block.readers, block.places[block.reading], step.observation
        seen["progress"][:, 0][places] = (readers.chapter - 1) / self._serial.chapters
        seen["open_threads"][places] = self.layout.opens < readers.chapter
        if readers.chapter > self._serial.chapters:
            return
        seen["context"][:, readers.context][places] = 1
        if self._true_state:
            truth = readers.truth()
            step.truth["true_preferences"][places] = truth.preferences.T[block.reading]
            for name in _MOODS:
                step.truth[f"true_{name}"][places] = getattr(truth, name)[block.reading]

    def _hear(self, block: _Block, delivery: Delivery, step: Step) -> None:
        seen, places = step.observation, block.places
        if isinstance(delivery, Withdrawal):
            wishes = block.revocable.pop(delivery.label)
            wishes = wishes.only((delivery.readers & block.reading)[wishes.reader])
            np.add.at(seen["retracted"], (places[wishes.reader], wishes.axis), _signed(wishes))
            return
        feedback = _from_those_reading(delivery, block.reading)
        rated = (block.reading & (feedback.rating > 0)).nonzero()[0]
        seen["rating"][:, 0][places[rated]] = feedback.rating[rated]
        late = (block.reading & feedback.present & (feedback.chapter < block.readers.chapter - 1)).nonzero()[0]
        seen["lag"][:, 0][places[late]] = block.readers.chapter - 1 - feedback.chapter[late]

        explicit = explicit_feedback(feedback, map(self._read, feedback.comments))
        wishes, commenters = explicit.wishes, places[feedback.commenters]
        if feedback.revocable:
            block.revocable[feedback.label] = wishes
        if len(wishes):
            cell = places[wishes.reader], wishes.axis
            np.add.at(seen["wishes"], cell, _signed(wishes))
            seen["wish_scope"][cell] = wishes.scope - NONE
            seen["wish_chapters"][cell] = np.maximum(wishes.last - (block.readers.chapter - 1), 0)
            np.maximum.at(seen["irony"][:, 0], cell[0], wishes.irony)
        if len(commenters):
            seen["asked_threads"][places[explicit.askers], explicit.asked] = 1
            seen["tone"][:, 0][commenters] += explicit.tone[feedback.commenters]
            earlier = step.comment[commenters]
            step.comment[commenters] = [
                f"{first}\n{text}" if first else text for first, text in zip(earlier, feedback.comments, strict=True)
            ]


def _from_those_reading(feedback: FeedbackBlock, reading: Flags) -> FeedbackBlock:
    """The simulator goes on with readers who have quit, and nobody hears them."""
    kept = reading[feedback.commenters].nonzero()[0]
    comments = [feedback.comments[at] for at in kept.tolist()]
    return replace(feedback, commenters=feedback.commenters[kept], comments=comments, wants=feedback.wants * reading)


def _signed(wishes: Wishes) -> Floats:
    """1 for a button or plain words that ask for more, and a greater or smaller size for strong or mild ones."""
    sizes: Floats = wishes.direction * np.where(wishes.strength == BUTTON, 1, wishes.strength / PLAIN)
    return sizes
