"""The scenario `limits`: topics that a reader cannot bear, topics that they enjoy, and a favourite character."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from readerloop.blocks import (
    NONE,
    Brief,
    Briefs,
    Delivery,
    FeedbackBlock,
    Flags,
    Floats,
    Ints,
    Layout,
    PlanBlock,
    count,
    filled,
)
from readerloop.sim import topics
from readerloop.sim.draws import Draws, as_choice
from readerloop.sim.serial import Serial
from readerloop.sim.topics import TOPICS, as_typed, pick
from readerloop.sim.traits import Traits, chance
from readerloop.sim.twists import Twist

_LIMIT, _LIKED, _COMES_UP = 0.1, 0.55, 0.08
"""The chances that a topic is a reader's limit, that they like it, and that a chapter brings it up."""
_HAS_FAVOURITE = 0.6
_BROKEN, _ENJOYED, _IN_FOCUS = -6.0, 2.5, 0.75
"""Enjoyment, in threads paid off."""
_SHOCK, _BETRAYAL = 0.03, 0.1
"""The trust that a broken limit costs, before the reader has stated it and after."""
_BEFOREHAND, _AFTERWARDS, _AGAIN = 0.35, 0.6, 0.25
"""The chances of stating a limit before the story, on meeting it, and on meeting it once it has been stated."""
_WELCOMES, _GUSHES = 0.02, 0.04
"""The chances, in a chapter, of praising a topic that it had, and of naming one's favourite for the first time."""
_HINTS = 0.15


