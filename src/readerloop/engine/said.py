"""What a block of readers asked for, by button or in words, as arrays."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from readerloop.blocks import NONE, FeedbackBlock, Flags, Floats, Ints, Layout
from readerloop.comments import Reading, reader_for

BUTTON = 0.0
"""The strength of a wish that came from a button, which has none."""
_REMEMBERED_COMMENTS = 200_000

_Row = tuple[float, ...]
Digest = tuple[tuple[_Row, ...], tuple[int, ...], float]
"""A reading in numbers: its wishes, its threads and its tone."""


@dataclass(frozen=True, slots=True)
class Wishes:
    """One entry for each wish."""

    reader: Ints
    axis: Ints
    direction: Floats
    strength: Floats
    tone: Floats
    irony: Floats
    scope: Ints
    last: Ints
    """The last chapter for which it holds, or 0 if it does not expire."""

    def __len__(self) -> int:
        return len(self.reader)

    @property
    def cell(self) -> tuple[Ints, Ints]:
        """Where each wish falls in an array of axis by reader."""
        return self.axis, self.reader

    @property
    def local(self) -> Flags:
        limited: Flags = (self.scope != NONE) | (self.last > 0)
        return limited

    def hold(self, chapter: int, context: int) -> Flags:
        """Which have neither expired nor been limited to another context."""
        hold: Flags = ((self.last == 0) | (chapter <= self.last)) & ((self.scope == NONE) | (self.scope == context))
        return hold

    def only(self, chosen: Flags) -> Self:
        return self if chosen.all() else type(self)(*(getattr(self, name)[chosen] for name in self.__slots__))


@dataclass(frozen=True, slots=True)
class Said:
    wishes: Wishes
    askers: Ints
    asked: Ints
    """One thread for each of `askers`."""
    tone: Floats
    """By reader. 0 for a remark limited in scope or time, which must leave no trace beyond its limits."""


def digest(reading: Reading, layout: Layout) -> Digest:
    """Names that the story no longer has are left out, so that stored readings outlive edits to it."""
    wishes = tuple(
        (
            layout.axis_row[wish.axis],
            wish.direction,
            wish.strength,
            reading.tone,
            reading.irony,
            NONE if wish.scope is None else layout.context_row[wish.scope],
            wish.chapters or 0,
        )
        for wish in reading.wishes
        if wish.axis in layout.axis_row and wish.scope in (None, *layout.contexts)
    )
    threads = tuple(layout.thread_row[thread] for thread in reading.threads if thread in layout.thread_row)
    limited = any(wish.scope or wish.chapters for wish in reading.wishes)
    return wishes, threads, 0 if limited else reading.tone * (1 - 2 * reading.irony)


@lru_cache(maxsize=4)
def remembering_reader(layout: Layout) -> Callable[[str], Digest]:
    """For simulated readers, who repeat each other. Real readers' words are never kept outside their store."""
    reader = reader_for(layout.story)
    return lru_cache(_REMEMBERED_COMMENTS)(lambda text: digest(reader.read(text), layout))


def listen(feedback: FeedbackBlock, digests: list[Digest]) -> Said:
    """`digests` has one entry for each comment. An event's own `scope` and `ttl_chapters` overrule its words."""
    commenters = feedback.commenters
    typed = np.array([row for wishes, _, _ in digests for row in wishes], np.float32).reshape(-1, 7).T
    axis, pressers = feedback.wants.nonzero()
    pressed = np.zeros((7, len(axis)), np.float32)
    pressed[0], pressed[1], pressed[2], pressed[5] = axis, feedback.wants[axis, pressers], BUTTON, NONE
    reader = np.concatenate([commenters.repeat([len(wishes) for wishes, _, _ in digests]), pressers])
    axis, direction, strength, tone, irony, scope, chapters = np.concatenate([typed, pressed], axis=1)
    scope = np.where(feedback.scope[reader] == NONE, scope, feedback.scope[reader]).astype(np.intp)
    chapters = np.where(feedback.ttl_chapters[reader], feedback.ttl_chapters[reader], chapters).astype(np.intp)
    last = np.where(chapters, feedback.chapter[reader] + chapters, 0)

    tones = np.zeros(len(feedback.present), np.float32)
    tones[commenters] = [each for _, _, each in digests]
    tones[(feedback.scope != NONE) | (feedback.ttl_chapters > 0)] = 0
    return Said(
        Wishes(reader, axis.astype(np.intp), direction, strength, tone, irony, scope, last),
        askers=commenters.repeat([len(threads) for _, threads, _ in digests]),
        asked=np.array([thread for _, threads, _ in digests for thread in threads], np.intp),
        tone=tones,
    )
