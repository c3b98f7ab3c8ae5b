"""What the few readers who speak after a chapter have to say, and how it reaches the app."""

from dataclasses import dataclass

import numpy as np

from readerloop.blocks import NONE, FeedbackBlock, Flags, Floats, Ints
from readerloop.sim.draws import as_normal, as_weighted_choice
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
    """One column for each speaker. `axis`, `gap` and `voiced` have two rows: the main wish and a second one."""

    readers: Ints
    axis: Ints
    gap: Floats
    voiced: Flags
    thread: Ints
    content: Flags
    button: Flags
    wording: Floats
    """Four rows of uniform draws."""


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
    topic, which, second, on_topic, button = uniform[2:7]
    seen = felt + habits.perception_sd * as_normal(uniform[DRAWS_PER_REMARK:])
    axis = as_weighted_choice(uniform[:2], importance * seen * seen)
    gap = seen[axis, np.arange(len(readers))]
    asks = (topic < thread_share) & open_cares.any(axis=0)
    voiced = (np.abs(gap) > habits.notices) & (~asks & (on_topic < _ON_TOPIC))
    voiced[1] &= voiced[0] & (second < _TWO_WISHES) & (axis[0] != axis[1])
    thread = np.full(len(readers), NONE)
    thread[asks] = as_weighted_choice(which[asks], open_cares.compress(asks, axis=1))
    pressed = voiced[0] & (button < button_share)
    return Remarks(readers, axis, gap, voiced, thread, enjoyment > 0, pressed, uniform[7:DRAWS_PER_REMARK])


def voice(remarks: Remarks, phrases: Phrasebook, feedback: FeedbackBlock) -> None:
    """Write the remarks into `feedback`, as buttons and as text."""
    readers, axis, gap, voiced = remarks.readers, remarks.axis, remarks.gap, remarks.voiced
    pressed = voiced & remarks.button
    feedback.wants[axis[pressed], readers[pressed.nonzero()[1]]] = np.sign(gap[pressed])

    first, second, tone, frame = remarks.wording
    size = np.abs(gap)
    manner = (size > _STRENGTHS[0]).astype(np.intp) + (size > _STRENGTHS[1])
    manner[0][remarks.content & (tone < _APPROVING)] = phrases.APPROVING
    wishes = phrases.wish(axis, gap > 0, manner)
    others = np.where(remarks.thread == NONE, phrases.chat(remarks.content), phrases.ask(remarks.thread))
    typed = (~remarks.button).nonzero()[0]
    texts = phrases.comment(np.where(voiced[0], wishes[0], others)[typed], first[typed], frame[typed])
    longer = voiced[1][typed].nonzero()[0]
    texts[longer] += phrases.further(wishes[1][typed[longer]], second[typed[longer]])
    feedback.commenters, feedback.comments = readers[typed], texts.tolist()