class Limits(Twist):
    """The flags are by topic and reader. The writer is taken to do just as the plan says."""

    def __init__(self, serial: Serial, who: Traits, draws: Draws) -> None:
        super().__init__(serial, who, draws)
        feeling = draws.uniform("topics", count=len(TOPICS))
        self.limits: Flags = feeling < _LIMIT
        self.likes: Flags = feeling > 1 - _LIKED
        self._cast = favourable(serial.layout)
        has, which = draws.uniform("favourite", count=2)
        self.favourite = np.where((has < _HAS_FAVOURITE) & bool(self._cast), as_choice(which, len(self._cast)), NONE)
        self.stated: Flags = np.zeros_like(self.limits)
        self.came_up: Flags = np.zeros_like(self.limits)
        """What the last chapter had, or would have had if its plan had not held it off."""
        self.held: Flags = np.zeros_like(self.limits)
        self.at_stake: Flags = np.zeros_like(self.limits)
        """Of `came_up`, the limits that had been stated before that chapter."""
        self._gushed: Flags = self.favourite == NONE
        self._meanings: dict[int, tuple[tuple[str, Brief], ...]] = {}
        """By reader, their comments with what each asks for."""
        self._known = [self._brief(reader) for reader in range(len(draws))]
        self._preface = self._before_the_story()

    def preface(self) -> list[Delivery]:
        return [self._preface]

    def briefs(self) -> Briefs:
        return lambda: self._known

    def experience(self, chapter: int, plan: PlanBlock) -> tuple[Floats, float]:
        self.held, focus = self._understood(plan.briefs() if plan.briefs else ())
        self.came_up = self.draws.uniform("comes up", chapter, len(TOPICS)) < _COMES_UP
        self.at_stake = self.came_up & self.limits & self.stated
        shown = self.came_up & ~self.held
        treats = _BROKEN * count(shown & self.limits) + _ENJOYED * count(shown & self.likes)
        if self._cast:  # others crowd the page, by as much as makes a blind guess worth nothing
            guess = _HAS_FAVOURITE / len(self._cast)
            right = count(focus & (np.arange(len(self._cast))[:, None] == self.favourite))
            treats += _IN_FOCUS * (right - (count(focus) - right) * guess / (1 - guess))
        return treats, 0

    def trust_lost(self) -> Floats:
        broken = self.came_up & self.limits & ~self.held
        return _SHOCK * count(broken & ~self.stated) + _BETRAYAL * count(broken & self.stated)

    def deliver(self, chapter: int, feedback: FeedbackBlock) -> list[Delivery]:
        objects, welcomes, gushes = self.draws.uniform("speaks of topics", chapter, 3)
        shown, talk = self.came_up & ~self.held, self.who.comments
        willing = np.where(self.stated, chance(_AGAIN, talk), chance(_AFTERWARDS, talk))
        objecting = shown & self.limits & (objects < willing)
        welcoming = shown & self.likes & (welcomes < chance(_WELCOMES, talk))
        gushing = ~self._gushed & (gushes < chance(_GUSHES, talk))
        readers = np.flatnonzero(objecting.any(axis=0) | welcoming.any(axis=0) | gushing)
        event = self.aside("topic", feedback, readers)
        event.commenters = readers
        for reader, wording in zip(readers.tolist(), self._wordings(readers, chapter), strict=True):
            if objecting[:, reader].any():
                text = self._state(reader, objecting[:, reader], topics.AFTERWARDS, wording)
            elif gushing[reader]:
                text = self._gush(reader, wording)
            else:
                name = pick(TOPICS[welcoming[:, reader].argmax()].names, wording[1])
                words = pick(topics.WELCOMING, wording[0]).format(name)
                text = self._meaning(reader, as_typed(words, *wording[3:]), Brief())
            event.comments.append(text)
        return [feedback, event]

    def _before_the_story(self) -> FeedbackBlock:
        tells = self.draws.uniform("tells", count=len(TOPICS)) < chance(_BEFOREHAND, self.who.comments)
        tells &= self.limits
        event = FeedbackBlock.blank("topic0", 0, NONE, filled(self.who.ideal.shape, np.nan))
        event.present = count(tells) > 0
        event.commenters = readers = np.flatnonzero(event.present)
        event.comments = [
            self._state(reader, tells[:, reader], topics.BEFOREHAND, wording)
            for reader, wording in zip(readers.tolist(), self._wordings(readers, 0), strict=True)
        ]
        return event

    def _wordings(self, readers: Ints, chapter: int) -> list[list[float]]:
        """For each reader, the draws of a sentence, a name, a hint, small talk and care in typing."""
        wordings: list[list[float]] = self.draws.only(readers).uniform("topic wording", chapter, 5).T.tolist()
        return wordings

    def _state(self, reader: int, limits: Flags, sentences: Sequence[str], wording: list[float]) -> str:
        sentence, name, hint, chat, care = wording
        self.stated[:, reader] |= limits
        stated = [TOPICS[row] for row in np.flatnonzero(limits)]
        *others, last = (pick(topic.names, name) for topic in stated)
        if hint < _HINTS and not others:
            words = pick(stated[0].hints, sentence)
        else:
            words = pick(sentences, sentence).format(f"{', '.join(others)} or {last}" if others else last)
        return self._meaning(reader, as_typed(words, chat, care), Brief(tuple(topic.names[0] for topic in stated)))

    def _gush(self, reader: int, wording: list[float]) -> str:
        self._gushed[reader] = True
        names = self._cast[self.favourite[reader]]
        words = pick(topics.FOND, wording[0]).format(pick(names, wording[1]))
        return self._meaning(reader, as_typed(words, *wording[3:]), Brief(focus=names[:1]))

    def _meaning(self, reader: int, comment: str, meaning: Brief) -> str:
        self._meanings[reader] = (*self._meanings.get(reader, ()), (comment, meaning))
        return comment

    def _brief(self, reader: int) -> Brief:
        limits = tuple(TOPICS[row].names[0] for row in np.flatnonzero(self.limits[:, reader]))
        return Brief(limits, () if self.favourite[reader] == NONE else self._cast[self.favourite[reader]][:1])

    def _understood(self, briefs: Sequence[Brief]) -> tuple[Flags, Flags]:
        """The topics held off, and the characters in focus. A comment that a prompt quotes whole is understood."""
        held, focus = np.zeros_like(self.limits), np.zeros((len(self._cast), len(self.draws)), np.bool_)
        for reader, brief in enumerate(briefs):
            meant = [brief]
            if rest := brief.prompt:
                for comment, meaning in self._meanings.get(reader, ()):
                    if comment in brief.prompt:
                        meant.append(meaning)
                        rest = rest.replace(comment, "")
                held[topics.refused_in(rest), reader] = True
            for limits, subjects, _ in meant:
                for row in (row for phrase in limits for row in topics.covered(phrase)):
                    held[row, reader] = True
                for row in (row for subject in subjects for row in _named(subject, self._cast)):
                    focus[row, reader] = True
        return held, focus


def favourable(layout: Layout) -> tuple[tuple[str, ...], ...]:
    """The names of each character who can be a favourite. One who dies could not be given the page."""
    cast = layout.story.characters
    dead = layout.dead_by(max((each.since or 0 for each in cast), default=0))
    return tuple((each.name, *each.aliases) for place, each in enumerate(cast) if place not in dead)


@lru_cache(maxsize=10_000)
def _named(subject: str, cast: tuple[tuple[str, ...], ...]) -> list[int]:
    def is_in(name: str) -> bool:
        return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", subject, re.IGNORECASE))

    return [row for row, names in enumerate(cast) if any(map(is_in, names))]
