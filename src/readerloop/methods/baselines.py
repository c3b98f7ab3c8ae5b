"""The simple methods that any other has to beat. `benchmarks/tune_baselines.py` finds their parameters.

They read comments with the engine's own comment reader, and keep to a wish's scope and expiry as it does.
"""

import json
from dataclasses import dataclass

import numpy as np

from readerloop.blocks import Brief, FeedbackBlock, Floats, Ints, Layout, StateBlock, Withdrawal, filled, top_threads
from readerloop.comments import Reading
from readerloop.comments.reading import PLAIN
from readerloop.core.records import Feedback
from readerloop.engine.model.expiry import last_chapter
from readerloop.engine.model.prior import Prior
from readerloop.engine.model.wishes import BUTTON, ExplicitFeedback, Overlay, Wishes
from readerloop.methods.built_in import BuiltIn, EventSourced
from readerloop.methods.commenters import Commenters
from readerloop.story import Story


class NoUpdate(BuiltIn):
    """Ignores all feedback."""

    members = frozenset({"observe", "state"})

    def observe(self, feedback: FeedbackBlock) -> None:
        pass

    def retract(self, withdrawal: Withdrawal) -> None:
        pass

    def learn(self, feedback: FeedbackBlock, explicit: ExplicitFeedback) -> None:
        pass

    def state(self, chapter: int, context: int) -> StateBlock:
        return StateBlock.of(self.layout.defaults(self.readers))


class ThreadRequests:
    """The threads asked after since the last chapter, however late the request arrives."""

    def __init__(self, layout: Layout, readers: int) -> None:
        self._due = np.zeros((len(layout.threads), readers), np.int32)
        self._latest = np.zeros(readers, np.int32)

    def hear(self, feedback: FeedbackBlock, explicit: ExplicitFeedback) -> None:
        present = feedback.lasting().present
        self._latest = np.maximum(self._latest, feedback.chapter * present)
        askers, asked = (each[present[explicit.askers]] for each in (explicit.askers, explicit.asked))
        self._due[asked, askers] = self._latest[askers] + 1

    def at(self, chapter: int) -> Ints:
        return top_threads((self._due == chapter).astype(np.int8))


class Follower(BuiltIn):
    """Moves a preference on each wish, and expects next the threads that were just asked after."""

    members = frozenset({"observe", "state", "ask", "train"})

    def __init__(self, layout: Layout, readers: int, answer_step: float) -> None:
        """`answer_step` is how far a button that is pressed before the story moves its axis."""
        super().__init__(layout, readers)
        self._answer_step = np.float32(answer_step)
        self.general = layout.defaults(readers)
        self._overlay = Overlay(self.general.shape)
        self._asks = ThreadRequests(layout, readers)

    def start_from(self, prior: Prior) -> None:
        self.general = np.repeat(prior.centre, self.readers, axis=1)

    def move(self, wishes: Wishes, now: Floats, level: Floats) -> Floats:
        """Where each wish takes its preference from `now`, after a chapter at `level`."""
        raise NotImplementedError

    def learn(self, feedback: FeedbackBlock, explicit: ExplicitFeedback) -> None:
        self._asks.hear(feedback, explicit)
        if not len(explicit.wishes):
            return
        wishes, local = explicit.wishes, explicit.wishes.local
        now = self.general[wishes.cell] + self._overlay.beneath(wishes)
        level = np.where(np.isnan(feedback.axes[wishes.cell]), now, feedback.axes[wishes.cell])
        answers = (wishes.strength == BUTTON) & (feedback.chapter[wishes.reader] == 0)
        moved, told = now + self._answer_step * wishes.direction, ~answers
        moved[told] = self.move(wishes.only(told), now[told], level[told])
        moved = moved.clip(0, 1)
        self.general[wishes.only(~local).cell] = moved[~local]
        self._overlay.add(wishes, moved - now)

    def state(self, chapter: int, context: int) -> StateBlock:
        state = StateBlock.of((self.general + self._overlay.at(chapter, context)).clip(0, 1))
        state.expectations = self._asks.at(chapter)
        return state


