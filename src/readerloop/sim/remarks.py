"""What the few readers who speak after a chapter have to say, and how it reaches the app."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from readerloop.blocks import NONE, FeedbackBlock, Flags, Floats, Ints, absent, cells, columns, places
from readerloop.sim.draws import Draws, Levels, as_normal, as_uniform, as_weighted_choice
from readerloop.sim.phrases import Phrasebook
from readerloop.sim.world import HabitParameters

DRAWS_PER_REMARK = 11
_ON_TOPIC = 0.85
"""The share of remarks that voice a wish when the reader has one. The rest are chat."""
_TWO_WISHES = 0.2
_APPROVING = 0.35
"""The share of contented readers who put a wish as praise."""
_STRENGTHS = (0.2, 0.35)
"""The gaps at which "a little" becomes a plain wish, and that a strong one."""
_WORTH_A_WORD = 0.25
"""The least fatigue, or the least jolt, that a reader remarks on."""


@dataclass(slots=True)
class Remarks:
    """One column for each speaker. `axis`, `gap`, `voiced` and `thread` have two rows: the main point and a second."""

    readers: Ints
    axis: Ints
    gap: Floats
    voiced: Flags
    thread: Ints
    content: Flags
    button: Flags
    wording: Floats
    """Three rows of uniform draws."""
    variety: Ints | None = None
    """Where readers speak of it: 1 if the remark is that chapters feel the same, -1 that they lurch, and else 0."""
    sarcastic: Flags = field(init=False)
    scope: Ints = field(init=False)
    ttl_chapters: Ints = field(init=False)

    def __post_init__(self) -> None:
        speakers = len(self.readers)
        self.sarcastic, self.scope = np.zeros(speakers, np.bool_), absent(speakers)
        self.ttl_chapters = np.zeros(speakers, np.int32)

    @classmethod
    def of(cls, readers: Ints, axis: Ints, gap: Floats, draws: Draws, purpose: str) -> Self:
        """One plain wish from each reader, half of them by button."""
        uniform = draws.only(readers).uniform(purpose, count=4)
        voiced = np.repeat([[True], [False]], len(readers), axis=1)
        two = np.array([axis, axis]), np.array([gap, gap])
        return cls(readers, *two, voiced, absent(voiced.shape), voiced[1].copy(), uniform[3] < 0.5, uniform[:3])


def choose_remarks(
    readers: Ints,
    felt: Floats,
    importance: Floats,
    cares: Flags,
    enjoyment: Floats,
    *,
    open_threads: Ints,
    habits: HabitParameters,
    speaks_of: str,
    button_share: float,
    thread_share: float,
    levels: Levels,
) -> Remarks:
    """All arrays but `cares` hold the speakers only. `levels` has `DRAWS_PER_REMARK` rows, then one for each axis."""
    uniform = as_uniform(levels[:DRAWS_PER_REMARK])
    topic, second, on_topic, button = uniform[4:8]
    seen = felt + habits.perception_sd * as_normal(levels[DRAWS_PER_REMARK:])
    axis = as_weighted_choice(uniform[:2], _salience(speaks_of, seen, importance, habits.notices))
    gap = cells(seen, axis, np.arange(len(readers)))
    thread = absent(axis.shape)
    askers = (topic < thread_share).nonzero()[0]
    if askers.size and open_threads.size:
        open_cares = columns(cares, readers[askers])[open_threads]
        asked = open_threads[as_weighted_choice(columns(uniform[2:4], askers), open_cares)]
        asked[1][(second[askers] > thread_share) | (asked[0] == asked[1])] = NONE  # the more they ask, the more at once
        thread[:, askers] = np.where(open_cares.any(axis=0), asked, NONE)
    voiced = np.abs(gap) > habits.notices
    main, further = voiced
    main &= (thread[0] == NONE) & (on_topic < _ON_TOPIC)
    further &= main & (second < _TWO_WISHES) & (axis[0] != axis[1])
    return Remarks(readers, axis, gap, voiced, thread, enjoyment > 0, main & (button < button_share), uniform[8:])


def _salience(speaks_of: str, seen: Floats, importance: Floats, notices: float) -> Floats | Flags:
    """The weight with which each axis is chosen for a wish."""
    if speaks_of == "weighted":
        return importance * seen * seen
    if speaks_of == "any":
        return np.abs(seen) > notices
    ranked = np.abs(seen) if speaks_of == "worst" else importance
    foremost: Flags = ranked == ranked.max(axis=0)
    return foremost


def speak_of_variety(remarks: Remarks, tired: Floats, jolted: Floats, share: float, uniform: Floats) -> None:
    """Some say that chapters feel the same, or that they lurch, in place of what they would have said."""
    feeling = np.maximum(tired, jolted)
    says = (feeling > _WORTH_A_WORD) & (uniform < share * feeling)
    remarks.variety = np.where(tired > jolted, 1, -1) * says
    remarks.voiced[:, says], remarks.button[says], remarks.thread[:, says] = False, False, NONE


def voice(remarks: Remarks, phrases: Phrasebook, feedback: FeedbackBlock) -> None:
    """Write the remarks into `feedback`, as buttons and as text."""
    readers, voiced = remarks.readers, remarks.voiced
    pressed = voiced & remarks.button
    points = pressed.ravel().nonzero()[0]  # in both rows, so a point's reader is found by wrapping round
    buttons = places(feedback.wants, remarks.axis.take(points), readers.take(points, mode="wrap"))
    feedback.wants.put(buttons, np.sign(remarks.gap.take(points)).astype(np.int8))

    wording, _, frame = remarks.wording
    main, further = _groups(remarks, phrases)
    typed = (~pressed[0]).nonzero()[0]
    texts = phrases.comment(main[typed], wording[typed], frame[typed])
    longer = (voiced[1] | (remarks.thread[1] != NONE))[typed].nonzero()[0]
    if longer.size:
        both = typed[longer]
        texts[longer] = phrases.two_points(main[both], further[both], wording[both])

    limited = (remarks.scope != NONE) | (remarks.ttl_chapters > 0)
    if np.count_nonzero(limited):
        worded = typed[limited[typed]]
        texts[limited[typed]] = phrases.limited(
            main[worded], wording[worded], remarks.scope[worded], remarks.ttl_chapters[worded]
        )
        marked = limited & (remarks.button | (frame < 0.5))  # half the comments state their limit in words alone
        feedback.scope, feedback.ttl_chapters = feedback.scope.copy(), feedback.ttl_chapters.copy()
        feedback.scope[readers[marked]] = remarks.scope[marked]
        feedback.ttl_chapters[readers[marked]] = remarks.ttl_chapters[marked]
    feedback.commenters, feedback.comments = readers[typed], texts.tolist()


def _groups(remarks: Remarks, phrases: Phrasebook) -> Ints:
    """For both points of each remark, the group with the sentences that make it."""
    tone, size, more = remarks.wording[1], np.abs(remarks.gap), remarks.gap > 0
    manner = (size > _STRENGTHS[0]).view(np.int8) + (size > _STRENGTHS[1]).view(np.int8)
    np.putmask(manner[0], remarks.content & (tone < _APPROVING), phrases.APPROVING)
    if np.count_nonzero(remarks.sarcastic):
        manner[0][remarks.sarcastic] = np.where(tone[remarks.sarcastic] < 0.5, phrases.APPROVING, phrases.MOCKING)
        more ^= remarks.sarcastic
    others = np.where(remarks.thread == NONE, phrases.chat(remarks.content), phrases.ask(remarks.thread))
    if remarks.variety is not None:
        others = np.where(remarks.variety, phrases.variety(remarks.variety > 0), others)
    return np.where(remarks.voiced, phrases.wish(remarks.axis, more, manner), others)
