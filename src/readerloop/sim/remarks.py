"""What the few readers who speak after a chapter have to say, and how it reaches the app."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from readerloop.blocks import NONE, FeedbackBlock, Flags, Floats, Ints, absent
from readerloop.sim.draws import Draws, as_normal, as_weighted_choice
from readerloop.sim.phrases import Phrasebook
from readerloop.sim.world import Habits

DRAWS_PER_REMARK = 11
_ON_TOPIC = 0.85
"""The share of remarks that voice a wish when the reader has one. The rest are chat."""
_TWO_WISHES = 0.2
_APPROVING = 0.35
"""The share of contented readers who put a wish as praise."""
_STRENGTHS = (0.2, 0.35)
"""The gaps at which "a little" becomes a plain wish, and that a strong one."""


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
    open_cares: Flags,
    enjoyment: Floats,
    *,
    habits: Habits,
    button_share: float,
    thread_share: float,
    uniform: Floats,
) -> Remarks:
    """Every array holds the speakers only. `uniform` has `DRAWS_PER_REMARK` rows, and then one for each axis."""
    topic, second, on_topic, button = uniform[4:8]
    seen = felt + habits.perception_sd * as_normal(uniform[DRAWS_PER_REMARK:])
    axis = as_weighted_choice(uniform[:2], importance * seen * seen)
    gap = seen[axis, np.arange(len(readers))]
    asks = (topic < thread_share) & open_cares.any(axis=0)
    voiced = (np.abs(gap) > habits.notices) & (~asks & (on_topic < _ON_TOPIC))
    voiced[1] &= voiced[0] & (second < _TWO_WISHES) & (axis[0] != axis[1])
    thread = absent(axis.shape)
    thread[:, asks] = as_weighted_choice(uniform[2:4, asks], open_cares.compress(asks, axis=1))
    thread[1, (second > thread_share) | (thread[0] == thread[1])] = NONE  # the more they ask, the more at once
    pressed = voiced[0] & (button < button_share)
    return Remarks(readers, axis, gap, voiced, thread, enjoyment > 0, pressed, uniform[8:DRAWS_PER_REMARK])


def voice(remarks: Remarks, phrases: Phrasebook, feedback: FeedbackBlock) -> None:
    """Write the remarks into `feedback`, as buttons and as text."""
    readers, axis, gap, voiced, thread = remarks.readers, remarks.axis, remarks.gap, remarks.voiced, remarks.thread
    pressed = voiced & remarks.button
    feedback.wants[axis[pressed], readers[pressed.nonzero()[1]]] = np.sign(gap[pressed])

    wording, tone, frame = remarks.wording
    size = np.abs(gap)
    manner = (size > _STRENGTHS[0]).astype(np.intp) + (size > _STRENGTHS[1])
    manner[0][remarks.content & (tone < _APPROVING)] = phrases.APPROVING
    manner[0][remarks.sarcastic] = np.where(tone[remarks.sarcastic] < 0.5, phrases.APPROVING, phrases.MOCKING)
    others = np.where(thread == NONE, phrases.chat(remarks.content), phrases.ask(thread))
    main, further = np.where(voiced, phrases.wish(axis, (gap > 0) ^ remarks.sarcastic, manner), others)
    typed = (~pressed[0]).nonzero()[0]
    texts = phrases.comment(main[typed], wording[typed], frame[typed])
    longer = (voiced[1] | (thread[1] != NONE))[typed].nonzero()[0]
    both = typed[longer]
    texts[longer] = phrases.two_points(main[both], further[both], wording[both])

    limited = (remarks.scope != NONE) | (remarks.ttl_chapters > 0)
    if limited.any():
        worded = typed[limited[typed]]
        texts[limited[typed]] = phrases.limited(
            main[worded], wording[worded], remarks.scope[worded], remarks.ttl_chapters[worded]
        )
        marked = limited & (remarks.button | (frame < 0.5))  # half the comments state their limit in words alone
        feedback.scope, feedback.ttl_chapters = feedback.scope.copy(), feedback.ttl_chapters.copy()
        feedback.scope[readers[marked]] = remarks.scope[marked]
        feedback.ttl_chapters[readers[marked]] = remarks.ttl_chapters[marked]
    feedback.commenters, feedback.comments = readers[typed], texts.tolist()