def push(wishes: Wishes, emphasis: float) -> Floats:
    """Each wish's direction, times 1 for a button or plain words, and more or less for strong or mild ones."""
    pushes: Floats = wishes.direction * np.where(wishes.strength == BUTTON, 1, wishes.strength / PLAIN) ** emphasis
    return pushes


@dataclass(frozen=True)
class StepRuleSettings:
    answer_step: float = 0.14


class StepRule(Follower):
    """Each wish moves its axis by one fixed step, however it was put. Only its step for answers is tuned."""

    STEP = 0.2

    def __init__(self, layout: Layout, readers: int, settings: StepRuleSettings | None = None) -> None:
        super().__init__(layout, readers, (settings or StepRuleSettings()).answer_step)

    def move(self, wishes: Wishes, now: Floats, level: Floats) -> Floats:
        moved: Floats = now + np.float32(self.STEP) * wishes.direction
        return moved


@dataclass(frozen=True)
class LastFeedbackSettings:
    step: float = 0.2
    emphasis: float = 0.57
    anchor: float = 0.62
    """How far the step starts from the chapter remarked on (1) and not from the current preference (0)."""
    answer_step: float = 0.14


class LastFeedback(Follower):
    """Each axis lies one step beyond where it stood when the reader last remarked on it."""

    def __init__(self, layout: Layout, readers: int, settings: LastFeedbackSettings | None = None) -> None:
        self._settings = settings or LastFeedbackSettings()
        super().__init__(layout, readers, self._settings.answer_step)

    def move(self, wishes: Wishes, now: Floats, level: Floats) -> Floats:
        settings = self._settings
        return now + settings.anchor * (level - now) + settings.step * push(wishes, settings.emphasis)


@dataclass(frozen=True)
class MovingAverageSettings:
    step: float = 0.4
    """A wish points this far beyond the chapter remarked on."""
    emphasis: float = 0.5
    rate: float = 0.5
    settling: float = 0.61
    """The nth wish on an axis has the weight `rate / (1 + settling * (n - 1))`."""
    rating_pull: float = 0.1
    """How far one star above the reader's average draws the preferences toward that chapter."""
    behaviour_pull: float = 0.12
    """The same for a reread, and away from the chapter for a fast swipe."""
    habit_rate: float = 0.42
    """The weight of the newest chapter in the reader's average reaction."""
    answer_step: float = 0.14


class MovingAverage(Follower):
    """A running average of where wishes point, drawn also toward chapters that went better than usual."""

    def __init__(self, layout: Layout, readers: int, settings: MovingAverageSettings | None = None) -> None:
        self._settings = settings or MovingAverageSettings()
        super().__init__(layout, readers, self._settings.answer_step)
        self._wishes = np.zeros_like(self.general)
        self._usual_rating = filled(readers, np.nan)
        self._usual_behaviour = filled(readers, 0)

    def learn(self, feedback: FeedbackBlock, explicit: ExplicitFeedback) -> None:
        self._follow_reactions(feedback.lasting())
        super().learn(feedback, explicit)

    def _follow_reactions(self, feedback: FeedbackBlock) -> None:
        settings = self._settings
        self._usual_rating = np.where(np.isnan(self._usual_rating), feedback.rating, self._usual_rating)
        stars = np.nan_to_num(feedback.rating - self._usual_rating)
        behaviour = (feedback.reread == 1).astype(np.float32) - (feedback.fast_swipe == 1) - self._usual_behaviour
        behaviour *= (feedback.reread >= 0) | (feedback.fast_swipe >= 0)
        self._usual_rating += settings.habit_rate * stars
        self._usual_behaviour += settings.habit_rate * behaviour
        drawn = (settings.rating_pull * stars + settings.behaviour_pull * behaviour) * (feedback.axes - self.general)
        drawn[np.isnan(drawn)] = 0
        self.general = (self.general + drawn).clip(0, 1)

    def move(self, wishes: Wishes, now: Floats, level: Floats) -> Floats:
        settings = self._settings
        weight = settings.rate / (1 + settings.settling * self._wishes[wishes.cell])
        self._wishes[wishes.only(~wishes.local).cell] += 1
        moved: Floats = now + weight * (level + settings.step * push(wishes, settings.emphasis) - now)
        return moved


class _Notes(list[tuple[str, str | None, float]]):
    """Each line with its context and its last chapter."""

    latest = 0

    def apply(self, event: Feedback, reading: Reading) -> None:
        self.latest = max(self.latest, 0 if event.scope or event.ttl_chapters else event.chapter)
        last = last_chapter(event.chapter, event.ttl_chapters or 0) or np.inf
        for axis, direction in (event.wants or {}).items():
            self.append((f"{'More' if direction > 0 else 'Less'} {axis}.", event.scope, last))
        if event.comment:
            scopes = {wish.scope for wish in reading.wishes}
            lasts = [last_chapter(event.chapter, wish.chapters or 0) or np.inf for wish in reading.wishes]
            scope = event.scope or (scopes.pop() if len(scopes) == 1 else None)
            usual = max(self.latest, event.chapter) + 1 if reading.threads else np.inf  # a question is soon old news
            self.append((event.comment, scope, last if event.ttl_chapters else max(lasts, default=usual)))

    def prompt(self, chapter: int, context: str | None) -> str:
        live = [text for text, scope, last in self if chapter <= last and scope in (None, context)]
        quoted = "".join(f"\n- {json.dumps(text, ensure_ascii=False)}" for text in live)
        return f"Write chapter {chapter}." + (quoted and f"\nThe reader has said:{quoted}")


class Reminder(EventSourced[_Notes]):
    """What most apps do: a prompt that lists the reader's live comments and buttons."""

    def __init__(self, story: Story) -> None:
        super().__init__(story, _Notes)

    def prompt(self, reader: str, chapter: int, context: str | None) -> str:
        with self._ledger.learned(reader, chapter) as notes:
            return notes.prompt(chapter, context)


@dataclass(frozen=True)
class PromptSettings:
    step: float = 0.2
    """How far one plain wish moves an axis."""
    emphasis: float = 0.7
    limit: float = 0.36
    """Repeated wishes approach this distance from the default."""

    def preferences(self, layout: Layout, pushes: Floats) -> Floats:
        preferences: Floats = (layout.default + self.limit * np.tanh(pushes * (self.step / self.limit))).clip(0, 1)
        return preferences


class ReminderCohort(BuiltIn):
    """`Reminder` with a writer who adds up its prompts' wishes. They are written out only where words matter."""

    members = frozenset({"observe", "prompt"})

    def __init__(self, layout: Layout, readers: int, settings: PromptSettings | None = None) -> None:
        super().__init__(layout, readers)
        self._settings = settings or PromptSettings()
        self._lasting = filled((len(layout.axes), readers), 0)
        self._local: list[Wishes] = []
        self._asks = ThreadRequests(layout, readers)
        self._notes = Commenters(layout, _Notes, _Notes.apply)

    def observe(self, feedback: FeedbackBlock) -> None:
        super().observe(feedback)
        self._notes.observe(feedback)

    def retract(self, withdrawal: Withdrawal) -> None:
        super().retract(withdrawal)
        self._notes.retract(withdrawal.label)

    def learn(self, feedback: FeedbackBlock, explicit: ExplicitFeedback) -> None:
        general = explicit.wishes.only(~explicit.wishes.local)
        np.add.at(self._lasting, general.cell, push(general, self._settings.emphasis))
        if len(general) < len(explicit.wishes):
            self._local.append(explicit.wishes.only(explicit.wishes.local))
        self._asks.hear(feedback, explicit)

    def state(self, chapter: int, context: int) -> StateBlock:
        pushes = self._lasting.copy()
        for wishes in self._local:
            np.add.at(pushes, wishes.cell, push(wishes, self._settings.emphasis) * wishes.hold(chapter, context))
        state = StateBlock.of(self._settings.preferences(self.layout, pushes))
        state.expectations, state.briefs = self._asks.at(chapter), lambda: self._briefs(chapter, context)
        return state

    def _briefs(self, chapter: int, context: int) -> list[Brief]:
        briefs = [Brief()] * self.readers
        for reader, notes in self._notes.learners().items():
            briefs[reader] = Brief(prompt=notes.prompt(chapter, self.layout.context_name(context)))
        return briefs
